"""Which of the PMB's roles an argument, a preposition or a dependency can stand for.

A role leads from a head to its dependent, and back if it has a minus sign. The lists are generous:
they only rule out the rest, and the PMB's gold decides among them.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fairseq_drs.data.label_tables import Argument
from fairseq_drs.parsers.pointer import role_sets
from fairseq_drs.parsers.pointer.target_graph import SAME, Edge
from fairseq_drs.parsers.pointer.training.trees.languages import is_action
from fairseq_drs.parsers.pointer.training.trees.syntax import Syntax, is_numbered
from fairseq_drs.text.dates import month_of, weekday_of
from fairseq_drs.text.word_classes import LANGUAGES

Roles = frozenset[str]
ANY, ONWARD = Roles(), Roles(["*"])  # Any role, and any that does not point back.


def _roles(text: str) -> Roles:
    return Roles(text.split())


def _table(entries: dict[str, str]) -> dict[str, Roles]:
    return {key: _roles(roles) for keys, roles in entries.items() for key in keys.split(", ")}


_CO = "Co-Agent Co-Theme Co-Patient"
_PLACE = "Location Destination Path"
_WHEN = "Time Duration Frequency Start Finish"
_UNDERGOER = f"Theme Patient Stimulus Experiencer Topic Result Product Recipient Beneficiary {_CO}"
_ACTORS = _roles("Agent Causer")
_DOERS = _ACTORS | _roles("Experiencer Stimulus Pivot Recipient Theme")
WHEN = _roles(_WHEN)
# In clauses a date is said of the verb's tense.
DATES = _roles("TIN EQU TAB TPR -TPR YearOfCentury MonthOfYear DayOfMonth DayOfWeek ClockTime")
ASIDE = _roles(
    "Manner Context Degree Attribute Theme Co-Theme Result Source Instrument Beneficiary Goal "
    "Topic Causer Stimulus Value"
)
_BY_RELATION = _table(
    {
        "subject": "Agent Theme Experiencer Stimulus Patient Pivot Causer Attribute -Attribute "
        "AttributeOf Source Topic Recipient Co-Theme Instrument Location Result",
        "passive subject": f"{_UNDERGOER} Pivot Source Destination AttributeOf -Attribute",
        "obj": f"{_UNDERGOER} Source {_PLACE} Value Asset Attribute Duration Extent Instrument "
        "Goal",
        "iobj": "Recipient Beneficiary Experiencer Source Destination Theme",
        "obl:agent": "Agent Causer Stimulus Experiencer Creator Theme Instrument Pivot",
        "nmod:poss": "User Creator PartOf -Part Of Owner Bearer Consumer AttributeOf -Attribute "
        "Part",
        "appos": f"EQU -EQU {SAME} -{SAME} Role -Role Name -Name Location PartOf",
    }
)
_BY_PREPOSITION = _table(
    {
        "in": f"{_PLACE} Time PartOf -Part Context Theme Stimulus Duration Patient Instrument "
        "Manner",
        "to": "Destination Recipient Stimulus Value Goal Beneficiary Experiencer Finish Result "
        f"{_CO}",
        "at": f"{_PLACE} Time Theme Recipient Value Patient Stimulus Context",
        "with": f"Instrument Stimulus Theme Experiencer Part -PartOf Attribute Manner {_CO}",
        "on": f"{_PLACE} Time Patient Theme Instrument PartOf Co-Theme Topic Stimulus Source",
        "for": "Theme Duration Beneficiary Destination Goal Asset Result Stimulus Value Causer "
        f"{_CO}",
        "from": "Source Stimulus Start Material MadeOf Causer Co-Theme",
        "by": "Agent Instrument Creator Causer Stimulus Time Finish Extent Value Location Path "
        "Manner",
        "into": "Destination Result Product Theme Co-Agent",
        "about": "Topic Theme Stimulus Location",
        "against": f"Beneficiary Destination Theme {_CO}",
        "since": "Start",
        "until": "Finish",
        "during": "Time Duration TIN",
        "through": "Path Instrument Location",
        "across": "Path Location",
        "toward, towards": "Destination Goal Stimulus Recipient",
        "near, under, behind, above, inside, outside, beside, beneath": _PLACE,
    }
)
# PropBank's functions, of numbered arguments and of modifiers.
_BY_FUNCTION = _table(
    {
        "PAG": "Agent Causer Experiencer Pivot",
        "PPT": "Theme Patient Topic Stimulus",
        "GOL": "Destination Recipient Goal Beneficiary Finish",
        "DIR": "Source Destination Path",
        "PRD": "Result Attribute Product Co-Theme Theme Goal",
        "LOC": f"{_PLACE} Context",
        "TMP": _WHEN,
        "MNR": "Manner Instrument",
        "CAU": "Causer Stimulus",
        "PRP": "Goal Beneficiary",
        "COM": _CO,
        "EXT": "Extent Degree Value Manner",
    }
)
# VerbNet's roles that the PMB names otherwise, or does not keep apart.
_BY_VERBNET = _table(
    {
        "Cause": "Causer",
        "Affector": "Agent",
        "Initial-Location, Initial-State": "Source",
        "Trajectory": "Path",
        "Predicate": "Theme Attribute Result Goal Topic",
        "Precondition": "Theme Co-Theme",
        "Eventuality": "Theme",
        "Product, Result": "Product Result",
        "Topic": "Topic Theme",
        "Goal": "Goal Destination",
        "Value, Asset": "Value Asset",
        "Location": f"{_PLACE} Context",
    }
)
# The supersenses of prepositions and possessives, by Schneider et al. 2018.
_BY_SUPERSENSE = _table(
    {
        "Locus": "Location Context",
        "Circumstance": "Context Location Time",
        "Goal, Direction": "Destination Goal Result Path",
        "Source": "Source",
        "Path": "Path",
        "Time": "Time",
        "StartTime": "Start",
        "EndTime": "Finish",
        "Duration": "Duration",
        "Frequency": "Frequency",
        "Purpose": "Goal Beneficiary Theme",
        "Explanation, Force": "Causer Stimulus",
        "Manner": "Manner",
        "Instrument, Means": "Instrument Manner",
        "Agent": "Agent Co-Agent Creator",
        "Originator": "Creator Source Agent",
        "Theme": "Theme Patient Co-Theme",
        "Topic": "Topic Theme",
        "Stimulus": "Stimulus Theme",
        "Experiencer": "Experiencer",
        "Recipient": "Recipient",
        "Beneficiary": "Beneficiary",
        "Ancillary": _CO,
        "Cost": "Asset Value",
        "Extent": "Extent Value",
        "Possessor": "User Owner",
        "SocialRel": "Of Co-Agent",
        "Whole, Org": "PartOf -Part",
        "PartPortion": "Part -PartOf Content",
        "Stuff": "MadeOf Material Content",
    }
)
_AT_A_TIME = {"in", "an", "op", "a"}
_TIME_WORD = re.compile(
    r"(mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow|tonight|1\d{3}|20\d\d|january"
    r"|february|march|april|may|june|july|august|september|october|november|december"
)


def of_argument(syntax: Syntax, argument: Argument) -> Roles:
    """The roles that an argument may have, by VerbNet, its function and the tree."""
    names = (each.replace("_", "-").title() for each in argument.roles)
    roles = Roles(role for name in names for role in _BY_VERBNET.get(name, [name]))
    if is_numbered(argument):
        roles = roles or _BY_FUNCTION.get(argument.function, ANY)
    else:
        roles = roles or _BY_FUNCTION.get(argument.label.removeprefix("ARGM-"), ASIDE)
    token = syntax.tokens[argument.head]
    if token.head == argument.predicate:
        roles = _narrowed(roles, of_dependency(syntax, argument.head, token.head, token.relation))
    return roles or ONWARD


def _narrowed(roles: Roles, others: Roles) -> Roles:
    return roles & others or roles or others


def is_date(syntax: Syntax, word: int) -> bool:
    """Whether it says on which day, or in which month or year."""
    plain = syntax.lemmas_of(word, "case") in ([], ["in"], ["on"])
    timely = _TIME_WORD.fullmatch(syntax.lemma(word)) is not None
    if not syntax.is_english:  # Its lemma is like "de:montag".
        language, _, lemma = syntax.lemma(word).partition(":")
        named = (
            language in LANGUAGES
            and len(lemma) > 2
            and (weekday_of(lemma, language) or month_of(lemma, language))
        )
        plain = {each.rpartition(":")[2] for each in syntax.lemmas_of(word, "case")} <= _AT_A_TIME
        timely = bool(named or _TIME_WORD.fullmatch(lemma))
    return (
        plain and timely and syntax.is_a(word, "obl", "nmod") and not syntax.is_a(word, "nmod:poss")
    )


def of_dependency(syntax: Syntax, word: int, head: int, relation: str) -> Roles:
    """What its relation and its preposition allow."""
    kind, cases = relation.partition(":")[0], syntax.dependents(word, "case")
    marked = (syntax.supersenses.get(each, "") for each in (*cases, word))
    meant = next(filter(None, map(_BY_SUPERSENSE.get, marked)), ANY)
    if relation in ("nmod:poss", "obl:agent", "appos"):
        return _narrowed(meant, _BY_RELATION[relation])
    if kind in ("obl", "nmod"):
        usual = _BY_PREPOSITION.get(syntax.lemma(cases[0]), ANY) if len(cases) == 1 else ANY
        return _narrowed(meant, usual)
    if syntax.tokens[head].tag != "VERB":
        return ANY
    if kind == "nsubj":
        passive = relation == "nsubj:pass" or syntax.is_passive(head)
        if not passive and not syntax.is_english and syntax.dependents(head, "obj"):
            # No table of arguments tells the two apart there.
            acts = is_action(syntax.lemma(head).rpartition(":")[2], syntax.language)
            return _ACTORS if acts else _DOERS
        return _BY_RELATION["passive subject" if passive else "subject"]
    return _BY_RELATION.get(kind, ANY)


@lru_cache(maxsize=1 << 11)
def fitting(roles: Roles, labels: Sequence[str]) -> np.ndarray:
    """A mask (2, labels) of the edges that fit, in each direction. If none does, all do."""
    fits = np.zeros((2, len(labels)), bool)
    for column, label in enumerate(labels):
        for source in (0, 1):
            edges = role_sets.split(Edge(source, label, 1 - source))
            names = {"-" * each.source + each.label for each in edges}
            onward = roles == ONWARD and not any(each.source for each in edges) and label != SAME
            fits[source, column] = onward or names <= roles
    return fits if fits.any() else ~fits

"""Which of the PMB's roles a dependency can stand for, from its head to its dependent."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fairseq_drs.pointer import role_sets
from fairseq_drs.pointer.target_graph import SAME, Edge
from fairseq_drs.pointer.training.syntax import Syntax

ANY, TIME = "any", "time"
_CO = "Co-Agent Co-Theme Co-Patient"
_PLACE = "Location Destination Path"
_UNDERGOER = f"Theme Patient Stimulus Experiencer Topic Result Product Recipient Beneficiary {_CO}"
# A minus sign marks a role that points back. Each list is generous: it only rules out the rest.
_ROLES = {
    TIME: "Time Duration TIN EQU YearOfCentury MonthOfYear DayOfMonth DayOfWeek ClockTime",
    "subject": "Agent Theme Experiencer Stimulus Patient Pivot Causer Attribute -Attribute "
    "AttributeOf Source Topic Recipient Co-Theme Instrument Location Result",
    "passive subject": f"{_UNDERGOER} Pivot Source Destination AttributeOf -Attribute",
    "object": f"{_UNDERGOER} Source {_PLACE} Value Asset Attribute Duration Extent Instrument Goal",
    "indirect object": "Recipient Beneficiary Experiencer Source Destination Theme",
    "agent": "Agent Causer Stimulus Experiencer Creator Theme Instrument Pivot",
    "possessor": "User Creator PartOf -Part Of Owner Bearer Consumer AttributeOf -Attribute Part",
    "apposition": f"EQU -EQU {SAME} -{SAME} Role -Role Name -Name Location PartOf",
    "in": f"{_PLACE} Time PartOf -Part Context Theme Stimulus Duration Patient Instrument Manner",
    "to": f"Destination Recipient Stimulus Value Goal Beneficiary Experiencer Finish Result {_CO}",
    "at": f"{_PLACE} Time Theme Recipient Value Patient Stimulus Context",
    "with": f"Instrument Stimulus Theme Experiencer Part -PartOf Attribute Manner {_CO}",
    "on": f"{_PLACE} Time Patient Theme Instrument PartOf Co-Theme Topic Stimulus Source",
    "for": f"Theme Duration Beneficiary Destination Goal Asset Result Stimulus Value Causer {_CO}",
    "from": "Source Stimulus Start Material MadeOf Causer Co-Theme",
    "by": "Agent Instrument Creator Causer Stimulus Time Finish Extent Value Location Path Manner",
    "into": "Destination Result Product Theme Co-Agent",
    "about": "Topic Theme Stimulus Location",
    "against": f"Beneficiary Destination Theme {_CO}",
    "since": "Start",
    "until": "Finish",
    "during": "Time Duration TIN",
    "through": "Path Instrument Location",
    "across": "Path Location",
    "toward": "Destination Goal Stimulus Recipient",
    "towards": "Destination Goal Stimulus Recipient",
    **dict.fromkeys("near under behind above inside outside beside beneath".split(), _PLACE),
}
KINDS = (ANY, *_ROLES)
_TIME_WORD = re.compile(
    r"(mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow|tonight|1\d{3}|20\d\d|january"
    r"|february|march|april|may|june|july|august|september|october|november|december"
)


def kind_of(syntax: Syntax, word: int, head: int, relation: str) -> str:
    """One of `KINDS`."""
    cases = [syntax.tokens[each].lemma.lower() for each in syntax.dependents(word, "case")]
    kind, of_verb = relation.partition(":")[0], syntax.tokens[head].tag == "VERB"
    if relation == "nmod:poss":
        return "possessor"
    if kind in ("obl", "nmod"):
        if _TIME_WORD.fullmatch(syntax.tokens[word].lemma.lower()):
            if cases in ([], ["in"], ["on"]):
                return TIME
        if relation == "obl:agent":
            return "agent"
        return cases[0] if len(cases) == 1 and cases[0] in _ROLES and cases[0] != TIME else ANY
    if kind == "appos":
        return "apposition"
    if of_verb and kind == "nsubj":
        passive = relation == "nsubj:pass" or "Voice=Pass" in syntax.tokens[head].features
        return "passive subject" if passive else "subject"
    return {"obj": "object", "iobj": "indirect object"}.get(kind, ANY) if of_verb else ANY


@lru_cache(maxsize=4)
def allowed(roles: Sequence[str]) -> np.ndarray:
    """(kinds, 2, roles): which edges fit, from the head and from the dependent."""
    table = np.ones((len(KINDS), 2, len(roles)), bool)
    for row, listed in enumerate(map(str.split, _ROLES.values()), 1):
        for column, label in enumerate(roles):
            for source in (0, 1):
                edges = role_sets.split(Edge(source, label, 1 - source))
                table[row, source, column] = any("-" * e.source + e.label in listed for e in edges)
    return table

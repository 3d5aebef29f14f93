"""Renames each role after its grammatical function, which says both more and less than the role.

"Rose to" and "rose by" can get one role of the PMB, and the subject of "rose" either of two. So
for inference a link is a subject, an object, a possessor, or its preposition.
"""

from collections.abc import Iterator
from itertools import pairwise

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic import knowledge
from fairseq_drs.logic.index import NOW, PERSON, PERSONS, TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

SUBJECT, OBJECT, OF, OWNER, PREPOSITION = "Subject", "Object", "Of", "Owner", "Prep-"
DATE_PARTS = ("YearOfCentury", "MonthOfYear", "DayOfMonth", "DayOfWeek", "ClockTime", "Decade")
_FORMAL = ("Name", "Quantity", "Unit", "Sub", "Degree", "Order", "Role", "Title")
_DOERS = ("Agent", "Causer")
_RECEIVERS = {"Recipient": f"{PREPOSITION}to", "Beneficiary": f"{PREPOSITION}for"}
_CORE = {*_DOERS, *_RECEIVERS, *"Theme Patient Experiencer Stimulus Pivot Topic Result".split()}
_CORE |= {"Product", "Co-Theme", "Co-Agent", "Co-Patient", "Value", "Asset", "Extent"}


def dates_to_events(index: Index, worded: bool) -> list[Token]:
    """Move each date from its time to its event. Returns the prepositions that it read."""
    changes: dict[Atom, list[Atom]] = {}
    used = []
    for event in index.concepts:
        found: dict[Atom, Atom] = {}
        words = []
        for role, time in index.roles(event):
            values = [e for e in index.roles(time) if e[1] != NOW and e[0] != "Attribute"]
            if not index.is_a(time, TIME) or not all(is_constant(value) for _, value in values):
                continue
            spans = [span for _, value in values for span in index.value_spans[time, value]]
            word = index.text.head_of(min(spans)).preposition if spans and worded else None
            words += [word] if word else []
            before = f"{word.form}-" if word and not word.is_a(Is.PLACING) else ""
            for part, value in values:
                part = DATE_PARTS[0] if part == "EQU" and len(value) == len('"1999"') else part
                found[Atom(role, (event, time, value))] = Atom(before + part, (event, value))
        if len({atom.label for atom in found.values()}) == len(set(found.values())):  # One date.
            used += words
            for (role, (_, time, value)), dated in found.items():
                told = NOW in index.terms_at(time) or bool(index.targets(time, "Attribute"))
                tense = [Atom("Time", (event, time))] * told
                changes.setdefault(Atom(role, (event, time)), tense).append(dated)
                index.value_spans[dated.terms] = index.value_spans[time, value]
                changes |= {Atom(r, (time, v)): [] for r, v in index.roles(time) if v == value}
    index.rewrite(lambda atom: changes.get(atom, [atom]))
    return used


def name_functions(index: Index) -> list[Token]:
    """Renames the roles, and returns the prepositions that now name one."""
    changes: dict[Atom, Atom] = {}
    used = []
    for head in index.concepts:
        arguments: dict[Atom, Token] = {}
        for atom, governor, word in _links(index, head):
            role, (_, filler) = atom
            kinds, terms = index.pos(head) + (index.pos(filler) or "n"), (head, filler)
            if kinds == "nn" and word in governor.path()[1:]:
                governor, word, terms = word, governor, (filler, head)
            if kinds[1] in "nv" and (preposition := _preposition(governor, word, role)):
                used.append(preposition)
                changes[atom] = Atom(_label(index, role, terms[0], preposition), terms)
            elif kinds == "na" or (
                kinds == "an"
                and not (
                    head in index.tensed and word.head is governor and word.relation != "nsubj"
                )
            ):
                changes[atom] = Atom("Attribute", terms if kinds == "na" else terms[::-1])
            elif kinds == "vr":
                changes[atom] = Atom("Manner", terms)
            elif kinds == "nn" and governor in word.path() and word.place <= governor.place:
                genitive = word.is_a(Is.DETERMINER) or word.top("flat").has(Is.OWNING, "case")
                doing = knowledge.is_happening(index.concept(terms[0]))
                changes[atom] = Atom((OF, OWNER, OF, SUBJECT)[genitive + 2 * doing], terms)
            elif kinds == "vn" and role in _CORE and index.lemma(head) != "be":
                arguments[atom] = word
                verb = governor
        # Only where the "by" of a passive is listed can a subject be matched with that.
        if arguments and index.text.lists(Is.AGENT_PREPOSITION):
            labels = _functions(index, head, verb, arguments)
            changes |= {a: a._replace(label=labels.get(a.label, a.label)) for a in arguments}
    index.replace(changes)
    return used


def give_passives_subjects(index: Index) -> None:
    """Give each passive verb a subject, which is a person if only people do such things."""
    for verb in [name for name in index.reading.top.referents if index.pos(name) == "v"]:
        if index.is_passive(verb) and not index.targets(verb, SUBJECT):
            doer = index.new_referent("x", index.reading.top)
            human = knowledge.is_done_by_people(index.concepts[verb][0])
            index.add([Atom(SUBJECT, (verb, doer)), *[Atom(PERSON, (doer,))] * human])
    index.refresh()


def _links(index: Index, head: str) -> Iterator[tuple[Atom, Token, Token]]:
    """Each role with the words of its two ends. Of an entity's mentions, the nearest counts."""
    for role, other in index.roles(head) if index.pos(head) != "r" else ():
        spans = index.value_spans[head, other] if other in PERSONS else index.spans[other]
        is_thematic = not (role.isupper() or role.islower() or role in _FORMAL)
        if is_thematic and not index.is_a(other, TIME):
            both = sorted([(s, 0) for s in index.spans[head]] + [(s, 1) for s in spans])
            pairs = [
                (index.sentence_at(b[0][0]) - index.sentence_at(a[0][0]), b[0][0] - a[0][0], a, b)
                for a, b in pairwise(both)
                if a[1] != b[1]
            ]
            for *_, one, two in sorted(pairs)[:1]:
                ends = (two[0], one[0]) if one[1] else (one[0], two[0])
                yield (
                    Atom(role, (head, other)),
                    index.text.head_of(ends[0]),
                    index.text.head_of(ends[1]),
                )


def _preposition(governor: Token, word: Token, role: str) -> Token | None:
    """The preposition that links the two. In "in the car that I sold", "sold" has none."""
    found = word if word.relation == "case" and word.is_a(Is.PREPOSITION) else word.preposition
    if not found or found.is_a(Is.THAN) or word is governor:
        return None
    is_above = found.head in governor.path() or (word.place < governor.place and role in _CORE)
    return None if is_above else found


def _label(index: Index, role: str, head: str, word: Token) -> str:
    happening = knowledge.is_happening(index.concept(head))
    if word.is_a(Is.AGENT_PREPOSITION) and (role in _DOERS or happening or index.is_passive(head)):
        is_doer = role not in ("Time", "Extent", "Value", "Manner")
        return SUBJECT if is_doer else PREPOSITION + word.form
    if word.is_a(Is.OF) and index.pos(head) == "n":
        return OBJECT if happening else OF
    if word.is_a(Is.PLACING) and (role == "Time" or not word.is_a(Is.ON)):
        return "Location" if role != "Time" else role
    return PREPOSITION + word.form


def _functions(index: Index, name: str, verb: Token, words: dict[Atom, Token]) -> dict[str, str]:
    """The new name of each of a verb's roles that has no preposition."""
    roles = [atom.label for atom in words]
    tops = {
        atom.label: word.top("cc").top("flat", "compound", "appos", "conj")
        for atom, word in words.items()
    }
    # A verb without a subject of its own understands one that stands outside its phrase.
    found = [role for role, word in tops.items() if word is verb.subject]
    found += [role for role in roles if role in _DOERS]
    found += [
        role
        for role, word in tops.items()
        if verb not in word.path() or word.relation == "nsubj" or verb.subject in word.path()
    ]
    subject = "" if index.is_passive(name) else next(iter(found), "")
    others = sorted((role for role in roles if role != subject), key=_RECEIVERS.__contains__)
    return {**_RECEIVERS, **dict.fromkeys(others[:1], OBJECT), subject: SUBJECT}

"""Links named by how the text makes them, since the PMB's roles say both less and more.

"Rose to" and "rose by" can get one role, and the subject of "rose" either of two.
"""

from collections.abc import Iterator
from itertools import pairwise

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic import knowledge
from fairseq_drs.logic.index import NOW, PERSON, PERSONS, TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_lists import WordClass as Is
from fairseq_drs.text.words import BOUNDS, Word

SUBJECT, OBJECT, OF, OWNER, PREPOSITION = "Subject", "Object", "Of", "Owner", "Prep-"
DATE_PARTS = ("YearOfCentury", "MonthOfYear", "DayOfMonth", "DayOfWeek", "ClockTime", "Decade")
_FORMAL = ("Name", "Quantity", "Unit", "Sub", "Degree", "Order", "Role", "Title")
_DOERS = ("Agent", "Causer")
_RECEIVERS = {"Recipient": f"{PREPOSITION}to", "Beneficiary": f"{PREPOSITION}for"}
_CORE = {*_DOERS, *_RECEIVERS, *"Theme Patient Experiencer Stimulus Pivot Topic Result".split()}
_CORE |= {"Product", "Co-Theme", "Co-Agent", "Co-Patient", "Value", "Asset", "Extent"}
_Links = dict[Atom, tuple[Span, Span]]


def dates_to_events(index: Index, worded: bool) -> list[Word]:
    """A date is said of its event, after any preposition but "in". Returns those prepositions."""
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
            word = _preposition(index, min(spans), 0) if spans and worded else None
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


def name_places(index: Index) -> list[Word]:
    """Returns the prepositions that now name a link."""
    changes: dict[Atom, Atom] = {}
    used = []
    for head in index.concepts:
        links, bare = dict(_links(index, head)), _Links()
        previous: dict[str, Word | None] = {}
        for atom, (own, other) in sorted(links.items(), key=lambda each: each[1][1]):
            role, (_, filler) = atom
            kinds = index.pos(head) + (index.pos(filler) or "n")
            if kinds == "nn" and other < own:
                own, other, terms = other, own, (filler, head)
            else:
                terms = head, filler
            fronted = other < own and role not in _CORE and index.is_event(head)
            word = None
            if kinds[1] in "nv" and (own < other or fronted):
                word = _preposition(index, _extent(index, terms[1], other), own[1] * (own < other))
                conjunct = index.text.word_at(index.phrase(other)[0]).before.is_a(Is.AND, Is.OR)
                previous[role] = word = word or (previous.get(role) if conjunct else None)
            if word and not word.is_a(Is.THAN):
                used.append(word)
                changes[atom] = Atom(_label(index, role, terms[0], word), terms)
            elif kinds in ("na", "an") and not (
                kinds == "an" and head in index.tensed and own < other
            ):
                changes[atom] = Atom("Attribute", terms if kinds == "na" else terms[::-1])
            elif kinds == "vr":
                changes[atom] = Atom("Manner", terms)
            elif kinds == "nn" and index.phrase(other)[0] <= own[0]:
                owning = index.text.word_at(own[1] - 1)
                genitive = owning.is_a(Is.DETERMINER) or owning.is_owner
                doing = knowledge.is_happening(index.concept(terms[1]))
                changes[atom] = Atom((OF, OWNER, OF, SUBJECT)[genitive + 2 * doing], terms[::-1])
            elif kinds == "vn" and role in _CORE and index.lemma(head) != "be":
                bare[atom] = own, other
        if index.text.lists(
            Is.AGENT_PREPOSITION
        ):  # Else the order tells no subject from an object.
            labels = _arguments(index, head, bare)
            changes |= {a: a._replace(label=labels.get(a.label, a.label)) for a in bare}
    index.replace(changes)
    return used


def give_passives_subjects(index: Index) -> None:
    """What was done was done by something, and by someone if only people do it."""
    for verb in [name for name in index.reading.top.referents if index.pos(name) == "v"]:
        if index.is_passive(verb) and not index.targets(verb, SUBJECT):
            doer = index.new_referent("x", index.reading.top)
            human = knowledge.is_done_by_people(index.concepts[verb][0])
            index.add([Atom(SUBJECT, (verb, doer)), *[Atom(PERSON, (doer,))] * human])
    index.refresh()


def _links(index: Index, head: str) -> Iterator[tuple[Atom, tuple[Span, Span]]]:
    """Each with its two words, which for entities are the mentions nearest to each other."""
    for role, other in index.roles(head) if index.pos(head) != "r" else ():
        spans = index.value_spans[head, other] if other in PERSONS else index.spans[other]
        if not role.isupper() and role not in _FORMAL and not index.is_a(other, TIME):
            both = sorted([(s, 0) for s in index.spans[head]] + [(s, 1) for s in spans])
            pairs = [
                (index.sentence_at(b[0][0]) - index.sentence_at(a[0][0]), b[0][0] - a[0][0], a, b)
                for a, b in pairwise(both)
                if a[1] != b[1]
            ]
            for *_, one, two in sorted(pairs)[:1]:
                yield Atom(role, (head, other)), (two[0], one[0]) if one[1] else (one[0], two[0])


def _extent(index: Index, name: str, span: Span) -> Span:
    members = [s for each in index.targets(name, "Sub") for s in index.spans[each]]
    sentence = index.sentence_at(span[0])
    return min(index.phrase(s) for s in (span, *members) if index.sentence_at(s[0]) == sentence)


def _preposition(index: Index, phrase: Span, earliest: int) -> Word | None:
    word = index.text.word_at(phrase[0])
    own = word.is_a(Is.PREPOSITION) and word.span != phrase and not word.after.ending(*BOUNDS)
    word = word if own else word.before
    while word.form and word.span[0] >= earliest:
        cue = word.ending(*BOUNDS) if word.is_before_a_number else None
        if word.is_a(Is.PREPOSITION) and not cue:
            return word
        if not (cue or word.is_a(Is.DETERMINER) or word.is_number or word.form in '"$£€'):
            break
        word = (cue.first if cue else word).before
    return None


def _label(index: Index, role: str, head: str, word: Word) -> str:
    happening = knowledge.is_happening(index.concept(head))
    if word.is_a(Is.AGENT_PREPOSITION) and (role in _DOERS or happening or index.is_passive(head)):
        return (
            SUBJECT
            if role not in ("Time", "Extent", "Value", "Manner")
            else PREPOSITION + word.form
        )
    if word.is_a(Is.OF) and index.pos(head) == "n":
        return OBJECT if happening else OF
    if word.is_a(Is.PLACING) and (role == "Time" or not word.is_a(Is.ON)):
        return "Location" if role != "Time" else role
    return PREPOSITION + word.form


def _arguments(index: Index, verb: str, links: _Links) -> dict[str, str]:
    """New names for the roles that have no preposition."""
    roles = [atom.label for atom in links]
    before = [atom.label for atom, (own, other) in links.items() if other < own]
    doers = [role for role in roles if role in _DOERS]
    choices = before[::-1] + doers if verb in index.tensed else doers + before[::-1]
    subject = "" if index.is_passive(verb) else next(iter(choices), "")
    others = sorted((role for role in roles if role != subject), key=_RECEIVERS.__contains__)
    return {**_RECEIVERS, **dict.fromkeys(others[:1], OBJECT), subject: SUBJECT}

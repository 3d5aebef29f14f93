"""Rewriting a reading for inference, so that what is said in two ways comes out in one."""

from collections.abc import Iterator
from itertools import permutations

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import NOW, TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.word_lists import WordClass as Is

PAST, PRESENT, FUTURE = "past", "present", "future"
PERSON = "person.n.01"
_EMPTY = ("entity.n.01", "thing.n.12", "event.v.01")
UNFINISHED = "past_ongoing"
_NEAR = 30  # Characters from a word like "group" to the noun that it is a group of.
_AIMS = ("Theme", "Patient", "Result", "Product", "Destination", "Path")


def roles_to_nouns(index: Index) -> None:
    """A person with the role of a farmer is a farmer."""
    bearers = {
        noun: bearer
        for noun in index.concepts
        for bearer in index.sources(noun, "Role", "Title")[:1]
        if index.pos(noun) == "n" and not index.sources(bearer, "Role", "Title")
    }
    people = set(bearers.values())

    def dropped(atom: Atom) -> bool:
        linking = atom.label in ("Role", "Title") and atom.terms[1] in bearers
        return linking or (atom.label == PERSON and atom.terms[0] in people)

    index.merge(bearers, dropped)


def _tense_of(index: Index, time: str) -> str | None:
    if ("TPR", NOW) in index.roles_to(time):
        return FUTURE
    return {"TPR": PAST, "EQU": PRESENT}.get(
        next((r for r, t in index.roles(time) if t == NOW), "")
    )


def tenses_to_events(index: Index) -> None:
    """Tense becomes a mark on each event, so "did not run" is "at no past time ran".

    What has no tense, such as "wearing" in "a man wearing a hat left", takes its sentence's.
    """
    tenses = {
        t: tense for t in index.concepts if index.is_a(t, TIME) and (tense := _tense_of(index, t))
    }
    marks = {
        event: tense for time, tense in tenses.items() for event in index.sources(time, "Time")
    }
    waiting = list(marks)
    for name in waiting:
        for other in index.neighbours(name):
            if other not in marks and other not in tenses:
                marks[other] = marks[name]
                waiting.append(other)
    dated = {time for time in tenses if any(other != NOW for _, other in index.roles(time))}
    dated |= {
        time
        for time in tenses
        if any(r not in ("Time", "TIN") and o != NOW for r, o in index.roles_to(time))
    }

    def change(atom: Atom) -> Iterator[Atom]:
        times = tenses.keys() & set(atom.terms)
        if not times or (times <= dated and NOW not in atom.terms):
            yield atom
        if (concept := atom.concept) and concept.pos in "va":
            tense = marks.get(atom.terms[0], PRESENT)
            ongoing = tense == PAST and _is_unfinished(index, atom.terms[0])
            yield Atom(UNFINISHED if ongoing else tense, atom.terms)

    index.rewrite(change)


def is_progressive(index: Index, event: str) -> bool:
    """Whether any word of this event has that form."""
    return any(index.text.word_at(start).is_progressive for start, _ in index.spans[event])


def _is_unfinished(index: Index, event: str) -> bool:
    """Who was running ran, but who was building a house may never have built it."""
    start = index.start(event) or 0
    aimed = any((index.start(each) or 0) > start for each in index.targets(event, *_AIMS))
    dying = index.lemma(event) not in word_classes.ACTIVITIES and index.targets(event, "Patient")
    return bool(index.spans[event] and index.word(event).is_past_progressive and (dying or aimed))


def groups_to_members(index: Index) -> None:
    """What is said of "Tom and Mary" is said of each."""
    parts = {
        name: index.targets(name, "Sub") for name in index.concepts if index.is_a(name, *_EMPTY)
    }
    groups = {name: members for name, members in parts.items() if len(members) > 1}

    def change(atom: Atom) -> Iterator[Atom]:
        group = next((term for term in atom.terms if term in groups), None)
        if group is None:
            yield atom
        elif not atom.concept and (atom.label, atom.terms[0]) != ("Sub", group):
            for member in groups[group]:
                yield Atom(atom.label, tuple(member if t == group else t for t in atom.terms))

    index.rewrite(change)


def without_existentials(index: Index) -> None:
    """In "There is a man in the park" it is the man who is there, and not an event of being."""
    themes = {}
    for name in index.concepts:
        roles, there = dict(index.roles(name)), index.word(name).is_existential
        if index.lemma(name) == "be" and "Theme" in roles and "Co-Theme" not in roles:
            if not is_constant(roles["Theme"]) and (there or roles.keys() <= {"Theme", "Location"}):
                themes[name] = roles["Theme"]
    tensed = {
        a.terms[0] for s in index.reading.top.walk() for a in s.atoms if a.label in (PAST, FUTURE)
    }
    themes = {
        name: theme
        for name, theme in themes.items()
        if name not in tensed or not index.targets(name, "Location")
    }

    def change(atom: Atom) -> Iterator[Atom]:
        if atom.terms[0] not in themes:
            yield atom
        elif len(atom.terms) > 1 and atom.label != "Theme":
            yield Atom(atom.label, (themes[atom.terms[0]], atom.terms[1]))

    index.rewrite(change)


def copulas(index: Index) -> list[str]:
    """The events of "be" that say what something is."""
    return [n for n in index.concepts if index.lemma(n) == "be" and index.targets(n, "Co-Theme")]


def copulas_to_identities(index: Index, keep_events: bool) -> None:
    """Without its event, "was a student" could not be told from "is a student"."""
    names = {name for name in copulas(index) if len(index.roles(name)) == 2}
    sides = (
        index.targets(name, "Theme")[:1] + index.targets(name, "Co-Theme")[:1]
        for name in copulas(index)
    )
    pairs = {
        name: tuple(pair)
        for name, pair in zip(copulas(index), sides, strict=True)
        if len(pair) == 2
    }

    def change(atom: Atom) -> Iterator[Atom]:
        name = atom.terms[0]
        if name in pairs and atom.concept:
            yield Atom("EQU", pairs[name])
        if keep_events or name not in names or name not in pairs:
            yield atom

    index.rewrite(change)


def parts_to_wholes(index: Index) -> None:
    """What is said of a group of men is said of men."""
    wholes = {
        name: other
        for name in index.concepts
        if index.lemma(name) in word_classes.PARTITIVE and index.pos(name) == "n"
        for _, end in index.spans[name][:1]
        if index.last_word(name).after.is_a(Is.OF)
        for other in index.in_order(index.neighbours(name))[::-1]  # So that the nearest stays.
        if index.pos(other) == "n" and 0 < (index.start(other) or 0) - end < _NEAR
        if index.reading.homes[other] is index.reading.homes[name]
        if set(index.targets(name, "Quantity")) <= {other}  # Two groups of men are not two men.
    }
    wholes = {name: other for name, other in wholes.items() if other not in wholes}

    def dropped(atom: Atom) -> bool:
        return any(wholes.get(one) == other for one, other in permutations(atom.terms, 2))

    index.merge(wholes, dropped)


def without_empty_concepts(index: Index) -> None:
    """A thing's being a thing, or a large thing's having much size, is no news."""

    def says_nothing(atom: Atom) -> bool:
        degree = atom.label == "Value" and atom.terms[1] in ('"+"', '"-"')
        return degree or (atom.label in _EMPTY and bool(index.neighbours(atom.terms[0])))

    index.rewrite(lambda atom: [] if says_nothing(atom) else [atom])

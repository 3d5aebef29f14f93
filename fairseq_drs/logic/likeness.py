"""What two readings mean by the same words, though a parser labelled those differently."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.knowledge import implied_by
from fairseq_drs.logic.modifiers import RELATIVE_TO
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.word_lists import WordClass as Is

_NEAR = 30  # Characters from a preposition to its noun.
_COMPARED_FRAMES = 3  # Of one lemma on a side.
_SPATIAL = ("Path", "Location", "Destination", "Source", "Goal")
_DIRECTION = "Direction-"
_ADDED = (_DIRECTION, RELATIVE_TO)  # These are there to tell things apart.
_USUAL = {"subject": "Agent", "object": "Patient"}
_MOST_USES = 30  # Of one lemma on a side, that are compared.


def _company(index: Index, name: str) -> set[str]:
    """The lemmas and names within two roles."""
    near = {name, *index.neighbours(name)}
    near |= {other for each in near for other in index.neighbours(each)[:_MOST_USES]}
    names = {value for each in near for value in index.targets(each, "Name")}
    return names | {c.lemma for each in near - {name} for c in index.concepts.get(each, ())}


def alike_senses(one: Index, other: Index) -> Iterator[tuple[str, str]]:
    """Two senses of a word are one where it keeps the same company."""
    uses: dict[tuple[str, str], list[tuple[Index, str, Concept]]] = defaultdict(list)
    for index in (one, other):
        for key, own in index.by_lemma().items():
            uses[key] += [(index, *each) for each in own[:_MOST_USES]]
    for found in uses.values():
        if len({concept for *_, concept in found}) > 1:
            company = [(str(concept), _company(index, name)) for index, name, concept in found]
            for (first, ours), (second, theirs) in product(company, repeat=2):
                if first < second and not ours.isdisjoint(theirs):
                    yield first, second


def _place(index: Index, head: str, filler: str) -> str | None:
    """How the text ties the two: by their order, and by any preposition between them."""
    start, spans = index.start(head), index.spans[filler]
    # Without these words, the order alone would not tell a subject from an object.
    if start is None or not spans or not index.text.lists(Is.PREPOSITION):
        return None
    other, verb = min(spans, key=lambda span: abs(span[0] - start))[0], index.pos(head) == "v"
    if other < start:
        return "object" if verb and index.word(head).is_passive else "subject"
    between = index.text.words_in(max(index.spans[head][0][1], other - _NEAR), other)
    for word in reversed(between):
        if word.is_a(Is.PREPOSITION):
            return "subject" if verb and word.is_a(Is.AGENT_PREPOSITION) else word.form
    return "object"


def _frame(index: Index, head: str) -> dict[str, str]:
    """Each role with its place."""
    places = (
        (role, _place(index, head, other))
        for role, other in index.roles(head)
        if not is_constant(other)
    )
    return {
        role: place
        for role, place in places
        if place and not role.isupper() and not role.startswith(_ADDED)
    }


def name_directions(index: Index) -> None:
    """A preposition like "up" becomes a relation beside its role."""
    index.add(
        Atom(_DIRECTION + place, (head, other))
        for head in index.concepts
        if index.pos(head) == "v"
        for role, other in index.roles(head)
        if role in _SPATIAL and not is_constant(other)
        if (place := _place(index, head, other)) in word_classes.DIRECTIONS
    )
    index.refresh()


def _arguments(index: Index, verb: str) -> dict[tuple[str, str], str]:
    """Each role and filler with its place, for subjects and objects. Empty if those are unclear."""
    found = {
        (role, other): place
        for role, other in index.roles(verb)
        if index.pos(other) == "n" and not index.is_a(other, TIME) and not role.isupper()
        if (place := _place(index, verb, other)) in ("subject", "object")
    }
    kinds = {(role, place) for (role, _), place in found.items()}
    return found if len(kinds) == len(set(found.values())) else {}


def align_roles(sides: Sequence[Index]) -> None:
    """Related verbs that are all transitive, or all not, get the same roles for the same places."""
    uses = defaultdict(list)
    for number, index in enumerate(sides):
        for name in index.concepts:
            if index.pos(name) == "v" and index.lemma(name) != "be":
                uses[str(index.concept(name))].append((number, name, _arguments(index, name)))
    families = {lemma: {lemma} for lemma in (Concept.of(each).lemma for each in uses)}
    for concept, others in implied_by(uses).items():
        joined = set().union(*(families[Concept.of(each).lemma] for each in (concept, *others)))
        families |= dict.fromkeys(joined, joined)
    members: dict[str, list[tuple[int, str, dict[tuple[str, str], str]]]] = defaultdict(list)
    for concept, found in uses.items():
        members[min(families[Concept.of(concept).lemma])] += found
    renamed: list[dict[Atom, Atom]] = [{} for _ in sides]
    for found in members.values():
        frames = {frozenset((role, place) for (role, _), place in own.items()) for *_, own in found}
        if len(frames) > 1 and len({frozenset(own.values()) for *_, own in found}) == 1:
            for number, name, own in found:
                for (role, other), place in own.items():
                    renamed[number][Atom(role, (name, other))] = Atom(_USUAL[place], (name, other))
    for index, changes in zip(sides, renamed, strict=True):
        index.replace(changes)


def alike_roles(one: Index, other: Index) -> Iterator[tuple[str, str, str]]:
    """A concept, and two roles that stand in the same place of it, each on one side only."""
    frames = [
        (str(concept), _frame(index, name))
        for index in (one, other)
        for found in index.by_lemma().values()
        for name, concept in found[:_COMPARED_FRAMES]
    ]
    by_concept = defaultdict(list)
    for concept, frame in frames:
        by_concept[concept].append(frame)
    by_lemma = defaultdict(list)
    for concept in by_concept:
        by_lemma[Concept.of(concept)[:2]].append(concept)
    implied = implied_by(by_concept)
    for concept, frame in frames:
        for relative in {*by_lemma[Concept.of(concept)[:2]], *implied[concept]}:
            for theirs in by_concept[relative]:
                for (role, place), (their_role, their_place) in product(
                    frame.items(), theirs.items()
                ):
                    if place == their_place and role not in theirs and their_role not in frame:
                        yield concept, role, their_role

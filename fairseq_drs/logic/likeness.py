"""What two readings mean by the same words, though a parser labelled those differently."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.knowledge import implied_by
from fairseq_drs.logic.scopes import Atom

_PREPOSITION = re.compile(
    r"\b(in|on|at|to|into|onto|from|with|by|for|of|over|under|through|across|along|down|up|off|near"
    r"|behind|around|within|inside|outside|towards?|against|past|between|beside)\b",
    re.IGNORECASE,
)
_MOST_USES = 30  # Of one lemma on a side, that are compared.


def _by_lemma(index: Index) -> dict[tuple[str, str], list[tuple[str, Concept]]]:
    found = defaultdict(list)
    for name, concepts in index.concepts.items():
        for concept in concepts:
            found[concept.lemma, concept.pos].append((name, concept))
    return found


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
        for key, own in _by_lemma(index).items():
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
    if start is None or not spans:
        return None
    other = min(spans, key=lambda span: abs(span[0] - start))[0]
    if other < start:
        passive = re.search(
            r"\b(is|are|was|were|be|been|being) (not )?$", index.text[max(start - 12, 0) : start]
        )
        gerund = index.text[slice(*index.spans[head][0])].split()[0].endswith("ing")
        return "object" if passive and not gerund and index.pos(head) == "v" else "subject"
    words = _PREPOSITION.findall(index.text, max(index.spans[head][0][1], other - 30), other)
    word = words[-1].lower() if words else "object"
    return "subject" if word == "by" and index.pos(head) == "v" else word


def _frame(index: Index, head: str) -> dict[str, str]:
    """Each role with its place."""
    places = (
        (role, _place(index, head, other))
        for role, other in index.roles(head)
        if not is_constant(other)
    )
    return {role: place for role, place in places if place and not role.isupper()}


def alike_roles(one: Index, other: Index) -> Iterator[tuple[str, str, str]]:
    """A concept, and two roles that stand in the same place of it, each on one side only."""
    frames = [
        (str(concept), _frame(index, name))
        for index in (one, other)
        for found in _by_lemma(index).values()
        for name, concept in found[:3]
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


def shared_definites(premise: Index, hypothesis: Index) -> list[dict[str, str]]:
    """For each of the two, constants for the referents that must be one and the same.

    A name always means one individual, and so does a description that is repeated. The hypothesis'
    "the man" is also the premise's "a tall man", if that is the only man there.
    """
    fixed: list[dict[str, str]] = [{}, {}]
    constants: dict[tuple[str, ...], str] = {}
    for index, own in zip((premise, hypothesis), fixed, strict=True):
        for name in index.reading.top.referents:
            if key := _description(index, name):
                own[name] = constants.setdefault(key, f"the_{len(constants) + 1}")
    known, nouns = set(fixed[0].values()), _by_lemma(premise)
    for name, constant in list(fixed[1].items()):
        if constant not in known and not hypothesis.targets(name, "Name"):
            found = [each for c in hypothesis.concepts[name] for each, _ in nouns.get(c[:2], ())]
            things = {fixed[0].get(each, each): each for each in found}
            if len(things) == 1 and premise.reading.homes[found[0]] is premise.reading.top:
                fixed[1][name] = fixed[0].setdefault(found[0], constant)
            else:
                del fixed[1][name]
    return fixed


def _description(index: Index, name: str) -> tuple[str, ...]:
    if names := [each for each in index.targets(name, "Name") if each != '"?"']:
        return ("named", max(names, key=len))
    if name not in index.reading.definites or index.pos(name) != "n":
        return ()
    parts = [each for each in index.neighbours(name) if each in index.reading.definites]
    owners = [(index.targets(each, "Name") or [index.lemma(each)])[0] for each in parts]
    values = [other for _, other in index.roles(name) if is_constant(other)]
    return (index.lemma(name), *sorted(owners + values))


def classes_of_names(index: Index) -> list[Atom]:
    """That Tom is male is the parser's guess, which the hypothesis does not claim."""
    found = []
    for name in index.reading.top.referents:
        if names := index.targets(name, "Name"):
            spelled = index.value_spans[name, names[0]]
            guessed = (
                index.concepts.get(name, [])[:1]
                if index.spans[name][:1] == spelled[:1] and spelled
                else []
            )
            found += [Atom("Name", (name, each)) for each in names]
            found += [Atom(str(concept), (name,)) for concept in guessed]
    return found

"""The background knowledge that a pair of readings needs."""

from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import knowledge, likeness, modifiers, orders, quantifiers
from fairseq_drs.logic.ellipsis import OUTNUMBERS
from fairseq_drs.logic.formulas import (
    ACCESSIBLE,
    Connection,
    Formula,
    Predication,
    Quantification,
    exists,
    is_variable,
    predicate,
    whenever,
)
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.quantifiers import Bound
from fairseq_drs.logic.scopes import Operator
from fairseq_drs.logic.simplifying import PAST, PRESENT, UNFINISHED

_WORLD = "w1"
_ANYTHING = ("entity.n.01", "thing.n.12")
_SUBJECTS = ("Agent", "Theme")
_MOST_BOUNDS = 40


def _holds(label: str, *terms: str) -> Formula:
    return Predication(predicate(label), (_WORLD, *terms))


def _rule(result: Formula, *conditions: Formula) -> Formula:
    atoms = [each for each in conditions if isinstance(each, Predication)]
    return whenever(
        dict.fromkeys(t for a in atoms for t in a.terms if is_variable(t)), conditions, result
    )


def _never(*conditions: Formula) -> Formula:
    return _rule(Connection("not", conditions[-1:]), *conditions)


def axioms_for(sides: Sequence[Index], bounds: Collection[Bound]) -> Iterator[Formula]:
    """The background knowledge that bears on the concepts and amounts of these texts."""
    scopes = [scope for index in sides for scope in index.reading.top.walk()]
    atoms = {atom for scope in scopes for atom in scope.atoms}
    concepts = sorted({a.label for a in atoms if a.concept and len(a.terms) == 1})
    yield from _lexical(concepts, sides)
    for one, other in set(likeness.alike_senses(*sides)):
        for first, second in ((one, other), (other, one)):
            terms = ("x1", "x2")[: 1 + (one not in concepts)]
            yield _rule(_holds(second, *terms), _holds(first, *terms))
    for concept, role, other in set(likeness.alike_roles(*sides)):
        if concept in concepts:
            yield _rule(_holds(other, "e1", "x1"), _holds(concept, "e1"), _holds(role, "e1", "x1"))
    yield from _comparing({a.label for a in atoms if a.concept and len(a.terms) == 2}, concepts)
    labels = {atom.label for atom in atoms}
    yield from _counting(sorted(bounds)[:_MOST_BOUNDS], OUTNUMBERS in labels)
    for order in labels & {orders.BEFORE, "TPR", "LES"}:
        yield from _strict_order(order)
    if UNFINISHED in labels:
        yield _rule(_holds(UNFINISHED, "e1"), _holds(PAST, "e1"))
    yield from _owning(labels, concepts)
    if "Location" in labels:  # Who does something in a place is in that place.
        for role in labels.intersection(_SUBJECTS):
            yield _rule(
                _holds("Location", "x1", "x2"),
                _holds(role, "e1", "x1"),
                _holds("Location", "e1", "x2"),
            )
    if any(each.operator is Operator.NECESSARILY for scope in scopes for each in scope.complexes):
        some = Quantification("exists", ("w2",), Predication(ACCESSIBLE, (_WORLD, "w2")))
        yield Quantification("all", (_WORLD,), some)


def _lexical(concepts: Sequence[str], sides: Sequence[Index]) -> Iterator[Formula]:
    implied, opposed = knowledge.implied_by(concepts), knowledge.antonyms(concepts)
    derived = knowledge.derivations(concepts)
    roles = {role for index in sides for name in index.concepts for role, _ in index.roles(name)}
    relative = [role for role in roles if role.startswith(modifiers.RELATIVE_TO)]
    for concept in concepts:
        pos = Concept.of(concept).pos
        if concept in _ANYTHING:
            yield Quantification("all", (_WORLD, "x1"), _holds(concept, "x1"))
        for other in set(implied[concept]).difference(_ANYTHING):
            yield _rule(_holds(other, "x1"), _holds(concept, "x1"))
        for other in opposed[concept] if pos == "a" else ():
            for role in ("Attribute", *relative):
                yield _never(*_having(concept, "s1", role=role), *_having(other, "s2", role=role))
        for other in derived[concept]:
            if pos == "v" and Concept.of(other).pos == "n" and knowledge.is_person(other):
                if Concept.of(other).lemma.endswith(("er", "or")):  # Who dances is a dancer.
                    for role in _SUBJECTS[: 1 + _only_subject(sides, concept)]:
                        yield _rule(
                            _holds(other, "x1"), _holds(concept, "e1"), _holds(role, "e1", "x1")
                        )
            elif {pos, Concept.of(other).pos} == {"a", "r"}:
                yield _rule(_holds(other, "x1"), _holds(concept, "x1"))


def _only_subject(sides: Sequence[Index], verb: str) -> bool:
    """Whether it never has an agent here, so that its theme is its subject."""
    return not any(
        index.targets(n, "Agent") for index in sides for n in index.concepts if index.is_a(n, verb)
    )


def _having(
    adjective: str, state: str, thing: str = "x1", role: str = "Attribute"
) -> list[Formula]:
    return [_holds(role, thing, state), _holds(PRESENT, state), _holds(adjective, state)]


def _owning(labels: Collection[str], concepts: Sequence[str]) -> Iterator[Formula]:
    """Mary's car is a car that Mary has."""
    for verb in (each for each in concepts if each.startswith("have.v.")):
        event = [_holds(verb, "e1"), _holds(PRESENT, "e1"), _holds("Pivot", "e1", "x2")]
        for role in {"Owner", "User"}.intersection(labels):
            yield _rule(
                exists(["e1"], [*event, _holds("Theme", "e1", "x1")]), _holds(role, "x1", "x2")
            )


def _strict_order(label: str) -> Iterator[Formula]:
    yield _rule(_holds(label, "x1", "x3"), _holds(label, "x1", "x2"), _holds(label, "x2", "x3"))
    yield _never(_holds(label, "x1", "x1"))


def _comparing(relations: Collection[str], concepts: Sequence[str]) -> Iterator[Formula]:
    adjectives = {label.partition("~")[2] for label in relations}
    plain = [each for each in concepts if Concept.of(each).pos == "a"]
    opposed = knowledge.antonyms([*adjectives, *plain]) if relations else {}
    for adjective in adjectives:
        more, same = orders.MORE + adjective, orders.AS + adjective
        yield from _strict_order(more)
        yield _rule(_holds(same, "x1", "x2"), _holds(more, "x1", "x2"))
        yield _never(_holds(same, "x1", "x2"), _holds(more, "x2", "x1"))
        senses = [each for each in plain if Concept.of(each).lemma == Concept.of(adjective).lemma]
        for each in senses:
            result = exists(["s2"], _having(each, "s2"))
            yield _rule(result, _holds(same, "x1", "x2"), *_having(each, "s1", "x2"))
        for other in opposed[adjective]:
            for prefix in (orders.MORE, orders.AS):
                yield _rule(
                    _holds(prefix + other, "x2", "x1"), _holds(prefix + adjective, "x1", "x2")
                )
            if other in plain:
                result = exists(["s2"], _having(other, "s2", "x2"))
                yield _rule(result, _holds(same, "x1", "x2"), *_having(other, "s1"))


def _counting(bounds: Sequence[Bound], compared: bool) -> Iterator[Formula]:
    lower, upper = (quantifiers.AT_LEAST, quantifiers.MORE), (quantifiers.AT_MOST, quantifiers.LESS)
    strict = (quantifiers.MORE, quantifiers.LESS)
    for one, other in permutations(bounds, 2):
        gap = one.number - other.number
        holds = _holds(one.label, "x1"), _holds(other.label, "x1")
        for side, sign in ((lower, 1), (upper, -1)):
            if one.kind in side and other.kind in side:
                if sign * gap > 0 or (gap == 0 and one.kind in strict):
                    yield _rule(holds[1], holds[0])
        if compared and one.kind == other.kind == quantifiers.AT_LEAST and gap >= -1:
            yield _rule(_holds(other.label, "x2"), holds[0], _holds(OUTNUMBERS, "x2", "x1"))
        if one.kind in lower and other.kind in upper:
            if gap > 0 or (gap == 0 and (one.kind in strict or other.kind in strict)):
                yield _never(*holds)

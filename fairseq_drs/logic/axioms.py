"""The background knowledge that a pair of readings needs."""

from collections.abc import Collection, Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import knowledge, orders, quantifiers, simplifying
from fairseq_drs.logic.adjectives import RELATIVE_TO
from fairseq_drs.logic.formulas import (
    ACCESSIBLE,
    Connection,
    Formula,
    Predication,
    Quantification,
    constant,
    exists,
    is_variable,
    predicate,
    whenever,
)
from fairseq_drs.logic.functions import DATE_PARTS, OBJECT, OF, OWNER, PREPOSITION, SUBJECT
from fairseq_drs.logic.index import PERSON, Index
from fairseq_drs.logic.quantifiers import Bound
from fairseq_drs.logic.scopes import Operator
from fairseq_drs.logic.simplifying import PAST, PRESENT, UNFINISHED, WAS
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of

_WORLD = "w1"
_ANYTHING = ("entity.n.01", "thing.n.12")
_MOST_BOUNDS, _MOST_EVENTS = 40, 40
_SURE = 0.5  # The least confidence in a sense from which anything follows.


class Axiom(NamedTuple):
    """`basis` says in words what it assumes, unless that is only logic."""

    formula: Formula
    basis: str = ""


def _holds(label: str | Concept, *terms: str) -> Formula:
    return Predication(predicate(str(label)), (_WORLD, *terms))


def _rule(result: Formula, *conditions: Formula, basis: str = "") -> Axiom:
    atoms = [each for each in conditions if isinstance(each, Predication)]
    variables = dict.fromkeys(t for a in atoms for t in a.terms if is_variable(t))
    return Axiom(whenever(variables, conditions, result), basis)


def _never(*conditions: Formula, basis: str = "") -> Axiom:
    return _rule(Connection("not", conditions[-1:]), *conditions, basis=basis)


def axioms_for(sides: Sequence[Index], bounds: Collection[Bound]) -> Iterator[Axiom]:
    """The background knowledge that bears on the concepts and amounts of these texts."""
    scopes = [scope for index in sides for scope in index.reading.top.walk()]
    atoms = {atom for scope in scopes for atom in scope.atoms}
    labels = {atom.label for atom in atoms}
    concepts = sorted({c for atom in atoms if len(atom.terms) == 1 and (c := atom.concept)})
    yield from _lexical(concepts, sides, labels)
    yield from _opposed_events(*sides)
    compared = {c for atom in atoms if len(atom.terms) == 2 and (c := atom.concept)}
    yield from _comparing(compared, concepts)
    yield from _counting(sorted(bounds)[:_MOST_BOUNDS])
    years = {(a.label, a.terms[1]) for a in atoms if a.label.endswith(DATE_PARTS[0])}
    yield from _dating(years)
    for order in labels & {orders.BEFORE, "TPR", "LES"}:
        yield from _strict_order(order)
    if UNFINISHED in labels:
        yield _rule(_holds(UNFINISHED, "e1"), _holds(PAST, "e1"))
    if WAS in labels:
        yield _rule(_holds(WAS, "x2", "x1"), _holds(WAS, "x1", "x2"))
        if simplifying.tells_the_past(sides[0]):
            was = Quantification("all", (_WORLD, "x1"), _holds(WAS, "x1", "x1"))
            yield Axiom(was, "what the premise calls something, it was then")
    yield from _owning(labels, concepts)
    if any(each.operator is Operator.NECESSARILY for scope in scopes for each in scope.complexes):
        some = Quantification("exists", ("w2",), Predication(ACCESSIBLE, (_WORLD, "w2")))
        yield Axiom(Quantification("all", (_WORLD,), some))


def _lexical(
    concepts: Sequence[Concept], sides: Sequence[Index], labels: set[str]
) -> Iterator[Axiom]:
    nodes = [node for index in sides for node in index.reading.graph.predicates]
    sure = {node.concept for node in nodes if node.confidence is None or node.confidence >= _SURE}
    sure.add(Concept.of(PERSON))
    known = [each for each in concepts if each in sure or not knowledge.is_ambiguous(each)]
    transitive = {
        i.concept(n)
        for i in sides
        for n in i.concepts
        if i.targets(n, OBJECT, "Patient") or i.targets(n, "Agent", "Theme")[1:]
    }
    for one, other, entailed in knowledge.implications(known):
        if not entailed or transitive.isdisjoint((one, other)):  # Who buys a car pays, but no car.
            yield _rule(_holds(other, "x1"), _holds(one, "x1"), basis=f"{one} implies {other}")
    for each in set(_ANYTHING) & labels:
        yield Axiom(Quantification("all", (_WORLD, "x1"), _holds(each, "x1")))
    roles = ["Attribute", *(each for each in labels if each.startswith(RELATIVE_TO))]
    # A black and white dog shows that these two do not exclude each other.
    alike = ({i.lemma(s) for s in i.targets(n, "Attribute")} for i in sides for n in i.concepts)
    together = {pair for lemmas in alike for pair in permutations(lemmas, 2)}
    claimed = {each for synsets in sides[1].concepts.values() for each in synsets}
    for one, other in permutations(concepts, 2):
        kinds = {one.pos, other.pos}
        if one.lemma == other.lemma and (len(kinds) == 1 or "r" in kinds):
            if all(index.is_worded for index in sides):  # Else the senses are the user's own.
                basis = f"“{one.lemma.replace('_', ' ')}” has one sense in both"
                yield _rule(_holds(other, "x1"), _holds(one, "x1"), basis=basis)
        elif kinds == {"a"} and one < other and {one, other} <= {*known}:
            opposed = knowledge.are_opposed(one, other) and (one.lemma, other.lemma) not in together
            for role in roles if opposed else ():
                both = *_having(one, "s1", role=role), *_having(other, "s2", role=role)
                yield _never(*both, basis=f"{one} excludes {other}")
        elif one not in claimed and other not in claimed:
            continue  # Within the premise, the rules below cost the prover much and gain nothing.
        elif knowledge.is_doer(one, other):
            yield from _doer(one, other)
        elif knowledge.is_derived(one, other):
            yield from _derived(one, other, labels)


def _doer(noun: Concept, verb: Concept) -> Iterator[Axiom]:
    tense = PAST if is_lemma_of(verb.lemma, Is.MAKING) else PRESENT
    done = [_holds(verb, "e1"), _holds(tense, "e1"), _holds(SUBJECT, "e1", "x1")]
    done.append(_holds(OBJECT, "e1", "x2"))
    doer, basis = (_holds(noun, "x1"), _holds(OF, "x1", "x2")), f"{noun} is made from {verb}"
    yield _rule(Connection("and", doer), *done, basis=basis)
    if tense == PAST:
        yield _rule(exists(["e1"], done), *doer, basis=basis)


def _derived(one: Concept, other: Concept, labels: set[str]) -> Iterator[Axiom]:
    """A sale took place if something came after it or of it, and not if it was only planned."""
    basis, noun = f"{one} is made from {other}", _holds(one, "x1")
    yield _rule(noun, _holds(other, "x1"), basis=basis)
    if one.pos == "r":
        yield _rule(_holds(other, "x1"), noun, basis=basis)
        return
    happened = Connection("and", (_holds(other, "x1"), _holds(PAST, "x1")))
    later = {PREPOSITION + each for each in ("after", "since", "during", "until", "despite")}
    causing = [_holds(SUBJECT, "e1", "x1"), _holds(OBJECT, "e1", "x2")]
    for use in (causing, *([_holds(each, "e1", "x1")] for each in later & labels)):
        yield _rule(happened, noun, _holds(PAST, "e1"), *use, basis=basis)
    if knowledge.needs_no_object(other):
        for first, second in permutations((SUBJECT, OBJECT)):
            yield _rule(_holds(first, "x1", "x2"), noun, _holds(second, "x1", "x2"), basis=basis)


def _having(
    adjective: Concept, state: str, thing: str = "x1", role: str = "Attribute"
) -> list[Formula]:
    return [_holds(role, thing, state), _holds(PRESENT, state), _holds(adjective, state)]


def _opposed_events(premise: Index, claim: Index) -> Iterator[Axiom]:
    """Two events that are told alike, of now or of one date, have no opposite verbs or manners."""
    verbs = ([n for n in i.concepts if i.pos(n) == "v"][:_MOST_EVENTS] for i in (premise, claim))
    for pair in product(*verbs):
        sides = list(zip((premise, claim), pair, ("e1", "e2"), strict=True))
        roles = [sorted(role for role, _ in index.roles(name)) for index, name, _ in sides]
        if roles[0] != roles[1] or not roles[0]:
            continue
        dated = any(role in DATE_PARTS or role == "Time" for role in roles[0])
        told = [_holds(index.concepts[name][0], e) for index, name, e in sides]
        for n, role in enumerate(each for each in roles[0] if each != "Manner"):
            told += [_holds(role, e, f"x{n + 1}") for *_, e in sides]
        words = [index.concepts[name][0] for index, name, _ in sides]
        if words[0].lemma == words[1].lemma and roles[0].count("Manner") == 1:
            dated, words = (
                True,
                [i.concept(i.targets(n, "Manner")[0]) or words[0] for i, n, _ in sides],
            )
            for n, word in enumerate(words, 1):
                told += [_holds("Manner", f"e{n}", f"s{n}"), _holds(word, f"s{n}")]
        for tense in (PRESENT, PAST)[: 1 + dated] if knowledge.are_opposed(*words) else ():
            now = _holds(tense, "e1"), _holds(tense, "e2")
            yield _never(*told, *now, basis="{} excludes {}".format(*words))


def _owning(labels: Collection[str], concepts: Sequence[Concept]) -> Iterator[Axiom]:
    """Mary's car is a car of Mary, and one that she has. A picture of her need not be hers."""
    verbs = [each for each in concepts if each[:2] == ("have", "v")]
    roles = (SUBJECT, OBJECT) if SUBJECT in labels else ("Pivot", "Theme")
    for verb, role in product(verbs, {OWNER, "User"}.intersection(labels)):
        event = [_holds(verb, "e1"), _holds(PRESENT, "e1"), _holds(roles[0], "e1", "x2")]
        result = exists(["e1"], [*event, _holds(roles[1], "e1", "x1")])
        yield _rule(result, _holds(role, "x1", "x2"), basis="who owns something has it")
    if {OF, OWNER} <= {*labels}:
        for one, other in [(OWNER, OF), (OF, OWNER)][: 2 - bool(verbs)]:
            yield _rule(_holds(other, "x1", "x2"), _holds(one, "x1", "x2"), basis="“'s” is “of”")


def _strict_order(label: str) -> Iterator[Axiom]:
    yield _rule(_holds(label, "x1", "x3"), _holds(label, "x1", "x2"), _holds(label, "x2", "x3"))
    yield _never(_holds(label, "x1", "x1"))


def _comparing(relations: Collection[Concept], concepts: Sequence[Concept]) -> Iterator[Axiom]:
    adjectives = {each._replace(lemma=each.lemma.partition("~")[2]) for each in relations}
    for adjective in adjectives:
        more, same = f"{orders.MORE}{adjective}", f"{orders.AS}{adjective}"
        yield from _strict_order(more)
        yield _rule(_holds(same, "x1", "x2"), _holds(more, "x1", "x2"))
        yield _never(_holds(same, "x1", "x2"), _holds(more, "x2", "x1"))
        for each in (each for each in concepts if each[:2] == adjective[:2]):
            result = exists(["s2"], _having(each, "s2"))
            yield _rule(result, _holds(same, "x1", "x2"), *_having(each, "s1", "x2"))
        for other in (each for each in adjectives if knowledge.are_opposed(adjective, each)):
            for prefix in (orders.MORE, orders.AS):
                converse = _holds(f"{prefix}{other}", "x2", "x1")
                basis = f"{adjective} is the opposite of {other}"
                yield _rule(converse, _holds(f"{prefix}{adjective}", "x1", "x2"), basis=basis)


def _counting(bounds: Sequence[Bound]) -> Iterator[Axiom]:
    lower, upper = (quantifiers.AT_LEAST, quantifiers.MORE), (quantifiers.AT_MOST, quantifiers.LESS)
    strict = (quantifiers.MORE, quantifiers.LESS)
    for one, other in permutations(bounds, 2):
        gap = one.number - other.number
        holds = _holds(one.label, "x1"), _holds(other.label, "x1")
        for side, sign in ((lower, 1), (upper, -1)):
            if one.kind in side and other.kind in side:
                if sign * gap > 0 or (gap == 0 and one.kind in strict):
                    yield _rule(holds[1], holds[0])
        if one.kind in lower and other.kind in upper:
            if gap > 0 or (gap == 0 and (one.kind in strict or other.kind in strict)):
                yield _never(*holds)


def _dating(years: Collection[tuple[str, str]]) -> Iterator[Axiom]:
    """What happened in 1945 happened before 1950."""
    valid = [each for each in years if is_constant(each[1]) and each[1][1:-1].isdecimal()]
    for (one, first), (other, second) in permutations(valid, 2):
        side = "before" if int(first[1:-1]) < int(second[1:-1]) else "after"
        if first != second and other.startswith(f"{side}-") and one in (other, DATE_PARTS[0]):
            yield _rule(_holds(other, "e1", constant(second)), _holds(one, "e1", constant(first)))

"""The background knowledge that a pair of DRSs needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept, names_concept
from fairseq_drs.logic.formulas import (
    ACCESSIBLE,
    EQUALS,
    Formula,
    Predication,
    Quantification,
    predicate,
    whenever,
)
from fairseq_drs.logic.scopes import Operator, Reading, Scope
from fairseq_drs.wordnet import lexicon

_WORLD, _THING = "w1", "x1"
_NAMED = "named"
_ANYTHING = ("entity.n.01", "thing.n.12")
_IDENTITIES = ("be.v.01", "be.v.02", "be.v.06", "be.v.08")


def axioms_for(readings: Sequence[Reading]) -> Iterator[Formula]:
    scopes = [scope for reading in readings for scope in reading.top.walk()]
    concepts = sorted({a.label for scope in scopes for a in scope.atoms if len(a.terms) == 1})
    synsets = {concept: synset for concept in concepts if (synset := _synset(concept)) is not None}
    for one, other in permutations(synsets, 2):
        above = lexicon.hypernyms(synsets[one]) if Concept.of(one).pos in "nv" else {synsets[one]}
        if synsets[other] in above and other not in _ANYTHING:
            yield whenever([_WORLD, _THING], [_holds(one, _THING)], _holds(other, _THING))
    for concept in concepts:
        if concept in _ANYTHING:
            yield Quantification("all", (_WORLD, _THING), _holds(concept, _THING))
        if concept in _IDENTITIES:
            roles = [_holds("Theme", "e1", "x1"), _holds("Co-Theme", "e1", "x2")]
            same = Predication(EQUALS, ("x1", "x2"))
            yield whenever([_WORLD, "e1", "x1", "x2"], [_holds(concept, "e1"), *roles], same)
    if any(each.operator is Operator.NECESSARILY for scope in scopes for each in scope.complexes):
        some = Quantification("exists", ("w2",), Predication(ACCESSIBLE, (_WORLD, "w2")))
        yield Quantification("all", (_WORLD,), some)


def _holds(label: str, *terms: str) -> Formula:
    return Predication(predicate(label), (_WORLD, *terms))


def _synset(concept: str) -> int | None:
    lemma, pos, sense = Concept.of(concept)
    senses = dict(enumerate(lexicon.senses(lemma, pos), 1))
    return senses[int(sense)].synset if int(sense) in senses else None


def shared_definites(premise: Reading, hypothesis: Reading) -> list[dict[str, str]]:
    """For each of the two, constants for the referents that are presupposed more than once.

    A name always means one individual. Equal descriptions are paired off in order.
    """
    ours, theirs = _described(premise), _described(hypothesis)
    groups = []
    for key, names in ours.items():
        if key[0] == _NAMED:
            groups.append((key[0], names, theirs[key]))
        else:
            groups += [(key[0], [a], [b]) for a, b in zip(names, theirs[key], strict=False)]
    fixed: list[dict[str, str]] = [{}, {}]
    for number, (label, *sides) in enumerate(groups, 1):
        for constants, names in zip(fixed, sides, strict=True):
            constants |= dict.fromkeys(names, f"the_{number}_{label}")
    return fixed


def _described(reading: Reading) -> dict[tuple[str, ...], list[str]]:
    """Definites by their name, or else by their concept and all that is said with it."""
    found = defaultdict(list)
    for scope in reading.definites:
        for name in scope.referents:
            if key := _description(name, scope):
                found[key].append(name)
    return found


def _description(name: str, scope: Scope) -> tuple[str, ...]:
    about = [atom for atom in scope.atoms if atom.terms[0] == name]
    if names := [a.terms[1] for a in about if a.label == "Name" and a.terms[1] != '"?"']:
        return (_NAMED, *names)
    concepts = (a.label for a in about if names_concept(a.label) and a.label != "time.n.08")
    nouns = [concept for concept in concepts if Concept.of(concept).pos == "n"]
    others = (part for a in scope.atoms for part in (a.label, *filter(is_constant, a.terms)))
    return (predicate(nouns[0]), *sorted(others)) if nouns else ()

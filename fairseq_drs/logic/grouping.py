"""The same formula with a shallow tree, for readers that nest once for each ``&`` and variable.

NLTK does. It refuses text that nests over 200 deep, and its methods recurse as far as they nest.
"""

from collections.abc import Sequence

from fairseq_drs.logic.formulas import Connection, Formula, Predication, Quantification, exists

_FLAT = 64  # The most parts that stay side by side. A sentence seldom has more.
_Part = tuple[Formula, set[str]]  # With the terms that it has.


def grouped(formula: Formula) -> Formula:
    """Long conjunctions are halved, and each variable is bound in the smallest half that has it."""
    if isinstance(formula, Predication):
        return formula
    if isinstance(formula, Connection):
        parts = tuple(map(grouped, formula.parts))
        if formula.connective == "and" and len(parts) > _FLAT:
            return _halved((), [(part, set()) for part in parts])
        return formula._replace(parts=parts)
    quantifier, variables, body = formula
    if quantifier == "all" or not isinstance(body, Connection) or body.connective != "and":
        return Quantification(quantifier, variables, grouped(body))
    with_terms = [(grouped(part), _terms(part)) for part in body.parts]
    if len(with_terms) <= _FLAT:
        return exists(variables, (part for part, _ in with_terms))
    # A negation stands after all the atoms, but belongs with those of its sentence.
    ranks = {name: rank for rank, name in enumerate(variables)}
    with_terms.sort(key=lambda part: max((ranks.get(term, 0) for term in part[1]), default=0))
    return _halved(variables, with_terms)


def _halved(variables: Sequence[str], parts: Sequence[_Part]) -> Formula:
    if len(parts) <= _FLAT:
        return exists(variables, (part for part, _ in parts))
    halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    used = [set().union(*(terms for _, terms in half)) for half in halves]
    shared = used[0] & used[1]
    unshared = (
        [name for name in variables if name in terms and name not in shared] for terms in used
    )
    return exists((name for name in variables if name in shared), map(_halved, unshared, halves))


def _terms(formula: Formula) -> set[str]:
    if isinstance(formula, Predication):
        return set(formula.terms)
    parts = formula.parts if isinstance(formula, Connection) else (formula.body,)
    return set().union(*map(_terms, parts))

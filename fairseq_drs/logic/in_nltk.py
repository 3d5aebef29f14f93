"""A formula as NLTK's DRS."""

from functools import reduce
from typing import Any

from nltk.sem import drt

from fairseq_drs.logic.formulas import EQUALS, Connection, Formula, Predication, Quantification
from fairseq_drs.logic.grouping import grouped


def as_nltk(formula: Formula) -> Any:
    """An ``nltk.sem.drt.DRS``, with all its referents in the outermost box that can have them."""
    box, shallow = _box(formula), grouped(formula)
    if shallow != formula:  # NLTK's own would nest once for each condition, too deep to use.
        box.fol = _box(shallow).fol
    return box


def _term(name: str) -> Any:
    return drt.DrtVariableExpression(drt.Variable(name))


def _box(formula: Formula, variables: tuple[str, ...] = (), consequent: Any = None) -> Any:
    if isinstance(formula, Quantification) and formula.quantifier == "exists" and not consequent:
        variables, formula = formula.variables, formula.body
    joined = isinstance(formula, Connection) and formula.connective == "and"
    parts = formula.parts if isinstance(formula, Connection) and joined else (formula,)
    return drt.DRS(list(map(drt.Variable, variables)), list(map(_condition, parts)), consequent)


def _condition(formula: Formula, variables: tuple[str, ...] = ()) -> Any:
    if isinstance(formula, Predication):
        terms = list(map(_term, formula.terms))
        if formula.predicate == EQUALS:
            return drt.DrtEqualityExpression(*terms)
        return reduce(drt.DrtApplicationExpression, terms, _term(formula.predicate))
    if isinstance(formula, Quantification):
        universal = formula.quantifier == "all"
        return _condition(formula.body, formula.variables) if universal else _box(formula)
    if formula.connective == "implies":
        return _box(formula.parts[0], variables, _box(formula.parts[1]))
    if formula.connective == "not":
        return drt.DrtNegatedExpression(_box(formula.parts[0]))
    if formula.connective == "or":
        return reduce(drt.DrtOrExpression, map(_box, formula.parts))
    return _box(formula)

"""A formula as TPTP, as text that NLTK reads, and as NLTK's DRS."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from fairseq_drs.drs.clauses import Drs
from fairseq_drs.errors import DrsError
from fairseq_drs.logic.formulas import (
    EQUALS,
    Connection,
    Formula,
    Predication,
    Quantification,
    Translation,
    is_variable,
)
from fairseq_drs.logic.scopes import Reading


def formula_of(drs: Drs) -> Formula:
    return Translation().of(Reading(drs).top)


class Syntax(NamedTuple):
    signs: Mapping[str, str]
    variable: Callable[[str], str]
    separator: str  # Between the variables of a quantifier.

    def write(self, formula: Formula) -> str:
        if isinstance(formula, Predication):
            terms = [self.variable(term) if is_variable(term) else term for term in formula.terms]
            if formula.predicate == EQUALS:
                return f"({' = '.join(terms)})"
            return f"{formula.predicate}({','.join(terms)})"
        if isinstance(formula, Quantification):
            variables = self.separator.join(map(self.variable, formula.variables))
            return self.signs[formula.quantifier].format(variables, self.write(formula.body))
        sign, parts = self.signs[formula.connective], list(map(self.write, formula.parts))
        return sign + parts[0] if formula.connective == "not" else f"({sign.join(parts)})"


_CONNECTIVES = {"and": " & ", "or": " | "}
TPTP = Syntax(
    _CONNECTIVES | {"not": "~ ", "implies": " => ", "exists": "? [{}] : {}", "all": "! [{}] : {}"},
    str.upper,
    ",",
)
FOL = Syntax(
    _CONNECTIVES
    | {"not": "-", "implies": " -> ", "exists": "(exists {}.{})", "all": "(all {}.{})"},
    str,
    " ",
)


def to_nltk(drs: Drs) -> Any:
    try:
        from nltk.sem import drt
    except ImportError as error:
        raise DrsError("to_nltk needs NLTK: pip install 'fairseq-drs[nltk]'.") from error

    def term(name: str) -> Any:
        return drt.DrtVariableExpression(drt.Variable(name))

    def box(formula: Formula, variables: tuple[str, ...] = (), consequent: Any = None) -> Any:
        if (
            isinstance(formula, Quantification)
            and formula.quantifier == "exists"
            and not consequent
        ):
            variables, formula = formula.variables, formula.body
        joined = isinstance(formula, Connection) and formula.connective == "and"
        parts = formula.parts if isinstance(formula, Connection) and joined else (formula,)
        return drt.DRS(list(map(drt.Variable, variables)), list(map(condition, parts)), consequent)

    def condition(formula: Formula, variables: tuple[str, ...] = ()) -> Any:
        if isinstance(formula, Predication):
            terms = list(map(term, formula.terms))
            if formula.predicate == EQUALS:
                return drt.DrtEqualityExpression(*terms)
            return reduce(drt.DrtApplicationExpression, terms, term(formula.predicate))
        if isinstance(formula, Quantification):
            universal = formula.quantifier == "all"
            return condition(formula.body, formula.variables) if universal else box(formula)
        if formula.connective == "implies":
            return box(formula.parts[0], variables, box(formula.parts[1]))
        if formula.connective == "not":
            return drt.DrtNegatedExpression(box(formula.parts[0]))
        if formula.connective == "or":
            return reduce(drt.DrtOrExpression, map(box, formula.parts))
        return box(formula)

    return box(formula_of(drs))

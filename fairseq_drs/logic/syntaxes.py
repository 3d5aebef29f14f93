"""A formula as TPTP, as text that NLTK reads, and as NLTK's DRS."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from fairseq_drs.drs.graph import Graph
from fairseq_drs.logic.formulas import (
    EQUALS,
    Formula,
    Predication,
    Quantification,
    Translation,
    is_variable,
)
from fairseq_drs.logic.scopes import Reading


def formula_of(graph: Graph) -> Formula:
    """What a graph of clauses says, with none of the rewritings of inference."""
    return Translation().of(Reading(graph).top)


class FormulaSyntax(NamedTuple):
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
TPTP = FormulaSyntax(
    _CONNECTIVES | {"not": "~ ", "implies": " => ", "exists": "? [{}] : {}", "all": "! [{}] : {}"},
    str.upper,
    ",",
)
FOL = FormulaSyntax(
    _CONNECTIVES
    | {"not": "-", "implies": " -> ", "exists": "(exists {}.{})", "all": "(all {}.{})"},
    str,
    " ",
)

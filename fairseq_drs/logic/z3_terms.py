"""A formula as Z3's objects, over one sort."""

from __future__ import annotations

from typing import Any

import z3

from fairseq_drs.logic.formulas import EQUALS, Formula, Predication, Quantification

_CONNECTIVES = {"not": z3.Not, "and": z3.And, "or": z3.Or, "implies": z3.Implies}


def to_z3(formula: Formula, context: Any) -> Any:
    thing = z3.DeclareSort("Thing", context)
    if isinstance(formula, Predication):
        terms = [z3.Const(name, thing) for name in formula.terms]
        if formula.predicate == EQUALS:
            return terms[0] == terms[1]
        return z3.Function(formula.predicate, *[thing] * len(terms), z3.BoolSort(context))(*terms)
    if isinstance(formula, Quantification):
        quantifier = z3.ForAll if formula.quantifier == "all" else z3.Exists
        variables = [z3.Const(name, thing) for name in formula.variables]
        return quantifier(variables, to_z3(formula.body, context))
    return _CONNECTIVES[formula.connective](*(to_z3(part, context) for part in formula.parts))

"""Asking Z3 whether a premise can hold with a hypothesis, and without it."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import z3

from fairseq_drs.logic.formulas import EQUALS, Formula, Predication, Quantification, is_variable

_LONGEST_MILLISECONDS = 2**31
_CONNECTIVES = {"not": "not", "and": "and", "or": "or", "implies": "=>"}


class Check(NamedTuple):
    possible: bool | None  # None if time ran out.
    used: list[int]  # If not possible, the axioms that rule it out.


def checks(formulas: Sequence[Formula], deadline: float) -> Iterator[Check]:
    """`formulas` are the premise, the hypothesis and the axioms."""
    # With a context of its own, a result does not depend on the pairs before it.
    context = z3.Context()
    premise, hypothesis, *axioms = z3.parse_smt2_string(_script(formulas), ctx=context)
    marks = [z3.Bool(str(number), context) for number in range(len(axioms))]
    for claim, share in ((hypothesis, 0.5), (z3.Not(hypothesis), 1)):
        solver = z3.Solver(ctx=context)
        left = min(1000 * share * (deadline - time.monotonic()), _LONGEST_MILLISECONDS)
        solver.set(timeout=max(int(left), 1))
        solver.add(premise, claim, *map(z3.Implies, marks, axioms))
        result = solver.check(*marks)
        if result == z3.unknown and "interrupt" in solver.reason_unknown():
            raise KeyboardInterrupt  # Z3 catches Ctrl-C itself.
        used = sorted(int(str(each)) for each in solver.unsat_core()) if result == z3.unsat else []
        yield Check(None if result == z3.unknown else result == z3.sat, used)


def _script(formulas: Sequence[Formula]) -> str:
    """The formulas in SMT-LIB, which Z3 reads far faster than Python can build its terms."""
    declarations = {"(declare-sort Thing 0)": None}

    def written(formula: Formula) -> str:
        if isinstance(formula, Predication):
            for term in formula.terms:
                if not is_variable(term):
                    declarations[f"(declare-const {term} Thing)"] = None
            name = formula.predicate
            if name != EQUALS:
                name = f"p{len(formula.terms)}_{name}"
                declarations[f"(declare-fun {name} ({' Thing' * len(formula.terms)}) Bool)"] = None
            return f"({name} {' '.join(formula.terms)})"
        if isinstance(formula, Quantification):
            word = "forall" if formula.quantifier == "all" else "exists"
            variables = " ".join(f"({name} Thing)" for name in formula.variables)
            return f"({word} ({variables}) {written(formula.body)})"
        return f"({_CONNECTIVES[formula.connective]} {' '.join(map(written, formula.parts))})"

    assertions = [f"(assert {written(formula)})" for formula in formulas]
    return "\n".join([*declarations, *assertions])

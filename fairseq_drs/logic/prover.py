"""Asking Z3 whether some facts can hold with a claim, or with its negation."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

import z3

from fairseq_drs.logic.formulas import EQUALS, Formula, Predication, Quantification, is_variable

_LONGEST_MILLISECONDS = 2**31
_CONNECTIVES = {"not": "not", "and": "and", "or": "or", "implies": "=>"}


class Check(NamedTuple):
    """`used` are the facts that rule it out."""

    outcome: Literal["possible", "impossible", "inconsistent", "timeout", "undecided"]
    used: Sequence[int] = ()


class Prover:
    """Proves with a Z3 context of its own, so that no result depends on earlier pairs."""

    def __init__(self, claim: Formula, facts: Sequence[Formula]) -> None:
        self._context = z3.Context()
        self._claim, *self._facts = z3.parse_smt2_string(
            _script([claim, *facts]), ctx=self._context
        )

    def check(self, holding: bool, deadline: float) -> Check:
        """Whether the facts can hold while the claim does, or while it does not.

        Facts that contradict each other prove nothing, and are set aside.
        """
        solver = z3.Solver(ctx=self._context)
        goal, *marks = (z3.Bool(str(n), self._context) for n in range(-1, len(self._facts)))
        solver.add(z3.Implies(goal, self._claim if holding else z3.Not(self._claim)))
        solver.add(*map(z3.Implies, marks, self._facts))

        def outcome(*given: z3.BoolRef) -> z3.CheckSatResult:
            spare = min(1000 * (deadline - time.monotonic()), _LONGEST_MILLISECONDS)
            solver.set(timeout=max(int(spare), 1))
            result = solver.check(*given)
            if result == z3.unknown and "interrupt" in solver.reason_unknown():
                raise KeyboardInterrupt  # Z3 catches Ctrl-C itself.
            return result

        left = dict(enumerate(marks))
        while (result := outcome(goal, *left.values())) == z3.unsat:
            used = sorted({int(str(each)) for each in solver.unsat_core()} - {-1})
            if outcome(*map(left.pop, used)) != z3.unsat:
                return Check("impossible", used)
        if len(left) < len(marks):
            return Check("inconsistent")
        if result == z3.sat:
            return Check("possible")
        late = solver.reason_unknown() in ("timeout", "canceled") or time.monotonic() >= deadline
        return Check("timeout" if late else "undecided")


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

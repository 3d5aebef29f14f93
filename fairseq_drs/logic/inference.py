"""Whether one DRS follows from another, by the prover Z3."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fairseq_drs.drs.clauses import Drs, require_drs
from fairseq_drs.errors import DrsError

if TYPE_CHECKING:
    from fairseq_drs.logic.formulas import Formula

ENTAILMENT, CONTRADICTION, UNKNOWN = "entailment", "contradiction", "unknown"
TIMEOUT, INCONSISTENT = "timeout", "inconsistent premise"
DEFAULT_TIMEOUT = 10.0
_LONGEST_MILLISECONDS = 2**31


@dataclass(frozen=True)
class Inference:
    """What `entails` found.

    Attributes:
        verdict: ``"entailment"``, ``"contradiction"`` or ``"unknown"``.
        reason: With ``"unknown"``: ``"timeout"``, ``"inconsistent premise"``, or None if the
            hypothesis is proven to be independent of the premise.
        premise: The formula that the prover was given, in NLTK's syntax.
        hypothesis: Likewise.
        axioms: Likewise, the background knowledge.
    """

    verdict: str
    reason: str | None
    premise: str
    hypothesis: str
    axioms: tuple[str, ...]


def require_prover() -> Any:
    try:
        import z3
    except ImportError as error:
        raise DrsError(
            "inference needs the package z3-solver: pip install 'fairseq-drs[prover]'."
        ) from error
    return z3


def entails(premise: Drs, hypothesis: Drs, timeout: float = DEFAULT_TIMEOUT) -> Inference:
    """Whether the hypothesis, or its negation, follows from the premise and WordNet.

    Args:
        timeout: Seconds for the prover, in all.

    Raises:
        DrsError: Z3 is not installed, or a DRS is ill-formed or the placeholder.
    """
    require_drs(premise)
    require_drs(hypothesis)
    # Imported here, so that scoring does not wait for them.
    from fairseq_drs.logic.axioms import axioms_for, shared_definites
    from fairseq_drs.logic.formulas import Translation
    from fairseq_drs.logic.scopes import Reading
    from fairseq_drs.logic.syntaxes import FOL

    if not isinstance(premise, Drs) or not isinstance(hypothesis, Drs):
        raise TypeError("expected two Drs values; see parse() and loads().")
    readings = Reading(premise), Reading(hypothesis)
    for reading in readings:
        reading.narrow_tenses()
    sides = zip(readings, shared_definites(*readings), strict=True)
    formulas = [Translation(fixed).of(reading.top) for reading, fixed in sides]
    formulas += axioms_for(readings)
    texts = list(map(FOL.write, formulas))
    return Inference(*_decide(formulas, timeout), texts[0], texts[1], tuple(texts[2:]))


def _decide(formulas: Sequence[Formula], timeout: float) -> tuple[str, str | None]:
    """`formulas` are the premise, the hypothesis and the axioms."""
    z3 = require_prover()
    with_it, without_it = _checks(z3, formulas, time.monotonic() + timeout)
    if with_it == without_it == z3.unsat:
        return UNKNOWN, INCONSISTENT
    if z3.unsat in (with_it, without_it):
        return ENTAILMENT if without_it == z3.unsat else CONTRADICTION, None
    return UNKNOWN, TIMEOUT if z3.unknown in (with_it, without_it) else None


def _checks(z3: Any, formulas: Sequence[Formula], deadline: float) -> Iterator[Any]:
    """Whether the premise can hold with the hypothesis, and then whether without it."""
    from fairseq_drs.logic.z3_terms import to_z3

    # With a context of its own, a result does not depend on the pairs before it.
    context = z3.Context()
    premise, hypothesis, *axioms = (to_z3(formula, context) for formula in formulas)
    for claim, share in ((hypothesis, 0.5), (z3.Not(hypothesis), 1)):
        solver = z3.Solver(ctx=context)
        left = min(1000 * share * (deadline - time.monotonic()), _LONGEST_MILLISECONDS)
        solver.set(timeout=max(int(left), 1))
        solver.add(premise, claim, *axioms)
        result = solver.check()
        if result == z3.unknown and "interrupt" in solver.reason_unknown():
            raise KeyboardInterrupt  # Z3 catches Ctrl-C itself.
        yield result

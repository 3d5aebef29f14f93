"""Whether one DRS follows from another, by the prover Z3."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from fairseq_drs.corpus.value import Drs, meaning_of, require_drs
from fairseq_drs.errors import DrsError

if TYPE_CHECKING:
    from fairseq_drs.logic.formulas import Formula

ENTAILMENT, CONTRADICTION, UNKNOWN = "entailment", "contradiction", "unknown"
TIMEOUT, INCONSISTENT = "timeout", "inconsistent premise"
DEFAULT_TIMEOUT = 10.0


@dataclass(frozen=True)
class Inference:
    """What `entails` found.

    Attributes:
        verdict: ``"entailment"``, ``"contradiction"`` or ``"unknown"``.
        reason: With ``"unknown"``: ``"timeout"``, ``"inconsistent premise"``, what a verdict
            would have rested on (``"lost word"``, ``"question"`` or ``"command"``), or None if
            the hypothesis is proven to be independent of the premise.
        premise: The formula that the prover was given, in NLTK's syntax.
        hypothesis: Likewise.
        axioms: Likewise, the background knowledge.
        used: Those of the axioms that the proof used.
        lost: The words that the parser lost, if they are why there is no verdict.
    """

    verdict: str
    reason: str | None
    premise: str
    hypothesis: str
    axioms: tuple[str, ...]
    used: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()


def require_prover() -> None:
    """Raise a `DrsError` that says what to install, if Z3 is missing."""
    try:
        import z3  # noqa: F401
    except ImportError as error:
        raise DrsError(
            "inference needs the package z3-solver: pip install 'fairseq-drs[prover]'."
        ) from error


def entails(premise: Drs, hypothesis: Drs, timeout: float = DEFAULT_TIMEOUT) -> Inference:
    """Whether the hypothesis, or its negation, follows from the premise and WordNet.

    Args:
        timeout: Seconds for all of it.

    Raises:
        DrsError: Z3 is not installed, or a DRS is ill-formed or the placeholder.
    """
    require_drs(premise)
    require_drs(hypothesis)
    require_prover()
    # Imported here, so that scoring does not wait for them.
    from fairseq_drs.logic.argument import Argument

    deadline = time.monotonic() + timeout

    def check_time() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    try:
        argument = Argument(meaning_of(premise), meaning_of(hypothesis), check_time)
        found = _decide(list(argument.formulas()), deadline)
        if found.verdict == UNKNOWN:
            return found
        of_premise, of_hypothesis = argument.doubts(entailed=found.verdict == ENTAILMENT)
        if of_premise and not of_hypothesis:  # The proof may not need those sentences.
            argument.set_aside(of_premise)
            if (again := _decide(list(argument.formulas()), deadline)).verdict == found.verdict:
                return again
    except TimeoutError:
        return Inference(UNKNOWN, TIMEOUT, "", "", ())
    for doubt in of_hypothesis + of_premise:
        words = tuple(each.word for each in of_hypothesis + of_premise if each.word)
        return replace(found, verdict=UNKNOWN, reason=doubt.reason, used=(), lost=words)
    return found


def _decide(formulas: Sequence[Formula], deadline: float) -> Inference:
    """`formulas` are the premise, the hypothesis and the axioms."""
    from fairseq_drs.logic.grouping import grouped
    from fairseq_drs.logic.prover import checks
    from fairseq_drs.logic.syntaxes import FOL

    named = sorted({FOL.write(each): each for each in formulas[2:]}.items())
    axioms = tuple(text for text, _ in named)
    premise, hypothesis = (FOL.write(grouped(each)) for each in formulas[:2])
    given = Inference(UNKNOWN, None, premise, hypothesis, axioms)
    with_it, without_it = checks([*formulas[:2], *(each for _, each in named)], deadline)
    if with_it.possible is without_it.possible is False:
        return replace(given, reason=INCONSISTENT)
    for check, verdict in ((without_it, ENTAILMENT), (with_it, CONTRADICTION)):
        if check.possible is False:
            return replace(given, verdict=verdict, used=tuple(axioms[n] for n in check.used))
    return replace(
        given, reason=TIMEOUT if None in (with_it.possible, without_it.possible) else None
    )

"""Whether one DRS follows from another, by the prover Z3."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from fairseq_drs.base.errors import DrsError
from fairseq_drs.corpus.value import Drs, meaning_of, require_drs
from fairseq_drs.meaning.values import Mention

if TYPE_CHECKING:
    from fairseq_drs.logic.argument import Argument

ENTAILMENT, CONTRADICTION, UNKNOWN = "entailment", "contradiction", "unknown"
TIMEOUT, UNDECIDED, INCONSISTENT = "timeout", "undecided", "inconsistent premise"
DEFAULT_TIMEOUT = 10.0


@dataclass(frozen=True)
class Inference:
    """What `entails` found.

    Attributes:
        verdict: ``"entailment"``, ``"contradiction"`` or ``"unknown"``.
        reason: With ``"unknown"``: ``"timeout"``, ``"undecided"``, ``"inconsistent premise"``,
            what a verdict would have rested on (``"lost word"``, ``"question"`` or ``"command"``),
            or None if the hypothesis is proven to be independent of the premise.
        premise: The formula that the prover was given, in NLTK's syntax.
        hypothesis: Likewise.
        axioms: Likewise, the background knowledge.
        used: Those of the axioms that the proof used.
        lost: The words that the parser lost, if they are why there is no verdict.
        evidence: With a verdict, the words of the premise that the proof used.
        assumptions: With a verdict, all that the proof assumed about words.
        unsupported: With ``"unknown"``, the words of the hypothesis that found no support.
    """

    verdict: str
    reason: str | None
    premise: str
    hypothesis: str
    axioms: tuple[str, ...]
    used: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    evidence: tuple[Mention, ...] = ()
    assumptions: tuple[str, ...] = ()
    unsupported: tuple[Mention, ...] = ()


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

    graphs = meaning_of(premise), meaning_of(hypothesis)
    try:
        # Phrases that both have are first taken whole, and then word by word.
        argument = Argument(*graphs, True, check_time)
        if not argument.phrases[1]:
            return _decide(argument, deadline)
        found = _decide(argument, (time.monotonic() + deadline) / 2)
        if found.verdict != UNKNOWN:
            return found
        again = _decide(Argument(*graphs, False, check_time), deadline)
    except TimeoutError:
        return Inference(UNKNOWN, TIMEOUT, "", "", ())
    if again.verdict == UNKNOWN and found.reason in (None, INCONSISTENT):
        return replace(again, unsupported=found.unsupported or again.unsupported)
    return found if again.verdict == UNKNOWN else again


def _decide(argument: Argument, deadline: float) -> Inference:
    from fairseq_drs.logic import doubts, reasons

    claim, (of_premise, of_claim) = argument.claim, argument.doubts
    missing = reasons.unsupported(argument)
    found = _prove(argument, deadline)
    if found.verdict != UNKNOWN and of_premise and not of_claim:  # It may not need those sentences.
        doubts.obscure(argument.premise, [doubt.span for doubt in of_premise])
        if (again := _prove(argument, deadline)).verdict == found.verdict:
            return again
    if found.verdict != UNKNOWN and not of_claim + of_premise:
        return found
    if found.verdict != UNKNOWN:
        words = tuple(each.word.form for each in of_claim + of_premise if each.word)
        reason = (of_claim + of_premise)[0].reason
        found = Inference(UNKNOWN, reason, found.premise, found.hypothesis, found.axioms, (), words)
        missing = [each.span for each in of_claim if each.span] or missing
    elif missing and not found.reason and {*missing} <= doubts.marked(claim):
        found = replace(found, reason=doubts.LOST, lost=tuple(map(claim.text.shown, missing)))
    return replace(found, unsupported=tuple(Mention(claim.text.shown(s), *s) for s in missing))


def _prove(argument: Argument, deadline: float) -> Inference:
    from fairseq_drs.logic import reasons
    from fairseq_drs.logic.grouping import grouped
    from fairseq_drs.logic.prover import Prover
    from fairseq_drs.logic.syntaxes import FOL

    facts, axioms, formulas = argument.facts(), argument.axioms, argument.formulas()
    written = tuple(FOL.write(each.formula) for each in axioms)
    premise, hypothesis = (FOL.write(grouped(each)) for each in formulas)
    found = Inference(UNKNOWN, None, premise, hypothesis, written)
    prover = Prover(formulas[1], [*(a.formula for a in axioms), *(f.formula for f in facts)])
    for verdict, until in (
        (ENTAILMENT, (time.monotonic() + deadline) / 2),
        (CONTRADICTION, deadline),
    ):
        outcome, used = prover.check(verdict == CONTRADICTION, until)
        if outcome == "inconsistent":
            return replace(found, reason=INCONSISTENT)
        if outcome == "impossible":
            scopes = [facts[n - len(axioms)].scope for n in used if n >= len(axioms)]
            used_axioms = [n for n in used if n < len(axioms)]
            spans, text = reasons.evidence(argument.premise, scopes), argument.premise.text
            bases = [
                *reasons.assumptions(argument, scopes),
                *(axioms[n].basis for n in used_axioms),
            ]
            return replace(
                found,
                verdict=verdict,
                reason=None,
                used=tuple(written[n] for n in used_axioms),
                evidence=tuple(Mention(text.shown(span), *span) for span in spans),
                assumptions=tuple(dict.fromkeys(filter(None, bases))),
            )
        found = found if outcome == "possible" else replace(found, reason=outcome)
    return found

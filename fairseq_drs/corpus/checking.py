"""Listing the ill-formed DRSs of a file."""

from dataclasses import dataclass

from fairseq_drs.corpus.corpus import Corpus, Documents
from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import Fault
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.wellformed import find_fault


@dataclass(frozen=True)
class Problem:
    """Why a DRS is ill-formed.

    Attributes:
        document: The DRS's number, from 1.
        line: The line of the clause at fault; None if the DRS was not read from text.
        reason: The first thing that is wrong, as a sentence.
    """

    document: int
    line: int | None
    reason: str


def check(drss: Documents, release: str | None = None) -> list[Problem]:
    """One `Problem` for each ill-formed DRS, so an empty list if all are well-formed.

    Args:
        drss: A DRS, several, or the path of a file of clauses or SBN.
        release: Such as ``"3.0.0"`` or ``"5.1.0"``. By default it is told from the DRSs.

    Raises:
        DrsError: The file cannot be read, or the release is unknown or ambiguous.
    """
    corpus = Corpus.of(drss, "the DRSs")
    return problems_in(corpus, corpus.release(release))


def problems_in(corpus: Corpus, release: Release) -> list[Problem]:
    """One for each ill-formed DRS."""
    faults = ((number, drs, find_fault(drs, release)) for number, drs in enumerate(corpus.drss, 1))
    return [problem_of(number, drs, fault) for number, drs, fault in faults if fault]


def problem_of(document: int, drs: Drs, fault: Fault) -> Problem:
    """A fault, placed in its file."""
    return Problem(document, drs.lines[fault.clause] if drs.lines else None, fault.reason)


def describe(problem: Problem, corpus: Corpus) -> str:
    """A problem as a message with its file and line."""
    file = corpus.file_of(problem.document)
    place = f"{file}:{problem.line}" if problem.line else file
    return f"{place}: {problem.reason} (DRS {problem.document})"

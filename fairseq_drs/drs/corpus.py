"""DRSs together with the name that messages about them use."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fairseq_drs.drs import files
from fairseq_drs.drs.clauses import CLAUSES, SBN, Drs
from fairseq_drs.drs.detection import detect_release
from fairseq_drs.drs.releases import NOTATION_NAMES, Release, get_release
from fairseq_drs.errors import DrsError
from fairseq_drs.textfiles import STANDARD_STREAM, FilePath, display_name, read_lines

Documents = Drs | Iterable[Drs] | FilePath
_ADVICE = {
    CLAUSES: "Blank lines separate DRSs, so an empty output needs a placeholder.",
    SBN: "With one DRS a line, an empty output needs an empty line.",
}


class Corpus(NamedTuple):
    name: str
    drss: Sequence[Drs]

    @classmethod
    def of(cls, documents: Documents, name: str, gold: Corpus | None = None) -> Corpus:
        """Read a path, or take DRSs as they are and call them `name`."""
        if isinstance(documents, str | os.PathLike):
            name = display_name(documents)
            usual, count = (gold.notation, len(gold.drss)) if gold else (CLAUSES, 0)
            drss = list(files.parse(read_lines(documents), name, usual, count))
            return cls(name, _fitted(drss, count))
        drss = [documents] if isinstance(documents, Drs) else list(documents)
        for number, drs in enumerate(drss, 1):
            if not isinstance(drs, Drs):
                raise TypeError(f"expected Drs values, not {type(drs).__name__}; see loads().")
            if len(drs.clauses) > files.MAX_CLAUSES:
                limit = f"{files.MAX_CLAUSES:,}"
                raise DrsError(f"{name}: DRS {number} is over the limit of {limit} clauses.")
            if drs.notation != drss[0].notation:
                raise DrsError(f"{name}: DRS {number} is in another notation than DRS 1.")
        return cls(name, drss)

    @property
    def notation(self) -> str:
        return self.drss[0].notation if self.drss else CLAUSES

    def release(self, given: str | None, others: Iterable[Corpus] = ()) -> Release:
        if given is not None:
            try:
                return get_release(given, self.notation if self.drss else None)
            except DrsError as error:
                raise DrsError(f"{self.name}: {error}") from None
        return detect_release(self.drss, [drs for each in others for drs in each.drss], self.name)


def _fitted(drss: list[Drs], count: int) -> list[Drs]:
    """An empty line of SBN is a DRS, unless the file has `count` DRSs only without it."""
    trimmed = list(files.without_last_blanks(drss))
    if len(trimmed) <= count <= len(drss):
        return drss[:count]
    filled = [drs for drs in trimmed if not files.is_blank_line(drs)]
    spaced = len(trimmed) == 2 * len(filled) - 1 and filled == trimmed[::2]
    return (
        filled if spaced and (len(filled) == count or (not count and len(filled) > 3)) else trimmed
    )


def read_against(predictions: Sequence[Documents], gold: Documents) -> tuple[list[Corpus], Corpus]:
    """Read predictions and the gold DRSs, which must be equally many."""
    if [*predictions, gold].count(STANDARD_STREAM) > 1:
        raise DrsError("standard input (-) can stand for only one of the files.")
    reference = Corpus.of(gold, "the gold")
    corpora = [Corpus.of(documents, "the prediction", reference) for documents in predictions]
    for corpus in corpora:
        if corpus.drss and corpus.notation != reference.notation:
            raise DrsError(
                f"{corpus.name} is in {NOTATION_NAMES[corpus.notation]} and {reference.name} in "
                f"{NOTATION_NAMES[reference.notation]}. Use `fairseq-drs convert --to "
                f"{reference.notation}`, or parse with `--format {reference.notation}`."
            )
        if len(corpus.drss) != len(reference.drss):
            raise DrsError(
                f"the files differ in length: {corpus.name} has {len(corpus.drss):,} DRSs and "
                f"{reference.name} has {len(reference.drss):,}. {_ADVICE[reference.notation]}"
            )
    return corpora, reference

"""DRSs together with the name that messages about them use."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fairseq_drs.drs import files
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.detection import detect_release
from fairseq_drs.drs.releases import Release, get_release
from fairseq_drs.errors import DrsError
from fairseq_drs.textfiles import STANDARD_STREAM, FilePath, display_name

Documents = Drs | Iterable[Drs] | FilePath


class Corpus(NamedTuple):
    name: str
    drss: Sequence[Drs]

    @classmethod
    def of(cls, documents: Documents, name: str) -> Corpus:
        """Read a path, or take DRSs as they are and call them `name`."""
        if isinstance(documents, str | os.PathLike):
            return cls(display_name(documents), files.load(documents))
        drss = [documents] if isinstance(documents, Drs) else list(documents)
        for number, drs in enumerate(drss, 1):
            if not isinstance(drs, Drs):
                raise TypeError(f"expected Drs values, not {type(drs).__name__}; see loads().")
            if len(drs.clauses) > files.MAX_CLAUSES:
                limit = f"{files.MAX_CLAUSES:,}"
                raise DrsError(f"{name}: DRS {number} is over the limit of {limit} clauses.")
        return cls(name, drss)

    def release(self, given: str | None, others: Iterable[Corpus] = ()) -> Release:
        if given is not None:
            return get_release(given)
        return detect_release(self.drss, [drs for each in others for drs in each.drss], self.name)


def read_against(predictions: Sequence[Documents], gold: Documents) -> tuple[list[Corpus], Corpus]:
    """Read predictions and the gold DRSs, which must be equally many."""
    if [*predictions, gold].count(STANDARD_STREAM) > 1:
        raise DrsError("standard input (-) can stand for only one of the files.")
    corpora = [Corpus.of(documents, "the prediction") for documents in predictions]
    reference = Corpus.of(gold, "the gold")
    for corpus in corpora:
        if len(corpus.drss) != len(reference.drss):
            raise DrsError(
                f"the files differ in length: {corpus.name} has {len(corpus.drss):,} DRSs and "
                f"{reference.name} has {len(reference.drss):,}. Blank lines separate DRSs, so an "
                "empty output needs a placeholder."
            )
    return corpora, reference

"""The target side of a model: a notation, split into subwords."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.folder import TARGET, DataFolder
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.repair import repair
from fairseq_drs.drs.sbn.tokens import LABELS, items_of
from fairseq_drs.parsers.sequence import relative
from fairseq_drs.parsers.sequence.subwords import UNKNOWN, Subwords, subwords_of


def tokens_of(drs: Drs, release: Release) -> list[str]:
    """The target tokens of a DRS: relative notation for clauses, and SBN as it is."""
    return str(drs).split() if release.notation == SBN else relative.encode(drs, release)


def _from_sbn_tokens(tokens: list[str]) -> Drs:
    """An unknown concept still counts as one, so that the indices across it hold."""
    known = (
        token if token != UNKNOWN else "?" if before in LABELS else "entity.n.01"
        for before, token in pairwise(["", *tokens])
    )
    return Drs(tuple(items_of(known)), notation=SBN)


class TargetCodec(NamedTuple):
    """Between a DRS and the units that a model writes."""

    release: Release
    subwords: Subwords

    @classmethod
    def of(cls, folder: DataFolder) -> TargetCodec:
        return cls(folder.release, subwords_of(folder, TARGET))

    def decode(self, pieces: Iterable[str]) -> Drs:
        """The well-formed DRS that any pieces spell, or the placeholder."""
        read = _from_sbn_tokens if self.release.notation == SBN else relative.decode
        clauses = repair(read(self.subwords.join(pieces)).clauses, self.release)
        return Drs(clauses, notation=self.release.notation)

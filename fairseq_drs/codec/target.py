"""The target side of a model: a notation, split into subwords."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from fairseq_drs.codec import relative
from fairseq_drs.codec.subwords import Subwords
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.repair import repair


class TargetCodec(NamedTuple):
    release: Release
    subwords: Subwords

    def decode(self, pieces: Iterable[str]) -> Drs:
        """The well-formed DRS that any pieces spell, or the placeholder."""
        return repair(relative.decode(self.subwords.join(pieces)), self.release)

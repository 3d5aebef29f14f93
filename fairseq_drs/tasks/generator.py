"""`drs_pointer` in the place of fairseq's search."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from fairseq_drs.codec.relative import SEPARATOR
from fairseq_drs.data.dictionaries import DrsDictionary
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.scoring.alignment import align, side
from fairseq_drs.scoring.clause_facts import Rules


class PointerGenerator(NamedTuple):
    """It writes no sequence, so it has no beam and no length limit."""

    dictionary: DrsDictionary
    release: Release

    @property
    def eos(self) -> int:
        return int(self.dictionary.eos())

    def generate(self, models: Sequence[Any], sample: Any, **unused: Any) -> list[list[Any]]:
        parses = [m.parse(sample["sentences"], sample["net_input"]["sources"]) for m in models]
        return [[self._hypothesis(self._consensus(each))] for each in zip(*parses, strict=True)]

    def _consensus(self, parses: Sequence[Drs]) -> Drs:
        """Of an ensemble's parses, the one that agrees most with the others."""
        if len(parses) == 1:
            return parses[0]
        sides = {parse: side(parse, Rules(self.release)) for parse in parses}

        def merit(parse: Drs) -> tuple[float, float]:
            agreement = sum(align(sides[parse], sides[other]).counts.f1 for other in parses)
            return round(agreement, 6), parse.confidence or 0

        return max(parses, key=merit)

    def _hypothesis(self, drs: Drs) -> dict[str, Any]:
        score = math.log(max(drs.confidence or 0, 1e-9))
        return {
            "drs": drs,
            "tokens": self.dictionary.pack_text(str(drs).replace("\n", f" {SEPARATOR} ")),
            "score": score,
            "positional_scores": torch.tensor([score]),
            "alignment": None,
        }

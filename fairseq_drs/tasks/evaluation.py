"""The figures of a set of parses, for both validation and ``--scoring drs``."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from fairseq.logging import metrics

from fairseq_drs.corpus.value import PLACEHOLDERS, Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.scoring.alignment import align, side
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.rules import Rules

_FIGURES = ("precision", "recall", "f1", "ill_formed", "documents")
_MILLION = 10**6
_PREFIX = "_drs_"  # fairseq does not print a meter whose name starts with an underscore.


class Tally(NamedTuple):
    """Counts that add up over batches and workers."""

    matched: int
    predicted: int
    gold: int
    ill_formed: int  # Outputs that no repair could save, which became the placeholder.
    documents: int
    # Smatch is a mean over documents. These are the sums of their figures, in millionths.
    precisions: int = 0
    recalls: int = 0
    f1s: int = 0

    @classmethod
    def of(cls, parses: Mapping[int, Drs], gold: Sequence[Drs], release: Release) -> Tally:
        rules = Rules(release)
        counts = [align(side(drs, rules), side(gold[n], rules)).counts for n, drs in parses.items()]
        total = sum(counts, Counts())
        ill_formed = sum(parse == PLACEHOLDERS[release.notation] for parse in parses.values())
        sums = (
            sum(round(getattr(each, figure) * _MILLION) for each in counts if rules.smatch)
            for figure in _FIGURES[:3]
        )
        return cls(total.matched, total.predicted, total.gold, ill_formed, len(parses), *sums)

    def as_log(self) -> dict[str, int]:
        return {_PREFIX + name: count for name, count in self._asdict().items()}

    def figures(self) -> dict[str, float]:
        counts = Counts(self.matched, self.predicted, self.gold)
        exact = [counts.precision, counts.recall, counts.f1]
        if self.f1s:
            sums = (self.precisions, self.recalls, self.f1s)
            exact = [each / _MILLION / self.documents for each in sums]
        scores = (round(score, 2) for score in exact)
        return dict(zip(_FIGURES, (*scores, self.ill_formed, self.documents), strict=True))


def log_metrics(logs: Sequence[Mapping[str, Any]]) -> None:
    """Sum the workers' counts, and log the figures that follow from them."""
    if not any(f"{_PREFIX}documents" in log for log in logs):
        return
    for name in Tally._fields:
        metrics.log_scalar(_PREFIX + name, sum(int(log.get(_PREFIX + name, 0)) for log in logs))
    for figure in _FIGURES:
        metrics.log_derived(figure, partial(_figure, figure))


def _figure(name: str, meters: Mapping[str, Any]) -> float:
    return Tally(*(int(meters[_PREFIX + field].sum) for field in Tally._fields)).figures()[name]

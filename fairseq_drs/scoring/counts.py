"""Counts of clauses, and the figures that follow from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import fsum


@dataclass(frozen=True)
class Counts:
    """Counts of clauses or triples in one document, or their sums. Figures run from 0 to 100."""

    matched: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.matched + other.matched, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return 100 * self.matched / self.predicted if self.matched else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.matched / self.gold if self.matched else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.matched / (self.predicted + self.gold) if self.matched else 0.0


@dataclass(frozen=True)
class Total(Counts):
    """Summed counts. Smatch's figures are not those of the sums, but means over documents."""

    documents: tuple[Counts, ...] = field(default=(), repr=False)
    _averaged: bool = field(default=False, repr=False, kw_only=True)

    @staticmethod
    def of(documents: Iterable[Counts], averaged: bool) -> Total:
        documents = tuple(documents)
        sums = sum(documents, Counts())
        return Total(sums.matched, sums.predicted, sums.gold, documents, _averaged=averaged)

    def _mean(self, figure: str) -> float:
        return fsum(getattr(each, figure) for each in self.documents) / max(len(self.documents), 1)

    @property
    def precision(self) -> float:
        return self._mean("precision") if self._averaged else super().precision

    @property
    def recall(self) -> float:
        return self._mean("recall") if self._averaged else super().recall

    @property
    def f1(self) -> float:
        return self._mean("f1") if self._averaged else super().f1

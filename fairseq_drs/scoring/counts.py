"""Counts of clauses, and the figures that follow from them."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    """Clause counts of one document, or of a corpus when summed. Figures run from 0 to 100."""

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

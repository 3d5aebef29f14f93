"""The little of a sparse matrix that the solver needs. scipy would double the light install."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Sparse(NamedTuple):
    """Each entry with its row and its column."""

    entries: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    height: int
    width: int

    @property
    def transposed(self) -> Sparse:
        return Sparse(self.entries, self.columns, self.rows, self.width, self.height)

    @property
    def row_sizes(self) -> np.ndarray:
        return np.bincount(self.rows, minlength=self.height)

    def __matmul__(self, vector: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows, self.entries * vector.take(self.columns), self.height)

    def of_rows(self, rows: np.ndarray) -> Sparse:
        """Only these, numbered anew."""
        numbers = np.full(self.height, -1)
        numbers[rows] = np.arange(len(rows))
        kept = (own := numbers[self.rows]) >= 0
        return Sparse(self.entries[kept], own[kept], self.columns[kept], len(rows), self.width)

    def of_columns(self, columns: np.ndarray) -> Sparse:
        return self.transposed.of_rows(columns).transposed

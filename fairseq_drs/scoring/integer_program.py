"""Matching as a 0-1 program, solved by branch and bound over its relaxation."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from fairseq_drs.scoring.facts import Fact, occurrences_by_label, paired_by
from fairseq_drs.scoring.relaxation import STEPS, Relaxation
from fairseq_drs.scoring.sparse import Sparse

_TOLERANCE = 1e-6
_PROGRESS = 0.25  # A branch is split once a round closes less than this share of its gap.
_STEP_WORK = 5000  # What a step costs besides its entries.


class Solution(NamedTuple):
    """The best mapping found, and the most that any could match."""

    mapping: dict[int, int]
    upper_bound: int


class _Branch(NamedTuple):
    columns: np.ndarray  # Those that may still be 1.
    least: np.ndarray  # For each of those, 1 if it must be.
    values: np.ndarray
    prices: np.ndarray  # For every row.
    bound: float


class IntegerProgram:
    """A column for each pair of facts that could match, and for each variable pair they need.

    The pairs of one fact that need the same pair of variables sum to at most that pair, which
    keeps the relaxation tight. The pairs of one variable sum to at most 1.
    """

    def __init__(self, predicted: Sequence[Fact], gold: Sequence[Fact]) -> None:
        self._predicted, self._gold = predicted, gold
        occurrences = occurrences_by_label(gold)
        self._needs: list[tuple[tuple[int, int], ...]] = []  # For each pair of facts.
        needing: dict[tuple[int, tuple[int, int]], list[int]] = defaultdict(list)
        for index, (label, variables, _) in enumerate(predicted):
            for gold_index, gold_variables in occurrences.get(label, ()):
                needs = tuple(zip(variables, gold_variables, strict=True))
                for pair in needs:
                    needing[index, pair].append(len(self._needs))
                    needing[~gold_index, pair].append(len(self._needs))
                self._needs.append(needs)
        pairs = dict.fromkeys(pair for _, pair in needing)
        columns = {pair: column for column, pair in enumerate(pairs, len(self._needs))}
        exclusive: dict[Hashable, list[int]] = defaultdict(list)
        for (variable, gold_variable), column in columns.items():
            exclusive[variable].append(column)
            exclusive[~gold_variable].append(column)
        links = dict.fromkeys((*group, columns[pair]) for (_, pair), group in needing.items())
        rows = [*links, *exclusive.values()]
        sizes = np.array(list(map(len, rows)), int)
        entries, width = np.ones(sizes.sum()), len(self._needs) + len(columns)
        entries[sizes.cumsum()[: len(links)] - 1] = -1
        places = np.arange(len(rows)).repeat(sizes), np.fromiter(chain(*rows), int)
        self._rows = Sparse(entries, *places, len(rows), width)
        self._limits = (np.arange(len(rows)) >= len(links)).astype(float)
        self._gains = (np.arange(width) < len(self._needs)).astype(float)
        self._served = np.bincount(places[1], entries < 0, width)  # The rows that wait on a pair.

    def solve(self, start: Solution, budget: int) -> Solution:
        """Improve on `start`, within a `budget` of matrix entries read."""
        self._best, self._matched, self._budget = start.mapping, self._count(start.mapping), budget
        zeros, prices = np.zeros_like(self._gains), np.zeros_like(self._limits)
        waiting = [_Branch(np.arange(len(zeros)), zeros, zeros, prices, start.upper_bound)]
        while waiting and self._budget > 0:
            waiting += self._explore(waiting.pop())
        bounds = (math.floor(branch.bound + _TOLERANCE) for branch in waiting)
        return Solution(self._best, max([self._matched, *bounds]))

    def _slack(self, bound: float) -> float:
        """How far a bound is above the next better match. Below 0, it rules that out."""
        return bound + _TOLERANCE - (self._matched + 1)

    def _explore(self, branch: _Branch) -> list[_Branch]:
        """What is left of a branch to search, the likeliest part last."""
        columns, least, values, prices, bound = branch
        if self._slack(bound) < 0:
            return []
        matrix = self._rows.of_columns(columns)
        live = np.flatnonzero(matrix @ self._gains[columns] + self._limits > 0)
        matrix, limits, local = matrix.of_rows(live), self._limits[live], prices[live]
        relaxation, previous = Relaxation(matrix, limits, self._gains[columns], least), math.inf
        while True:
            values, local = relaxation.improve(values, local)
            self._budget -= STEPS * (len(matrix.entries) + _STEP_WORK)
            found, net = relaxation.bound(local)
            bound = min(bound, found)
            if self._slack(bound) >= 0:
                self._round(columns, values)
            if self._slack(bound) < 0:
                return []
            if previous - found < _PROGRESS * self._slack(found) or self._budget <= 0:
                break
            previous = found
        prices = np.zeros_like(prices)
        prices[live] = local
        # A column that would cost more than the slack is in no better match.
        kept = (net >= -self._slack(found)) | (least > 0)
        return self._split(self._closed(_Branch(columns, least, values, prices, bound), ~kept))

    def _split(self, branch: _Branch) -> list[_Branch]:
        """Two smaller problems: without and with the undecided pair on which the most depends."""
        columns, least, values, _, _ = branch
        free = (self._gains[columns] == 0) & (least == 0)
        if not free.any():
            self._round(columns, np.ones_like(values))
            return []
        # Among pairs that are not in doubt, those with a value go first.
        doubt = (values * (1 - values) + 1e-3 * values + 1e-9) * self._served[columns] * free
        chosen = np.arange(len(columns)) == doubt.argmax()
        column = columns[chosen][0]
        taken = branch._replace(least=np.maximum(least, chosen), values=np.maximum(values, chosen))
        return [self._closed(branch, chosen), self._closed(taken, self._rivals(column)[columns])]

    def _rivals(self, column: int) -> np.ndarray:
        """For each column, whether it pairs one of this one's variables otherwise."""
        this = np.arange(len(self._gains)) == column
        rivals: np.ndarray = self._rows.transposed @ (self._rows @ this * self._limits) > 2 * this
        return rivals

    def _closed(self, branch: _Branch, dropped: np.ndarray) -> _Branch:
        """A branch without these columns, and without the fact pairs that need them."""
        gone = np.ones_like(self._gains) - self._gains
        gone[branch.columns[~dropped]] = 0
        needing = self._rows.transposed @ (self._rows @ gone < 0) > 0
        kept = ~(dropped | needing[branch.columns])
        columns, least, values, prices, bound = branch
        return _Branch(columns[kept], least[kept], values[kept], prices, bound)

    def _round(self, columns: np.ndarray, values: np.ndarray) -> None:
        """Take pairs of facts from the highest value down, where they fit."""
        facts = np.flatnonzero((self._gains[columns] > 0) & (values > 0))
        mapping: dict[int, int] = {}
        taken: set[int] = set()
        for column in columns[facts[np.argsort(-values[facts], kind="stable")]].tolist():
            needs = self._needs[column]
            if all(mapping[v] == g if v in mapping else g not in taken for v, g in needs):
                mapping.update(needs)
                taken.update(g for _, g in needs)
        if (matched := self._count(mapping)) > self._matched:
            self._best, self._matched = mapping, matched

    def _count(self, mapping: dict[int, int]) -> int:
        return sum(1 for _ in paired_by(mapping, self._predicted, self._gold))

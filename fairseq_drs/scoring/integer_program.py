"""Matching as an integer program, solved by HiGHS through SciPy."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import coo_array

from fairseq_drs.scoring.facts import Fact, readings_by_label


class Solution(NamedTuple):
    mapping: dict[int, int]
    upper_bound: int


class IntegerProgram:
    """An unknown for each pair of facts that could match, and for each variable pair they need.

    The pairs of one fact that need the same pair of variables sum to at most that pair, which
    keeps the linear relaxation tight.
    """

    def __init__(self, predicted: Sequence[Fact], gold: Sequence[Fact]) -> None:
        readings = readings_by_label(gold)
        needing: dict[tuple[Hashable, tuple[int, int]], list[int]] = defaultdict(list)
        exclusive: dict[Hashable, list[int]] = defaultdict(list)
        fact_pairs = 0
        for index, (label, variables, _) in enumerate(predicted):
            for gold_index, gold_variables in readings.get(label, ()):
                for fact in (("predicted fact", index), ("gold fact", gold_index)):
                    exclusive[fact].append(fact_pairs)
                    for pair in zip(variables, gold_variables, strict=True):
                        needing[fact, pair].append(fact_pairs)
                fact_pairs += 1
        pairs = dict.fromkeys(pair for _, pair in needing)
        self._columns = {pair: column for column, pair in enumerate(pairs, fact_pairs)}
        for (variable, gold_variable), column in self._columns.items():
            exclusive["predicted variable", variable].append(column)
            exclusive["gold variable", gold_variable].append(column)

        groups = [*needing.values(), *exclusive.values()]
        entries = [(1, row, column) for row, group in enumerate(groups) for column in group]
        entries += [(-1, row, self._columns[pair]) for row, (_, pair) in enumerate(needing)]
        values, *places = np.array(entries, dtype=np.int32).T
        self._matrix = coo_array((values, tuple(places)))
        self._limits = [0] * len(needing) + [1] * len(exclusive)
        self._costs = [-1] * fact_pairs + [0] * len(pairs)

    def relax(self, iterations: int) -> Solution | None:
        """Allow fractions, and round them. For real DRSs that is mostly the best mapping."""
        options = {"maxiter": iterations}
        result = linprog(
            self._costs, self._matrix, self._limits, bounds=(0, 1), method="highs", options=options
        )
        return self._solution(result.x, result.fun) if result.success else None

    def solve(self, nodes: int) -> Solution | None:
        result = milp(
            self._costs,
            constraints=LinearConstraint(self._matrix, ub=self._limits),
            integrality=1,
            bounds=Bounds(0, 1),
            options={"node_limit": nodes, "mip_rel_gap": 0},
        )
        return None if result.x is None else self._solution(result.x, result.mip_dual_bound)

    def _solution(self, values: np.ndarray, least_cost: float) -> Solution:
        mapping: dict[int, int] = {}
        taken = set()
        for variable, other in sorted(self._columns, key=lambda p: -values[self._columns[p]]):
            if variable not in mapping and other not in taken:
                mapping[variable] = other
                taken.add(other)
        return Solution(mapping, math.floor(-least_cost + 1e-4))

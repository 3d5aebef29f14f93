"""Matching as an integer program, solved by HiGHS."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

import highspy

from fairseq_drs.scoring.facts import Fact, occurrences_by_label


class Solution(NamedTuple):
    mapping: dict[int, int]
    upper_bound: int


class IntegerProgram:
    """An unknown for each pair of facts that could match, and for each variable pair they need.

    The pairs of one fact that need the same pair of variables sum to at most that pair, which
    keeps the linear relaxation tight.
    """

    def __init__(self, predicted: Sequence[Fact], gold: Sequence[Fact]) -> None:
        occurrences = occurrences_by_label(gold)
        needing: dict[tuple[Hashable, tuple[int, int]], list[int]] = defaultdict(list)
        exclusive: dict[Hashable, list[int]] = defaultdict(list)
        fact_pairs = 0
        for index, (label, variables, _) in enumerate(predicted):
            for gold_index, gold_variables in occurrences.get(label, ()):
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

        rows = [
            {**dict.fromkeys(group, 1), self._columns[pair]: -1}
            for (_, pair), group in needing.items()
        ]
        rows += [dict.fromkeys(group, 1) for group in exclusive.values()]
        self._model = model = highspy.HighsLp()
        model.num_row_, model.num_col_ = len(rows), fact_pairs + len(pairs)
        model.col_cost_ = [-1.0] * fact_pairs + [0.0] * len(pairs)
        model.col_lower_, model.col_upper_ = [0.0] * model.num_col_, [1.0] * model.num_col_
        model.row_lower_ = [-math.inf] * len(rows)
        model.row_upper_ = [0.0] * len(needing) + [1.0] * len(exclusive)
        model.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
        model.a_matrix_.start_ = [0, *accumulate(map(len, rows))]
        model.a_matrix_.index_ = [column for row in rows for column in row]
        model.a_matrix_.value_ = [value for row in rows for value in row.values()]

    def relax(self, iterations: int) -> Solution | None:
        """Allow fractions, and round them. For real DRSs that is mostly the best mapping."""
        solver = self._run(highspy.HighsVarType.kContinuous, simplex_iteration_limit=iterations)
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return self._solution(solver.getSolution().col_value, solver.getObjectiveValue())

    def solve(self, nodes: int) -> Solution | None:
        solver = self._run(highspy.HighsVarType.kInteger, mip_max_nodes=nodes, mip_rel_gap=0.0)
        if not (found := solver.getSolution()).value_valid:
            return None
        return self._solution(found.col_value, solver.getInfo().mip_dual_bound)

    def _run(self, kind: highspy.HighsVarType, **options: float) -> highspy.Highs:
        solver = highspy.Highs()
        for name, value in {"output_flag": False, **options}.items():
            solver.setOptionValue(name, value)
        self._model.integrality_ = [kind] * self._model.num_col_
        solver.passModel(self._model)
        solver.run()
        return solver

    def _solution(self, values: Sequence[float], least_cost: float) -> Solution:
        mapping: dict[int, int] = {}
        taken = set()
        for variable, other in sorted(self._columns, key=lambda p: -values[self._columns[p]]):
            if variable not in mapping and other not in taken:
                mapping[variable] = other
                taken.add(other)
        return Solution(mapping, math.floor(-least_cost + 1e-4))

"""Matching as an integer program, solved by HiGHS through SciPy."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from fairseq_drs.scoring.facts import Fact, readings_by_label


def solve(
    predicted: Sequence[Fact], gold: Sequence[Fact], node_limit: int
) -> tuple[dict[int, int], int]:
    """The best mapping found within the limit, and an upper bound on any mapping's matches.

    There is an unknown for each pair of facts that could match, and one for each pair of
    variables that those need. The pairs of one fact that need the same pair of variables sum
    to at most that pair, which keeps the linear relaxation tight.
    """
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
    columns = {pair: column for column, pair in enumerate(pairs, fact_pairs)}
    for (variable, gold_variable), column in columns.items():
        exclusive["predicted variable", variable].append(column)
        exclusive["gold variable", gold_variable].append(column)

    groups = [*needing.values(), *exclusive.values()]
    entries = [(1, row, column) for row, group in enumerate(groups) for column in group]
    entries += [(-1, row, columns[pair]) for row, (_, pair) in enumerate(needing)]
    values, *places = np.array(entries, dtype=np.int32).T
    limits = [0] * len(needing) + [1] * len(exclusive)
    result = milp(
        [-1] * fact_pairs + [0] * len(columns),
        constraints=LinearConstraint(coo_array((values, tuple(places))), ub=limits),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"node_limit": node_limit, "mip_rel_gap": 0},
    )
    if result.x is None:
        return {}, len(predicted)
    mapping = dict(pair for pair, column in columns.items() if result.x[column] > 0.5)
    return mapping, math.floor(-result.mip_dual_bound + 1e-4)

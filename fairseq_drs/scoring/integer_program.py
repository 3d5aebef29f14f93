"""Matching as a 0-1 program, which HiGHS solves. Its relaxation nearly always settles it."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import highspy
import numpy as np

from fairseq_drs.scoring.facts import Fact, occurrences_by_label

_TOLERANCE = 1e-6
MOST_ITERATIONS, MOST_NODES = 50_000, 200  # Of the simplex method, and of branch and bound.
_MOST_SETTLED = 20
_MOST_BRANCHED = 20_000  # Columns. Beyond that, even the first node of the search takes minutes.


class IntegerProgram:
    """A column for each pair of variables, and one for each option: two facts that could match.

    The options of one fact that need the same pair of variables sum to at most that pair, which
    keeps the relaxation tight. The pairs of one variable sum to at most 1. A fact with one
    variable only adds to its pair's gain, and a pair that one option alone needs is that option.
    """

    def __init__(self, predicted: Sequence[Fact], gold: Sequence[Fact]) -> None:
        self._width = 1 + max((v for fact in gold for v in fact.variables), default=0)
        options, fact, gold_fact, pair, is_unary = self._needs(predicted, gold)
        self._pairs, pair = np.unique(pair, return_inverse=True)
        pair_gains = np.bincount(pair[is_unary], minlength=len(self._pairs))
        fact, gold_fact, pair = (each[~is_unary] for each in (fact, gold_fact, pair))
        numbers, options = np.unique(options[~is_unary], return_inverse=True)
        is_shared = (np.bincount(pair, minlength=len(self._pairs)) > 1) | (pair_gains > 0)
        self._columns = len(numbers) + is_shared.cumsum() - 1  # That of each pair.
        self._columns[pair[~is_shared[pair]]] = options[~is_shared[pair]]
        self._gains = np.append(np.ones(len(numbers)), pair_gains[is_shared]).astype(np.float64)
        self._solver = highspy.Highs()
        self._solver.silent()
        self._set(threads=1, presolve="off", simplex_iteration_limit=MOST_ITERATIONS)
        self._set(simplex_scale_strategy=0)  # Every entry is 1 or -1.
        zeros = np.zeros(count := len(self._gains))
        self._solver.addCols(count, -self._gains, zeros, zeros + 1, 0, [], [], [])
        for variables in divmod(self._pairs, self._width):
            self._add_rows(variables, self._columns, np.ones(len(variables)), 1)
        linked = is_shared[pair]
        self._add_links(*(each[linked] for each in (options, pair, fact, gold_fact)))

    def _needs(self, predicted: Sequence[Fact], gold: Sequence[Fact]) -> list[np.ndarray]:
        """For each pair that an option needs: the option, its two facts, the pair, and whether
        it is that option's only one. Facts without variables match under any mapping."""
        groups: dict[Hashable, list[tuple[int, ...]]] = defaultdict(list)
        for index, (label, variables, _) in enumerate(predicted):
            groups[label].append((index, *variables))
        occurrences = occurrences_by_label(gold)
        by_arity: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for label in filter(occurrences.get, groups):
            others = [(index, *variables) for index, variables in occurrences[label]]
            by_arity[len(others[0]) - 1] += [a + b for a in groups[label] for b in others]
        self._certain, parts, first = len(by_arity.pop(0, ())), [], 0
        for arity, rows in sorted(by_arity.items()):
            table = np.array(rows)
            ours, theirs, options = (
                table[:, : arity + 1],
                table[:, arity + 1 :],
                np.arange(len(rows)),
            )
            facts = (each.repeat(arity) for each in (first + options, ours[:, 0], theirs[:, 0]))
            pairs = (ours[:, 1:] * self._width + theirs[:, 1:]).ravel()
            parts.append((*facts, pairs, np.full(len(pairs), arity == 1)))
            first += len(rows)
        return [np.concatenate(each) for each in zip(*parts, strict=True)]

    def _add_links(self, options: np.ndarray, pair: np.ndarray, *facts: np.ndarray) -> None:
        keys = (side * len(self._pairs) + pair for side in facts)
        groups = [np.unique(key, return_inverse=True, return_counts=True)[1:] for key in keys]
        ours, theirs = (counts[group] for group, counts in groups)
        # An option that is alone in its row is bound by its row on the other side.
        for (group, _), kept in zip(groups, ((ours > 1) | (theirs == 1), theirs > 1), strict=True):
            rows, first = np.unique(group[kept], return_index=True)
            columns = np.concatenate([options[kept], self._columns[pair[kept][first]]])
            entries = np.concatenate([np.ones(kept.sum()), -np.ones(len(rows))])
            self._add_rows(np.concatenate([group[kept], rows]), columns, entries, 0)

    def _add_rows(
        self, rows: np.ndarray, columns: np.ndarray, entries: np.ndarray, most: int
    ) -> None:
        order = rows.argsort(kind="stable")
        starts = np.unique(rows[order], return_index=True)[1]
        lower, upper = (np.full(len(starts), limit) for limit in (-math.inf, float(most)))
        self._solver.addRows(
            len(starts), lower, upper, len(rows), starts, columns[order], entries[order]
        )

    def _set(self, **options: Any) -> None:
        for name, value in options.items():
            self._solver.setOptionValue(name, value)

    def solutions(self) -> Iterator[tuple[dict[int, int], float]]:
        """Mappings with upper bounds, by ever slower means, for as long as they are asked for."""
        solver, count = self._solver, len(self._gains)
        solver.run()
        is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
        cost = solver.getObjectiveValue() if is_solved else -math.inf
        yield self._solution(cost)
        if not is_solved:
            return
        # Equal mappings tie, so the relaxation can mix them. Settling a pair at a time parts them.
        for _ in range(_MOST_SETTLED):
            values = np.array(solver.getSolution().col_value)[self._columns]
            if not (open_values := values * (values < 1 - _TOLERANCE)).max() > _TOLERANCE:
                break
            for value in (1, 0):
                solver.changeColBounds(self._columns[open_values.argmax()], value, value)
                solver.run()
                if _TOLERANCE - solver.getObjectiveValue() >= math.floor(_TOLERANCE - cost):
                    break
            yield self._solution(cost)
        if count <= _MOST_BRANCHED:
            solver.changeColsBounds(count, np.arange(count), np.zeros(count), np.ones(count))
            solver.changeColsIntegrality(count, np.arange(count), np.ones(count, np.uint8))
            self._set(presolve="on", mip_max_nodes=MOST_NODES, mip_rel_gap=0.0)
            solver.run()
            yield self._solution(solver.getInfo().mip_dual_bound)

    def _solution(self, least_cost: float) -> tuple[dict[int, int], float]:
        """Takes pairs from the highest value down, where they fit."""
        values = np.array(self._solver.getSolution().col_value)[self._columns]
        order = np.argsort(-values, kind="stable")[: np.count_nonzero(values > _TOLERANCE)]
        mapping: dict[int, int] = {}
        taken: set[int] = set()
        for variable, other in (divmod(pair, self._width) for pair in self._pairs[order].tolist()):
            if variable not in mapping and other not in taken:
                mapping[variable] = other
                taken.add(other)
        return mapping, self._certain - least_cost + _TOLERANCE

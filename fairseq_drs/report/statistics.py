"""Spread over runs, and whether two systems differ by more than chance."""

from collections.abc import Sequence
from statistics import fmean, stdev

import numpy as np
from scipy.special import stdtrit

from fairseq_drs.scoring.details import Json
from fairseq_drs.scoring.scores import Score

SIGNIFICANCE_LEVEL = 0.05


def spread(values: Sequence[float]) -> Json:
    """The mean, the sample deviation and Student's 95% interval. One run has neither."""
    mean, runs = fmean(values), len(values)
    if runs == 1:
        return {"mean": mean, "deviation": None, "interval": None, "runs": list(values)}
    deviation = stdev(values)
    margin = float(stdtrit(runs - 1, 0.975)) * deviation / runs**0.5
    interval = [mean - margin, mean + margin]
    return {"mean": mean, "deviation": deviation, "interval": interval, "runs": list(values)}


def randomisation_test(
    first: Sequence[Score], second: Sequence[Score], trials: int, seed: int
) -> float:
    """The two-sided p of approximate randomisation (Noreen 1989) on the difference in F1.

    A system's counts for a document are the mean over its runs. Each trial swaps the two
    systems' counts for a random half of the documents.
    """
    ours, theirs = _mean_counts(first), _mean_counts(second)
    generator = np.random.default_rng(seed)

    def gap(moved: np.ndarray | int) -> float:
        (matched, size), (other_matched, other_size) = totals[0] + moved, totals[1] - moved
        return float(abs(matched / size - other_matched / other_size))

    totals, change = (ours.sum(0), theirs.sum(0)), theirs - ours
    observed = gap(0) - 1e-12  # Ties count, whatever the order of summing.
    swaps = (generator.integers(0, 2, len(change)) for _ in range(trials))
    return (1 + sum(gap(swap @ change) >= observed for swap in swaps)) / (1 + trials)


def _mean_counts(runs: Sequence[Score]) -> np.ndarray:
    """For each document, its share of the numerator and of the denominator of F1."""
    counts = [
        [(d.f1, 1) if run._averaged else (d.matched, d.predicted + d.gold) for d in run.documents]
        for run in runs
    ]
    means: np.ndarray = np.mean(counts, axis=0)
    return means

"""Spread over runs, and whether two systems differ by more than chance."""

from collections.abc import Sequence
from statistics import fmean, stdev

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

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


def slope(lengths: Sequence[int], scores: ArrayLike) -> Json | None:
    """The least-squares change in a document's score for each further word, with its two-sided p.

    Given the differences between two systems' scores, this tests whether one of them loses more to
    length than the other. Without three documents and two lengths there is no answer.
    """
    if len(lengths) < 3 or len(set(lengths)) < 2:
        return None
    words, freedom = np.subtract(lengths, fmean(lengths)), len(lengths) - 2
    centred = np.subtract(scores, np.mean(np.asarray(scores)))
    change = float(words @ centred / (words @ words))
    error = float(np.square(centred - change * words).sum() / freedom / (words @ words)) ** 0.5
    p = 2 * float(stdtr(freedom, -abs(change) / error)) if error else float(not change)
    return {"per_word": change, "standard_error": error, "p": p}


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

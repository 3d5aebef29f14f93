"""Calibrates the network's probabilities by logistic regression."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.graph import Graph, mean_confidence

_EXTREME = 1e-4  # Chances are kept this far from 0 and 1.
_LONG_SENTENCE = 40  # In words.


@dataclass(frozen=True)
class Calibration:
    """The weights of a clause's log-odds, of a constant, and of its text's log length."""

    weights: Sequence[float]

    @classmethod
    def fit(cls, parses: Sequence[Drs], verdicts: Sequence[dict[int, bool]]) -> Calibration:
        from scipy.optimize import minimize

        pairs = list(zip(parses, verdicts, strict=True))
        features = np.concatenate(
            [_features(d.confidences, d.text or "")[list(known)] for d, known in pairs]
        )
        signs = np.array([1 if right else -1 for known in verdicts for right in known.values()])
        neutral = np.array([1.0, 0, 0])

        def loss(weights: np.ndarray) -> float:
            # The second term keeps a few documents from giving extreme weights.
            misfit = np.logaddexp(0, -signs * (features @ weights)).sum()
            return float(misfit + np.square(weights - neutral).sum())

        return cls(minimize(loss, neutral).x.round(4).tolist())

    def applied(self, graph: Graph) -> Graph:
        slope, offset, of_length = self.weights
        offset += of_length * _log_length(graph.text.string)
        raw = {node.confidence for node in graph.nodes}
        fitted = {c: None if c is None else _chance(slope * _log_odds(c) + offset) for c in raw}
        # As `_replace`, in a fifth of its time.
        nodes = tuple([tuple.__new__(type(n), (*n[:-1], fitted[n[-1]])) for n in graph.nodes])
        return replace(graph, nodes=nodes, confidence=mean_confidence(nodes))


def _features(confidences: Sequence[float], text: str) -> np.ndarray:
    return np.array([(_log_odds(each), 1, _log_length(text)) for each in confidences])


def _log_odds(chance: float) -> float:
    chance = _EXTREME if chance < _EXTREME else min(chance, 1 - _EXTREME)
    return math.log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def _log_length(text: str) -> float:
    """Sentences are parsed one by one, so a long document is no harder than a long sentence."""
    return math.log(min(len(text.split(None, _LONG_SENTENCE)), _LONG_SENTENCE) or 1)

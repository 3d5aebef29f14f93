"""From the network's chances to how often such clauses are right, by logistic regression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.graph import Graph, mean_confidence

_EXTREME = 1e-4  # Chances are kept this far from 0 and 1.
_LONG_SENTENCE = 40  # In words.


@dataclass(frozen=True)
class Calibration:
    """Weights of a clause's log-odds, of 1, and of the log of its text's number of words."""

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
        raw = [node.confidence for node in graph.nodes if node.confidence is not None]
        scores = _features(raw, graph.text.string) @ self.weights
        chances = iter(np.exp(-np.logaddexp(0, -scores)).tolist())
        nodes = tuple(
            n if n.confidence is None else n._replace(confidence=next(chances)) for n in graph.nodes
        )
        return replace(graph, nodes=nodes, confidence=mean_confidence(nodes))


def _features(confidences: Sequence[float], text: str) -> np.ndarray:
    chances = np.clip(confidences, _EXTREME, 1 - _EXTREME)
    # Sentences are parsed one by one, so a long document is no harder than a long sentence.
    length = np.log(np.clip(len(text.split()), 1, _LONG_SENTENCE))
    columns = np.log(chances / (1 - chances)), np.ones_like(chances), np.full_like(chances, length)
    return np.stack(columns, 1)

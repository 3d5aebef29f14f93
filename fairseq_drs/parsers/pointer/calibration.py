"""Calibrates the network's probabilities by logistic regression."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.graph import Graph, Role, mean_confidence
from fairseq_drs.text.words import Token

_EXTREME = 1e-4  # Chances are kept this far from 0 and 1.
_FEWEST_MARKED = 8  # The roles with some mark that it takes to fit an offset for it.
_LONG_SENTENCE = 40  # In words.


@dataclass(frozen=True)
class Calibration:
    """The weights of a clause's log-odds, of a constant, and of its text's log length.

    A verb's role also gets the `offsets` of its label and of its words' places in the tree.
    """

    weights: Sequence[float]
    offsets: dict[str, float] = field(default_factory=dict)

    @classmethod
    def fit(cls, parses: Sequence[Drs], verdicts: Sequence[dict[int, bool]]) -> Calibration:
        from scipy.optimize import minimize

        pairs = list(zip(parses, verdicts, strict=True))
        # An item of SBN is judged with all its roles, so no verdict is that of one role.
        marks = [
            (dict(_marks(drs.graph)) if known and drs.notation != SBN else {}, known)
            for drs, known in pairs
        ]
        marked = [found.get(place, ()) for found, known in marks for place in known]
        counts = Counter(name for names in marked for name in names)
        names = sorted(name for name in counts if counts[name] >= _FEWEST_MARKED)
        numbers = [
            _features(d.confidences, d.text or "")[list(known)] for d, known in pairs if known
        ]
        columns = np.array([[name in found for name in names] for found in marked])
        features = np.hstack([np.concatenate(numbers), columns])
        signs = np.array([1 if right else -1 for known in verdicts for right in known.values()])
        neutral = np.eye(1, features.shape[1])[0]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            # The second term keeps a few documents from giving extreme weights.
            margins, change = signs * (features @ weights), weights - neutral
            slopes = signs * (np.tanh(margins / 2) - 1) / 2
            misfit = np.logaddexp(0, -margins).sum() + change @ change
            return float(misfit), slopes @ features + 2 * change

        found = minimize(loss, neutral, jac=True).x.round(4).tolist()
        return cls(found[:3], dict(zip(names, found[3:], strict=True)))

    def applied(self, graph: Graph) -> Graph:
        slope, offset, of_length = self.weights
        offset += of_length * _log_length(graph.text.string)
        raw = {node.confidence for node in graph.nodes}
        fitted = {c: None if c is None else _chance(slope * _log_odds(c) + offset) for c in raw}
        # As `_replace`, in a fifth of its time.
        nodes = [tuple.__new__(type(n), (*n[:-1], fitted[n[-1]])) for n in graph.nodes]
        for place, names in _marks(graph) if self.offsets else ():
            more = offset + sum(self.offsets.get(name, 0) for name in names)
            chance = _chance(slope * _log_odds(graph.nodes[place].confidence or 0) + more)
            nodes[place] = nodes[place]._replace(confidence=chance)
        return replace(graph, nodes=tuple(nodes), confidence=mean_confidence(nodes))


def _marks(graph: Graph) -> Iterator[tuple[int, tuple[str, ...]]]:
    """For each role of a verb, its place among the nodes and the names of its offsets."""
    text = graph.text
    concepts = {node.referent: node for node in graph.predicates if node.span and text.parsed}
    for place, role in enumerate(graph.nodes):
        if isinstance(role, Role) and (verb := concepts.get(role.source)) and verb.span:
            filler = concepts.get(role.target)
            if verb.concept.pos == "v" and (span := filler.span if filler else role.span):
                arc = _arc(text.head_of(verb.span), text.head_of(span))
                yield place, (role.label, arc, f"{role.label} {arc}")


def _arc(verb: Token, word: Token) -> str:
    """How a role's filler hangs in the tree, seen from its verb."""
    word, clause = word.top("flat", "cc", "conj") if word.head is not verb else word, verb.predicate
    if word is clause:
        return "the same word"
    if word.head is clause:
        return word.relation + " of a passive" * clause.is_passive
    if word is clause.head:
        return f"above {clause.relation}"
    if clause.head and word.head is clause.head:
        return f"{word.relation} beside {clause.relation}"
    return "below" if clause in word.path() else "elsewhere"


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

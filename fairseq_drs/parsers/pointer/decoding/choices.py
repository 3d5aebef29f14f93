"""The decisions of decoding that weigh a whole word or sentence, and not one score."""

from collections.abc import Sequence

import numpy as np

from fairseq_drs.parsers.migration.choices import SeparateChoices
from fairseq_drs.parsers.pointer.labels import CONCEPT, Kind
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.parsers.pointer.thresholds import Thresholds

Edges = list[tuple[Edge, float]]  # With their probabilities.
_UNIQUE = frozenset(
    "Agent Theme Patient Experiencer Stimulus Recipient Pivot Topic Co-Theme Name".split()
)
_VALUES = frozenset("YearOfCentury MonthOfYear DayOfMonth DayOfWeek ClockTime Name Unit".split())


class JointChoices:
    """Fills each word's slots together, and joins each sentence's nodes into one graph."""

    def slots(self, filled: np.ndarray, likeliest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which slots to fill (words, slots), and which words get a node only for lack of one."""
        return likeliest, np.zeros(len(likeliest), bool)

    def pairs(
        self, linked: np.ndarray, forward: np.ndarray, kinds: np.ndarray, thresholds: Thresholds
    ) -> tuple[np.ndarray, np.ndarray]:
        """Which pairs of nodes get an edge, and which of those the graph needs to be connected.

        `linked` is the probability of any edge between two nodes. `forward` has those of an
        anaphoric edge and of any other, from the first node to the second.
        """
        anaphoric, others = forward + forward.swapaxes(2, 3)
        # That "it" is the car says nothing yet of what is done with it.
        needed = _connecting(others * (anaphoric < thresholds.edge), kinds, thresholds)
        return (linked > thresholds.edge) | needed, needed

    def revised(
        self, edges: Edges, chances: np.ndarray, roles: Sequence[str], thresholds: Thresholds
    ) -> Edges:
        """One sentence's edges, with each value and each of a verb's core roles used once."""
        return _relabelled(_values_once(edges), chances, roles, thresholds)


def choices_of(thresholds: Thresholds) -> JointChoices | SeparateChoices:
    """The way of choosing that a model was trained for."""
    return thresholds.separate or JointChoices()


def _values_once(edges: Edges) -> Edges:
    """A date or a name is said of one thing. If two claim it, the likelier has it."""
    owners: dict[int, int] = {}
    return [
        (edge, chance)
        for edge, chance in sorted(edges, key=lambda pair: -pair[1])
        if edge.label not in _VALUES or owners.setdefault(edge.target, edge.source) == edge.source
    ]


def _relabelled(
    edges: Edges, chances: np.ndarray, roles: Sequence[str], thresholds: Thresholds
) -> Edges:
    """Where a verb has a role twice, the less likely participant gets its next best one."""
    found, seen = [], set()
    for edge, chance in sorted(edges, key=lambda pair: -pair[1]):
        if edge[:2] in seen and edge.label in _UNIQUE and chance <= thresholds.repeated_role:
            of_pair = chances[edge.source, edge.target]
            free = of_pair * [(edge.source, role) not in seen and "+" not in role for role in roles]
            if free.sum() > 1 - of_pair.sum():
                edge, chance = edge._replace(label=roles[free.argmax()]), float(free.max())
        found.append((edge, chance))
        seen.add(edge[:2])
    return found


def _connecting(linked: np.ndarray, kinds: np.ndarray, thresholds: Thresholds) -> np.ndarray:
    """The pairs of each spanning forest, so that no participant and no constant is left alone."""
    terms, joining = kinds <= Kind.CONSTANT, thresholds.joining_edge
    chances = np.triu(linked * (terms[:, :, None] & terms[:, None]), 1)
    best = chances >= np.minimum(chances.max(2, keepdims=True), chances.max(1, keepdims=True)) / 100
    best &= chances > min(thresholds.only_edge, joining)
    order = np.argsort(-chances[best], kind="stable")
    concepts = [{n for n, kind in enumerate(row) if kind == CONCEPT} for row in kinds.tolist()]
    forests = [{node: {node} for node in range(kinds.shape[1])} for _ in kinds]
    needed = np.zeros(linked.shape, bool)
    for row, one, other in np.argwhere(best)[order].tolist():
        if (parts := forests[row])[one] is parts[other]:
            continue
        # A concept with only its own name or value takes no part in anything yet.
        alone = min(len(parts[one] & concepts[row]), len(parts[other] & concepts[row])) < 2
        if linked[row, one, other] > (thresholds.only_edge if alone else joining):
            needed[row, one, other] = needed[row, other, one] = True
            parts |= dict.fromkeys(both := parts[one] | parts[other], both)
    return needed

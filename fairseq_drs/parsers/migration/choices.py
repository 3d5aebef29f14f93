"""How version 1 of the pointer chose its nodes and edges: each by a threshold, and alone."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class SeparateChoices:
    """The choices of version 1, with the interface of `JointChoices`."""

    node: float = 0.5

    def slots(self, filled: Any, likeliest: Any) -> tuple[Any, Any]:
        taken = filled > self.node
        # Trained on short sentences, the network underrates the nodes of long ones.
        least = min(max(2 * 0.65 ** len(filled), 0.002), 0.3)
        rescued = ~taken[:, :4].any(1) & (filled[:, 0] > least)
        taken[:, 0] |= rescued
        return taken, rescued

    def pairs(self, linked: Any, forward: Any, kinds: Any, thresholds: Any) -> tuple[Any, Any]:
        best = (linked == linked.max(2, keepdims=True)) & (linked > thresholds.only_edge)
        taken = (linked > thresholds.edge) | best | best.swapaxes(1, 2)
        return taken, taken & False

    def revised(self, edges: Any, *unused: Any) -> Any:
        return edges

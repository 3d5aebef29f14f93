"""The numbers by which decoding turns chances into choices. Each model states its own."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    node: float
    edge: float
    only_edge: float  # For the best edge of a node that would have none.
    repeated_role: float  # For a node's second edge with one role.
    # Only networks of version 1 decide each slot alone, and so use `node` and these.
    # For a word that would bring no node: rescue_scale * rescue_decay ** words, within the bounds.
    rescue_scale: float
    rescue_decay: float
    rescue_least: float
    rescue_most: float
    longest_segment: int  # In words. A longer sentence is cut.
    joining_edge: float | None = None  # For an edge between two parts that nothing else connects.

    def rescue(self, words: int) -> float:
        """Trained on short sentences, the network underrates nodes in long ones."""
        falling = self.rescue_scale * self.rescue_decay**words
        return min(max(falling, self.rescue_least), self.rescue_most)


# Models of format 1 state none, and were tuned with these. Never change them.
FORMAT_1 = Thresholds(0.5, 0.5, 0.1, 0.9, 2.0, 0.65, 0.002, 0.3, 60)
FOR_NEW_MODELS = Thresholds(0.5, 0.5, 0.0, 0.9, 0.0, 0.0, 1.0, 1.0, 160, joining_edge=0.2)

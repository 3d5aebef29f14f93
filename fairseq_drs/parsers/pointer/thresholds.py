"""The thresholds by which decoding turns probabilities into choices, for each model."""

from dataclasses import dataclass

from fairseq_drs.parsers.migration.choices import SeparateChoices


@dataclass(frozen=True)
class Thresholds:
    """The least probabilities at which edges are taken, and the longest sentence."""

    edge: float
    only_edge: float  # For the best edge of a node that would have none.
    joining_edge: float  # For an edge between two parts that nothing else connects.
    repeated_role: float  # For a node's second edge with one role.
    longest_segment: int  # In words. A longer sentence is cut.
    separate: SeparateChoices | None = None  # For a network that never learned to choose jointly.


FOR_NEW_MODELS = Thresholds(
    edge=0.5, only_edge=0.02, joining_edge=0.4, repeated_role=0.9, longest_segment=160
)

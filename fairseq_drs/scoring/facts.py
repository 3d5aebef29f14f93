"""What the matcher compares, whatever the notation."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from fairseq_drs.drs.clauses import Clause


class Fact(NamedTuple):
    """A label over distinct variables, which are numbered from 0 on each side.

    Two facts match when their labels are equal and their variables are mapped in order. A
    symmetric fact also matches with its last two variables swapped. No side repeats a fact.
    """

    label: Hashable
    variables: tuple[int, ...]
    symmetric: bool = False


class ScoredFacts(NamedTuple):
    """A DRS as it is scored: its facts, the clause behind each, and its variables' names."""

    facts: list[Fact]
    clauses: list[Clause]
    variables: list[str]


class Match(NamedTuple):
    """The best pairing that was found, and how many pairs the best of all can have."""

    pairs: tuple[tuple[int, int], ...]  # Indices of a predicted and a gold fact.
    mapping: dict[int, int]  # Predicted variables to gold ones.
    upper_bound: int

    @property
    def gap(self) -> int:
        """0 when the match is proven best."""
        return self.upper_bound - len(self.pairs)


Occurrence = tuple[int, tuple[int, ...]]  # A gold fact's index, and its variables in one order.


def occurrences_by_label(facts: Sequence[Fact]) -> dict[Hashable, list[Occurrence]]:
    """Each fact's variables, by its label. A symmetric fact occurs once in each order."""
    occurrences: dict[Hashable, list[Occurrence]] = {}
    for index, (label, variables, symmetric) in enumerate(facts):
        occurrences.setdefault(label, []).append((index, variables))
        if symmetric:
            occurrences[label].append((index, (*variables[:-2], variables[-1], variables[-2])))
    return occurrences


def paired_by(
    mapping: dict[int, int], predicted: Sequence[Fact], gold: Sequence[Fact]
) -> Iterator[tuple[int, int]]:
    """The facts that a mapping of variables pairs."""
    indices = {
        (label, variables): index
        for label, occurrences in occurrences_by_label(gold).items()
        for index, variables in occurrences
    }
    for index, (label, variables, _) in enumerate(predicted):
        key = (label, tuple(mapping.get(variable, -1) for variable in variables))
        if key in indices:
            yield index, indices[key]

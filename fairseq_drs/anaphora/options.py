"""What a head makes of each mention's options."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.anaphora.features import Table

Head = Callable[..., Sequence[np.ndarray]]  # Runs the network, on inputs that are given by name.
ANAPHORS_AT_ONCE = 256


class Options(NamedTuple):
    """Earlier mentions, by their numbers. Their scores stand against 0, which is that of none."""

    antecedents: Sequence[int] = ()
    scores: np.ndarray = np.zeros(0)
    chain_weights: np.ndarray | None = None  # For each value of each feature of a `Chain`.


def scored(table: Table, head: Head) -> Iterator[Options]:
    """One for each mention. Only the first has no options."""
    yield Options()
    for start in range(1, len(table.options), ANAPHORS_AT_ONCE):
        anaphors = range(start, min(start + ANAPHORS_AT_ONCE, len(table.options)))
        inputs = (window := table.window(anaphors))._asdict()
        scores, weights = head(vectors=table.vectors[inputs.pop("rows")], **inputs)
        parts = np.split(scores, np.flatnonzero(np.diff(window.owners)) + 1)
        yield from map(Options, table.options[start : anaphors.stop], parts, weights)

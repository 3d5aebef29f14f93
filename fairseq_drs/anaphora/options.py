"""What a head makes of each mention's options."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from fairseq_drs.anaphora.features import Reading, Table

Head = Callable[..., Sequence[np.ndarray]]  # Runs the network, on inputs that are given by name.
ANAPHORS_AT_ONCE = 256


class Options(NamedTuple):
    """Earlier mentions, by their numbers. Their scores stand against 0, which is that of none."""

    antecedents: Sequence[int] = ()
    scores: np.ndarray = np.zeros(0)
    chain_weights: np.ndarray | None = None  # For each value of each feature of a `Chain`.


def scored(documents: Sequence[Reading], head: Head) -> Iterator[list[Options]]:
    """For each document, which has several mentions, the options of each. The first has none."""
    found, first = _each_mention(Table(*documents), head), 0
    for document in documents:
        own = islice(found, len(document.mentions) - 1)
        yield [Options(), *(Options([n - first for n in each], *rest) for each, *rest in own)]
        first += len(document.mentions)


def _each_mention(table: Table, head: Head) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
    later = [number for number, own in enumerate(table.options) if own]
    for start in range(0, len(later), ANAPHORS_AT_ONCE):
        anaphors = later[start : start + ANAPHORS_AT_ONCE]
        inputs = table.window(anaphors)._asdict()
        scores, weights = head(vectors=table.vectors[inputs.pop("rows")], **inputs)
        end = 0
        for anaphor, own in zip(anaphors, weights, strict=True):
            options = table.options[anaphor]
            yield options, scores[end : (end := end + len(options))], own

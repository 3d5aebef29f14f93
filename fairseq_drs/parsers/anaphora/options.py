"""What a head makes of each mention's options."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from fairseq_drs.base.overlap import Later, ahead
from fairseq_drs.parsers.anaphora.features import Reading, Table

Head = Callable[..., Later[Sequence[np.ndarray]]]  # Starts the network. Inputs are given by name.
ANAPHORS_AT_ONCE = 64  # More would not fit a core's cache.
_Started = tuple[list[int], Later[Sequence[np.ndarray]]]  # Anaphors, with the outputs for them.


class Options(NamedTuple):
    """An anaphor's candidate antecedents and their scores. Having none scores 0."""

    antecedents: Sequence[int] = ()
    scores: np.ndarray = np.zeros(0)
    chain_weights: np.ndarray | None = None  # For each value of each feature of a `Chain`.


def scored(documents: Sequence[Reading], head: Head) -> Iterator[list[Options]]:
    """For each document, which has several mentions, the options of each. The first has none.

    The head has started when this returns.
    """
    table = Table(*documents)
    windows = ahead(_started(table, head))
    return _by_document(documents, _each_anaphor(table, chain([next(windows)], windows)))


def _started(table: Table, head: Head) -> Iterator[_Started]:
    later = [number for number, options in enumerate(table.options) if options]
    for start in range(0, len(later), ANAPHORS_AT_ONCE):
        anaphors = later[start : start + ANAPHORS_AT_ONCE]
        inputs = table.window(anaphors)._asdict()
        yield anaphors, head(vectors=table.vectors[inputs.pop("rows")], **inputs)


def _each_anaphor(table: Table, windows: Iterable[_Started]) -> Iterator[Options]:
    for anaphors, outputs in windows:
        (scores, weights), end = outputs(), 0
        for anaphor, anaphor_weights in zip(anaphors, weights, strict=True):
            options = table.options[anaphor]
            yield Options(options, scores[end : (end := end + len(options))], anaphor_weights)


def _by_document(documents: Sequence[Reading], found: Iterator[Options]) -> Iterator[list[Options]]:
    first = 0
    for document in documents:
        of_document = islice(found, len(document.mentions) - 1)
        yield [
            Options(),
            *(Options([n - first for n in each[0]], *each[1:]) for each in of_document),
        ]
        first += len(document.mentions)

"""Batches for inference that waste little on padding, or have none."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice

_FREE_PADDING = 48  # Positions that cost less than another call of a network.


def like_lengths(
    lengths: Sequence[int], size_for: Callable[[int], int], share: float = 0.0
) -> Iterator[list[int]]:
    """Batches of indices, the longest first, of which at least `share` is no padding."""
    batch: list[int] = []
    longest = real = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        real += lengths[index]
        padded = longest * (len(batch) + 1)
        if batch and (len(batch) >= size_for(longest) or real + _FREE_PADDING < share * padded):
            yield batch
            batch, real = [], lengths[index]
        longest = longest if batch else lengths[index]
        batch.append(index)
    if batch:
        yield batch


def equal_lengths(lengths: Sequence[int], size_for: Callable[[int], int]) -> Iterator[list[int]]:
    """Indices, the longest first.

    Even masked padding changes the order of sums, and so their last bits. Without any, a sentence
    gets the same arithmetic whatever stands beside it.
    """
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    for length, group in groupby(order, lengths.__getitem__):
        while batch := list(islice(group, max(size_for(length), 1))):  # noqa: B031
            yield batch

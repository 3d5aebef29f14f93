"""Which slots of a sentence to fill, and with what. Words choose alone, and are then reconciled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.pointer.arrays import Proposals
from fairseq_drs.pointer.candidates.candidate import Candidate
from fairseq_drs.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, SLOTS
from fairseq_drs.pointer.labels import Kind
from fairseq_drs.pointer.runtime import SlotChances

_REACH = 3  # In words, as from an auxiliary to its verb.
_FIRST_LISTED = [SLOTS.index(kind, CANDIDATE_SLOTS) for kind in Kind]


class Slots(NamedTuple):
    """One sentence's slots. Each array is (words, slots)."""

    filled: np.ndarray  # The chance that anything fills it.
    best: np.ndarray  # The likeliest filler: a candidate's column, or a label's number.
    chance: np.ndarray  # The chance of that filler.
    taken: np.ndarray  # Whether to fill it.


def slots_of(
    chances: SlotChances, candidates: Sequence[Sequence[Candidate]], proposals: Sequence[Proposals]
) -> list[Slots]:
    """The slots of each sentence in a batch, in which all have the same length."""
    filled, best, highest = [], [], []
    for each in (chances.candidates, chances.listed):
        filled.append(1 - (nothing := each[..., NONE].copy()))
        each[..., NONE] = 0
        best.append(each.argmax(3))
        highest.append(np.take_along_axis(each, best[-1][..., None], 3)[..., 0])
        each[..., NONE] = nothing
    columns = (np.concatenate(both, 2) for both in (filled, best, highest))
    found = [Slots(*sentence) for sentence in zip(*columns, chances.taken.copy(), strict=True)]
    for row, slots in enumerate(found):
        _give_bearers(slots, slots.taken, proposals[row].table, candidates[row])
        _pool_labels(slots, slots.taken, chances.listed[row])
    return found


def _give_bearers(
    slots: Slots, taken: np.ndarray, table: np.ndarray, candidates: Sequence[Candidate]
) -> None:
    """A name's bearer is its own noun or a class. Each alone may be less likely than none."""
    first, _, slot, column, _ = table.T
    bearers = [Kind.CONCEPT, _FIRST_LISTED[Kind.CONCEPT]]
    for number in np.flatnonzero(taken[first, slot] & (slots.best[first, slot] == column)).tolist():
        word, _, _, features = candidates[number]
        if "name" in features and not taken[word, bearers].any():
            chances = slots.filled[word, bearers]
            taken[word, bearers[chances.argmax()]] = (
                chances.sum() > slots.filled[word, Kind.CONSTANT] / 2
            )


def _pool_labels(slots: Slots, taken: np.ndarray, chances: np.ndarray) -> None:
    """A tense may be likely, and yet be unlikely at each of the words that could bring it."""
    doubtful = ~taken[:-1] & (slots.chance[:-1] > 0.5 / (_REACH + 1))
    for slot in _FIRST_LISTED:
        own = chances[:-1, slot - CANDIDATE_SLOTS : slot - CANDIDATE_SLOTS + 2]
        words = doubtful[:, slot].nonzero()[0]
        for word in sorted(words, key=lambda word: -slots.chance[word, slot]):
            label, near = slots.best[word, slot], slice(max(word - _REACH, 0), word + _REACH + 1)
            pair = slice(slot, slot + 2)
            written = (taken[:-1][near, pair] & (slots.best[:-1][near, pair] == label)).sum()
            taken[word, slot] = own[near, :, label].sum() - written > 0.5

"""Which slots of a sentence to fill, and with what. Words choose alone, and are then reconciled."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, SLOTS
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.parsers.pointer.offers import Offer
from fairseq_drs.parsers.pointer.runtime import SlotChances

_REACH = 3  # In words, as from an auxiliary to its verb.
_FIRST_LISTED = [SLOTS.index(kind, CANDIDATE_SLOTS) for kind in Kind]
_BEARERS = [Kind.CONCEPT.value, _FIRST_LISTED[Kind.CONCEPT]]


class Slots(NamedTuple):
    """One sentence's slots. Each array is (words, slots)."""

    filled: np.ndarray  # The chance that anything fills it.
    best: np.ndarray  # The likeliest filler: a candidate's column, or a label's number.
    chance: np.ndarray  # The chance of that filler.
    taken: np.ndarray  # Whether to fill it.


def slots_of(chances: SlotChances, offers: Sequence[Offer]) -> list[Slots]:
    """The slots of each sentence in a batch, in which all have the same length."""
    filled, best, highest = [], [], []
    for each in (chances.candidates, chances.listed):
        filled.append(1 - (nothing := each[..., NONE].copy()))
        each[..., NONE] = 0
        best.append(each.argmax(3))
        highest.append(np.take_along_axis(each, best[-1][..., None], 3)[..., 0])
        each[..., NONE] = nothing
    columns = (np.concatenate(both, 2) for both in (filled, best, highest))
    whole = Slots(*columns, chances.taken.copy())  # type: ignore[call-arg]
    found = list(map(Slots, *whole))
    # A sense with half of the chance has the likeliest lemma anyway.
    divided = (whole.taken & (2 * whole.chance < whole.filled))[..., Kind.CONCEPT]
    for row, word in np.argwhere(divided).tolist():
        _lemma_first(found[row], word, offers[row], chances.candidates[row, word, Kind.CONCEPT])
    unborne = whole.taken[..., Kind.CONSTANT] & ~whole.taken[..., _BEARERS].any(2)
    for row, word in np.argwhere(unborne).tolist():
        _give_bearer(found[row], word, offers[row])
    doubtful = ~whole.taken[:, :-1] & (whole.chance[:, :-1] > 0.5 / (_REACH + 1))
    for row, kind in np.argwhere(doubtful[..., _FIRST_LISTED].any(1)).tolist():
        slot = _FIRST_LISTED[kind]
        _pool_labels(found[row], slot, doubtful[row, :, slot].nonzero()[0], chances.listed[row])
    return found


def _lemma_first(slots: Slots, word: int, offer: Offer, chances: np.ndarray) -> None:
    """Take the best sense of the likeliest lemma, which may share its chance among many senses."""
    table, columns = offer.proposals.table, defaultdict(list)
    for number in ((table[:, 0] == word) & (table[:, 2] == Kind.CONCEPT)).nonzero()[0].tolist():
        columns[table[number, 1], offer.labels[number].rpartition(".")[0]].append(table[number, 3])
    senses = max(columns.values(), key=lambda each: chances[each].sum())
    slots.best[word, Kind.CONCEPT] = best = max(senses, key=chances.__getitem__)
    slots.chance[word, Kind.CONCEPT] = chances[best]


def _give_bearer(slots: Slots, word: int, offer: Offer) -> None:
    """A name's bearer is its own noun or a class. Each alone may be less likely than none."""
    first, _, slot, column, _ = offer.proposals.table.T
    chosen = (first == word) & (slot == Kind.CONSTANT) & (column == slots.best[word, Kind.CONSTANT])
    if any(number in offer.names for number in chosen.nonzero()[0].tolist()):
        chances = slots.filled[word, _BEARERS]
        likely = chances.sum() > slots.filled[word, Kind.CONSTANT] / 2
        slots.taken[word, _BEARERS[chances.argmax()]] = likely


def _pool_labels(slots: Slots, slot: int, doubtful: np.ndarray, chances: np.ndarray) -> None:
    """A tense may be likely, and yet be unlikely at each of the words that could bring it."""
    slot_chances, pair = chances[:-1, slot - CANDIDATE_SLOTS :][:, :2], slice(slot, slot + 2)
    for word in sorted(doubtful, key=lambda word: -slots.chance[word, slot]):
        label, near = slots.best[word, slot], slice(max(word - _REACH, 0), word + _REACH + 1)
        written = (slots.taken[:-1][near, pair] & (slots.best[:-1][near, pair] == label)).sum()
        slots.taken[word, slot] = slot_chances[near, :, label].sum() - written > 0.5

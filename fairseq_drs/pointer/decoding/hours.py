"""The Dutch "twee uur" is a time of day or two hours, and its slots must agree on which.

The first is a clock time, a time that has it, and nothing for "uur". The second is a number, a
quantity and an hour. Words that choose alone can mix the two.
"""

from collections.abc import Mapping

import numpy as np

from fairseq_drs.pointer.candidates.inventory import CANDIDATE_SLOTS, SLOTS
from fairseq_drs.pointer.decoding.slots import Slots
from fairseq_drs.pointer.labels import CONCEPT, CONSTANT, TIME
from fairseq_drs.pointer.offers import Offer
from fairseq_drs.pointer.runtime import SlotChances
from fairseq_drs.text.segments import Segment

_BEARER = SLOTS.index(CONCEPT, CANDIDATE_SLOTS)
_BEARERS = {True: TIME.text, False: "quantity.n.01"}  # By whether the value is a clock time.


def agree_on_hours(
    slots: Slots,
    segment: Segment,
    offer: Offer,
    chances: SlotChances,
    row: int,
    numbers: Mapping[str, int],
) -> None:
    """Take the likelier reading, whole. `numbers` are those of the listed labels."""
    if segment.language != "nl" or not numbers.keys() >= {*_BEARERS.values()}:
        return
    first, last, slot, column, _ = offer.proposals.table.T
    for unit in (n for n, word in enumerate(segment.words) if word.lower() == "uur"):
        ending = np.flatnonzero((slot == CONSTANT) & (last == unit - 1))
        taken = ending[slots.taken[first[ending], CONSTANT]]
        taken = taken[column[taken] == slots.best[first[taken], CONSTANT]]
        if not len(taken) or not slots.taken[word := first[taken].min(), _BEARER]:
            continue
        values = {True: dict[int, float](), False: dict[int, float]()}
        for each in ending[first[ending] == word]:
            chance = chances.candidates[row, word, CONSTANT, column[each]]
            values[":" in offer.labels[each]][column[each]] = chance
        bearers = chances.listed[row, word, _BEARER - CANDIDATE_SLOTS]
        noun = slots.filled[unit, CONCEPT]
        odds = {
            clock: sum(own.values()) * bearers[numbers[_BEARERS[clock]]] * abs(clock - noun)
            for clock, own in values.items()
            if own
        }
        clock = max(odds, key=odds.__getitem__)
        value, bearer = max(values[clock], key=values[clock].__getitem__), numbers[_BEARERS[clock]]
        slots.best[word, [CONSTANT, _BEARER]] = value, bearer
        slots.chance[word, [CONSTANT, _BEARER]] = values[clock][value], bearers[bearer]
        slots.taken[unit, CONCEPT] = not clock and noun > 0

"""Choosing the nodes that a sentence's words bring."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.pointer.arrays import Proposals
from fairseq_drs.pointer.candidates.bridge import is_guess
from fairseq_drs.pointer.candidates.candidate import Candidate
from fairseq_drs.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, ROOT, SLOTS
from fairseq_drs.pointer.candidates.proposer import RULES
from fairseq_drs.pointer.decoding.assembly import Choice
from fairseq_drs.pointer.decoding.slots import Slots
from fairseq_drs.pointer.labels import MAIN, SOMETHING, Kind, Label
from fairseq_drs.pointer.stored import Setup
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span


class ChosenNodes(NamedTuple):
    choices: list[Choice]
    table: np.ndarray  # As `NodeBatch.of` takes it.
    guessed: list[Span]  # The words of another language that nothing surely translates.


def choose_nodes(
    segment: Segment,
    candidates: Sequence[Candidate],
    proposals: Proposals,
    slots: Slots,
    setup: Setup,
) -> ChosenNodes:
    """The main box first. There is always a concept, so that a DRS can be written."""
    end, spans, thresholds = len(segment.words), segment.spans, setup.thresholds
    numbers = {(w, s, c): n for n, (w, _, s, c, _) in enumerate(proposals.table.tolist())}
    choices, rows = [Choice(MAIN, None, 1.0)], [(end, len(SLOTS) - 1, ROOT, -1)]
    reach = [-1] * CANDIDATE_SLOTS  # The last word that a chosen candidate covers.
    guessed: list[Span] = []
    bridged = segment.language != "en" and RULES[setup.candidate_version].wordnets
    taken, rescued = slots.taken[:end], np.zeros(end, bool)
    if thresholds.separate:
        taken, rescued = thresholds.separate.slots(slots.filled[:end])
    for word, slot in np.argwhere(taken).tolist():
        best, chance = int(slots.best[word, slot]), float(slots.chance[word, slot])
        if slot >= CANDIDATE_SLOTS:
            label, last = Label.of(setup.inventory.labels[best]), word
            if rows[-1][0] == word and SLOTS[slot] != Kind.CONSTANT:
                last = max(word, *reach)  # A name's class, such as city.n.01, spans all the name.
            rows.append((word, slot, best, -1))
        else:
            number = numbers[word, slot, best]
            _, last, label, _ = candidates[number]
            if word <= (max(reach) if rescued[word] else reach[slot]):
                continue
            reach[slot] = last
            rows.append((word, slot, NONE, number))
            guessed += [spans[word]] if bridged and is_guess(candidates[number]) else []
        choices.append(Choice(label, (spans[word][0], spans[last][1]), chance))
    if all(SLOTS[row[1]] != Kind.CONCEPT for row in rows):
        choices.append(Choice(SOMETHING, (spans[0][0], spans[-1][1]), 0.0))
        rows.append((0, CANDIDATE_SLOTS, setup.inventory.label_numbers[SOMETHING.text], -1))
    return ChosenNodes(choices, np.array(rows), guessed)

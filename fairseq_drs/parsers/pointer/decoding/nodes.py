"""Choosing the nodes that a sentence's words bring."""

from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, ROOT, SLOTS
from fairseq_drs.parsers.pointer.decoding.assembly import Choice
from fairseq_drs.parsers.pointer.decoding.choices import choices_of
from fairseq_drs.parsers.pointer.decoding.slots import Slots
from fairseq_drs.parsers.pointer.decoding.trees import Tree
from fairseq_drs.parsers.pointer.labels import CONCEPT, CONSTANT, MAIN, SOMETHING, Label
from fairseq_drs.parsers.pointer.offers import Offer
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members

_CONTENT_TAGS = ("NOUN", "VERB", "ADJ")
_FUNCTIONS = ("fixed", "case", "mark", "aux")  # As of the "order" of "in order to".
_CONCEIVABLE = 0.1  # Under this chance of a concept, a word has none by the PMB's conventions.


class ChosenNodes(NamedTuple):
    choices: list[Choice]
    table: np.ndarray  # As `NodeBatch.of` takes it.
    guessed: list[Span]  # The words of another language that nothing surely translates.


def choose_nodes(
    segment: Segment, offer: Offer, slots: Slots, tree: Tree | None, setup: Setup
) -> ChosenNodes:
    """A sentence's nodes, the main box first. There is always at least one concept."""
    end, spans, thresholds = len(segment.words), segment.spans, setup.thresholds
    table = offer.proposals.table
    likeliest = (slots.best[table[:, 0], table[:, 2]] == table[:, 3]).nonzero()[0]
    ends = zip(likeliest.tolist(), table[likeliest, :3].tolist(), strict=True)
    proposed = {(first, slot): (number, last) for number, (first, last, slot) in ends}
    choices, rows = [Choice(MAIN, None, 1.0)], [(end, len(SLOTS) - 1, ROOT, -1)]
    reach = [-1] * CANDIDATE_SLOTS  # The last word that a chosen candidate covers.
    guessed: list[Span] = []
    taken, rescued = choices_of(thresholds).slots(slots.filled[:end], slots.taken[:end])
    for word in _lost_words(segment, slots, taken, tree) if tree else ():
        taken[word, CONCEPT] = rescued[word] = True
    places = taken.nonzero()
    columns = (each.tolist() for each in (*places, slots.best[places], slots.chance[places]))
    for word, slot, best, chance in zip(*columns, strict=True):
        if slot >= CANDIDATE_SLOTS:
            label, last = Label.of(setup.inventory.labels[best]), word
            if rows[-1][0] == word and SLOTS[slot] != CONSTANT:
                last = max(word, *reach)  # A name's class, such as city.n.01, spans all the name.
            rows.append((word, slot, best, -1))
        else:
            number, last = proposed[word, slot]
            label = Label.of(offer.labels[number])
            if word <= (max(reach) if rescued[word] else reach[slot]):
                continue
            reach[slot] = last
            rows.append((word, slot, NONE, number))
            if number in offer.guesses:
                guessed.append(spans[word])
        choices.append(Choice(label, (spans[word][0], spans[last][1]), chance))
    if all(SLOTS[row[1]] != CONCEPT for row in rows):
        choices.append(Choice(SOMETHING, (spans[0][0], spans[-1][1]), 0.0))
        rows.append((0, CANDIDATE_SLOTS, setup.inventory.label_numbers[SOMETHING.text], -1))
    return ChosenNodes(choices, np.array(rows), guessed)


def _lost_words(segment: Segment, slots: Slots, taken: np.ndarray, tree: Tree) -> list[int]:
    """The content words that would bring no node at all."""
    doubtful = ~taken.any(1) & (slots.filled[:-1, CONCEPT] > _CONCEIVABLE)
    return [
        word
        for word in doubtful.nonzero()[0].tolist()
        if tree.tags[word] in _CONTENT_TAGS and tree.relations[word] not in _FUNCTIONS
        if segment.words[word].lower() not in members(segment.language, Is.WITHOUT_CONTENT)
    ]

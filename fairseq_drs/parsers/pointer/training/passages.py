"""Passages of several sentences, from which a tuned encoder learns coreference."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fairseq_drs.data.coreference import Coreferent, Coverage, MarkedMention
from fairseq_drs.parsers.pointer.training.added import Passage
from fairseq_drs.text.pieces import sentence_spans
from fairseq_drs.text.pronouns import may_refer
from fairseq_drs.text.sentences import Sentence
from fairseq_drs.text.spans import Span


class PassageTarget(NamedTuple):
    """Each mention may take any that comes before it here as its antecedent."""

    words: np.ndarray  # (mentions,): the last word of each.
    same: np.ndarray  # (mentions, mentions): whether two have the same entity.


def passages_of(document: Coreferent, most_words: int) -> Iterator[tuple[str, Passage]]:
    """The runs of whole sentences in which an entity recurs. "I" and "you" are no mentions."""
    text = document.text
    mentions = [m for m in document.mentions if may_refer(text[m.start : m.end].lower(), "en")]
    # A marked pronoun is to choose among the marked names, also where they follow it.
    mentions = mentions[::-1] if document.coverage == Coverage.PRONOUN else sorted(mentions)
    for start, end in _windows(text, most_words):
        inside = [
            MarkedMention(each.start - start, each.end - start, each.entity)
            for each in mentions
            if start <= each.start and each.end <= end
        ]
        if len({each.entity for each in inside}) < len(inside):
            yield text[start:end], Passage(inside)


def _windows(text: str, most_words: int) -> list[Span]:
    windows: list[Span] = []
    for start, end in sentence_spans(text, "en"):
        if windows and len(text[windows[-1][0] : end].split()) <= most_words:
            start, _ = windows.pop()
        windows.append((start, end))
    return [(start, end) for start, end in windows if len(text[start:end].split()) <= most_words]


def passage_target(sentence: Sentence, passage: Passage) -> PassageTarget:
    """A word can head two mentions, as the first of "Tom and Mary" does."""
    starts, entities = [start for start, _ in sentence.spans], defaultdict(set)
    for mention in passage.mentions:
        entities[max(bisect_left(starts, mention.end) - 1, 0)].add(mention.entity)
    same = [[not one.isdisjoint(other) for other in entities.values()] for one in entities.values()]
    return PassageTarget(np.array(list(entities)), np.array(same))

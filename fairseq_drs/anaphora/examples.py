"""Documents with coreference, as a data folder stores them and as the head learns from them."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.anaphora.pairs import Pairs, Referring
from fairseq_drs.data.coreference import Coreferent, Coverage, MarkedMention
from fairseq_drs.text.segments import segments_of
from fairseq_drs.text.sentences import BY_SENTENCE, tokenize

_ANAPHORS = 48  # In one example.


def as_line(document: Coreferent) -> str:
    """A line of a split's ``.coref`` file."""
    return json.dumps(document, ensure_ascii=False)


def from_line(line: str) -> Coreferent:
    """The inverse of `as_line`."""
    text, mentions, coverage, language = json.loads(line)
    return Coreferent(
        text, [MarkedMention(*each) for each in mentions], Coverage(coverage), language
    )


class AnaphorGroup(NamedTuple):
    """Some anaphors of one document, with their options and the right ones."""

    pairs: Pairs
    right: np.ndarray  # (pairs,)
    known: np.ndarray  # (pairs,): whether the corpus says if it is right.


class MarkedDocument:
    """A document, cut into sentences as the parser would cut it."""

    def __init__(self, source: Coreferent, longest_segment: int) -> None:
        sentence = tokenize(source.text, source.language, BY_SENTENCE).readable
        self.segments = list(segments_of(sentence, longest_segment))
        self.document, self._coverage = Referring(self.segments), source.coverage
        words = self.document.words
        starts, ends = ([word.span[side] for word in words] for side in (0, 1))
        self._entities: list[set[str]] = [set() for _ in words]
        self._mentions: list[set[int]] = [set() for _ in words]
        for number, (start, end, entity) in enumerate(source.mentions):
            for word in range(bisect_right(ends, start), bisect_left(starts, end)):
                self._entities[word].add(entity)
                self._mentions[word].add(number)
        if source.coverage == Coverage.PRONOUN:  # A name is marked once, and holds for each use.
            named = {
                w.text: e for w, e in zip(words, self._entities, strict=True) if e and not w.pronoun
            }
            self._entities = [
                named.get(w.text, e) for w, e in zip(words, self._entities, strict=True)
            ]

    def _is_anaphor(self, number: int) -> bool:
        pronoun, entities = self.document.words[number].pronoun, self._entities[number]
        if not self.document.options[number] or self._coverage == Coverage.ALL:
            return bool(self.document.options[number])
        return bool(entities) and (self._coverage == Coverage.SOME or pronoun is not None)

    def examples(self) -> Iterator[AnaphorGroup]:
        anaphors = list(filter(self._is_anaphor, range(len(self.document.words))))
        for start in range(0, len(anaphors), _ANAPHORS):
            yield self._example(anaphors[start : start + _ANAPHORS])

    def _example(self, anaphors: Sequence[int]) -> AnaphorGroup:
        right, known = [], []
        for anaphor in anaphors:
            for option in self.document.options[anaphor]:
                right.append(not self._entities[anaphor].isdisjoint(self._entities[option]))
                unmarked = self._coverage == Coverage.PRONOUN and not self._entities[option]
                within = not self._mentions[anaphor].isdisjoint(self._mentions[option])
                known.append(not within and not (unmarked and self.document.words[option].pronoun))
        return AnaphorGroup(self.document.pairs(anaphors), np.array(right), np.array(known))

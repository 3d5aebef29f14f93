"""Cutting a document into the sentences that `drs_pointer` reads one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

LONGEST_SEGMENT = 60
_ENDS = frozenset(".?!")
_CLOSERS = frozenset("\"')]")
_BREAKS = (frozenset(";:.?!"), frozenset([",", "-", "--", "–", "—"]))
_CONJUNCTIONS = frozenset("and but or because while although so".split())


def segments(words: Sequence[str], spaced: Sequence[bool]) -> Iterator[range]:
    """The places of each sentence's words. A very long one is cut where it best allows."""
    start, ended = 0, False
    for place, word in enumerate(words):
        if ended and spaced[place] and not word[0].islower():
            yield from _shortened(words, range(start, place))
            start = place
        has_word = any(each[0].isalnum() for each in words[max(start, place - 3) : place])
        ended = (word in _ENDS and has_word) or (ended and word in _CLOSERS and not spaced[place])
    if start < len(words):
        yield from _shortened(words, range(start, len(words)))


def _shortened(words: Sequence[str], sentence: range) -> Iterator[range]:
    def merit(cut: int) -> tuple[bool, ...]:
        return (*(words[cut - 1] in marks for marks in _BREAKS), words[cut] in _CONJUNCTIONS)

    while len(sentence) > LONGEST_SEGMENT:
        cuts = sentence[LONGEST_SEGMENT // 4 : min(LONGEST_SEGMENT, len(sentence) - 4)]
        cut = max(reversed(cuts), key=merit)
        yield range(sentence.start, cut)
        sentence = range(cut, sentence.stop)
    yield sentence

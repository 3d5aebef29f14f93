"""A document as the stretches of words that `drs_pointer` reads one at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from fairseq_drs.text.boundaries import sentence_places
from fairseq_drs.text.sentences import Sentence
from fairseq_drs.text.spans import Span

_BREAKS = (frozenset(";:.?!"), frozenset([",", "-", "--", "–", "—"]))
_CONJUNCTIONS = frozenset("and but or because while although so".split())


class Segment(NamedTuple):
    """Consecutive words of a document."""

    words: Sequence[str]
    spans: Sequence[Span]
    spaced: Sequence[bool]
    language: str

    @classmethod
    def whole(cls, sentence: Sentence) -> Segment:
        return cls(sentence.words, sentence.spans, sentence.spaced, sentence.language)


def segments_of(sentence: Sentence, longest: int) -> Iterator[Segment]:
    """A document's sentences, of at most `longest` words each."""
    whole = Segment.whole(sentence)
    openings = sentence.openings(whole.spans)
    for places in segments(whole.words, whole.spaced, whole.language, longest, openings):
        part = slice(places.start, places.stop)
        words = whole.words[part]
        if len(words) > 2 and "".join(words).isupper():  # A cased encoder misreads all capitals.
            words = [words[0].capitalize(), *(w if w == "I" else w.lower() for w in words[1:])]
        yield Segment(words, whole.spans[part], whole.spaced[part], whole.language)


def segments(
    words: Sequence[str],
    spaced: Sequence[bool],
    language: str,
    longest: int,
    openings: Collection[int] = (),
) -> Iterator[range]:
    """The word indices of each sentence. A very long one is cut at its best boundary."""
    for sentence in sentence_places(words, spaced, language, openings):
        yield from _shortened(words, sentence, longest)


def _shortened(words: Sequence[str], sentence: range, longest: int) -> Iterator[range]:
    def merit(cut: int) -> tuple[bool, ...]:
        return (*(words[cut - 1] in marks for marks in _BREAKS), words[cut] in _CONJUNCTIONS)

    while len(sentence) > longest:
        cuts = sentence[longest // 4 : min(longest, len(sentence) - 4)]
        cut = max(reversed(cuts), key=merit)
        yield range(sentence.start, cut)
        sentence = range(cut, sentence.stop)
    yield sentence

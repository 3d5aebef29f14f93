"""The content words of a text that its DRS says nothing about."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from fairseq_drs.drs.clauses import Drs, Span
from fairseq_drs.text.function_words import FUNCTION_WORDS
from fairseq_drs.text.segments import Segment

# Modals and particles, which `FUNCTION_WORDS` lacks because a name can start with them.
_ALSO_IN_ENGLISH = frozenset("will may might ought up down off out away back near like".split())


def uncovered(segments: Iterable[Segment], drs: Drs) -> Iterator[Span]:
    covered = {place for span in set(drs.spans) if span for place in range(*span)}
    for words, spans, _, language in segments:
        for word, span, following in zip_longest(words, spans, words[1:]):
            lower = word.lower()
            listed = lower in FUNCTION_WORDS[language] or (
                language == "en" and lower in _ALSO_IN_ENGLISH
            )
            if word[0].isalnum() and not listed and following != "'t":
                if covered.isdisjoint(range(*span)):
                    yield span

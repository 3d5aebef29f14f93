"""The content words of a text that its DRS says nothing about."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from fairseq_drs.drs.graph import Graph
from fairseq_drs.text.function_words import FUNCTION_WORDS
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span

# Modals and particles, which `FUNCTION_WORDS` lacks because a name can start with them.
_ALSO_IN_ENGLISH = frozenset("will may might ought up down off out away back near like".split())


def uncovered(segments: Iterable[Segment], graph: Graph) -> Iterator[Span]:
    """The span of each content word that no node has."""
    covered = {
        place for span in {node.span for node in graph.nodes} if span for place in range(*span)
    }
    for words, spans, _, language in segments:
        for word, span, following in zip_longest(words, spans, words[1:]):
            lower = word.lower()
            listed = lower in FUNCTION_WORDS[language] or (
                language == "en" and lower in _ALSO_IN_ENGLISH
            )
            if word[0].isalnum() and not listed and following != "'t":
                if covered.isdisjoint(range(*span)):
                    yield span

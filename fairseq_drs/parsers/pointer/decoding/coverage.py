"""The content words of a text that its DRS says nothing about."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from fairseq_drs.drs.graph import Graph, Role
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import by_language

_NO_CONTENT = by_language(Is.WITHOUT_CONTENT)
_AFTER_A_CLOCK_TIME = re.compile(r"\s*(o['’]clock|uhr|uur)\b", re.IGNORECASE)


def uncovered(segments: Iterable[Segment], graph: Graph) -> Iterator[Span]:
    """The span of each content word that no node has."""
    covered = {
        place for span in {node.span for node in graph.nodes} if span for place in range(*span)
    }
    # The "order" of "in order to" is part of a conjunction, and has no content of its own.
    for part in graph.text.tokens if graph.text.parsed else ():
        if part.relation == "fixed" and part.head and part.head.relation == "mark":
            covered.update(range(*part.span))
    clocks = {n.source for n in graph.nodes if isinstance(n, Role) and n.label == "ClockTime"}
    for time in graph.predicates if clocks else ():
        if time.referent in clocks and time.span:
            found = _AFTER_A_CLOCK_TIME.match(graph.text.string, time.span[1])
            covered.update(range(*found.span()) if found else ())
    for words, spans, _, language in segments:
        for word, span, following in zip_longest(words, spans, words[1:]):
            if (
                word[0].isalnum()
                and word.lower() not in _NO_CONTENT[language]
                and following != "'t"
            ):
                if covered.isdisjoint(range(*span)):
                    yield span

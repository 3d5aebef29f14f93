"""Parsing with `drs_pointer`: two passes of the network, with no search, and then assembly."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import chain

import numpy as np

from fairseq_drs.base.overlap import Later, ahead
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs, drs_of
from fairseq_drs.drs.graph import Graph
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.anaphora.resolver import Resolver
from fairseq_drs.parsers.pointer.decoding.coverage import uncovered
from fairseq_drs.parsers.pointer.decoding.documents import assemble
from fairseq_drs.parsers.pointer.decoding.pronouns import without_clashes, without_guesses
from fairseq_drs.parsers.pointer.decoding.trees import words_of
from fairseq_drs.parsers.pointer.grammar.settling import settled
from fairseq_drs.parsers.pointer.pipeline import Part, Pipeline
from fairseq_drs.parsers.pointer.runtime import Runtime
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.text.segments import Segment, segments_of
from fairseq_drs.text.sentences import Sentence
from fairseq_drs.text.syntax.mending import mended
from fairseq_drs.text.words import Text, Word

_WINDOW = 5000  # Words whose sentences are sorted by length, so that they fill batches.
_LAST_WINDOW = 1000
_Document = tuple[Sentence, list[Part]]


@dataclass(frozen=True)
class PointerParser:
    """From words to a graph for each sentence, to one for the document, to its `Drs`."""

    runtime: Runtime
    setup: Setup
    release: Release
    resolver: Resolver | None = None
    grammar: bool = True  # Whether the rules of grammar apply.

    @cached_property
    def _pipelines(self) -> Callable[[bool], Pipeline]:
        return cache(partial(Pipeline, self.runtime, self.setup, self.release))

    def parse(self, documents: Sequence[Sentence], cached: np.ndarray | None = None) -> list[Drs]:
        """Parse documents. `cached` has their padded encoder vectors, if those are at hand."""
        waiting: deque[_Document] = deque()

        def windows() -> Iterator[list[Part]]:
            for window in self._windows(documents, cached):
                waiting.extend(window)
                yield [part for _, parts in window for part in parts]

        def ready() -> Iterator[_Document]:
            while waiting and all(part.scored.nodes for part in waiting[0][1]):
                yield waiting.popleft()

        steps = chain(self._pipelines(self.resolver is not None).score(windows()), [None])
        finishing = ahead(self._finish(list(ready())) for _ in steps)
        return [drs for finished in finishing for drs in finished()]

    def unresolved(
        self, document: Sentence, segments: Sequence[Segment], vectors: Sequence[np.ndarray]
    ) -> Graph:
        """The graph that a resolver would get, for one to learn from."""
        parts = list(map(Part, segments, vectors))
        list(self._pipelines(True).score([parts]))
        return self._graph(document, parts, True)

    def _windows(
        self, documents: Sequence[Sentence], cached: np.ndarray | None
    ) -> Iterator[list[_Document]]:
        window: list[_Document] = []
        words, longest = 0, self.setup.thresholds.longest_segment
        left = sum(len(document.words) for document in documents)
        for number, document in enumerate(documents):
            parts = list(map(Part, segments_of(document.readable, longest)))
            if cached is not None and parts and parts[0].segment.words == document.words:
                parts[0].vectors = cached[number, : len(document.words) + 1]
            window.append((document, parts))
            words, left = words + len(document.words), left - len(document.words)
            # The last windows are small, since no network runs beside the end of the last one.
            if words >= min(_WINDOW, max(left, _LAST_WINDOW)) or number + 1 == len(documents):
                yield window
                window, words = [], 0

    def _finish(self, documents: Sequence[_Document]) -> Later[Iterator[Drs]]:
        read = [(document, parts) for document, parts in documents if parts]
        graphs = [self._graph(*each, self.resolver is not None) for each in read]
        parsed = [
            (graph, [each.segment for each in parts], [each.vectors for each in parts])
            for graph, (_, parts) in zip(graphs, read, strict=True)
        ]
        resolved = self.resolver.resolve(parsed, self.release) if self.resolver else graphs.copy

        def written() -> Iterator[Drs]:
            rest, placeholder = iter(resolved()), PLACEHOLDERS[self.release.notation]
            return (
                self._written(next(rest), parts) if parts else placeholder for _, parts in documents
            )

        return written

    def _graph(self, document: Sentence, parts: Sequence[Part], resolving: bool) -> Graph:
        scored, guesses = [], []
        for part in parts:
            sentence = without_clashes(part.scored, part.segment)
            sentence, links = (
                without_guesses(sentence, part.segment) if resolving else (sentence, [])
            )
            scored.append(sentence)
            guesses += links
        text = _text_of(document, parts)
        ruled = mended(text) if self.grammar and text.parsed else text
        sentences = settled(scored, ruled, self.release) if self.grammar else scored
        graph = assemble(sentences, ruled, self.release)
        if calibration := self.setup.calibrations.get(self.release.notation):
            graph = calibration.applied(graph)
        forms = tuple([form for each in scored for form in each.forms])
        return replace(graph, forms=forms, links=tuple(guesses))

    def _written(self, graph: Graph, parts: Sequence[Part]) -> Drs:
        doubtful = set(uncovered([part.segment for part in parts], graph))
        doubtful.update(span for part in parts for span in part.scored.guessed)
        graph = replace(graph, uncovered=tuple(sorted(doubtful))) if doubtful else graph
        return drs_of(graph, old_style=self.release.name == "4.0.0")


def _text_of(document: Sentence, parts: Sequence[Part]) -> Text:
    words: list[Word] = []
    for part in parts:
        if not part.tree:
            return Text(document.text, document.language, None)
        words += list(words_of(document.text, part.segment, part.tree, len(words)))
    return Text(document.text, document.language, tuple(words))

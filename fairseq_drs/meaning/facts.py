"""A graph's conditions as events, entities and textbook boxes read them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from fairseq_drs.drs.graph import Graph
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.rewriting import complements, enclose
from fairseq_drs.logic.scopes import Atom, Operator, Reading
from fairseq_drs.text.spans import Span


class Facts(Index):
    """An index in which each complement has a scope of its own, and keeps its role."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(Reading(graph))
        self._ordered = {name: sorted(spans) for name, spans in self.spans.items()}
        enclose(self, dict(self._complements()))
        conditions = (each for scope in self.reading.top.walk() for each in scope.complexes)
        # The scope of what each referent says, thinks or wants.
        self.contents_of = {
            each.holder: each.scopes[0]
            for each in conditions
            if each.holder and each.operator is Operator.CONTENT
        }

    def _complements(self) -> Iterator[tuple[Atom, Operator]]:
        """The infinitives that their verbs do not imply to be true."""
        for link in complements(self):
            implied = self.signature(*link.terms).affirmed
            if not implied:
                yield link, Operator.CONTENT if implied is None else Operator.NOT

    def beside(self, word: Span, name: str) -> Sequence[Span]:
        """The spans of a referent that lie in the sentence of a word."""
        if not (spans := self._ordered.get(name)):
            return []
        words = self.text.sentences[self.sentence_at(word[0])] if self.text.words else ()
        start, end = (words[0].span[0], words[-1].span[1]) if words else (0, len(self.text.string))
        return spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]

    def is_verbal(self, span: Span) -> bool:
        """Whether the head of these words is a verb or an auxiliary."""
        return self.text.head_of(span).is_verbal

    def is_pronoun(self, name: str, span: Span) -> bool:
        """Whether this mention is one function word, which is not the referent's own lemma."""
        if not (word := self.text.word_at(span[0])).is_function_word:
            return False
        is_bare = word.span == span and not word.dependents("nmod")  # Unlike "some of the men".
        return is_bare and all(word.form != each.lemma for each in self.concepts.get(name, ()))

    def between(self, spans: Iterable[Span]) -> str | None:
        """The text from the first of these to the last."""
        found = list(spans)
        return self.text.shown((min(found)[0], max(end for _, end in found))) if found else None

    def spelled(self, name: str, value: str) -> str:
        """A name as the text spells it, or with capitals if the text lacks it."""
        words = value.strip('"').replace("~", " ")
        written = map(self.text.shown, self.value_spans[name, value])
        return next((each for each in written if each.lower() == words), words.title())

"""One reading of a graph, from which its events, its entities and its quotes are all taken."""

from functools import cached_property

from fairseq_drs.base.overlap import uncollected
from fairseq_drs.drs.graph import Graph
from fairseq_drs.meaning.entities import Entities
from fairseq_drs.meaning.events import Events
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.quotes import quotes_of
from fairseq_drs.meaning.values import Event, Quote
from fairseq_drs.text.document import Document
from fairseq_drs.text.spans import Span


class Analysis:
    """What a graph of clauses says, given its document's date and speaker."""

    @uncollected()
    def __init__(self, graph: Graph, document: Document | None) -> None:
        about = document or Document("")
        self.facts, self._date = Facts(graph), about.date
        self._entities = Entities(self.facts, about.speaker or None)
        self.entities = self._entities.all

    @cached_property
    @uncollected()
    def events(self) -> list[Event]:
        return list(Events(self.facts, self._entities, self._date))

    @cached_property
    def quotes(self) -> list[Quote]:
        return quotes_of(self.facts, self._entities)

    @cached_property
    def sentences(self) -> list[Span]:
        return [(words[0].span[0], words[-1].span[1]) for words in self.facts.text.sentences]

"""A graph's conditions as events, entities and textbook boxes read them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.graph import Graph, Node
from fairseq_drs.logic.index import Index, RoleIndex
from fairseq_drs.logic.rewriting import enclose_complements, restore_connectives
from fairseq_drs.logic.scopes import Reading
from fairseq_drs.text.spans import Span

PERSONS = ('"speaker"', '"hearer"')


class Facts(Index):
    """An index whose scopes show what is asserted, while its roles stay as in the graph."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(Reading(graph))
        self.forms = {form.span: form for form in graph.forms}
        restore_connectives(self.reading)
        enclose_complements(self)
        nodes: dict[int, list[Node]] = defaultdict(list)
        for node in graph.nodes:
            if node.span:
                nodes[self.sentence_at(node.span[0])].append(node)
        self._sentences = cache(lambda number: RoleIndex(nodes[number], self.text))

    def around(self, span: Span) -> RoleIndex:
        """What the sentence of these words says. A phrase never reaches into another."""
        return self._sentences(self.sentence_at(span[0]))

    def form(self, name: str) -> Form | None:
        """What the parser said of a referent's first word."""
        return self.forms.get(self.spans[name][0]) if self.spans[name] else None

    def is_verbal(self, span: Span) -> bool:
        """Whether the parser took this word for a verb. Its tense or its "you" is no phrase."""
        return span in self.forms and self.forms[span].tag in ("VERB", "AUX")

    def between(self, spans: Iterable[Span]) -> str | None:
        """The text from the first of these to the last."""
        found = list(spans)
        return self.text.shown((min(found)[0], max(end for _, end in found))) if found else None

    def spelled(self, name: str, value: str) -> str:
        """The value of a referent's ``Name`` as the text has it, and else with capitals."""
        words = value.strip('"').replace("~", " ")
        written = map(self.text.shown, self.value_spans[name, value])
        return next((each for each in written if each.lower() == words), words.title())

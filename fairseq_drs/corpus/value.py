"""`Drs`, the public face of a graph: what is written, and the ways to look at it.

Drawing, logic and tables are imported when asked for, so that scoring does not wait for them.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.drs.clauses import CLAUSES, NO_PARSE, SBN, Clause
from fairseq_drs.drs.conversion.graphs import in_clauses
from fairseq_drs.drs.detection import fitting_release
from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.graph import Graph, Link, node_of
from fairseq_drs.drs.sbn import items as sbn
from fairseq_drs.drs.sbn_nodes import items_of_graph, nodes_of
from fairseq_drs.meaning.values import Entity, Event, Quote
from fairseq_drs.text.document import Document
from fairseq_drs.text.pieces import Piece
from fairseq_drs.text.spans import Place, Span, one_line
from fairseq_drs.text.words import Text, Word

if TYPE_CHECKING:
    from fairseq_drs.meaning.analysis import Analysis


@dataclass(frozen=True)
class Drs:
    """A DRS, as clauses or in SBN. Two are equal when their clauses are, in order.

    Attributes:
        clauses: Each clause as its fields, such as ``("b1", "Name", "x1", '"tom"')``. In SBN,
            each concept or separator with its roles, such as ``("cat.n.01", "Name", '"Tom"')``.
        comments: The comment lines of the DRS, each with its ``%``.
        anchors: What follows ``%`` on each clause's line; empty if not read from text.
        lines: The line number of each clause; empty if not read from text.
        text: The text that a parser read or an SBN file gives, with accents composed; else None.
        spans: For each clause of a parse, the characters of `text` that it came from, as start
            and end, or None; empty if not from a parser.
        confidence: A parser's trust in the DRS, from 0 to 1; else None.
        notation: ``"clauses"`` or ``"sbn"``.
        place: For the parse of a paragraph or a sentence, where it stood in the input, as
            ``line``, ``start``, ``end_line`` and ``end``; else None.
        confidences: For each clause of a `drs_pointer` parse, the chance that it is right.
        uncovered: The content words of such a parse that got no node or no sure translation, as
            spans of `text`.
        links: The anaphora that a parser resolved, each with the spans ``anaphor`` and
            ``antecedent``, and a ``confidence``.
        document: The `Document` that it is the parse of, or of a part of; else None.
        offset: Where its text starts in that of the document.
        lang: The language that a parser read, such as ``"en"``; else None.
        forms: What a parser says of each word that brought a node: its ``span`` and ``phrase``,
            and ``happened``, ``mood``, ``aspect``, ``voice``, ``definite``, ``plural`` and ``tag``.
        own_words: The `words`, if its parser gave them; else None.
    """

    clauses: tuple[Clause, ...]
    comments: tuple[str, ...] = field(default=(), compare=False, repr=False)
    anchors: tuple[str, ...] = field(default=(), compare=False, repr=False)
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    text: str | None = field(default=None, compare=False, repr=False)
    spans: tuple[Span | None, ...] = field(default=(), compare=False, repr=False)
    confidence: float | None = field(default=None, compare=False, repr=False)
    notation: str = field(default=CLAUSES, repr=False)
    place: Place | None = field(default=None, compare=False, repr=False)
    confidences: tuple[float, ...] = field(default=(), compare=False, repr=False)
    uncovered: tuple[Span, ...] = field(default=(), compare=False, repr=False)
    links: tuple[Link, ...] = field(default=(), compare=False, repr=False)
    document: Document | None = field(default=None, compare=False, repr=False)
    offset: int = field(default=0, compare=False, repr=False)
    lang: str | None = field(default=None, compare=False, repr=False)
    forms: tuple[Form, ...] = field(default=(), compare=False, repr=False)
    own_words: tuple[Word, ...] | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return (" " if self.notation == SBN else "\n").join(map(" ".join, self.clauses))

    def __getstate__(self) -> dict[str, Any]:
        """The graphs would triple a pickle, and follow from the rest."""
        return {name: value for name, value in vars(self).items() if not name.endswith("graph")}

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The words of `text`, with a dependency tree for each sentence. Empty without a text.

        If its parser gave no tree, the shipped model for its language parses the text for one.
        """
        return () if self.is_placeholder else Text(self.text or "", self.lang, self.own_words).words

    def events(self) -> list[Event]:
        """Who did what, in the order of the text.

        Raises:
            DrsError: The DRS is ill-formed. The placeholder has no events.
        """
        return analysis.events if (analysis := self.analysis()) else []

    def entities(self) -> list[Entity]:
        """What the text talks about, in the order of their first mentions. Raises as `events`."""
        return analysis.entities if (analysis := self.analysis()) else []

    def quotes(self) -> list[Quote]:
        """What is said, and by whom, in the order of the text. Raises as `events`."""
        return analysis.quotes if (analysis := self.analysis()) else []

    def to_nltk(self, plain: bool = False) -> Any:
        """This DRS as an ``nltk.sem.drt.DRS``, with presuppositions and modals resolved.

        Args:
            plain: Give the boxes of a textbook, as ``--plain`` draws them.

        Raises:
            DrsError: NLTK is not installed, or the DRS is ill-formed or the placeholder.
        """
        from fairseq_drs.logic.syntaxes import formula_of

        try:
            from fairseq_drs.logic.in_nltk import as_nltk
            from fairseq_drs.meaning.textbook_in_nltk import plain_boxes
        except ImportError as error:
            raise DrsError("to_nltk needs NLTK: pip install 'fairseq-drs[nltk]'.") from error
        return plain_boxes(meaning_of(self)) if plain else as_nltk(formula_of(meaning_of(self)))

    def _repr_html_(self) -> str | None:
        """For notebooks: a document is shown as its page, and a single sentence as its boxes."""
        from fairseq_drs.meaning import page

        try:
            graph = meaning_of(self)
            if not (self.spans and (self.document or graph.text.sentences[1:])):
                return None
            return page.framed(self.analysis(), self.document)
        except DrsError:
            return None

    def _repr_svg_(self) -> str | None:
        """For notebooks, which show the clauses of a DRS that cannot be drawn."""
        from fairseq_drs.drs.drawing import figure, svg

        try:
            return str(svg.draw([figure.figure_of(self.clause_graph)]))
        except DrsError:
            return None

    # The rest is for this package, and no part of the public API.

    def analysis(self) -> Analysis | None:
        """Its events, entities and quotes from one reading, or None for the placeholder."""
        from fairseq_drs.meaning.analysis import Analysis

        return None if self.is_placeholder else Analysis(self.clause_graph, self.document)

    def in_document(self, start: int, end: int) -> Span:
        """Where these characters of its text stand in its document, as the file has that."""
        span = start + self.offset, end + self.offset
        return self.document.composed.origin(span) if self.document else span

    @property
    def is_placeholder(self) -> bool:
        return self.clauses == NO_PARSE[self.notation]

    @cached_property
    def graph(self) -> Graph:
        """The DRS as a graph. Raises a `DrsError` if it is ill-formed."""
        release = fitting_release(self)
        known = zip(self.spans or repeat(None), self.confidences or repeat(None), strict=False)
        if self.notation == SBN:
            items = sbn.read(self.clauses)
            of_items = [each for _, each in zip(self.clauses, known, strict=False)]
            for number, node in enumerate(items.nodes[1:], 1):
                items.nodes[number] = sbn.SbnNode(*node[:3], *of_items[node.item])
            nodes = tuple(nodes_of(items))
        else:
            nodes = tuple(
                node_of(c, release, *each) for c, each in zip(self.clauses, known, strict=False)
            )
        # Without spans, no node could be tied to a word.
        text = Text(self.text or "", self.lang, self.own_words if any(self.spans) else ())
        return Graph(
            nodes, self.notation, text, self.confidence, self.links, self.uncovered, self.forms
        )

    @cached_property
    def clause_graph(self) -> Graph:
        """The graph with presuppositions and shared referents, for drawings, tables and logic."""
        if self.notation == CLAUSES:
            return self.graph
        return PLACEHOLDER.graph if self.is_placeholder else in_clauses(self.graph)[0]


PLACEHOLDERS = {notation: Drs(clauses, notation=notation) for notation, clauses in NO_PARSE.items()}
PLACEHOLDER = PLACEHOLDERS[CLAUSES]


def drs_of(graph: Graph, old_style: bool = False) -> Drs:
    """A graph written out. `old_style` asks for the SBN of PMB 4.0.0."""
    if graph.notation == SBN:
        items = items_of_graph(graph)
        clauses, known = sbn.write(items, old_style), [each[-2:] for each in items.nodes[1:]]
    else:
        clauses, known = (
            tuple(each.clause for each in graph.nodes),
            [each[-2:] for each in graph.nodes],
        )
    spans, confidences = zip(*known, strict=True)
    drs = Drs(
        clauses,
        spans=spans if any(spans) else (),
        confidence=graph.confidence,
        notation=graph.notation,
        confidences=() if None in confidences else confidences,
        uncovered=graph.uncovered,
        links=graph.links,
        forms=graph.forms,
        own_words=graph.text.parsed or None,
    )
    vars(drs)["graph"] = graph
    return drs


def labelled(drs: Drs, **fields: Any) -> Drs:
    """A copy with another id or position, which keeps the graph that is already built."""
    vars(new := object.__new__(Drs)).update(vars(drs), **fields)
    return new


def placed(drs: Drs, piece: Piece) -> Drs:
    """A parse with where its text is from."""
    if piece.document is None:
        return drs
    return labelled(drs, document=piece.document, offset=piece.offset, place=piece.place)


def with_text(drs: Drs, text: str, lang: str | None = None) -> Drs:
    """A parse with its text, and with that text as a comment and in the anchors of its spans."""
    shown, spans = one_line(text), drs.spans or (None,) * len(drs.clauses)
    written = {
        span: f"{'~'.join(shown[span[0] : span[1]].split())} [{span[0]}...{span[1]}]"
        if span
        else ""
        for span in set(spans)
    }
    anchors = tuple(map(written.__getitem__, spans))
    fields: dict[str, Any] = {
        "comments": (f"%%% {shown}".rstrip(),),
        "anchors": anchors,
        "spans": spans,
    }
    if drs.is_placeholder:
        return replace(drs, **fields, text=text, lang=lang, confidence=0.0)
    return labelled(drs, **fields, text=text, lang=lang)


def meaning_of(drs: Drs) -> Graph:
    """The graph that inference uses. Raises a `DrsError` for the placeholder."""
    if drs.is_placeholder:
        raise DrsError("this is the placeholder for a text with no parse, and says nothing.")
    return drs.clause_graph


def require_drs(value: object) -> None:
    """Raise a `TypeError` that helps, for anything but a `Drs`."""
    if not isinstance(value, Drs):
        advice = "read text with loads()" if isinstance(value, str) else "give one at a time"
        raise TypeError(f"expected a Drs, not {type(value).__name__}; {advice}.")

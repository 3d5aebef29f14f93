"""The DRS value."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fairseq_drs.drs.values import Entity, Event
from fairseq_drs.errors import DrsError

Clause = tuple[str, ...]
Span = tuple[int, int]

CLAUSES, SBN = "clauses", "sbn"
SENSES = frozenset(f'"{pos}.{number:02}"' for pos in "nvar" for number in range(100))

# The forms of a DRS that its methods give. `formats` adds them, as this package knows no drawing.
VIEWS: dict[str, Callable[[Drs], Any]] = {}

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class Place(NamedTuple):
    """Where a text stood in the input: lines from 1, each with an offset in that line."""

    line: int
    start: int
    end_line: int
    end: int


class Link(NamedTuple):
    """Two spans of a text that refer to one thing, and the chance that they do."""

    anaphor: Span
    antecedent: Span
    confidence: float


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
        uncovered: The content words of such a parse that got no node, as spans of `text`.
        links: The anaphora that a parser resolved, each with the spans ``anaphor`` and
            ``antecedent``, and a ``confidence``.
        input_line: The line at which its text stood in the file that ``parse`` read; else None.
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
    input_line: int | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return (" " if self.notation == SBN else "\n").join(map(" ".join, self.clauses))

    def events(self) -> list[Event]:
        """Who did what, in the order of the text.

        Raises:
            DrsError: The DRS is ill-formed. The placeholder has no events.
        """
        return list(VIEWS["events"](self))

    def entities(self) -> list[Entity]:
        """What the text talks about, in the order of their first mentions. Raises as `events`."""
        return list(VIEWS["entities"](self))

    def to_nltk(self) -> Any:
        """This DRS as an ``nltk.sem.drt.DRS``, with presuppositions and modals resolved.

        Raises:
            DrsError: NLTK is not installed, or the DRS is ill-formed or the placeholder.
        """
        return VIEWS["nltk"](self)

    def _repr_svg_(self) -> str | None:
        """For notebooks, which show the clauses of a DRS that cannot be drawn."""
        try:
            return str(VIEWS["svg"](self))
        except DrsError:
            return None


class Fault(NamedTuple):
    """Why a DRS is ill-formed, and the index of the clause that shows it."""

    reason: str
    clause: int = 0


# Well-formed, so that every tool reads it, but its concept is in no gold DRS.
PLACEHOLDER = Drs((("b1", "REF", "x1"), ("b1", "no_parse", '"n.00"', "x1")))
# Any well-formed SBN shares a box with its gold, so only an ill-formed one scores zero.
PLACEHOLDERS = {CLAUSES: PLACEHOLDER, SBN: Drs((("NO_PARSE",),), notation=SBN)}


def one_line(text: str) -> str:
    """The text with a space for each control character, so that offsets hold."""
    return _UNPRINTABLE.sub(" ", text)


def with_text(drs: Drs, text: str) -> Drs:
    """A parse with its text, and with that text as a comment and in the anchors of its spans."""
    shown = one_line(text)
    spans = drs.spans or (None,) * len(drs.clauses)
    anchors = tuple(
        f"{'~'.join(shown[slice(*span)].split())} [{span[0]}...{span[1]}]" if span else ""
        for span in spans
    )
    trust = 0.0 if drs == PLACEHOLDERS[drs.notation] else drs.confidence
    comments = (f"%%% {shown}".rstrip(),)
    return replace(
        drs, comments=comments, anchors=anchors, text=text, spans=spans, confidence=trust
    )


def is_concept(clause: Clause) -> bool:
    return len(clause) == 4 and clause[2] in SENSES


def is_constant(argument: str) -> bool:
    return argument[0] == '"'


def require_drs(value: object) -> None:
    if not isinstance(value, Drs):
        advice = "read text with loads()" if isinstance(value, str) else "give one at a time"
        raise TypeError(f"expected a Drs, not {type(value).__name__}; {advice}.")

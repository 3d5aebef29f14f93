"""The DRS value."""

from __future__ import annotations

from dataclasses import dataclass, field

Clause = tuple[str, ...]
Span = tuple[int, int]

SENSES = frozenset(f'"{pos}.{number:02}"' for pos in "nvar" for number in range(100))


@dataclass(frozen=True)
class Drs:
    """A DRS in clause form. Two are equal when their clauses are, in order.

    Attributes:
        clauses: Each clause as its fields, such as ``("b1", "Name", "x1", '"tom"')``.
        comments: The comment lines of the DRS, each with its ``%``.
        anchors: What follows ``%`` on each clause's line; empty if not read from text.
        lines: The line number of each clause; empty if not read from text.
        text: The text that a parser read, with its accents composed; else None.
        spans: For each clause of a parse, the characters of `text` that it came from, as start
            and end, or None; empty if not from a parser.
        confidence: A parser's trust in the DRS, from 0 to 1; else None.
    """

    clauses: tuple[Clause, ...]
    comments: tuple[str, ...] = field(default=(), compare=False, repr=False)
    anchors: tuple[str, ...] = field(default=(), compare=False, repr=False)
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    text: str | None = field(default=None, compare=False, repr=False)
    spans: tuple[Span | None, ...] = field(default=(), compare=False, repr=False)
    confidence: float | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return "\n".join(" ".join(clause) for clause in self.clauses)


# Well-formed, so that every tool reads it, but its concept is in no gold DRS.
PLACEHOLDER = Drs((("b1", "REF", "x1"), ("b1", "no_parse", '"n.00"', "x1")))


def is_concept(clause: Clause) -> bool:
    return len(clause) == 4 and clause[2] in SENSES


def is_constant(argument: str) -> bool:
    return argument[0] == '"'

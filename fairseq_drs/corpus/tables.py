"""Events, entities and quotes as flat rows, each of which says which document it is from."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.corpus.value import Drs, require_drs
from fairseq_drs.drs.drawing.text import as_cell
from fairseq_drs.meaning.values import EVENT_COLUMNS
from fairseq_drs.text.document import with_fields

if TYPE_CHECKING:
    from fairseq_drs.meaning.analysis import Analysis

EVENTS, ENTITIES, QUOTES = "events", "entities", "quotes"
COLUMNS = {
    EVENTS: ["document", *EVENT_COLUMNS],
    ENTITIES: """document entity name phrase concept mentions offsets count quantity number unit
        kind""".split(),
    QUOTES: "document quote speaker entity name cue text direct start end".split(),
}
BETWEEN = " | "  # It parts mentions, which may have commas and semicolons of their own.
_IDS = ("event", "entity", "quote")
Row = dict[str, Any]


def rows(drss: Drs | Iterable[Drs], table: str = EVENTS) -> Iterator[Row]:
    """The rows of ``--format events``, ``entities`` or ``quotes``, which `pandas.DataFrame` takes.

    Raises:
        DrsError: A DRS is ill-formed.
    """
    if table not in COLUMNS:
        raise DrsError(f"{table!r} is not a table. Use {' or '.join(COLUMNS)}.")
    found = Table(table)
    return (row for drs in ([drss] if isinstance(drss, Drs) else drss) for row in found.rows(drs))


class Table:
    """Gives the rows of one DRS after another, each with its document and its fields."""

    def __init__(self, name: str) -> None:
        self._name, self._count = name, 0
        self._place: tuple[str | None, int] = None, 0  # Of the last DRS's document.
        self._part = 0

    def rows(self, drs: Drs) -> list[Row]:
        require_drs(drs)
        analysis = drs.analysis()
        found_rows = list(ROWS[self._name](drs, analysis)) if analysis else []
        self._count += 1
        document = drs.document
        place = (document.file, document.line or self._count) if document else (None, self._count)
        self._place, self._part = place, self._part + 1 if place == self._place else 1
        fields = document.fields if document else {}
        numbered = ({"document": place[1], **in_part(row, self._part)} for row in found_rows)
        return [with_fields(row, fields) for row in numbered]


def in_part(row: Row, part: int) -> Row:
    """A row of one part of a document. In the second, ``e1`` gets the id ``e1.2``."""
    return row | {key: f"{row[key]}.{part}" for key in _IDS if row.get(key)} if part > 1 else row


def _events(drs: Drs, analysis: Analysis) -> Iterator[Row]:
    for event in analysis.events:
        for row in event.rows():
            if event.start is not None and event.end is not None:
                row["start"], row["end"] = drs.in_document(event.start, event.end)
            yield row


def _entities(drs: Drs, analysis: Analysis) -> Iterator[Row]:
    for entity in analysis.entities:
        spans = (drs.in_document(each.start, each.end) for each in entity.mentions)
        cells = (
            *(entity.id, entity.name, entity.phrase, entity.concept),
            BETWEEN.join(each.phrase for each in entity.mentions) or None,
            BETWEEN.join(f"[{start}...{end}]" for start, end in spans) or None,
            *(len(entity.mentions), entity.quantity, entity.number, entity.unit, entity.kind),
        )
        yield dict(zip(COLUMNS[ENTITIES][1:], cells, strict=True))


def _quotes(drs: Drs, analysis: Analysis) -> Iterator[Row]:
    for number, quote in enumerate(analysis.quotes, 1):
        who = quote.speaker
        speaker = (who.phrase, who.id, who.name) if who else (None, None, None)
        said = quote.cue, quote.text, quote.direct, *drs.in_document(quote.start, quote.end)
        yield dict(zip(COLUMNS[QUOTES][1:], (f"q{number}", *speaker, *said), strict=True))


ROWS = {EVENTS: _events, ENTITIES: _entities, QUOTES: _quotes}


def as_csv(lines: Iterable[Iterable[Any]]) -> str:
    cells = (map(_cell, line) for line in lines)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(cells)
    return text.getvalue()


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else as_cell(str(value))

"""Events and entities as flat rows, each of which says which document it is from."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.corpus.value import Drs, require_drs
from fairseq_drs.drs.drawing.text import as_cell
from fairseq_drs.meaning.values import EVENT_COLUMNS, Entity
from fairseq_drs.text.document import with_fields
from fairseq_drs.text.spans import Span

EVENTS, ENTITIES = "events", "entities"
_ENTITY_COLUMNS = "entity name phrase concept mentions offsets count quantity number unit".split()
COLUMNS = {EVENTS: ("document", *EVENT_COLUMNS), ENTITIES: ("document", *_ENTITY_COLUMNS)}
_BETWEEN = " | "  # Mentions, which may have commas and semicolons of their own.
Row = dict[str, Any]


def rows(drss: Drs | Iterable[Drs], table: str = EVENTS) -> Iterator[Row]:
    """The rows of ``--format events`` or ``entities``, which `pandas.DataFrame` takes.

    Raises:
        DrsError: A DRS is ill-formed.
    """
    if table not in COLUMNS:
        raise DrsError(f"{table!r} is not a table. Use {' or '.join(COLUMNS)}.")
    found = Table(table)
    return (row for drs in ([drss] if isinstance(drss, Drs) else drss) for row in found.rows(drs))


class Table:
    """Writes rows as CSV. In the second part of a document, ``e1`` gets the id ``e1.2``."""

    def __init__(self, name: str) -> None:
        self._name, self._count = name, 0
        self._place: tuple[str | None, int] = None, 0  # Of the last DRS's document.
        self._part = 0

    def rows(self, drs: Drs) -> list[Row]:
        require_drs(drs)
        found_rows = list(_events(drs) if self._name == EVENTS else _entities(drs))
        self._count += 1
        document = drs.document
        place = (document.file, document.line or self._count) if document else (None, self._count)
        self._place, self._part = place, self._part + 1 if place == self._place else 1
        for row in found_rows if self._part > 1 else ():
            row |= {key: f"{row[key]}.{self._part}" for key in ("event", "entity") if row.get(key)}
        fields = document.fields if document else {}
        return [with_fields({"document": place[1], **row}, fields) for row in found_rows]


def _events(drs: Drs) -> Iterator[Row]:
    for event in drs.events():
        for row in event.rows():
            if event.start is not None and event.end is not None:
                row["start"], row["end"] = _in_document(drs, (event.start, event.end))
            yield row


def _entities(drs: Drs) -> Iterator[Row]:
    def cells(entity: Entity) -> Iterator[Any]:
        spans = (_in_document(drs, (each.start, each.end)) for each in entity.mentions)
        yield from (entity.id, entity.name, entity.phrase, entity.concept)
        yield _BETWEEN.join(each.phrase for each in entity.mentions) or None
        yield _BETWEEN.join(f"[{start}...{end}]" for start, end in spans) or None
        yield from (len(entity.mentions), entity.quantity, entity.number, entity.unit)

    return (dict(zip(_ENTITY_COLUMNS, cells(each), strict=True)) for each in drs.entities())


def _in_document(drs: Drs, span: Span) -> Span:
    span = span[0] + drs.offset, span[1] + drs.offset
    return drs.document.composed.origin(span) if drs.document else span


def as_csv(lines: Iterable[Iterable[Any]]) -> str:
    cells = (map(_cell, line) for line in lines)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(cells)
    return text.getvalue()


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else as_cell(str(value))

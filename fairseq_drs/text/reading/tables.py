"""The rows of a table as spreadsheets save it, one at a time, with its cells as they are."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, tee
from typing import Any, NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import LONGEST_LINE, Report, fault_in, is_blank
from fairseq_drs.text.reading.fields import Fields, Record, key_of

_DELIMITERS = ",;\t|"
_MOST_LINES_ABOVE = 20  # A title, notes and empty rows above the header.
_OPEN_QUOTE = (
    "a quote in this row is not closed where its cell ends. Put the cell in quotes, and double "
    "those within it."
)


class _Header(NamedTuple):
    line: int  # Its last, since a title in quotes may have several.
    titles: list[str]
    delimiter: str = ""
    spaced: bool = False  # Whether a space follows each delimiter.


def table_records(
    lines: Iterable[str], name: str, fields: Fields, usual: str, report: Report
) -> Iterator[Record]:
    """`usual` is the delimiter of a table with one column.

    Raises:
        DrsError: No row near the top has the fields.
    """
    ahead, lines = tee(lines)
    header = _likeliest(_headers(islice(ahead, _MOST_LINES_ABOVE), name, fields, usual), fields)
    del ahead  # It would keep every line that follows.
    if header:
        rows = _rows(islice(lines, header.line, None), header)
        yield from _records(header, rows, name, fields, report)


def sheet_records(
    rows: Iterator[list[Any]], name: str, fields: Fields, report: Report
) -> Iterator[Record]:
    """The records of a workbook's sheet. Raises as `table_records`."""
    if header := _sheet_header(rows, fields):
        width = len(header.titles)
        padded = ([*("" if e is None else e for e in row), *[""] * width][:width] for row in rows)
        yield from _records(header, enumerate(padded, header.line + 1), name, fields, report)


def has_header(rows: Iterator[list[Any]], fields: Fields) -> bool:
    """Whether a row near the top of a sheet has all the fields."""
    return bool((header := _sheet_header(rows, fields)) and _has_fields(header, fields))


def _sheet_header(rows: Iterator[list[Any]], fields: Fields) -> _Header | None:
    top = enumerate(islice(rows, _MOST_LINES_ABOVE), 1)
    titles = ((line, ["" if e is None else str(e).strip() for e in row]) for line, row in top)
    return _likeliest((_Header(*each) for each in titles), fields)


def _records(
    header: _Header,
    rows: Iterable[tuple[int, list[Any] | None]],
    name: str,
    fields: Fields,
    report: Report,
) -> Iterator[Record]:
    titles, place = header.titles, f"{name}:{header.line}"
    needed = 1 + titles.index(fields.titles(titles, place)[fields.wanted[0]])
    broken = False  # After an open quote, the rest of its cell would pass for short rows.
    for line, cells in rows:
        if cells is None:
            report(line, _OPEN_QUOTE)
            broken = True
            continue
        written = [str(cell).strip() for cell in cells]
        if all(map(is_blank, written)) or written == titles:
            continue  # Joined files repeat their header.
        if any(written[len(titles) :]) or len(cells) < (len(titles) if broken else needed):
            count = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
            report(line, f"this row has {count}, where the table has {len(titles)} columns.")
        else:
            broken = False
            yield Record(line, dict(zip(titles, chain(cells, [""] * len(titles)), strict=False)))


def _likeliest(headers: Iterable[_Header], fields: Fields) -> _Header | None:
    """The first row with all the fields. Else the likeliest, for a message that lists its own."""
    wanted, tried = set(map(key_of, fields.wanted)), []
    for header in headers:
        if _has_fields(header, fields):
            return header
        tried += [header] * any(header.titles)
    return max(tried, key=lambda each: _likelihood(each.titles, wanted), default=None)


def _has_fields(header: _Header, fields: Fields) -> bool:
    return {*map(key_of, fields.wanted)} <= {*map(key_of, header.titles)}


def _likelihood(titles: Sequence[str], wanted: set[str]) -> tuple[int, int]:
    short = sum(0 < len(title.split()) < 4 for title in titles)
    return len(wanted.intersection(map(key_of, titles))), min(short, 2)


def _headers(lines: Iterator[str], name: str, fields: Fields, usual: str) -> Iterator[_Header]:
    """Each line as a header, with each delimiter. Those that give the most titles come first."""
    for number in range(1, _MOST_LINES_ABOVE + 1):
        lines, *copies = tee(lines, 2 + len(_DELIMITERS))
        if (line := next(lines, None)) is None:
            return
        if fault := fault_in(line, fields.encoding):
            raise DrsError(f"{name}:{number}: {fault}")
        found = []
        for delimiter, copy in zip(usual + _DELIMITERS, copies, strict=True):
            rows = csv.reader(copy, delimiter=delimiter, skipinitialspace=True)
            with suppress(csv.Error):  # No title is as long as the limit on a cell.
                titles = [cell.strip() for cell in next(rows)]
                spaced = line.count(delimiter) == line.count(f"{delimiter} ") and len(titles) > 1
                found.append(_Header(number + rows.line_num - 1, titles, delimiter, spaced))
        yield from sorted(found, key=lambda header: -len(header.titles))


def _rows(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str] | None]]:
    """None is a row whose quotes are wrong. It takes only its first line with it."""
    again: deque[str] = deque()
    taken: list[str] = []

    def following() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line

    number, options = header.line + 1, {"delimiter": header.delimiter, "strict": True}
    while True:
        taken.clear()
        limit = csv.field_size_limit(LONGEST_LINE)
        try:
            cells = next(csv.reader(following(), skipinitialspace=header.spaced, **options), None)  # type: ignore[arg-type]
        except csv.Error:
            cells = None
        finally:
            csv.field_size_limit(limit)
        if not taken:
            return
        # Programs that write tabs leave quotes as they are, so one may seem to swallow whole rows.
        tabbed = header.delimiter == "\t"
        if cells is None or (tabbed and any("\t" in cell for cell in cells)):
            plain = taken[0].rstrip("\r\n").split("\t")
            whole = tabbed and len(plain) == len(header.titles)
            if whole and (cells is None or taken[-1].count("\t") == len(plain) - 1):
                cells = plain
            if cells is None or cells is plain:
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
        yield number, cells
        number += len(taken)

"""The rows of a table as spreadsheets save it, one at a time, with its cells as they are."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import LONGEST_LINE, fault_in, is_blank
from fairseq_drs.text.reading.fields import Fields, Record, Report, key_of

_DELIMITERS = ",;\t|"
_MOST_LINES_ABOVE = 20  # A title, notes and empty rows above the header.
_OPEN_QUOTE = (
    "a quote in this row is not closed where its cell ends. Put the cell in quotes, and double "
    "those within it."
)


class _Header(NamedTuple):
    line: int
    titles: list[str]
    delimiter: str
    spaced: bool  # Whether a space follows each delimiter.


def table_records(
    lines: Iterable[str], name: str, fields: Fields, usual: str, report: Report
) -> Iterator[Record]:
    """`usual` is the delimiter of a table with one column.

    Raises:
        DrsError: No row near the top has the fields.
    """
    lines = iter(lines)
    if not (header := _header(lines, name, fields, usual)):
        return
    titles, place = header.titles, f"{name}:{header.line}"
    needed = 1 + titles.index(fields.titles(titles, place)[fields.wanted[0]])
    broken = False  # After an open quote, the rest of its cell would pass for short rows.
    for line, cells in _rows(lines, header):
        if cells is None:
            report(line, _OPEN_QUOTE)
            broken = True
        elif all(map(is_blank, cells)) or [cell.strip() for cell in cells] == titles:
            continue  # Joined files repeat their header.
        elif any(map(str.strip, cells[len(titles) :])) or len(cells) < (
            len(titles) if broken else needed
        ):
            count = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
            report(line, f"this row has {count}, where the table has {len(titles)} columns.")
        else:
            broken = False
            yield Record(line, dict(zip(titles, chain(cells, [""] * len(titles)), strict=False)))


def _header(lines: Iterator[str], name: str, fields: Fields, usual: str) -> _Header | None:
    """The first row with all the fields. Else the likeliest, for a message that lists its own."""
    wanted, tried = set(map(key_of, fields.wanted)), []
    for number, line in enumerate(islice(lines, _MOST_LINES_ABOVE), 1):
        if fault := fault_in(line):
            raise DrsError(f"{name}:{number}: {fault}")
        splits = {each: _titles(line, each) for each in usual + _DELIMITERS}
        for delimiter in sorted(splits, key=lambda each: -len(splits[each])):
            titles, spaced = splits[delimiter], line.count(delimiter) == line.count(delimiter + " ")
            header = _Header(number, titles, delimiter, spaced and len(titles) > 1)
            if wanted <= set(map(key_of, titles)):
                return header
            tried += [header] * any(titles)
    return max(tried, key=lambda each: _likelihood(each.titles, wanted), default=None)


def _likelihood(titles: Sequence[str], wanted: set[str]) -> tuple[int, int]:
    short = sum(0 < len(title.split()) < 4 for title in titles)
    return len(wanted.intersection(map(key_of, titles))), min(short, 2)


def _titles(line: str, delimiter: str) -> list[str]:
    start = line[: csv.field_size_limit()].rstrip("\r\n")
    cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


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

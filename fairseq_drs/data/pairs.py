"""Tables of premises and hypotheses, as corpora release them and as spreadsheets save them."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import LONGEST_LINE, display_name, is_blank, read_lines, unquoted

# What SICK, SNLI, MNLI, RTE and their like call the two columns, in letters and digits alone.
_TITLES = [
    *((one, other) for one in ("premise", "text", "evidence") for other in ("hypothesis", "claim")),
    *((word + one, word + other) for word in ("sentence", "text") for one, other in ("ab", "12")),
    ("premises", "hypotheses"),
    ("t", "h"),
]
_TITLE_WORDS = frozenset(
    "claim column hypothesis id label premise sentence source statement summary text".split()
)
_DELIMITERS = "\t,;"
_MOST_LINES_ABOVE = 10  # A title, notes and empty rows above the header.
_MOST_LINES_IN_A_ROW = 100
_LONGEST_TITLE = 3  # In words.
_ENDS_A_SENTENCE = re.compile(r"[.!?][\"'”’)]*$")
_OPEN_CELL = re.compile(r'(^|\t)"([^"\t]|"")*$')
_WITHIN_CELL = re.compile(r'([^"\t]|"")*(?P<closed>"(\t.*)?)?')
_ADVICE = (
    "Choose them with --premise-column and --hypothesis-column, by title or by number from 1. "
    "If the first row is a pair, add --no-header."
)


class Columns(NamedTuple):
    """What the user says of a table. A column is a title, or a number from 1."""

    premise: str | None = None
    hypothesis: str | None = None
    header: bool = True  # Whether the first row may be one.


class Pair(NamedTuple):
    """A premise and a hypothesis. A row that cannot be decided has a `fault`."""

    line: int
    premise: str
    hypothesis: str
    fault: str | None = None


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_pairs(path: str, columns: Columns, of_sentences: bool = True) -> list[Pair]:
    """A table with tabs, commas or semicolons, or with a JSON object on each line.

    Raises:
        DrsError: It has no pair, or it is in doubt which columns hold them.
    """
    name, lines = display_name(path), list(read_lines(path))
    if (columns.premise is None) != (columns.hypothesis is None):
        raise DrsError("give both --premise-column and --hypothesis-column, or neither.")
    if next(filter(None, map(str.strip, lines)), "").startswith('{"'):
        pairs = [
            _json_pair(n, line, columns, name) for n, line in enumerate(lines, 1) if line.strip()
        ]
    else:
        found = _under_header(lines, columns, name) if columns.header else None
        pairs = _without_header(lines, columns, name, of_sentences) if found is None else found
    if not pairs:
        raise DrsError(f"{name}: the file is empty: it holds no pair.")
    return pairs


def _key(title: str) -> str:
    return "".join(filter(str.isalnum, title.lower()))


def _places(titles: Sequence[str], columns: Columns, place: str) -> list[int] | None:
    """Where these titles have the two columns, if they do."""
    keys = list(map(_key, titles))
    wanted = [(_key(columns[0] or ""), _key(columns[1] or ""))] if columns.premise else _TITLES
    found = [both for both in wanted if set(both) <= set(keys)]
    if found[:1] == [("premise", "hypothesis")]:
        del found[1:]
    if len(found) > 1 or any(keys.count(key) > 1 for both in found for key in both):
        raise DrsError(f"{place}: several columns could hold the pairs. {_ADVICE}")
    return [keys.index(key) for key in found[0]] if found else None


def _numbers(columns: Columns) -> list[int] | None:
    numbers = [int(each) - 1 for each in columns[:2] if each and each.isdecimal() and int(each)]
    return numbers if len(numbers) == 2 else None


def _json_pair(number: int, line: str, columns: Columns, name: str) -> Pair:
    try:
        record = json.loads(line)
        titles, cells = list(record.keys()), list(record.values())
    except (json.JSONDecodeError, AttributeError, RecursionError):
        return Pair(number, "", "", "this line is not one JSON object.")
    if (places := _places(titles, columns, f"{name}:{number}")) is None:
        raise DrsError(f"{name}:{number}: {_unplaced(titles)}")
    return _pair(_Row(number, [c if isinstance(c, str) else "" for c in cells]), places, len(cells))


def _under_header(lines: Sequence[str], columns: Columns, name: str) -> list[Pair] | None:
    """The pairs below a row near the top that names the two columns; None without such a row."""
    for place, line in enumerate(lines[:_MOST_LINES_ABOVE]):
        for delimiter in _DELIMITERS:
            titles = list(map(unquoted, line.split(delimiter)))
            if places := _places(titles, columns, f"{name}:{place + 1}"):
                rows = _rows(lines, place + 1, delimiter, len(titles), name)
                # Joined files repeat their header.
                return [_pair(row, places, len(titles)) for row in rows if row.cells != titles]
    return None


def _without_header(
    lines: Sequence[str], columns: Columns, name: str, of_sentences: bool
) -> list[Pair]:
    """The pairs of a table with no known header. Other titles need the columns' numbers."""
    top, places = lines[:_MOST_LINES_ABOVE], _numbers(columns)
    delimiter = "\t"
    if not any("\t" in line for line in top):
        delimiter = ";" if all(";" in line for line in top if line.strip()) else ","
    if not (rows := list(_rows(lines, 0, delimiter, 0, name))):
        return []
    first, place = rows[0], f"{name}:{rows[0].line}"
    titled = columns.header and of_sentences and _is_header(rows)
    if places is None:
        if titled or columns.premise:
            raise DrsError(f"{place}: {_unplaced(first.cells)}")
        # A comma may as well stand within a sentence.
        whole = len(first.cells) == 2 and all(map(_ENDS_A_SENTENCE.search, first.cells))
        if len(first.cells) < 2 or (delimiter != "\t" and not whole):
            raise DrsError(
                f"{place}: expected a premise, a tab and a hypothesis, or a header. {_ADVICE}"
            )
        if of_sentences and not _starts_with_pairs(rows):
            raise DrsError(f"{place}: it is in doubt which columns hold the pairs. {_ADVICE}")
    width = max(len(row.cells) for row in rows) if delimiter == "\t" else len(first.cells)
    return [_pair(row, places or [0, 1], width) for row in rows[titled:]]


def _unplaced(titles: Sequence[str]) -> str:
    listed = ", ".join(repr(each[:40]) for each in titles[:20])
    return f"cannot tell the premise and the hypothesis among the columns {listed}. {_ADVICE}"


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > _LONGEST_TITLE or _ENDS_A_SENTENCE.search(cell) is not None


def _is_header(rows: Sequence[_Row]) -> bool:
    """Whether the first row has titles. "dogs bark" is none, unless the next rows are unlike it."""
    cells = list(filter(None, rows[0].cells))
    if len(cells) < 2 or any(map(_is_sentence, cells)):
        return False
    words = {word for cell in cells for word in re.findall("[a-z]+", cell.lower())}
    unlike = len(rows) > 1 and sum(map(_is_sentence, rows[1].cells)) >= 2
    return unlike or not words.isdisjoint(_TITLE_WORDS) or not any(" " in cell for cell in cells)


def _starts_with_pairs(rows: Sequence[_Row]) -> bool:
    """Whether the first two columns hold text, and any others only labels."""
    texts = {n for row in rows for n, cell in enumerate(row.cells) if _is_sentence(cell)}
    phrases = {n for row in rows for n, cell in enumerate(row.cells) if " " in cell}
    return texts <= {0, 1} <= texts | phrases or (not texts and len(rows[0].cells) == 2)


def _rows(
    lines: Sequence[str], start: int, delimiter: str, width: int, name: str
) -> Iterator[_Row]:
    rows = (
        _tabbed(lines, start, width)
        if delimiter == "\t"
        else _quoted(lines, start, delimiter, name)
    )
    return (row for row in rows if any(row.cells))


def _tabbed(lines: Sequence[str], place: int, width: int) -> Iterator[_Row]:
    """Corpora leave a text's quotes as they are, so a quote that stays open joins no whole rows."""
    while place < len(lines):
        end = place + 1
        while (longer := _past_open_cell(lines, place, end)) > end:
            end = longer
        if sum(line.count("\t") for line in lines[place:end]) != max(width, 2) - 1:
            end = place + 1
        yield _Row(place + 1, list(map(unquoted, " ".join(lines[place:end]).split("\t"))))
        place = end


def _past_open_cell(lines: Sequence[str], start: int, end: int) -> int:
    """If these lines end within quotes, the line after the one that closes those. Else `end`."""
    if _OPEN_CELL.search(" ".join(lines[start:end])):
        for last in range(end, min(start + _MOST_LINES_IN_A_ROW, len(lines))):
            if not (rest := _WITHIN_CELL.fullmatch(lines[last])):
                break
            if rest["closed"]:
                return last + 1
    return end


def _quoted(lines: Sequence[str], start: int, delimiter: str, name: str) -> Iterator[_Row]:
    ended = (f"{line}\n" for line in lines[start:])
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    limit, line = csv.field_size_limit(LONGEST_LINE), start + 1
    try:
        for cells in reader:
            yield _Row(line, [cell.replace("\n", " ").strip() for cell in cells])
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise DrsError(
            f"{name}:{line}: a quote in this row is not closed where its cell ends. Put the cell "
            "in quotes, and double those within it."
        ) from error
    finally:
        csv.field_size_limit(limit)


def _pair(row: _Row, places: Sequence[int], width: int) -> Pair:
    premise, hypothesis = (row.cells[n] if n < len(row.cells) else "" for n in places)
    fault = None
    if any(row.cells[width:]):
        fault = f"this row has {len(row.cells)} cells, where the table has {width} columns."
    elif is_blank(premise) or is_blank(hypothesis):
        fault = f"the {'premise' if is_blank(premise) else 'hypothesis'} is empty."
    return Pair(row.line, premise, hypothesis, fault)

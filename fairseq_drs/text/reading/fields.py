"""Which fields of a record make its document."""

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import unescape
from itertools import chain
from typing import Any, NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import UTF8, Report, fault_in, is_blank
from fairseq_drs.text.document import Document
from fairseq_drs.text.written_dates import date_of

LARGEST_JSON = 500_000_000  # Characters of a file that is one value, and so is held whole.
_USUAL_TEXT = "text"
_MOST_SEARCHED = 100  # Records in which a field is looked for, since JSON may leave it out.
_MOST_LISTED = 40


class Record(NamedTuple):
    """A row of a table, or an object of JSON."""

    line: int
    values: Mapping[str, Any]


def key_of(title: object) -> str:
    """Titles match whatever their case and spacing."""
    return "".join(str(title).replace("_", " ").casefold().split())


@dataclass(frozen=True)
class Fields:
    """The columns that the user named, and how their values are read."""

    text: str | None = None
    keep: Sequence[str] = ()
    date: str | None = None
    speaker: str | None = None
    date_order: str | None = None
    usual_date: datetime.date | None = None  # That of a document without one of its own.
    encoding: str = UTF8

    @property
    def wanted(self) -> list[str]:
        """The text's field comes first."""
        names = (self.text or _USUAL_TEXT, *self.keep, self.date, self.speaker)
        return [name for name in names if name]

    def titles(self, titles: Sequence[str], place: str) -> dict[str, str]:
        """The title that each wanted name stands for.

        Raises:
            DrsError: None does, or several do.
        """
        found = {}
        for name in self.wanted:
            matching = [each for each in titles if each == name]
            matching = matching or [each for each in titles if key_of(each) == key_of(name)]
            if matching[1:]:
                raise DrsError(f"{place}: several fields are called {name!r}. Rename one.")
            if not matching:
                listed = ", ".join(repr(str(each)[:40]) for each in titles[:_MOST_LISTED])
                unnamed = name == _USUAL_TEXT and not self.text
                advice = " Name the one with the text by --text-field." * unnamed
                raise DrsError(
                    f"{place}: there is no field {name!r}. The fields are {listed}.{advice}"
                )
            found[name] = matching[0]
        return found

    def documents(self, records: Iterable[Record], name: str, report: Report) -> Iterator[Document]:
        """Yield a document for each record. A missing text or a bad date is reported."""
        records, first = iter(records), []
        seen: dict[str, None] = {}
        for record in records:
            first.append(record)
            seen |= dict.fromkeys(record.values)
            if {*map(key_of, self.wanted)} <= {*map(key_of, seen)} or len(first) == _MOST_SEARCHED:
                break
        if first:
            self.titles(list({key_of(e): e for e in seen}.values()), f"{name}:{first[0].line}")
        for line, values in chain(first, records):
            cells = {each: _value(values, each) for each in self.wanted}
            text = cells[self.wanted[0]]
            if fault := _fault(text, self.wanted[0], cells.values(), self.encoding):
                report(line, fault)
                continue
            try:
                date = date_of(cells.get(self.date or ""), self.date_order) or self.usual_date
            except DrsError as error:
                report(line, f"{error} The record is read without a date.")
                date = None
            speaker = cells.get(self.speaker or "")
            speaker = " ".join(unescape("" if speaker is None else str(speaker)).split())
            kept = {name: _kept(cells[name]) for name in self.keep}
            yield Document(text, kept, date, speaker or None, line, escaped=True)


def _value(values: Mapping[str, Any], name: str) -> Any:
    """A record's value for a field. pandas has three values of its own for an empty cell."""
    alike = (value for title, value in values.items() if key_of(title) == key_of(name))
    value = values[name] if name in values else next(alike, None)
    return None if not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>") else value


def _kept(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _fault(text: Any, field: str, values: Iterable[Any], encoding: str) -> str | None:
    if text is None or (isinstance(text, str) and is_blank(text)):
        return f"this record has nothing in {field!r}."
    if not isinstance(text, str):
        return f"this record's {field!r} is not text."
    faults = (fault_in(each, encoding) for each in values if isinstance(each, str))
    return next(filter(None, faults), None)


def json_records(
    lines: Iterable[str], name: str, fields: Fields, report: Report
) -> Iterator[Record]:
    """The objects of JSON Lines, or of a file that is one array or one object."""
    lines, started = iter(lines), False
    for number, line in enumerate(lines, 1):
        if is_blank(line):
            continue
        if not started and "\0" in line:
            raise DrsError(f"{name}:{number}: {fault_in(line, fields.encoding)}")
        if not started and (line.lstrip()[0] == "[" or line.rstrip()[-1] in "{[,"):
            yield from _items(chain(["\n" * (number - 1), line], lines), name, fields, report)
            return
        try:
            values = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            report(number, "this line is not one JSON object.")
        elif not started and (wrapped := _wrapped(values, fields)):
            yield from _numbered(wrapped, fields, report)
        else:
            started = True
            yield Record(number, values)


def _items(lines: Iterable[str], name: str, fields: Fields, report: Report) -> Iterator[Record]:
    parts, length = [], 0
    for line in lines:
        if (length := length + len(line)) > LARGEST_JSON:
            limit = f"this file is over the limit of {LARGEST_JSON:,} characters"
            raise DrsError(f"{name}: {limit}. Save it as JSON Lines, which has none.")
        parts.append(line)
    try:
        value = json.loads("".join(parts), strict=False)
    except json.JSONDecodeError as error:
        raise DrsError(f"{name}:{error.lineno}: this is not JSON: {error.msg}.") from error
    except (ValueError, RecursionError) as error:
        raise DrsError(f"{name}: this JSON nests too deep, or has too long a number.") from error
    items = value if isinstance(value, list) else _wrapped(value, fields) or [value]
    return _numbered(items, fields, report)


def _wrapped(value: dict[str, Any], fields: Fields) -> list[Any] | None:
    """The records of ``{"articles": [...]}``, if one of its arrays has objects with the text."""
    text = fields.wanted[0]
    arrays = [each for each in value.values() if isinstance(each, list) and each]
    arrays = [each for each in arrays if isinstance(each[0], dict) and _value(each[0], text)]
    return arrays[0] if len(arrays) == 1 and _value(value, text) is None else None


def _numbered(items: Iterable[Any], fields: Fields, report: Report) -> Iterator[Record]:
    """The records of an array have their numbers in place of lines. A string is a text."""
    for number, item in enumerate(items, 1):
        if isinstance(item, dict | str):
            yield Record(number, item if isinstance(item, dict) else {fields.wanted[0]: item})
        else:
            report(number, "this item of the array is neither an object nor a text.")

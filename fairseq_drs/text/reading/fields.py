"""Which fields of a record make its document."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import fault_in, is_blank
from fairseq_drs.text.document import Document
from fairseq_drs.text.written_dates import date_of

Report = Callable[[int, str], None]  # Gets a record's line, and what is wrong with it.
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
    """The columns that the user named, and the order of day and month in dates."""

    text: str | None = None
    keep: Sequence[str] = ()
    date: str | None = None
    speaker: str | None = None
    date_order: str | None = None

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
            if fault := _fault(text, self.wanted[0], cells.values()):
                report(line, fault)
                continue
            try:
                date = date_of(cells.get(self.date or ""), self.date_order)
            except DrsError as error:
                report(line, f"{error} The record is read without a date.")
                date = None
            speaker = " ".join(str(cells.get(self.speaker or "") or "").split())
            kept = {name: _kept(cells[name]) for name in self.keep}
            yield Document(text, kept, date, speaker or None, line)


def _value(values: Mapping[str, Any], name: str) -> Any:
    """pandas has "not a number" for an empty cell."""
    alike = (value for title, value in values.items() if key_of(title) == key_of(name))
    value = values[name] if name in values else next(alike, None)
    return None if isinstance(value, float) and math.isnan(value) else value


def _kept(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _fault(text: Any, field: str, values: Iterable[Any]) -> str | None:
    if text is None or (isinstance(text, str) and is_blank(text)):
        return f"this record has nothing in {field!r}."
    if not isinstance(text, str):
        return f"this record's {field!r} is not text."
    return next(filter(None, (fault_in(each) for each in values if isinstance(each, str))), None)


def json_records(lines: Iterable[str], name: str, report: Report) -> Iterator[Record]:
    """An object on each line."""
    started = False
    for number, line in enumerate(lines, 1):
        if is_blank(line):
            continue
        if not started and (line.lstrip()[0] == "[" or line.strip() == "{" or "\0" in line):
            cause = fault_in(line) or "this is not JSON Lines. Write one object on each line."
            raise DrsError(f"{name}:{number}: {cause}")
        started = True
        try:
            values = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            values = None
        if isinstance(values, dict):
            yield Record(number, values)
        else:
            report(number, "this line is not one JSON object.")

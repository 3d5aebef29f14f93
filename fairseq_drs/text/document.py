"""A text with what is known about it: its fields, its date, its speaker and its place."""

from __future__ import annotations

import datetime
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fairseq_drs.base.textfiles import COLOUR_CODE
from fairseq_drs.text.characters import Plain, references
from fairseq_drs.text.elements import markup_in
from fairseq_drs.text.spans import Place
from fairseq_drs.text.written_dates import date_of


@dataclass(frozen=True)
class Document:
    """What `read` gives and a `Parser` takes.

    Attributes:
        text: As it stands in its record. Of a page, its prose.
        fields: What goes into each row of its tables, such as an id.
        date: When it was written, from which "yesterday" is counted. A string is read as one.
        speaker: Who "I" is.
        line: Where it starts in its file, or its number among the records.
        file: The name of that file.
    """

    text: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    date: datetime.date | None = None
    speaker: str | None = None
    line: int | None = None
    file: str | None = None
    # Of joined lines: each one's offset here, its number, and its indentation.
    origins: tuple[tuple[int, int, int], ...] = field(default=(), repr=False)
    # Whether HTML tags and character references are markup, as in a scraped cell.
    escaped: bool = field(default=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError(f"a text must be a str, not {type(self.text).__name__}")
        object.__setattr__(self, "date", date_of(self.date))

    @cached_property
    def composed(self) -> Plain:
        """The text as it is parsed, in NFC and without colour codes, with its original offsets."""
        found = Plain(self.text).edited((*c.span(), "") for c in COLOUR_CODE.finditer(self.text))
        for edits in (markup_in, references) if self.escaped else ():
            found = found.edited(edits(found.text))
        composed = unicodedata.is_normalized("NFC", found.text)
        return found if composed else found.edited(_compositions(found.text))

    def place(self, start: int, end: int) -> Place:
        """Where these characters of the composed text stood."""
        origins = self.origins or ((0, self.line or 1, 0),)

        def position(offset: int) -> tuple[int, int]:
            at, line, column = origins[bisect_right(origins, (offset + 1,)) - 1]
            return line, column + offset - at

        start, end = self.composed.origin((start, end))
        last_line, last = position(end - 1)
        return Place(*position(start), last_line, last + 1)


def _compositions(text: str) -> Iterator[tuple[int, int, str]]:
    start = 0
    for end in range(1, len(text) + 1):
        if end < len(text) and unicodedata.combining(text[end]):
            continue
        letter = unicodedata.normalize("NFC", text[start:end])
        # The parts of a Korean syllable compose, though they are no accents.
        if end == len(text) or unicodedata.is_normalized("NFC", letter + text[end]):
            if letter != text[start:end]:
                yield start, end, letter
            start = end


def with_fields(row: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """A row with the document's fields. A name that is taken gets ``document_`` before it."""
    joined = dict(row)
    for name, value in fields.items():
        free = name
        while free in joined or (free != name and free in fields):
            free = f"document_{free}"
        joined[free] = value
    return joined

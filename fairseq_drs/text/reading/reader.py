"""From files, or from records in memory, to documents."""

import datetime
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import FilePath, display_name, raw_lines, read_lines
from fairseq_drs.text.document import Document, with_fields
from fairseq_drs.text.lines import line_documents, paragraph_documents
from fairseq_drs.text.reading import files, transcripts
from fairseq_drs.text.reading.fields import Fields, Record, Report, json_records
from fairseq_drs.text.reading.pages import prose_of
from fairseq_drs.text.reading.tables import table_records
from fairseq_drs.text.written_dates import ORDERS, date_of

Lines = Iterable[tuple[int, str]]
_IN_MEMORY = "<records>"


@dataclass(frozen=True)
class Reader:
    """How documents are read. It has the options of `read`, and three for the command.

    A line or a paragraph of over `longest` characters is cut short. `watch` sees the lines of each
    plain file, and `on_doubt` gets a file's name, a line and what is ambiguous there.
    """

    fields: Fields
    on_error: Callable[[DrsError], None]
    on_doubt: Callable[[str, int, str], None]
    kind: str | None = None
    date: datetime.date | None = None
    transcript: bool = False
    paragraphs: bool = False
    language: str = "en"
    longest: int | None = None
    watch: Callable[[str, Lines], Lines] = lambda name, lines: lines

    def labels(self, document: Document, several: bool) -> dict[str, Any]:
        """The names of the fields that each document's rows get."""
        own: dict[str, Any] = {"file": document.file} if several else {}
        own |= {"speaker": document.speaker} if self.transcript or self.fields.speaker else {}
        kept = {name: document.fields.get(name) for name in self.fields.keep}
        return with_fields(own, kept)

    def of_files(self, paths: Sequence[str], several: bool) -> Iterator[Document]:
        """The documents of files. Among `several`, an unreadable one is reported and skipped."""
        for path in paths:
            name = display_name(path)
            try:
                yield from (self._finished(each, name, several) for each in self._read(path, name))
            except DrsError as error:
                if not several:
                    raise
                self.on_error(error)

    def of_records(self, records: Iterable[Mapping[str, Any]]) -> Iterator[Document]:
        numbered = (Record(*each) for each in enumerate(records, 1))
        documents = self.fields.documents(numbered, _IN_MEMORY, self._report(_IN_MEMORY))
        return (self._finished(each, None, False) for each in self._in_turns(documents))

    def kind_of(self, path: str) -> str | None:
        """A file's kind by its name. None leaves it to the first line to show a table or JSON."""
        return self.kind or files.kind_of(path) or (None if self.fields.text else files.TEXT)

    def _finished(self, document: Document, name: str | None, several: bool) -> Document:
        document = replace(document, file=name, date=document.date or self.date)
        return replace(document, fields=self.labels(document, several))

    def _report(self, name: str) -> Report:
        return lambda line, message: self.on_error(DrsError(f"{name}:{line}: {message}"))

    def _read(self, path: str, name: str) -> Iterable[Document]:
        kind = self.kind_of(path)
        if kind in (files.MARKDOWN, files.HTML):
            prose = prose_of(read_lines(path), name, kind == files.MARKDOWN)
            return self._in_turns([Document(prose, line=1)] * bool(prose))
        if kind != files.TEXT:
            records = self._records(raw_lines(path), name, kind)
            return self._in_turns(self.fields.documents(records, name, self._report(name)))
        lines = self.watch(name, enumerate(read_lines(path, self.longest, cut=True), 1))
        if self.transcript:
            return transcripts.turns(lines, self.longest)
        if self.paragraphs:
            doubt = partial(self.on_doubt, name)
            return paragraph_documents(lines, self.language, self.longest, doubt)
        return line_documents(lines)

    def _records(self, lines: Iterator[str], name: str, kind: str | None) -> Iterator[Record]:
        first = next(lines, "")
        if kind == files.JSONL or (kind is None and first.lstrip().startswith(("{", "["))):
            return json_records(chain([first], lines), name, self._report(name))
        usual = "\t" if kind == files.TSV else ","
        return table_records(chain([first], lines), name, self.fields, usual, self._report(name))

    def _in_turns(self, documents: Iterable[Document]) -> Iterable[Document]:
        if not self.transcript:
            return documents
        return (turn for each in documents for turn in transcripts.turns_within(each))


def read(
    source: FilePath | Iterable[FilePath] | Iterable[Mapping[str, Any]],
    *,
    text_field: str | None = None,
    keep: str | Iterable[str] = (),
    date: str | datetime.date | None = None,
    date_field: str | None = None,
    date_order: str | None = None,
    speaker_field: str | None = None,
    transcript: bool = False,
    paragraphs: bool = False,
    format: str | None = None,
    lang: str = "en",
    on_error: Callable[[DrsError], None] | None = None,
) -> Iterator[Document]:
    """Stream the documents of files, folders, dictionaries or a pandas table, for a `Parser`.

    Args:
        text_field: The field with the text. By default ``"text"``.
        keep: The fields that go into each row.
        date: That of every document, unless its `date_field` has one.
        date_order: ``"dmy"`` or ``"mdy"``, for dates like 05/03/2019.
        speaker_field: The field that says who "I" is.
        transcript: Each turn like ``Anna: ...`` is a document, with its speaker.
        paragraphs: In plain text a document runs until a blank line. `lang` helps to join it.
        format: ``"text"``, ``"csv"``, ``"tsv"``, ``"jsonl"``, ``"md"`` or ``"html"``. By default
            a file's suffix decides.
        on_error: Gets a `DrsError` for each bad record. By default there is a warning.

    Raises:
        DrsError: A path or a field is missing.
    """
    for value, choices in ((format, files.KINDS), (date_order, ORDERS)):
        if value not in (None, *choices):
            raise DrsError(f"{value!r} is not one of {', '.join(choices)}.")
    kept = [keep] if isinstance(keep, str) else list(keep)
    reader = Reader(
        Fields(text_field, kept, date_field, speaker_field, date_order),
        on_error or (lambda error: warnings.warn(str(error), stacklevel=2)),
        lambda name, line, message: warnings.warn(f"{name}:{line}: {message}", stacklevel=2),
        kind=format,
        date=date_of(date, date_order),
        transcript=transcript,
        paragraphs=paragraphs,
        language=lang,
    )
    given: Any = [source] if isinstance(source, str | os.PathLike | Mapping) else source
    if hasattr(given, "itertuples"):  # A pandas table would give its titles.
        titles = list(given.columns)
        given = (dict(zip(titles, row, strict=True)) for row in given.itertuples(index=False))
    items = iter(given)
    first = [next(items, None)]
    if isinstance(first[0], Mapping):
        return reader.of_records(chain(first, items))  # type: ignore[arg-type]
    paths = [*filter(None, first), *items]
    several = len(paths) > 1 or any(map(os.path.isdir, paths))
    return reader.of_files(files.files_of(paths, format is not None)[0], several)

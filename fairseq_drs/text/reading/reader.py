"""From files, or from records in memory, to documents."""

import codecs
import datetime
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import (
    UTF8,
    FilePath,
    Report,
    clean_lines,
    cut_lines,
    display_name,
    raw_lines,
    read_bytes,
    read_lines,
)
from fairseq_drs.text.document import Document, with_fields
from fairseq_drs.text.lines import line_documents, paragraph_documents, whole_document
from fairseq_drs.text.reading import files, office, pages, transcripts
from fairseq_drs.text.reading.fields import LARGEST_JSON, Fields, Record, json_records
from fairseq_drs.text.reading.subtitles import subtitle_turns
from fairseq_drs.text.reading.tables import table_records
from fairseq_drs.text.written_dates import ORDERS, date_of

Lines = Iterable[tuple[int, str]]
_IN_MEMORY = "<records>"


@dataclass(frozen=True)
class Reader:
    """How documents are read. It has the options of `read`, and three for the command.

    A line or a paragraph of over `longest` characters is cut short. `watch` sees the lines of each
    file that is read line by line, and `on_doubt` gets a file's name, a line and what is ambiguous.
    """

    fields: Fields
    on_error: Callable[[DrsError], None]
    on_doubt: Callable[[str, int, str], None]
    kind: str | None = None
    transcript: bool = False
    paragraphs: bool = False
    whole: bool | None = None
    sheet: str | None = None
    language: str = "en"
    longest: int | None = None
    watch: Callable[[str, Lines], Lines] = lambda name, lines: lines

    def labels(self, paths: Iterable[str], several: bool) -> list[str]:
        """The attributes of a document that its rows get, before its kept fields."""
        spoken = any(self.kind_of(path) in files.SUBTITLES for path in paths)
        return ["file"] * several + ["speaker"] * bool(
            spoken or self.transcript or self.fields.speaker
        )

    def labelled(self, document: Document, labels: Sequence[str]) -> Document:
        """A document with all the fields that its rows get."""
        kept = {name: document.fields.get(name) for name in self.fields.keep}
        attributes = {name: getattr(document, name) for name in labels}
        return replace(document, fields=with_fields(attributes, kept))

    def of_files(self, paths: Mapping[str, bool], several: bool) -> Iterator[Document]:
        """The documents of `files_of`. Among `several`, a bad file is reported and skipped."""
        labels = self.labels(paths, several)
        for path, in_folder in paths.items():
            name = display_name(path)
            try:
                for document in self._read(path, name, in_folder):
                    yield self.labelled(replace(document, file=name), labels)
            except DrsError as error:
                if not several:
                    raise
                self.on_error(error)

    def of_records(self, records: Iterable[Mapping[str, Any]]) -> Iterator[Document]:
        numbered = (Record(*each) for each in enumerate(records, 1))
        documents = self.fields.documents(numbered, _IN_MEMORY, self._report(_IN_MEMORY))
        labels = self.labels((), several=False)
        return (self.labelled(each, labels) for each in self._in_turns(documents, _IN_MEMORY))

    def kind_of(self, path: str) -> str | None:
        """A file's kind by its name. None leaves it to the first line to show a table or JSON."""
        return self.kind or files.kind_of(path) or (None if self.fields.text else files.TEXT)

    def is_whole(self, in_folder: bool) -> bool:
        """Whether a file of plain text is one document."""
        return in_folder and not self.paragraphs if self.whole is None else self.whole

    def _report(self, name: str) -> Report:
        return lambda line, message: self.on_error(DrsError(f"{name}:{line}: {message}"))

    def _read(self, path: str, name: str, in_folder: bool) -> Iterable[Document]:
        kind, report = self.kind_of(path), self._report(name)
        if kind is None or kind in files.WITH_FIELDS:
            records = self._records(path, name, kind)
            return self._in_turns(self.fields.documents(records, name, report), name)
        if kind in (files.TEXT, files.PDF):
            documents = self._of_lines(path, name, kind == files.PDF, in_folder)
        elif kind in files.SUBTITLES:
            documents = subtitle_turns(self._page_lines(path, name), name, kind, report)
        else:
            prose = pages.prose_of(self._pieces(path, name, kind), self.transcript)
            if not prose:
                raise DrsError(
                    f"{name}: this file has no prose, outside of menus, code and the like."
                )
            documents = self._in_turns([Document(prose, line=1)], name)
        return (replace(each, date=self.fields.usual_date) for each in documents)

    def _of_lines(self, path: str, name: str, is_pdf: bool, in_folder: bool) -> Iterable[Document]:
        doubt, report, encoding = (
            partial(self.on_doubt, name),
            self._report(name),
            self.fields.encoding,
        )
        is_whole = (is_pdf or self.is_whole(in_folder)) and not self.transcript
        # A document that has lost a line could say the opposite, so such a file is refused whole.
        skipping = None if is_whole else report
        cleaned = clean_lines(cut_lines(path, self.longest, encoding), name, encoding, skipping)
        lines = office.pdf_lines(path, name, report) if is_pdf else enumerate(cleaned, 1)
        if self.transcript:
            return transcripts.turns(lines, self.longest, doubt)
        if is_whole or self.paragraphs:
            joining = whole_document if is_whole else paragraph_documents
            return joining(lines, self.language, self.longest, doubt)
        return line_documents(self.watch(name, lines))

    def _page_lines(self, path: str, name: str) -> list[str]:
        lines, length = [], 0
        for line in read_lines(path, self.fields.encoding):
            if (length := length + len(line) + 1) > pages.LARGEST_PAGE:
                raise DrsError(
                    f"{name}: this file is over the limit of {pages.LARGEST_PAGE:,} bytes."
                )
            lines.append(line)
        return lines

    def _pieces(self, path: str, name: str, kind: str) -> Iterable[str]:
        if kind == files.DOCX:
            return office.docx_pieces(path, name)
        if kind == files.MARKDOWN:
            return pages.markdown_pieces(self._page_lines(path, name), name, self.transcript)
        return pages.html_pieces(read_bytes(path, pages.LARGEST_PAGE), name, self.fields.encoding)

    def _records(self, path: str, name: str, kind: str | None) -> Iterator[Record]:
        fields, report = self.fields, self._report(name)
        if kind == files.XLSX:
            return office.workbook_records(path, name, fields, self.sheet, report)
        lines = raw_lines(path, fields.encoding, *[LARGEST_JSON] * (kind == files.JSON))
        first = next(lines, "")
        if kind in (files.JSON, files.JSONL) or (not kind and first.lstrip()[:1] in ("{", "[")):
            return json_records(chain([first], lines), name, fields, report)
        usual = "\t" if kind == files.TSV else ","
        return table_records(chain([first], lines), name, fields, usual, report)

    def _in_turns(self, documents: Iterable[Document], name: str) -> Iterable[Document]:
        if not self.transcript:
            return documents
        doubt = partial(self.on_doubt, name)
        return (turn for each in documents for turn in transcripts.turns_within(each, doubt))


def encoding_of(name: str | None) -> str:
    """The encoding that a user named. Raises a `DrsError` for a name that Python does not know."""
    try:
        "a".encode(name or UTF8)
    except (LookupError, ValueError) as error:
        raise DrsError(f"{name!r} is no encoding. Give one like windows-1252 or utf-16.") from error
    return name if name and codecs.lookup(name).name not in (UTF8, "utf-8-sig") else UTF8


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
    whole: bool | None = None,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    lang: str = "en",
    on_error: Callable[[DrsError], None] | None = None,
) -> Iterator[Document]:
    """Stream the documents of files, folders, dictionaries or a pandas table, for a `Parser`.

    Args:
        text_field: The field with the text. By default ``"text"``.
        keep: The fields that go into each row.
        date: That of every document, unless its `date_field` has one.
        date_order: ``"dmy"``, ``"mdy"`` or ``"ymd"``, for dates like 05/03/2019.
        speaker_field: The field that says who "I" is.
        transcript: Each turn like ``Anna: ...`` is a document, with its speaker.
        paragraphs: In plain text a document runs until a blank line. `lang` helps to join it.
        whole: Whether a file of plain text is one document, and not one for each line. By default
            it is in a folder.
        format: ``"text"``, or a suffix such as ``"csv"``. By default a file's own decides.
        encoding: That of the files, such as ``"windows-1252"``. By default UTF-8.
        sheet: The sheet of a workbook. By default the one that has the fields.
        on_error: Gets a `DrsError` for each bad record. By default there is a warning.

    Raises:
        DrsError: A path or a field is missing.
    """
    for value, choices in ((format, files.KINDS), (date_order, ORDERS)):
        if value not in (None, *choices):
            raise DrsError(f"{value!r} is not one of {', '.join(choices)}.")
    kept = [keep] if isinstance(keep, str) else list(keep)
    usual = date_of(date, date_order), encoding_of(encoding)
    reader = Reader(
        Fields(text_field, kept, date_field, speaker_field, date_order, *usual),
        on_error or (lambda error: warnings.warn(str(error), stacklevel=2)),
        lambda name, line, message: warnings.warn(f"{name}:{line}: {message}", stacklevel=2),
        kind=format,
        transcript=transcript,
        paragraphs=paragraphs,
        whole=whole,
        sheet=sheet,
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

"""Workbooks, Word documents and PDFs, each read by a library of the extra ``files``."""

import io
import logging
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.installation import require_extra
from fairseq_drs.base.textfiles import FREELY_UNPACKED, MOST_INFLATION, Report, is_blank, read_bytes
from fairseq_drs.text.elements import superscript
from fairseq_drs.text.reading.fields import Fields, Record
from fairseq_drs.text.reading.pages import LINE, PARAGRAPH
from fairseq_drs.text.reading.tables import has_header, sheet_records

LARGEST_FILE, MOST_PAGES = 500_000_000, 2000  # Bytes, and the pages of a PDF.
_LARGEST_DOCX = 50_000_000  # Bytes of unpacked XML, which is held whole.
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Deleted text, and the second copy of a text box that Word keeps for older programs.
_GONE = (f"{_W}del", f"{_W}moveFrom", "}Fallback")


@contextmanager
def _library(path: str, name: str, module: str, kind: str) -> Iterator[io.BytesIO]:
    """Give a file's bytes to a library, which may raise any error for a damaged file."""
    require_extra(f"{name}: reading {kind}", module, "files")
    content = io.BytesIO(read_bytes(path, LARGEST_FILE))
    try:
        yield content
    except DrsError:
        raise
    except Exception as error:
        cause = f"this is not {kind}, or it is damaged or has a password"
        raise DrsError(f"{name}: {cause} ({str(error)[:200]}).") from error


def _check_unpacked(content: io.BytesIO, name: str, most_xml: int | None = None) -> None:
    """`zipfile` reads no more of a part than the size that the archive declares for it."""
    parts = zipfile.ZipFile(content).infolist()
    most = max(FREELY_UNPACKED, MOST_INFLATION * len(content.getbuffer()))
    for limit, suffix in ((most, ""), (most_xml or most, ".xml")):
        if sum(part.file_size for part in parts if part.filename.endswith(suffix)) > limit:
            raise DrsError(f"{name}: this unpacks to more than the limit of {limit:,} bytes.")


def workbook_records(
    path: str, name: str, fields: Fields, sheet: str | None, report: Report
) -> Iterator[Record]:
    """The rows of the sheet that is named, or else of the one visible sheet with the fields."""
    with _library(path, name, "openpyxl", "an Excel workbook") as content:
        from openpyxl import load_workbook

        _check_unpacked(content, name)
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which are not read.
        with closing(load_workbook(content, read_only=True, data_only=True)) as book:
            shown = [each for each in book.worksheets if each.sheet_state == "visible"]
            if sheet is None:
                chosen = [each for each in shown if has_header(_cells(each), fields)] or shown[:1]
            else:
                chosen = [each for each in book.worksheets if each.title.lower() == sheet.lower()]
            if len(chosen) != 1:
                listed = ", ".join(repr(each.title) for each in chosen or book.worksheets)
                raise DrsError(f"{name}: name one of the sheets {listed} with --sheet.")
            yield from sheet_records(_cells(chosen[0]), name, fields, report)


def _cells(sheet: Any) -> Iterator[list[Any]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs declare fewer rows than they write.
    for row in sheet.iter_rows():
        values = (None if cell.data_type == "e" else cell.value for cell in row)  # As #N/A is.
        yield [unescape(value) if isinstance(value, str) else value for value in values]


def docx_pieces(path: str, name: str) -> Iterator[str]:
    """The pieces of a Word document's text, as if its tracked changes were accepted."""
    with _library(path, name, "docx", "a Word document") as content:
        import docx

        _check_unpacked(content, name, _LARGEST_DOCX)
        waiting, before = [docx.Document(content).element.body], ""
        while waiting:
            if isinstance(node := waiting.pop(), str):
                yield node
            elif node.tag == f"{_W}r" and not (node.rPr is not None and _is_hidden(node.rPr)):
                text = node.text.replace("\n", LINE)
                is_raised = node.rPr is not None and node.rPr.superscript
                yield superscript(before, text) if is_raised else (before := text)
                waiting += reversed(node)  # A run can hold a text box.
            elif isinstance(node.tag, str) and not node.tag.endswith(_GONE):
                waiting += [*[PARAGRAPH] * (node.tag == f"{_W}p"), *reversed(node)]


def _is_hidden(style: Any) -> bool:
    return any(each is not None and each.val for each in (style.vanish, style.strike))


def pdf_lines(path: str, name: str, report: Report) -> Iterator[tuple[int, str]]:
    """A PDF's lines, numbered through its pages, without running heads and page numbers."""
    with _library(path, name, "pypdf", "a PDF") as content:
        from pypdf import PdfReader

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each fault that it mends.
        if len(pages := PdfReader(content).pages) > MOST_PAGES:
            raise DrsError(f"{name}: this PDF is over the limit of {MOST_PAGES:,} pages.")
        texts = [page.extract_text().replace("\0", "") for page in pages]
        if all(map(is_blank, texts)):
            raise DrsError(f"{name}: this PDF has no text. If it is a scan, run OCR on it first.")
        for number, (page, text) in enumerate(zip(pages, texts, strict=True), 1):
            if is_blank(text) and page.images:
                report(number, "this page has a picture and no text. If it is a scan, run OCR.")
    yield from enumerate(_without_margins([text.strip().splitlines() for text in texts]), 1)


def _without_margins(pages: Sequence[list[str]]) -> Iterator[str]:
    def pattern(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    edges = Counter(each for lines in pages for each in {*map(pattern, lines[:1] + lines[-1:])})
    for lines in pages:
        for place, line in enumerate(lines):
            # A running head is on most pages, and is no sentence.
            recurs = edges[pattern(line)] > max(len(pages) / 2, 1) and not line.endswith(".")
            if 0 < place < len(lines) - 1 or not (recurs or line.strip().isdecimal()):
                yield line

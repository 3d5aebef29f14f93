"""Which files to read, and as what."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import GZIP, STANDARD_STREAM, FilePath

CSV, TSV, JSONL, JSON, XLSX = WITH_FIELDS = ("csv", "tsv", "jsonl", "json", "xlsx")
SUBTITLES = ("srt", "vtt")
TEXT, MARKDOWN, HTML, DOCX, PDF = "text", "md", "html", "docx", "pdf"
KINDS = (TEXT, *WITH_FIELDS, MARKDOWN, HTML, DOCX, PDF, *SUBTITLES)
_SUFFIXES = {".txt": TEXT} | {f".{kind}": kind for kind in KINDS[1:]}
_SUFFIXES |= {".ndjson": JSONL, ".markdown": MARKDOWN, ".htm": HTML, ".xhtml": HTML, ".xlsm": XLSX}
# These would be parsed with their syntax as words.
_UNREAD = """.xls .ods .doc .odt .rtf .ppt .pptx .odp .epub .pages .parquet .feather .db .sqlite
    .zip .tar .tgz .bz2 .xz .zst .7z .xml .rss .atom .svg .tex .yaml .yml .toml .ipynb .eml .mbox
    .msg .mht .mhtml .warc .conllu .ass .ssa .sub .sbv .ttml""".split()
# How the page, the tables, JSON, CoNLL-U and clauses start when this package writes them.
_OWN_OUTPUT = re.compile(
    rb'<!doctype html>\n<html lang="en"><head>.*<title>Who did what</title>'
    rb'|document,(event,word|entity,name|quote,speaker),|\{"line": \d+, .*"clauses": \['
    rb"|# newdoc id = 1\n|%%% .*\nb\d+ ",
)
_START = 1 << 20  # The bytes in which that is looked for.


def kind_of(path: FilePath) -> str | None:
    """The kind of file that a suffix names."""
    return _SUFFIXES.get(_suffix(path))


def _suffix(path: FilePath) -> str:
    return os.path.splitext(os.fspath(path).lower().removesuffix(GZIP))[1]


def files_of(paths: Iterable[FilePath], any_suffix: bool) -> tuple[dict[str, bool], list[str]]:
    """The files to read, each with whether a folder gave it, and those left out for their suffix.

    Raises:
        DrsError: A path is missing or of a format that is not read, or a folder has no such file.
    """
    files: dict[str, bool] = {}
    left: list[str] = []
    for path in (os.fspath(each) for each in paths):
        if os.path.isdir(path):
            found = list(_below(path))
            if not (readable := [each for each in found if any_suffix or kind_of(each)]):
                raise DrsError(f"{path}: this folder has no file ending in {', '.join(_SUFFIXES)}.")
            files |= {each: True for each in readable if not _is_own_output(each)}
            left += [each for each in found if not (any_suffix or kind_of(each))]
        elif path != STANDARD_STREAM and not os.path.exists(path):
            raise DrsError(f"{path}: cannot read it: No such file or directory.")
        elif _suffix(path) in _UNREAD and not any_suffix:
            raise DrsError(f"{path}: this kind of file cannot be read. Save it as CSV or as text.")
        else:
            files.setdefault(path, False)
    return files, left


def _is_own_output(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:  # Whoever reads the file reports an error.
        return bool(_OWN_OUTPUT.match(file.readline(_START) + file.readline(_START)))
    return False


def _below(folder: str) -> Iterator[str]:
    """A folder's files in the order of their names, without hidden ones and Office's locks."""

    def refuse(error: OSError) -> None:
        raise DrsError(f"{error.filename}: cannot read it: {error.strerror}.") from error

    for place, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        shown = (name for name in sorted(names) if not name.startswith((".", "~$")))
        yield from filter(os.path.isfile, (os.path.join(place, name) for name in shown))

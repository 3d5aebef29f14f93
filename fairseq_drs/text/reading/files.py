"""Which files to read, and as what."""

import os
from collections.abc import Iterable, Iterator

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import STANDARD_STREAM, FilePath

TEXT, CSV, TSV, JSONL, MARKDOWN, HTML = KINDS = ("text", "csv", "tsv", "jsonl", "md", "html")
_SUFFIXES = {".txt": TEXT, ".csv": CSV, ".tsv": TSV, ".jsonl": JSONL, ".ndjson": JSONL}
_SUFFIXES |= {".md": MARKDOWN, ".markdown": MARKDOWN, ".html": HTML, ".htm": HTML, ".xhtml": HTML}
_NO_TEXT = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf", ".parquet", ".gz", ".zip")


def kind_of(path: FilePath) -> str | None:
    """What its suffix says."""
    return _SUFFIXES.get(_suffix(path))


def _suffix(path: FilePath) -> str:
    return os.path.splitext(path)[1].lower()


def files_of(paths: Iterable[FilePath], any_suffix: bool) -> tuple[list[str], list[str]]:
    """The files to read, and those of a folder that are left out for their suffix.

    Raises:
        DrsError: A path is missing or no kind of text, or a folder has nothing to read.
    """
    files: list[str] = []
    left: list[str] = []
    for path in (os.fspath(each) for each in paths):
        if os.path.isdir(path):
            found = list(_below(path))
            if not (own := [each for each in found if any_suffix or kind_of(each)]):
                raise DrsError(f"{path}: this folder has no file ending in {', '.join(_SUFFIXES)}.")
            files += own
            left += [each for each in found if not (any_suffix or kind_of(each))]
        elif path != STANDARD_STREAM and not os.path.exists(path):
            raise DrsError(f"{path}: cannot read it: No such file or directory.")
        elif _suffix(path) in _NO_TEXT and not any_suffix:
            raise DrsError(f"{path}: this kind of file cannot be read. Save it as CSV or as text.")
        else:
            files.append(path)
    return list(dict.fromkeys(files)), left


def _below(folder: str) -> Iterator[str]:
    """In the order of their names, without hidden ones."""

    def refuse(error: OSError) -> None:
        raise DrsError(f"{error.filename}: cannot read it: {error.strerror}.") from error

    for place, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        paths = (os.path.join(place, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(os.path.isfile, paths)

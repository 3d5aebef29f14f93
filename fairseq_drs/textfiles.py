"""Reading text as people save it, and writing it whole or not at all."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from fairseq_drs.errors import DrsError

FilePath = str | os.PathLike[str]
STANDARD_STREAM = "-"
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # What UTF-16 and undecodable bytes leave behind.


def display_name(path: FilePath) -> str:
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


def clean_lines(lines: Iterable[str], name: str) -> Iterator[str]:
    """Yield each line without its ending or a byte-order mark, with accents composed."""
    for number, line in enumerate(lines, 1):
        if "\0" in line or not line.isascii():
            if _NOT_TEXT.search(line):
                raise DrsError(
                    f"{name}:{number}: this is not UTF-8 text. Save it in the UTF-8 encoding."
                )
            line = unicodedata.normalize("NFC", line.lstrip("\ufeff"))
        yield line.rstrip("\r\n")


def read_lines(path: FilePath) -> Iterator[str]:
    """Stream the clean lines of a UTF-8 file, or of standard input for ``-``."""
    piped = path == STANDARD_STREAM
    try:
        with open(
            sys.stdin.fileno() if piped else path,
            encoding="utf-8",
            errors="surrogateescape",
            closefd=not piped,
        ) as file:
            yield from clean_lines(file, display_name(path))
    except OSError as error:
        raise DrsError(f"{display_name(path)}: cannot read it: {error.strerror}.") from error


def unquoted(cell: str) -> str:
    """A spreadsheet saves a cell in quotes, and doubles those within it."""
    cell = cell.strip()
    saved = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if saved else cell


def protect_inputs(output: str | None, inputs: Iterable[str | None]) -> None:
    if output and os.path.isfile(output):
        if any(path and os.path.isfile(path) and os.path.samefile(path, output) for path in inputs):
            raise DrsError(f"{output}: is one of the inputs. Name another --output.")


@contextmanager
def replacing(path: FilePath) -> Iterator[str]:
    """Give a scratch path that takes the place of `path` once the block succeeds."""
    if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
        yield os.fspath(path)  # A pipe or a device cannot be swapped.
        return
    target = os.path.realpath(path)
    scratch = f"{target}.partial"
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        yield scratch
        os.replace(scratch, target)
    except OSError as error:
        raise DrsError(f"{os.fspath(path)}: cannot write it: {error.strerror}.") from error
    finally:
        if os.path.isfile(scratch):
            os.remove(scratch)


@contextmanager
def writing(path: FilePath) -> Iterator[TextIO]:
    """Open a UTF-8 file that appears only when complete, or standard output for ``-``."""
    if path == STANDARD_STREAM:
        yield sys.stdout
        return
    with replacing(path) as scratch, open(scratch, "w", encoding="utf-8", newline="\n") as file:
        yield file


def write_lines(path: FilePath, lines: Iterable[str]) -> None:
    with writing(path) as file:
        file.writelines(f"{line}\n" for line in lines)

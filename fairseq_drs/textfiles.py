"""Reading text as people save it, and writing it whole or not at all."""

from __future__ import annotations

import os
import re
import stat
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TextIO

from fairseq_drs.errors import DrsError

FilePath = str | os.PathLike[str]
STANDARD_STREAM = "-"
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+")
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


def protect_inputs(
    output: FilePath | None, inputs: Iterable[FilePath | None], flag: str = "--output"
) -> None:
    """Refuse to write over an input. ``-`` stands for whatever standard input reads."""
    if not output or output == STANDARD_STREAM or not os.path.isfile(output):
        return
    for path in filter(None, inputs):
        source = "/dev/stdin" if path == STANDARD_STREAM else path
        if os.path.isfile(source) and os.path.samefile(source, output):
            raise DrsError(f"{output}: is one of the inputs. Name another {flag}.")


def _is_stream(path: FilePath) -> bool:
    """A pipe, a device or an open descriptor, which cannot be swapped for another file."""
    special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return special or _DESCRIPTOR.fullmatch(os.path.abspath(path)) is not None


@contextmanager
def replacing(path: FilePath) -> Iterator[str]:
    """Give a scratch path that takes the place, and the mode, of `path` once the block succeeds."""
    target = os.path.realpath(path)
    scratch = f"{target}.partial"
    stream = _is_stream(path)
    try:
        if stream:
            yield os.fspath(path)
            return
        os.makedirs(os.path.dirname(target), exist_ok=True)
        mode = stat.S_IMODE(os.stat(target).st_mode) if os.path.isfile(target) else None
        if mode is not None:  # Private content must not be open to others while it is written.
            Path(scratch).touch()
            os.chmod(scratch, mode | stat.S_IWUSR)
        yield scratch
        if mode is not None:
            os.chmod(scratch, mode)
        os.replace(scratch, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DrsError(f"{os.fspath(path)}: cannot write it: {error.strerror}.") from error
    finally:
        if not stream and os.path.isfile(scratch):
            os.remove(scratch)


@contextmanager
def writing(path: FilePath) -> Iterator[TextIO]:
    """Open a UTF-8 file that appears only when complete, or standard output for ``-``."""
    if path == STANDARD_STREAM:
        yield sys.stdout
        return
    mode: Literal["a", "w"] = "a" if _is_stream(path) else "w"  # As for /dev/stdout >> log.
    with replacing(path) as scratch, open(scratch, mode, encoding="utf-8", newline="\n") as file:
        yield file


def write_lines(path: FilePath, lines: Iterable[str]) -> None:
    with writing(path) as file:
        file.writelines(f"{line}\n" for line in lines)

"""Reading text as people save it."""

import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any, TextIO

from fairseq_drs.base.errors import DrsError

FilePath = str | os.PathLike[str]
STANDARD_STREAM = "-"
LONGEST_LINE = 30_000_000  # Characters. The largest DRS that a file may hold takes a third of it.
_UNDECODABLE = re.compile("[\udc80-\udcff]")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")  # As in text that was saved from a terminal.
_INVISIBLE = re.compile(r"VARIATION SELECTOR|GRAPHEME JOINER|HANGUL .*FILLER")
MOST_COMPOSED = 4  # The characters that can make up one accented letter.
GZIP, UTF8 = ".gz", "utf-8"
# A compressed file may unpack to this many bytes, or to this many times its size. Prose has 3.
FREELY_UNPACKED, MOST_INFLATION = 100_000_000, 100
_BLOCK = 1 << 20
Report = Callable[[int, str], None]  # Gets the number of a line, and what is wrong with it.


def display_name(path: FilePath) -> str:
    """What a message calls a file."""
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


@lru_cache(maxsize=1 << 12)
def is_invisible(character: str) -> bool:
    """Whether a character is a space, a control character or of zero width."""
    if character.isspace() or unicodedata.category(character) in ("Cf", "Cc"):
        return True
    return _INVISIBLE.search(unicodedata.name(character, "")) is not None


def is_blank(text: str) -> bool:
    """Whether a reader would see nothing in it."""
    return all(map(is_invisible, text))


def fault_in(text: str, encoding: str | None = None) -> str | None:
    """Why what was read from a file is no text. A command that has --encoding gives its value."""
    flag = ", or name its encoding, as in --encoding {}" * bool(encoding)
    if "\0" in text:
        advice = f"save it in the UTF-8 encoding{flag.format('utf-16')}"
        return f"this line has a NUL character. Remove it, or if the file is in UTF-16, {advice}."
    if not text.isascii() and _UNDECODABLE.search(text):
        advice = f"Save it in the UTF-8 encoding{flag.format('windows-1252')}"
        return f"this is not {(encoding or UTF8).upper()} text. {advice}."
    return None


def clean_lines(
    lines: Iterable[str], name: str, encoding: str | None = None, report: Report | None = None
) -> Iterator[str]:
    """Yield each line without its ending, byte-order mark or colour codes, with accents composed.

    A line of invisible characters comes out as white space, like any other blank line. So does one
    that is no text, if there is a `report` for it. NULs in the first line show a binary file.
    """
    for number, line in enumerate(lines, 1):
        line = COLOUR_CODE.sub("", line)
        if fault := fault_in(line, encoding):
            if not report or (number == 1 and line.count("\0") > 1):
                raise DrsError(f"{name}:{number}: {fault}")
            report(number, fault)
            line = ""
        line = unicodedata.normalize("NFC", line.lstrip("\ufeff"))
        yield ("".join(filter(str.isspace, line)) if is_blank(line) else line).rstrip("\r\n")


def read_lines(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """Stream the clean lines of a file, or of standard input for ``-``."""
    name = display_name(path)
    with _opened(path, encoding) as file:
        yield from clean_lines(_within(file, name), name, encoding)


def cut_lines(path: FilePath, longest: int | None, encoding: str) -> Iterator[str]:
    """A file's lines, unchecked. A long one gives only its start, still over `longest`."""
    with _opened(path, encoding) as file:
        yield from file if longest is None else _starts(file, MOST_COMPOSED * (longest + 2))


def raw_lines(path: FilePath, encoding: str, longest: int = LONGEST_LINE) -> Iterator[str]:
    """A file's lines with their endings, unchecked. `fault_in` checks a line's encoding."""
    with _opened(path, encoding, newline="") as file:
        for line in _within(file, display_name(path), longest):
            yield line.removeprefix("\ufeff")


def read_bytes(path: FilePath, most: int) -> bytes:
    """All of a file, unless that is over `most` bytes."""
    with opened_bytes(path) as file:
        blocks = islice(iter(lambda: file.read(_BLOCK), b""), most // _BLOCK + 1)
        if len(content := b"".join(blocks)) > most:
            raise DrsError(f"{display_name(path)}: this file is over the limit of {most:,} bytes.")
        return content


@contextmanager
def opened_bytes(path: FilePath) -> Iterator[Any]:
    """Open a file, or standard input for ``-``. One that ends in ``.gz`` is unpacked."""
    piped, name = path == STANDARD_STREAM, display_name(path)
    try:
        with open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped) as file:
            if not name.lower().endswith(GZIP):
                yield file
                return
            unpacked = gzip.GzipFile(fileobj=file)
            most = max(FREELY_UNPACKED, MOST_INFLATION * os.path.getsize(path))
            if unpacked.seek(most + 1) > most:
                raise DrsError(f"{name}: this unpacks to more than the limit of {most:,} bytes.")
            unpacked.seek(0)
            yield unpacked
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise DrsError(f"{name}: cannot read it: {cause}.") from error


@contextmanager
def _opened(path: FilePath, encoding: str | None, newline: str | None = None) -> Iterator[TextIO]:
    with opened_bytes(path) as file:
        try:
            yield io.TextIOWrapper(file, encoding or UTF8, "surrogateescape", newline)
        except UnicodeError as error:  # Only encodings with several bytes for ASCII get here.
            raise DrsError(f"{display_name(path)}: this is not {encoding} text.") from error


def _starts(file: TextIO, size: int) -> Iterator[str]:
    while start := file.readline(size):
        rest, shown = start, not is_blank(start)
        while len(rest) == size and rest[-1] != "\n":
            rest = file.readline(size)
            if not shown and (shown := not is_blank(rest)):
                start += rest  # Or a long indentation would pass for a blank line.
        yield start


def _within(file: TextIO, name: str, longest: int = LONGEST_LINE) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), 1):
        if len(line) > longest and line[-1] != "\n":
            raise DrsError(
                f"{name}:{number}: this line is over the limit of {longest:,} characters."
            )
        yield line


def unquoted(cell: str) -> str:
    """A cell without the quotes that a spreadsheet puts around it and doubles within it."""
    cell = cell.strip()
    saved = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if saved else cell

"""Reading text as people save it."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TextIO

from fairseq_drs.base.errors import DrsError

FilePath = str | os.PathLike[str]
STANDARD_STREAM = "-"
LONGEST_LINE = 30_000_000  # Characters. The largest DRS that a file may hold takes a third of it.
_UNDECODABLE = re.compile("[\udc80-\udcff]")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")  # As in text that was saved from a terminal.
_INVISIBLE = re.compile(r"VARIATION SELECTOR|GRAPHEME JOINER|HANGUL .*FILLER")
MOST_COMPOSED = 4  # The characters that can make up one accented letter.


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


def fault_in(text: str) -> str | None:
    """Why what was read from a file is no text."""
    if not text.isascii() and _UNDECODABLE.search(text):
        return "this is not UTF-8 text. Save it in the UTF-8 encoding."
    if "\0" in text:
        return (
            "this line has a NUL character. Remove it, or if the file is in UTF-16, save it in "
            "the UTF-8 encoding."
        )
    return None


def clean_lines(lines: Iterable[str], name: str) -> Iterator[str]:
    """Yield each line without its ending, byte-order mark or colour codes, with accents composed.

    A line of invisible characters comes out as white space, like any other blank line.
    """
    for number, line in enumerate(lines, 1):
        line = COLOUR_CODE.sub("", line)
        if fault := fault_in(line):
            raise DrsError(f"{name}:{number}: {fault}")
        line = unicodedata.normalize("NFC", line.lstrip("\ufeff"))
        yield ("".join(filter(str.isspace, line)) if is_blank(line) else line).rstrip("\r\n")


def read_lines(
    path: FilePath, longest: int | None = LONGEST_LINE, cut: bool = False
) -> Iterator[str]:
    """Stream the clean lines of a UTF-8 file, or of standard input for ``-``.

    A line of over `longest` characters is refused. With `cut` it gives its start instead, which is
    still over that length. Either way it is never held whole.
    """
    name = display_name(path)
    with _opened(path) as file:
        if longest is None:
            yield from clean_lines(file, name)
        elif cut:
            yield from clean_lines(_starts(file, MOST_COMPOSED * (longest + 2)), name)
        else:
            yield from clean_lines(_within(file, longest, name), name)


def raw_lines(path: FilePath) -> Iterator[str]:
    """A file's lines with their endings, unchecked. `fault_in` checks a line's encoding."""
    with _opened(path, newline="") as file:
        for line in _within(file, LONGEST_LINE, display_name(path)):
            yield line.removeprefix("\ufeff")


@contextmanager
def _opened(path: FilePath, newline: str | None = None) -> Iterator[TextIO]:
    piped = path == STANDARD_STREAM
    try:
        with open(
            sys.stdin.fileno() if piped else path,
            encoding="utf-8",
            errors="surrogateescape",
            newline=newline,
            closefd=not piped,
        ) as file:
            yield file
    except OSError as error:
        raise DrsError(f"{display_name(path)}: cannot read it: {error.strerror}.") from error


def _starts(file: TextIO, size: int) -> Iterator[str]:
    while start := file.readline(size):
        rest, shown = start, not is_blank(start)
        while len(rest) == size and rest[-1] != "\n":
            rest = file.readline(size)
            if not shown and (shown := not is_blank(rest)):
                start += rest  # Or a long indentation would pass for a blank line.
        yield start


def _within(file: TextIO, longest: int, name: str) -> Iterator[str]:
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

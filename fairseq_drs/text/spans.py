"""Places in a text, and in the file that it came from."""

import re
from typing import NamedTuple

Span = tuple[int, int]  # The start and the end of some characters.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class Place(NamedTuple):
    """Where a text stood in the input: lines from 1, each with an offset in that line."""

    line: int
    start: int
    end_line: int
    end: int


def one_line(text: str) -> str:
    """The text with a space for each control character, so that offsets hold."""
    return _UNPRINTABLE.sub(" ", text)

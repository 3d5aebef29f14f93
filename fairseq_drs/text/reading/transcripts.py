"""The turns of a transcript, each of which starts like ``Anna Lind: ...``."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from fairseq_drs.base.textfiles import is_blank
from fairseq_drs.text.document import Document

_CLOCK = r"(?:[\[(]?\d\d?(?::\d\d){1,2}(?:[.,]\d+)?[\])]?\s?)?"
_TURN = re.compile(
    rf"\s{{0,9}}{_CLOCK}(?:- )?(?P<name>[^\W\d_][\w.'’ -]{{0,50}}?) ?(?:\([^()]{{1,40}}\) ?)?"
    rf"{_CLOCK}:(?:\s+|$|(?=[A-Z]))"
)
_PARTICLES = frozenset("van von de der den di da del du la le al bin of the".split())
_LONGEST_NAME = 5  # In words.


def turn_of(line: str) -> tuple[str, str] | None:
    """A speaker and their words. "The reason is this: we left" is no turn."""
    if found := _TURN.match(line.replace("\xa0", " ")):
        words = [word for word in found["name"].split() if word not in _PARTICLES]
        named = all(not word[0].islower() for word in words)
        if named and 0 < len(words) <= _LONGEST_NAME:
            return " ".join(found["name"].split()), line[found.end() :]
    return None


def turns(lines: Iterable[tuple[int, str]], longest: int | None) -> Iterator[Document]:
    """Yield each turn as a document. Lines past `longest` characters are not kept."""
    speaker, start, length = None, 1, 0
    said: list[str] = []
    for number, line in lines:
        if turn := turn_of(line):
            yield from _turn(said, speaker, start)
            (speaker, line), start, said, length = turn, number, [], 0
        elif not speaker and not said:
            start = number
        if (said or not is_blank(line)) and (longest is None or length <= longest):
            said.append(line)
            length += len(line) + 1
    yield from _turn(said, speaker, start)


def turns_within(document: Document) -> Iterator[Document]:
    """The turns within a page or a record, which all get its line number."""
    for turn in turns(enumerate(document.text.splitlines()), None):
        yield replace(document, text=turn.text, speaker=turn.speaker or document.speaker)


def _turn(lines: list[str], speaker: str | None, line: int) -> Iterator[Document]:
    if lines:
        yield Document("\n".join(lines).strip(), speaker=speaker, line=line)

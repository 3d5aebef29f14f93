"""From the lines of a file to the texts that get a DRS each: lines, paragraphs or sentences."""

import io
import re
import sys
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple

from fairseq_drs.text.boundaries import sentence_places
from fairseq_drs.text.characters import Plain, plain
from fairseq_drs.text.english import differs_with_hyphen, is_word
from fairseq_drs.text.sentences import Limit, tokenize
from fairseq_drs.text.spans import Place, Span
from fairseq_drs.textfiles import is_blank

_WINDOW = 5000  # Characters that are cut into sentences at a time.
_GAP = re.compile(r"\s{20,}")
_BROKEN = re.compile(r"([^\W\d_]{1,60})([-\u2010\xad])$")
_FIRST_WORD = re.compile(r"[^\W\d_]{1,60}")
_CONJUNCTIONS = frozenset("and or to und oder bis en of tot".split())  # As in "pre- and post-war".

OnDoubt = Callable[[int, str], None]  # Gets a line's number, and what is ambiguous there.


class Piece(NamedTuple):
    """A text that gets one DRS, and where it stood."""

    text: str
    place: Place


@dataclass
class _Joined:
    """Lines as one text. An origin is a line's offset there, its number, and its indentation."""

    parts: list[str] = field(default_factory=list)
    origins: list[tuple[int, int, int]] = field(default_factory=list)
    length: int = 0

    def add(self, number: int, line: str, language: str, on_doubt: OnDoubt) -> None:
        stretch = line.strip()
        if self.parts:
            before = self.parts.pop()
            self.parts.append(_continued(before, stretch, language))
            if language == "en" and len(self.parts[-1]) < len(before):
                if doubt := _two_readings(before, stretch):
                    on_doubt(self.origins[-1][1], doubt)
            self.length += len(self.parts[-1]) - len(before)
        self.origins.append((self.length, number, line.index(stretch)))
        self.parts.append(stretch)
        self.length += len(stretch)

    def place(self, start: int, end: int) -> Place:
        def position(offset: int) -> tuple[int, int]:
            at, line, column = self.origins[bisect_right(self.origins, (offset + 1,)) - 1]
            return line, column + offset - at

        last_line, last = position(end - 1)
        return Place(*position(start), last_line, last + 1)


def pieces_of(
    lines: Iterable[tuple[int, str]],
    language: str,
    paragraphs: bool,
    sentences: bool,
    limit: Limit,
    on_doubt: OnDoubt,
) -> Iterator[Piece]:
    """`lines` are numbered, and have their accents composed. Blank ones give nothing.

    Unless it is cut into sentences, a paragraph keeps only enough lines to be over the `limit`.
    """
    longest = sys.maxsize if sentences else limit.characters
    for joined in _documents(lines, language, paragraphs, longest, on_doubt):
        text = "".join(joined.parts)
        for start, end in sentence_spans(text, language) if sentences else [(0, len(text))]:
            yield Piece(text[start:end], joined.place(start, end))


def _documents(
    lines: Iterable[tuple[int, str]],
    language: str,
    paragraphs: bool,
    longest: int,
    on_doubt: OnDoubt,
) -> Iterator[_Joined]:
    joined = _Joined()
    for number, line in lines:
        if (filled := not is_blank(line)) and joined.length <= longest:
            joined.add(number, line, language, on_doubt)
        if joined.parts and not (paragraphs and filled):
            yield joined
            joined = _Joined()
    if joined.parts:
        yield joined


def _continued(line: str, following: str, language: str) -> str:
    """A line with what joins it to the next: a space, its hyphen, or nothing in place of that."""
    broken, rest = _BROKEN.search(line[-61:]), _FIRST_WORD.match(following)
    if not broken:
        return line if re.search(r"\w[-—]$", line) and following[0].isalnum() else f"{line} "
    if broken[2] == "\xad":
        return line[:-1]
    if not rest:
        return line
    head, tail = (plain(part).text.lower() for part in (broken[1], rest[0]))
    if language == "en" and is_word(head + tail):
        return line[:-1]
    if rest[0] in _CONJUNCTIONS and following[rest.end() : rest.end() + 1] == " ":
        return f"{line} "
    compound = language == "en" and (is_word(f"{head}-{tail}") or is_word(head) and is_word(tail))
    named = rest[0][0].isupper() != broken[1].isupper()  # Anglo-Saxon and EU-weit, but not HEL-LO.
    return line if compound or named else line[:-1]


def _two_readings(line: str, following: str) -> str | None:
    """What to say of a word that lost its hyphen, if with it the word would be another."""
    broken, rest = _BROKEN.search(line[-61:]), _FIRST_WORD.match(following)
    if not broken or not rest or broken[2] == "\xad":
        return None
    if not differs_with_hyphen(broken[1].lower(), rest[0].lower()):
        return None
    joined, apart = broken[1] + rest[0], f"{broken[1]}-{rest[0]}"
    return f"the broken word is read as {joined!r}. If it is {apart!r}, put that on one line."


def sentence_spans(text: str, language: str) -> Iterator[Span]:
    """Where each sentence stands, in a text of any length."""
    # A long gap could fill a window, and part a mark from the word that follows it.
    squeezed = Plain(text).edited((*gap.span(), " ") for gap in _GAP.finditer(text))
    return map(squeezed.origin, _windowed_spans(squeezed.text, language))


def _windowed_spans(text: str, language: str) -> Iterator[Span]:
    start = cursor = 0  # Of the sentence under way, and of the words that are still to read.
    while cursor < len(text):
        limit = cursor + _WINDOW
        if limit < len(text):
            limit = max(text.rfind(" ", cursor + _WINDOW // 2, limit), 0) or limit
        window = tokenize(text[cursor:limit], language)
        spans = window.spans
        found = list(sentence_places(window.words, window.spaced, language))
        # What follows the window may undo a cut that is near its end.
        sure = [each for each in found[1:] if limit >= len(text) or each.start < len(spans) - 8]
        for places in sure:
            following = cursor + spans[places.start][0]
            yield from _trimmed(text, start, following)
            start = following
        if limit >= len(text):
            break
        cursor = start if sure else cursor + (spans[-16][0] if len(spans) > 32 else limit - cursor)
    yield from _trimmed(text, start, len(text))


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    if stretch := text[start:end].strip():
        first = text.index(stretch, start)
        yield first, first + len(stretch)


def numbered_lines(texts: Iterable[str], paragraphs: bool) -> Iterator[tuple[int, str]]:
    """Each text is a line. For `paragraphs`, one with several lines is a file of its own."""
    numbers = count(1)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        text = unicodedata.normalize("NFC", text)
        lines = list(io.StringIO(text or " ", newline=None)) if paragraphs else [text]
        apart = [(0, "")] * (len(lines) > 1)
        yield from (*apart, *zip(islice(numbers, len(lines)), lines, strict=True), *apart)

"""The lines of plain text as documents: one for each line, for each paragraph, or for them all."""

import io
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice, pairwise

from fairseq_drs.base.textfiles import Report, is_blank
from fairseq_drs.text.characters import plain
from fairseq_drs.text.document import Document
from fairseq_drs.text.english import differs_with_hyphen, is_word
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members

_BROKEN = re.compile(r"([^\W\d_]{1,60})([-\u2010\xad])$")
_FIRST_WORD = re.compile(r"[^\W\d_]{1,60}")
_CONJUNCTIONS = frozenset("and or to und oder bis en of tot".split())  # As in "pre- and post-war".
_FULL = 0.85  # The share of the longest line that another line and the next word must reach.
_NARROWEST = 40  # Characters. No text is wrapped at less.
_LIST_ITEM = re.compile(r"\s*([-*•]|\w[.)]|\d\d[.)])\s")


@dataclass
class _Joined:
    """Lines as one text. An origin is a line's offset there, its number, and its indentation."""

    parts: list[str] = field(default_factory=list)
    origins: list[tuple[int, int, int]] = field(default_factory=list)
    length: int = 0

    def add(
        self, number: int, line: str, language: str, on_doubt: Report, apart: bool = False
    ) -> None:
        stretch = line.strip()
        if self.parts and apart:
            self.parts.append("\n\n")
            self.length += 2
        elif self.parts:
            before = self.parts.pop()
            self.parts.append(_continued(before, stretch, language))
            if language == "en" and len(self.parts[-1]) < len(before):
                if doubt := _two_readings(before, stretch):
                    on_doubt(self.origins[-1][1], doubt)
            self.length += len(self.parts[-1]) - len(before)
        self.origins.append((self.length, number, line.index(stretch)))
        self.parts.append(stretch)
        self.length += len(stretch)

    def document(self) -> Document:
        return Document("".join(self.parts), line=self.origins[0][1], origins=tuple(self.origins))


def line_documents(lines: Iterable[tuple[int, str]]) -> Iterator[Document]:
    """Blank lines give nothing."""
    return (Document(line, line=number) for number, line in lines if not is_blank(line))


def paragraph_documents(
    lines: Iterable[tuple[int, str]], language: str, longest: int | None, on_doubt: Report
) -> Iterator[Document]:
    """A document for each paragraph. Lines past `longest` characters are not kept."""
    joined = _Joined()
    for number, line in lines:
        if not is_blank(line):
            if longest is None or joined.length <= longest:
                joined.add(number, line, language, on_doubt)
        elif joined.parts:
            yield joined.document()
            joined = _Joined()
    if joined.parts:
        yield joined.document()


def whole_document(
    lines: Iterable[tuple[int, str]], language: str, longest: int | None, on_doubt: Report
) -> Iterator[Document]:
    """One document. A line that is not wrapped ends a paragraph, as a headline does."""
    kept, length = [], 0
    for number, line in lines:
        if not is_blank(line):
            kept.append((number, line))
            if longest is not None and (length := length + len(line.strip())) > 2 * longest:
                break
    pairs = [(one.strip(), other.strip()) for (_, one), (_, other) in pairwise(kept)]
    adjacent = [after == before + 1 for (before, _), (after, _) in pairwise(kept)]
    sure = [near and _goes_on(*pair, language) for near, pair in zip(adjacent, pairs, strict=True)]
    # Only in a file that is surely wrapped somewhere does a full line show the same.
    width = _FULL * max(_NARROWEST, *(len(line) for line, _ in pairs)) if any(sure) else math.inf
    joined = _Joined()
    for place, (number, line) in enumerate(kept, -1):
        is_full = place >= 0 and len(pairs[place][0]) + len(line.split()[0]) >= width
        is_wrapped = place < 0 or sure[place] or (adjacent[place] and is_full)
        is_item = _LIST_ITEM.match(line) and (place < 0 or not sure[place])
        joined.add(number, line, language, on_doubt, apart=bool(is_item) or not is_wrapped)
    if kept:
        yield joined.document()


def _goes_on(line: str, following: str, language: str) -> bool:
    """Whether the words on the two sides of a line break show that it lies within a sentence."""
    is_open = line[-1] in ",-\xad" or line.split()[-1] in members(language, Is.FUNCTION_WORD)
    return is_open or (following[0].islower() and not _LIST_ITEM.match(following))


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


def numbered_lines(texts: Iterable[str], paragraphs: bool) -> Iterator[tuple[int, str]]:
    """Number texts as the lines of a file. With `paragraphs`, a text may have several."""
    numbers = count(1)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        text = unicodedata.normalize("NFC", text)
        lines = list(io.StringIO(text or " ", newline=None)) if paragraphs else [text]
        apart = [(0, "")] * (len(lines) > 1)
        yield from (*apart, *zip(islice(numbers, len(lines)), lines, strict=True), *apart)

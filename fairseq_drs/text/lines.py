"""The lines of plain text as documents: one for each line, or for each paragraph."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice

from fairseq_drs.base.textfiles import is_blank
from fairseq_drs.text.characters import plain
from fairseq_drs.text.document import Document
from fairseq_drs.text.english import differs_with_hyphen, is_word

_BROKEN = re.compile(r"([^\W\d_]{1,60})([-\u2010\xad])$")
_FIRST_WORD = re.compile(r"[^\W\d_]{1,60}")
_CONJUNCTIONS = frozenset("and or to und oder bis en of tot".split())  # As in "pre- and post-war".

OnDoubt = Callable[[int, str], None]  # Gets a line's number, and what is ambiguous there.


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

    def document(self) -> Document:
        return Document("".join(self.parts), line=self.origins[0][1], origins=tuple(self.origins))


def line_documents(lines: Iterable[tuple[int, str]]) -> Iterator[Document]:
    """Blank lines give nothing."""
    return (Document(line, line=number) for number, line in lines if not is_blank(line))


def paragraph_documents(
    lines: Iterable[tuple[int, str]], language: str, longest: int | None, on_doubt: OnDoubt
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

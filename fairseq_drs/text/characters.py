"""Text as keyboards, PDFs and web pages spell it, turned into the plain spelling that models know.

Unicode's own names and decompositions say which characters stand for which.
"""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html.entities import html5
from itertools import pairwise
from typing import NamedTuple

from fairseq_drs.base.textfiles import is_invisible
from fairseq_drs.text.spans import Span

_APOSTROPHE = re.compile(
    r"APOSTROPHE$|SINGLE .*QUOTATION MARK|^(REVERSED |MODIFIER LETTER )?PRIME$|SALTILLO$"
    r"|^(FULLWIDTH |MODIFIER LETTER )?(ACUTE|GRAVE) ACCENT$|^GREEK (OXIA|VARIA|PSILI|KORONIS)$"
    r"|^MODIFIER LETTER (TURNED COMMA|REVERSED COMMA|VERTICAL LINE|(LEFT|RIGHT) HALF RING)$"
)
_QUOTE = re.compile(r"QUOTATION MARK|DOUBLE (PRIME|APOSTROPHE)$")
_HYPHEN = re.compile(r"HYPHEN(-MINUS| BULLET)?$|MINUS SIGN$|^(FIGURE|EN) DASH$")
_LIGATURE = re.compile(r"LATIN (SMALL|CAPITAL) LIGATURE (\w+)$")
# Not raised or circled forms: ten squared is not 102.
_SAME_MEANING = ("<compat>", "<wide>", "<narrow>", "<font>", "<small>", "<fraction>")
_ORDINARY = re.compile(r"[ -%(-_a-~]*")
_UNUSUAL = re.compile(r"[^ -_a-~]")
# Scraped text is often escaped twice. Without its semicolon, "&not" is more likely the text's own.
_REFERENCE = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});")
_DOUBLED = re.compile("''")


class Plain(NamedTuple):
    """A text in plain spelling. `origins` has each character's span in the text as it was."""

    text: str
    origins: Sequence[Span] | None = None  # None if every character kept its place.

    def origin(self, span: Span) -> Span:
        start, end = span
        if self.origins is None:
            return span
        if start == end:
            place = self.origins[start - 1][1] if start else 0
            return place, place
        return self.origins[start][0], self.origins[end - 1][1]

    def edited(self, edits: Iterable[tuple[int, int, str]]) -> Plain:
        """The text with these stretches, in order, replaced. An empty one is an insertion."""
        if not (edits := list(edits)):
            return self
        if all(end - start == len(new) == 1 for start, end, new in edits):
            characters = list(self.text)
            for start, _, new in edits:
                characters[start] = new
            return Plain("".join(characters), self.origins)
        before = self.origins or list(pairwise(range(len(self.text) + 1)))
        text, origins, cursor = [], list[Span](), 0
        for start, end, new in edits:
            text += [self.text[cursor:start], new]
            origins += [*before[cursor:start], *[self.origin((start, end))] * len(new)]
            cursor = end
        return Plain("".join(text) + self.text[cursor:], [*origins, *before[cursor:]])


def plain(text: str) -> Plain:
    """The text in the spelling that models read, with the way back to its own offsets."""
    if _ORDINARY.fullmatch(text):
        return Plain(text)
    found = Plain(text).edited(references(text))
    found = found.edited(
        (*odd.span(), spelling)
        for odd in _UNUSUAL.finditer(found.text)
        if (spelling := _plain_at(found.text, odd.start())) != odd[0]
    )
    return found.edited((*two.span(), '"') for two in _DOUBLED.finditer(found.text))


def references(text: str) -> Iterator[tuple[int, int, str]]:
    """The span of each HTML character reference, such as ``&#39;``, with its character."""
    for found in _REFERENCE.finditer(text):
        if (name := found[1])[0] == "#" or f"{name};" in html5:
            yield *found.span(), html.unescape(f"&{name};")
        elif found[0].startswith("&amp;"):
            yield found.start(), found.start(1), "&"


def _plain_at(text: str, place: int) -> str:
    spelling = _plain_character(text[place])
    # 2½ is two and a half, and not 21/2.
    mixed = "/" in spelling and len(spelling) > 1 and text[place - 1 : place].isdigit()
    return f" {spelling}" if mixed else spelling


@lru_cache(maxsize=1 << 12)
def _plain_character(character: str) -> str:
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    if character.isspace():
        return " "
    if is_invisible(character):
        return ""
    if category[0] != "M":  # Combining marks are named after the signs that they look like.
        if _APOSTROPHE.search(name) and "DOUBLE" not in name and " BY " not in name:
            return "'"
        if _QUOTE.search(name):
            return '"'
        if _HYPHEN.search(name) and "PLUS" not in name:
            return "-"
    if name in ("FRACTION SLASH", "DIVISION SLASH"):
        return "/"
    if unicodedata.decomposition(character).startswith(_SAME_MEANING):
        spelled = unicodedata.normalize("NFKC", character)
        if spelled[0] != " ":  # An accent that stands alone.
            return "".join(map(_plain_character, spelled))
    if ligature := _LIGATURE.match(name):
        return ligature[2].lower() if ligature[1] == "SMALL" else ligature[2].capitalize()
    return character

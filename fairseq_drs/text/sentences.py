"""Raw text as words, each with its place in the text."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from fairseq_drs.base.textfiles import MOST_COMPOSED
from fairseq_drs.text.abbreviations import is_abbreviation
from fairseq_drs.text.characters import Plain, plain
from fairseq_drs.text.english import with_apostrophes
from fairseq_drs.text.spans import Span

BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CLOSING = re.compile(r"[.,!?;:%)\]/]+|'(s|t|m|d|re|ve|ll|clock)?")
_ELIDED = re.compile(r"[^\W\d]+'")  # As in Italian "l'acqua".
_OPENING = frozenset("([$£€/")
_TREEBANK_MARKS = dict.fromkeys(("``", "''", "“", "”"), '"') | {"-LRB-": "(", "-RRB-": ")"}
_AMOUNT = r"[1-9]\d{0,3}(?:[.,]\d{1,3})?|0"
_RANGE = re.compile(rf"({_AMOUNT})(-)({_AMOUNT})")
_GLUED = re.compile(r"([A-Za-z][a-z]|\d)\.(?=([A-Z][a-z]+|[AI])\b)")  # As in "it ended.Then".
_DATE = re.compile(r"(\d{4})(-)(\d\d)(-)(\d\d)|(\d\d?)([.-])(\d\d?)(\7)(\d{4})")


class Limit(NamedTuple):
    """The longest text that is read."""

    words: int  # Between spaces.
    tokens: int  # Words and marks.
    characters: int

    def __str__(self) -> str:
        words = f"{self.words:,} words, " * (self.words < self.tokens)
        return (
            f"over the limit of {words}{self.tokens:,} words and marks, "
            f"or {self.characters:,} characters"
        )


# For a text that is read in one piece, and for one that is read sentence by sentence.
WHOLE, BY_SENTENCE = Limit(2000, 2000, 20_000), Limit(20_000, 40_000, 200_000)


@dataclass(frozen=True, slots=True)
class Sentence:
    """One tokenised document. `origin` is its split and its index there, if it has one."""

    text: str
    words: Sequence[str]
    origin: tuple[str, int] | None = None
    language: str = "en"
    limit: Limit = WHOLE

    @property
    def too_long(self) -> bool:
        words, tokens, characters = self.limit
        if len(self.text) > characters or len(self.words) > tokens:
            return True
        return len(self.words) > words and len(self.text.split()) > words

    @property
    def readable(self) -> Sentence:
        """The document as a model gets it, which is empty if it is over the limit."""
        return Sentence("", (), self.origin, self.language) if self.too_long else self

    @property
    def spans(self) -> list[Span]:
        return locate(self.words, self.text, self.language)

    @property
    def spaced(self) -> list[bool]:
        """Which words have white space before them."""
        text = _spelled(self.text, self.language).text
        return [text[start - 1 : start] == " " for start, _ in _places(self.words, text)]

    def openings(self, spans: Sequence[Span]) -> set[int]:
        """The places of the words that follow a blank line, given the words' `spans`."""
        return {bisect_left(spans, (gap.end(),)) for gap in BLANK_LINE.finditer(self.text)}


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesTokenizer

    tokenizer = MosesTokenizer(lang=language)
    # It would build the set of all lower-case letters again after each full stop.
    tokenizer.islower = lru_cache(1 << 8)(tokenizer.islower)
    return tokenizer


def tokenize(text: str, language: str, limit: Limit = WHOLE) -> Sentence:
    """Split a line with sacremoses. One over the limit is cut short, and split at its spaces."""
    text = text[: MOST_COMPOSED * (limit.characters + 2)]  # Still over the limit, if it was.
    text = unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))
    if len(text) > limit.characters:
        return Sentence(text, text.split(), None, language, limit)
    tokens = _moses(language).tokenize(_spelled(text, language).text, escape=False)
    tokens = [part for token in tokens for part in _unglued(token, language)]
    words = [part for word in _with_full_stops(tokens, language) for part in _parts(word)]
    return Sentence(text, words, None, language, limit)


@lru_cache(maxsize=8)
def _spelled(text: str, language: str) -> Plain:
    return with_apostrophes(plain(text)) if language == "en" else plain(text)


def _unglued(token: str, language: str) -> Sequence[str]:
    """Text from web pages and PDFs often lacks the space after a full stop."""
    if "." not in token or not _GLUED.search(token):
        return [token]
    tokens: list[str] = _moses(language).tokenize(_GLUED.sub(r"\1. ", token), escape=False)
    return tokens


def _with_full_stops(tokens: Sequence[str], language: str) -> list[str]:
    """Give abbreviations that Moses did not know their full stops back."""
    words: list[str] = []
    for token, following in zip_longest(tokens, tokens[1:], fillvalue=""):
        goes_on = token == "." and words and following[:1].isalnum()
        if goes_on and is_abbreviation(words[-1], following, language):
            words[-1] += token
        else:
            words.append(token)
    return words


def _parts(word: str) -> Sequence[str]:
    """A date or a range is several values, and a word can bring only one."""
    if word.isalpha():
        return [word]
    if date := _DATE.fullmatch(word):
        return [part for part in date.groups() if part]
    if ends := _RANGE.fullmatch(word):
        low, high = (float(end.replace(",", ".")) for end in ends.group(1, 3))
        # A score can fall, and a telephone number has three digits and then four.
        if low < high and (len(ends[1]), len(ends[3])) != (3, 4):
            return ends.groups()
    return [word]


def with_spaces(words: Sequence[str]) -> list[str]:
    """Each word with the space that usually goes before it, as an encoder saw text in training."""
    spaced: list[str] = []
    quoted = joins_next = False
    for index, word in enumerate(words):
        if word.isalnum():
            spaced.append(word if joins_next or not spaced else f" {word}")
            joins_next = False
            continue
        neighbours = "".join(words[index - 1 : index + 2 : 2])
        between_digits = word in (":", "-") and neighbours.isdecimal()
        closing = _CLOSING.fullmatch(word) or (word == '"' and quoted) or between_digits
        spaced.append(word if joins_next or closing or not spaced else f" {word}")
        quoted ^= word == '"'
        joins_next = (
            word in _OPENING
            or _ELIDED.fullmatch(word) is not None
            or between_digits
            or (word == '"' and quoted)
        )
    return spaced


def joined(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """The text of a treebank's tokens, and the span of each."""
    forms = [_TREEBANK_MARKS.get(token, token).replace("’", "'") for token in tokens]
    text, spans = "", []
    for form, spaced in zip(forms, with_spaces(forms), strict=True):
        text += form if form == "n't" else spaced
        spans.append((len(text) - len(form), len(text)))
    return text, spans


def locate(tokens: Sequence[str], text: str, language: str = "en") -> list[Span]:
    """Each token's character offsets. One that the text lacks gets an empty span."""
    spelled = _spelled(text, language)
    return [spelled.origin(span) for span in _places(tokens, spelled.text)]


def _places(tokens: Sequence[str], plain_text: str) -> list[Span]:
    spans = [(0, 0)]
    for token in tokens:
        cursor = spans[-1][1]
        start = cursor + plain_text.startswith(" ", cursor)
        if (
            token.isascii()
            and (token.isalnum() or token in ",.")
            and plain_text.startswith(token, start)
        ):
            spans.append((start, start + len(token)))
        else:
            spans.append(_find(plain(token).text, plain_text, cursor))
    return spans[1:]


def _find(token: str, text: str, cursor: int) -> Span:
    def is_next(start: int) -> bool:
        # Skipping a word would mean that the token is from later in the text.
        return start >= 0 and sum(c.isalnum() for c in text[cursor:start]) <= 1

    if is_next(start := text.find(token, cursor)):
        return start, start + len(token)
    # The PMB joins words into one token, as in Brad~Pitt and "blow torch" as blowtorch.
    loose = re.compile(r"\W*".join(re.escape(c) for c in token if c not in "~ "))
    found = loose.search(text, cursor)
    return found.span() if found and is_next(found.start()) else (cursor, cursor)


def carry_over(tags: Sequence[str], spans: Sequence[Span], targets: Sequence[Span]) -> list[str]:
    """For each target span, the tag of the span that overlaps it most, or else is nearest."""

    def tag_of(start: int, end: int) -> str:
        overlaps = [min(end, last) - max(start, first) for first, last in spans]
        return tags[overlaps.index(max(overlaps))]

    return [tag_of(*target) for target in targets]

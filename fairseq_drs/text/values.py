"""The numbers, dates and times that words may stand for, as the PMB writes them."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from fairseq_drs.text import clock, dates
from fairseq_drs.text.numerals import (
    CARDINAL,
    LEADING_WORDS,
    ORDINAL,
    SCALES,
    Numeral,
    numerals_at,
    spelled,
)

_SCORE_LINKS = frozenset(": - to zu a tegen".split())
_THREE_QUARTERS = ("dreiviertel", "driekwart")
_CURRENCIES = frozenset("$£€¥")
_MANY = {"en": "s", "de": "e", "nl": "en"}  # The ending of "millions", "Hunderte" and "duizenden".
_ITALIAN_MANY = {"centinaia": 100, "migliaia": 1000, "milioni": 10**6, "miliardi": 10**9}


class Value(NamedTuple):
    last: int  # The place of its last word.
    kind: str  # How the words were read.
    text: str  # The constant, without its quotes.


def values_at(words: Sequence[str], first: int, language: str) -> Iterator[Value]:
    """Each value that may start at this place of these lower-case words."""
    may_begin = may_begin_value(words[first], language)
    return _values_at(words, first, language) if may_begin else iter(())


def values_with_parts(words: Sequence[str], first: int, language: str) -> Iterator[Value]:
    """Those of `values_at`, the quarters of German and Dutch, and the half of "mezz'ora"."""
    yield from values_at(words, first, language)
    if language in ("de", "nl"):
        yield from (Value(*time) for time in clock.quarters_at(words, first, language))
        if words[first] in _THREE_QUARTERS:
            yield Value(first, "fraction decimal", "0.75")
    elif (language, words[first]) == ("it", "mezz'"):
        yield Value(first, CARDINAL, "0.5")


@lru_cache(maxsize=1 << 12)
def may_begin_value(word: str, language: str) -> bool:
    """Whether some value starts with this lower-case word. Most words begin none."""
    leads = word in LEADING_WORDS or word in clock.LEADING_WORDS or any(map(str.isdigit, word))
    if leads or not word.isalpha():
        return leads or any(_values_at([word], 0, language))
    return bool(
        word in clock.NAMED
        or dates.month_of(word, language)
        or dates.weekday_of(word, language)
        or dates.decade_at([word], 0, language)
        or _plural_scale(word, language)
        or numerals_at([word], 0, language)
    )


def _values_at(words: Sequence[str], first: int, language: str) -> Iterator[Value]:
    word = words[first]
    if month := dates.month_of(word, language):
        yield Value(first, "month", f"{month:02}")
    if weekday := dates.weekday_of(word, language):
        yield Value(first, "weekday", weekday)
    if decade := dates.decade_at(words, first, language):
        yield Value(first, "decade", decade)
    if word[0].isdigit():
        if parts := list(dates.date_part_at(words, first, language)):
            yield from (Value(first, f"date {kind}", text) for kind, text in parts)
            return
        if re.fullmatch(r"\d+-\d+", word):
            yield Value(first, "score -", word)
    if scale := _plural_scale(word, language):
        yield Value(first, "plural", str(2 * scale))  # The PMB's "millions" is more than two.
    for numeral in numerals_at(words, first, language):
        yield from _of_numeral(words, first, numeral)
        if numeral.kind == CARDINAL and numeral.value == int(numeral.value):
            yield from _of_two_numerals(words, numeral, language)
    yield from _fractions(words, first, language)
    yield from (Value(*time) for time in clock.times_at(words, first, language))


def with_later_half(words: Sequence[str], first: int) -> Iterator[tuple[int, str]]:
    """The last word and the value of the English number in "two days and a half"."""
    one = [Numeral(first, Decimal(1))] if words[first] in ("a", "an") else []
    for last, value, kind in (*one, *numerals_at(words, first, "en")):
        if kind == CARDINAL and tuple(words[last + 2 : last + 5]) == ("and", "a", "half"):
            yield last, _plain(value + Decimal("0.5"))


def _plural_scale(word: str, language: str) -> int | None:
    if language == "it":
        return _ITALIAN_MANY.get(word)
    singular = word.removesuffix(_MANY[language])
    many = singular != word or (language == "de" and word.endswith("en"))
    return SCALES[language].get(singular) if many else None


def _plain(value: Decimal) -> str:
    return format(value.normalize() + 0, "f")


def _of_numeral(words: Sequence[str], first: int, numeral: Numeral) -> Iterator[Value]:
    last, value, kind = numeral
    yield Value(last, kind, _plain(value))
    if first > 1 and words[first - 1] in _CURRENCIES and words[first - 2] == "-":
        yield Value(last, "negative amount", _plain(-value))
    if value in range(1, 10):  # Clauses pad days and years.
        yield Value(last, f"{kind} day", f"{int(value):02}")
    elif kind == CARDINAL and value in range(100, 1000) and last == first:
        yield Value(last, "year", f"{int(value):04}")


def _of_two_numerals(words: Sequence[str], one: Numeral, language: str) -> Iterator[Value]:
    link = "".join(words[one.last + 1 : one.last + 2])
    linked = link == "/" or link in _SCORE_LINKS
    for last, value, kind in numerals_at(words, one.last + 1 + linked, language):
        if kind != CARDINAL or value != int(value) or value < 0:
            continue
        first, second = int(one.value), int(value)
        if link == "/":
            yield Value(last, "fraction", f"{first}/{second}")
        elif linked:
            yield Value(last, f"score {link}", f"{first}-{second}")
        elif 11 <= first <= 20 and 10 <= second <= 99:
            yield Value(last, "spoken year", f"{first}{second}")


def _fractions(words: Sequence[str], first: int, language: str) -> Iterator[Value]:
    """As in "two-thirds", "a quarter", "zwei Drittel" and "due terzi"."""
    count, hyphen, part = words[first].partition("-")
    if not count:
        return
    last = first + (not hyphen)
    part = part or "".join(words[last : last + 1])
    counted = numerals_at(["1" if (language, count) == ("en", "a") else count], 0, language)
    if not counted or counted[0].kind != CARDINAL or counted[0].value not in range(1, 100):
        return
    if (parts := _denominator(part, language)) and (share := int(counted[0].value)) < parts:
        yield Value(last, "fraction", f"{share}/{parts}")
        if 100 % parts == 0:
            yield Value(last, "fraction decimal", _plain(Decimal(share) / parts))


def _denominator(word: str, language: str) -> int | None:
    word = word.removesuffix("s") if language == "en" else word
    if word in ("half", "quarter", "kwart"):
        return 2 if word == "half" else 4
    if language == "de":  # Drittel, from dritte.
        word = word.removesuffix("n").removesuffix("l") if word.endswith(("tel", "teln")) else ""
    found = spelled(word, language)
    return int(found.value) if found and found.kind == ORDINAL and found.value > 2 else None

"""Numbers in digits and in words, in each language's own spelling. Words are in lower case."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

CARDINAL, ORDINAL, PREFIX = "number", "ordinal", "prefix"
_LONGEST = 20  # In words.


def _table(text: str) -> dict[str, int]:
    """``"3 k mila; 6 m"`` gives powers of ten."""
    groups = map(str.split, text.split(";"))
    return {word: 10 ** int(power) for power, *words in groups for word in words}


SCALES = {
    "en": _table("2 hundred; 3 thousand; 6 million; 9 billion; 12 trillion") | {"dozen": 12},
    "de": _table(
        "2 hundert; 3 tausend; 6 million millionen; 9 milliarde milliarden; 12 billion billionen"
    )
    | {"dutzend": 12},
    "it": _table("3 mila; 6 milione milioni; 9 miliardo miliardi") | {"dozzina": 12, "dozzine": 12},
    "nl": _table("2 honderd; 3 duizend; 6 miljoen; 9 miljard; 12 biljoen") | {"dozijn": 12},
}
_SHORT_SCALES = _table("3 k tsd; 6 m mn mm mil mln mio; 9 b bn bln mrd mld; 12 tn trn")
_ONE = {"en": "a an", "de": "ein eine einen einem einer eines", "it": "un un'", "nl": "een"}
_MINUS = frozenset("minus negative meno min".split())
# No number alone, but the start of one.
LEADING_WORDS = _MINUS.union(*map(str.split, _ONE.values()))
_HALF = frozenset("half halb halbe halben halbes hälfte mezzo mezza metà halve helft".split())
_AND_A_HALF = {"en": ("and", "a"), "de": ("und", "ein"), "it": ("e",), "nl": ("en", "een")}
_ONE_AND_A_HALF = ("anderthalb", "eineinhalb", "anderhalf", "anderhalve")
_ORDINAL_ENDINGS = {"en": "st nd rd th", "de": ". te ter ten", "it": "º ª o a", "nl": "e de ste"}
_DIGITS = re.compile(r"([-+]?)(\d[\d.,]{0,30}(?<=\d)|\.\d{1,20})(\D.*)?", re.ASCII)
_CONVERTED = re.compile(r"(\d+(?:[.,]\d+)?)(\.|[a-zºª]{1,3})?")  # As text2num writes a number.
_TIMES = re.compile(r"(\w+?)(mal|maal|fach|fold)")  # As in dreimal and tenfold.
# Spellings that text2num lacks, each with one that it has.
_RESPELLED = {
    "en": (("sixtieth", "sixteeth"),),
    "it": (("centott", "centoott"), ("sedicesim", "dedicesim"), ("settantunes", "settanunes")),
    "nl": (("eeen", "eeën"), ("drieen", "drieën"), ("eén", "één")),
}


class Numeral(NamedTuple):
    """A number that some words spell."""

    last: int  # The place of its last word.
    value: Decimal
    kind: str = CARDINAL


def numerals_at(words: Sequence[str], first: int, language: str) -> list[Numeral]:
    """Each number that starts at this word."""
    if first >= len(words):
        return []
    word = words[first]
    if word in _MINUS and first + 1 < len(words) and words[first + 1] not in _MINUS:
        rest = numerals_at(words, first + 1, language)
        return [each._replace(value=-each.value) for each in rest if each.kind == CARDINAL]
    if word[-1].isdigit() or word[0].isdigit() or _DIGITS.match(word):
        found = list(_in_digits(words, first, language))
    else:
        found = list(dict.fromkeys(_in_words(words, first, language)))
    for numeral in found:  # The list grows, as from "two" to "two and a half" and its "million".
        if numeral.kind == CARDINAL and numeral.last - first < _LONGEST:
            found += [more for more in _longer(words, numeral, language) if more not in found]
    return found


def _decimal(digits: str, language: str) -> Decimal | None:
    """The language's own marks decide, unless only the other convention can read it."""
    conventions = [(",", "."), (".", ",")]
    for group, point in conventions if language == "en" else reversed(conventions):
        marks = re.escape(group), re.escape(point)
        whole = rf"[1-9]\d{{0,2}}({marks[0]}\d\d)*({marks[0]}\d{{3}})+|\d*"
        if re.fullmatch(rf"({whole})({marks[1]}\d+)?", digits):
            return Decimal(digits.replace(group, "").replace(point, "."))
    return None


def _in_digits(words: Sequence[str], first: int, language: str) -> Iterator[Numeral]:
    if not (parts := _DIGITS.fullmatch(words[first])):
        return
    sign, digits, ending = parts.groups("")
    last = first
    while (value := _decimal(digits, language)) is not None:
        value = -value if sign == "-" else value
        if ending in _ORDINAL_ENDINGS[language].split() or words[last + 1 : last + 2] == ["°"]:
            yield Numeral(last, value, ORDINAL)
        if ending in _SHORT_SCALES:
            yield Numeral(last, value * _SHORT_SCALES[ending])
        if not ending or ending == ".":
            yield Numeral(last, value)
        elif ending not in _ORDINAL_ENDINGS[language].split() and ending.lstrip("-")[:1].isalpha():
            yield Numeral(last, value, PREFIX)  # As in 5kg and 10-year.
        # Spaces or apostrophes may group digits, as in 10 000.
        following = words[last + 1 : last + 3]
        skip = following[:1] == ["'"]
        group = re.fullmatch(r"'?(\d{3}(?:[.,]\d+)?)(\D*)", "".join(following[skip : skip + 1]))
        opens = len(digits) <= 3 or last > first
        if ending or not group or not digits.isdigit() or not opens or len(digits) > 18:
            return
        last, digits, ending = last + 1 + skip, digits + group[1], group[2]


def _in_words(words: Sequence[str], first: int, language: str) -> Iterator[Numeral]:
    word, following = words[first], "".join(words[first + 1 : first + 2])
    if word in _HALF:
        yield Numeral(first, Decimal("0.5"))
        if following in _ONE[language].split():  # Half a million.
            yield Numeral(first + 1, Decimal("0.5"))
    elif word in _ONE_AND_A_HALF:
        yield Numeral(first, Decimal("1.5"))
    elif word.endswith("einhalb") and (whole := spelled(word.removesuffix("einhalb"), language)):
        yield Numeral(first, whole.value + Decimal("0.5"))
    elif word in _ONE[language].split():
        if language != "en":  # The article is also the number.
            yield Numeral(first, Decimal(1))
        if following in SCALES[language] or following in _HALF:
            rest = numerals_at(words, first + 1, language)
            yield from (each for each in rest if each.kind == CARDINAL)
            yield from _spelled_from(words, first, language)
    elif spelled(word, language) or word in SCALES[language]:
        if word in SCALES[language]:
            yield Numeral(first, Decimal(SCALES[language][word]))
        yield from _spelled_from(words, first, language)
    elif times := _TIMES.fullmatch(word):
        if found := spelled(times[1], language):
            yield Numeral(first, found.value, PREFIX)
    elif "-" in word:
        parts = word.split("-")[:4]
        heads = (spelled("-".join(parts[:end]), language) for end in range(len(parts) - 1, 0, -1))
        if found := next(filter(None, heads), None):
            yield Numeral(first, found.value, PREFIX)  # As in ten-year.


def _spelled_from(words: Sequence[str], first: int, language: str) -> Iterator[Numeral]:
    for last in range(first, min(first + _LONGEST, len(words))):
        text = " ".join([each for each in words[first : last + 1] if each != ","])
        if words[last] != "," and (found := spelled(text, language)):
            yield found._replace(last=last)


@lru_cache(maxsize=1 << 10)
def spelled(text: str, language: str) -> Numeral | None:
    """The one number that these words spell, if they do."""
    for unknown, known in _RESPELLED.get(language, ()):
        text = text.replace(unknown, known)
    if len(text) > 200 or not text[:1].isalpha() or any(map(str.isdigit, text)):
        return None
    if language == "en" and text.partition(" ")[0] in SCALES["en"]:
        text = f"one {text}"
    if not (found := _CONVERTED.fullmatch(alpha2digit(text, language, 0.0))):
        return None
    return Numeral(0, Decimal(found[1].replace(",", ".")), ORDINAL if found[2] else CARDINAL)


def _longer(words: Sequence[str], numeral: Numeral, language: str) -> Iterator[Numeral]:
    last, value, _ = numeral
    following = words[last + 1 : last + 4]
    scale = "".join(following[:1]).rstrip(".")
    if times := SCALES[language].get(scale) or _SHORT_SCALES.get(scale):
        if abs(value) < times * 1000:
            yield Numeral(last + 1, value * times)
    link = _AND_A_HALF[language]
    if tuple(following[: len(link)]) == link and _HALF.intersection(following[len(link) :][:1]):
        yield Numeral(last + len(link) + 1, value + Decimal("0.5"))
    if mixed := re.fullmatch(r"([1-9]) / ([2-9])", " ".join(following)):  # 2 1/2
        yield Numeral(last + 3, round(value + Decimal(mixed[1]) / int(mixed[2]), 3))

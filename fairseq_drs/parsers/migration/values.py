"""Numbers, dates and times, as version 1 of the candidates reads them."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

_LONGEST = 9  # In words, as in "nine hundred and ninety-nine thousand two hundred and one".

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SMALL = {word: n for n, word in enumerate(_UNITS)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12}
_ORDINALS = {"first": "one", "second": "two", "third": "three", "fifth": "five"}
_ORDINALS |= {"eighth": "eight", "ninth": "nine", "twelfth": "twelve"}
_FRACTIONS = {"half": Decimal("0.5"), "quarter": Decimal("0.25")}
_MONTHS = """january february march april may june july august september october november
    december""".split()
_DIGITS = re.compile(r"-?(\d{1,3}(,\d{3}){1,6}|\d{1,20})(\.\d{1,20})?|\.\d{1,20}", re.ASCII)
_GLUED = re.compile(r"(?<=\d)(?=[a-z])|(?<=\w)-")
_FIRST_WORDS = frozenset([*_SMALL, *_SCALES, *_FRACTIONS, "a", "an", "minus"])

_Value = tuple[str, str]  # How the words were read, and the constant without its quotes.


def values_at(words: Sequence[str], first: int, _: str) -> Iterator[tuple[int, str, str]]:
    """The last word, the kind and the constant of each value that may start here, in English."""
    longest = _LONGEST if _may_start(words[first]) else 1
    for last in range(first, min(first + longest, len(words))):
        yield from ((last, *value) for value in _values(words[first : last + 1]))


def _may_start(word: str) -> bool:
    """Whether a value of several words can start with this lower-case one."""
    first = _cardinal(_GLUED.split(word)[0])
    return first in _FIRST_WORDS or bool(_DIGITS.match(first))


def _values(words: Sequence[str]) -> Iterator[_Value]:
    """What these lower-case words, taken together, may mean."""
    parts = [part for word in words for part in _GLUED.split(word)]
    if len(words) == 1:
        yield from _of_one_word(words[0], parts)
    ordinal = parts[-1] in ("st", "nd", "rd", "th") or _cardinal(parts[-1]) != parts[-1]
    cardinal = [*parts[:-1], _cardinal(parts[-1])] if ordinal else parts
    if (value := _value([part for part in cardinal if part])) is not None:
        yield from _of_number(value, "ordinal" if ordinal else "number")
    yield from _of_two_numbers(parts)


def _of_one_word(word: str, parts: Sequence[str]) -> Iterator[_Value]:
    for number, month in enumerate(_MONTHS, 1):
        if word.rstrip(".") in (month, month[:3], month[:4]):
            yield "month", f"{number:02}"
    if decade := re.fullmatch(r"'?(\d\d)?(\d)0s", word):
        yield "decade", f"{decade[1] or 19}{decade[2]}X"
    elif word.endswith("ties") and f"{word[:-3]}y" in _TENS:
        yield "decade", f"19{_SMALL[f'{word[:-3]}y'] // 10}X"
    elif word[-1] == "s" and word[:-1] in _SCALES:
        yield "plural", str(2 * _SCALES[word[:-1]])
    elif len(parts) > 1 and parts[-1].isalpha() and (value := _value(parts[:-1])) is not None:
        yield from _of_number(value, "prefix")  # As in "ten-year" and "5pm".


def _of_number(value: Decimal, kind: str) -> Iterator[_Value]:
    yield kind, format(value.normalize(), "f")
    if value == int(value) and value >= 0:
        if 1 <= value <= 9:
            yield f"{kind} day", f"{int(value):02}"
        if kind == "number" and 100 <= value <= 999:
            yield "year", f"{int(value):04}"
        if kind != "ordinal":
            yield from _clock(int(value), 0, "hour")


def _of_two_numbers(parts: Sequence[str]) -> Iterator[_Value]:
    if len(parts) == 1:
        parts = re.split(r"(\.)(?=\d\d$)", parts[0])
    for cut in range(1, len(parts)):
        link = parts[cut] if parts[cut] in (*":./", "to", "till", "past", "after") else ""
        before = [part for part in parts[:cut] if part not in ("minutes", "minute")]
        first, second = _value(before), _value(parts[cut + bool(link) :])
        if first is None or second is None or second != int(second):
            continue
        minutes = int(first * 60 if first < 1 else first)
        if link in ("past", "after"):
            yield from _clock(int(second), minutes, "past")
        elif link in ("to", "till") and second > 0:
            yield from _clock(int(second) - 1 or 12, 60 - minutes, "to")
        elif link != "/" and first == int(first) and (link or second >= 10):
            yield from _clock(int(first), int(second), f"minutes{link}")
        if link == "/":
            yield "fraction", f"{first}/{second}"
        elif link in (":", "to", ""):
            yield f"score{link}", f"{first}-{second}"
        if not link and 11 <= first <= 20 and 10 <= second <= 99:
            yield "spoken year", f"{first}{second}"


def _clock(hour: int, minutes: int, kind: str) -> Iterator[_Value]:
    if 0 <= hour <= 24 and 0 <= minutes < 60:
        for half, shown in {"am": hour % 12, "pm": hour % 12 + 12}.items():
            if hour <= 12 or shown == hour % 24:
                yield f"clock {kind} {half}", f"{shown:02}:{minutes:02}"


def _cardinal(word: str) -> str:
    """The cardinal of an ordinal word; nothing for the ending of one in digits."""
    if word in ("st", "nd", "rd", "th"):
        return ""
    stem = _ORDINALS.get(word) or re.sub("ieth$", "y", word).removesuffix("th")
    return stem if stem in _SMALL or stem in _SCALES else word


def _value(parts: Sequence[str]) -> Decimal | None:
    """The one number that the parts spell, if they do."""
    if len(parts) > 1 and parts[0] == "minus":
        return None if (rest := _value(parts[1:])) is None else -rest
    if len(parts) > 3 and list(parts[-3:-1]) == ["and", "a"] and parts[-1] in _FRACTIONS:
        return None if (whole := _value(parts[:-3])) is None else whole + _FRACTIONS[parts[-1]]
    if scales := [place for place, part in enumerate(parts) if part in _SCALES]:
        place = max(scales, key=lambda place: _SCALES[parts[place]])
        before, scale, after = list(parts[:place]), _SCALES[parts[place]], parts[place + 1 :]
        before = before[:-1] if before[-1:] == ["a"] else before
        after = after[1:] if len(after) > 1 and after[0] == "and" else after
        times, added = _value(before or ["one"]), _value(after or ["zero"])
        return None if times is None or added is None or added >= scale else times * scale + added
    if len(parts) == 2 and parts[0] in _TENS and parts[1] in _UNITS[1:10]:
        return Decimal(_SMALL[parts[0]] + _SMALL[parts[1]])
    if len(parts) == 2 and parts[0] == "a":
        return _FRACTIONS.get(parts[1])
    if len(parts) != 1:
        return None
    if _DIGITS.fullmatch(parts[0]):
        return Decimal(parts[0].replace(",", ""))
    return Decimal(_SMALL[parts[0]]) if parts[0] in _SMALL else _FRACTIONS.get(parts[0])

"""Times of day, in digits and in each language's phrases. Words are in lower case."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_drs.text.numerals import CARDINAL, PREFIX, numerals_at

NAMED = dict.fromkeys("noon midday mittag mittags mezzogiorno middag".split(), 12)
NAMED |= dict.fromkeys("midnight mitternacht mezzanotte middernacht".split(), 0)
_QUARTER = frozenset("quarter viertel quarto kwart".split())
_ARTICLES = ("a", "ein", "un", "een")
LEADING_WORDS = _QUARTER.union(_ARTICLES)  # No time alone, but the start of one.
_MINUTES = frozenset("minute minutes minuten minuti minuut".split())
# What puts the minutes after the hour, or before it. Italian names the hour first.
_DIRECTIONS = {
    "en": {"past": 1, "after": 1, "to": -1, "till": -1, "before": -1},
    "de": {"nach": 1, "vor": -1},
    "nl": {"over": 1, "na": 1, "voor": -1},
    "it": {"e": 1, "meno": -1},
}
_DIGITAL = re.compile(r"(\d\d?) ?[:.hu] ?(\d\d)(?: : \d\d)?(?:[ap]\.?m\.?|h|u)?", re.ASCII)
_HALF_OF_DAY = re.compile(r"(?:^|\d)([ap])\.?m\.?$")


class Time(NamedTuple):
    last: int  # The place of its last word.
    minutes: int  # From midnight, or from noon if it is not `exact`.
    kind: str
    exact: bool = False


def times_at(words: Sequence[str], first: int, language: str) -> Iterator[tuple[int, str, str]]:
    """The last word, kind and value of each time that starts here, for both a.m. and p.m."""
    for last, minutes, kind, exact in _times(words, first, language):
        said = (_HALF_OF_DAY.search(word) for word in words[last : last + 2])
        half = next((found[1] for found in said if found), None)
        if exact and (half is None or minutes >= 13 * 60):
            readings = {"exact": minutes % 1440}
        else:
            readings = {"am": minutes % 720, "pm": minutes % 720 + 720}
            readings = {"said": readings[f"{half}m"]} if half else readings
        for name, value in readings.items():
            yield last, f"clock {kind} {name}", f"{value // 60:02}:{value % 60:02}"


def quarters_at(words: Sequence[str], first: int, language: str) -> Iterator[tuple[int, str, str]]:
    """In much of Germany, "viertel acht" is 7:15, and "dreiviertel acht" 7:45."""
    apart = list(words[first : first + 2]) == ["drei", "viertel"]
    before = 15 if apart else {"viertel": 45, "dreiviertel": 15}.get(words[first])
    for hour in _hours(words, first + 1 + apart, language) if before else ():
        if hour.kind == "hour" and not hour.exact and "drei" not in words[first - 1 : first]:
            for name, offset in (("am", 0), ("pm", 720)):
                value = (hour.minutes - (before or 0)) % 720 + offset
                yield hour.last, f"clock half {name}", f"{value // 60:02}:{value % 60:02}"


def _times(words: Sequence[str], first: int, language: str) -> Iterator[Time]:
    for length in (1, 3, 5) if words[first][0].isdigit() else ():
        found = _DIGITAL.fullmatch(" ".join(stretch := words[first : first + length]))
        if found and len(stretch) == length and int(found[1]) <= 24 and int(found[2]) < 60:
            exact = found[1][0] == "0" or int(found[1]) > 12
            yield Time(first + length - 1, 60 * int(found[1]) + int(found[2]), "digits", exact)
    for hour in _hours(words, first, language):
        yield hour
        if hour.kind == "hour":
            yield from _with_minutes(words, hour, language)
    for last, minutes in _minutes(words, first, language) if language != "it" else ():
        if sign := _DIRECTIONS[language].get("".join(words[last + 1 : last + 2])):
            for hour in _hours(words, last + 2, language):
                kind = "past" if sign > 0 else "to"
                yield hour._replace(minutes=hour.minutes + sign * minutes, kind=kind)


def _hours(words: Sequence[str], first: int, language: str) -> Iterator[Time]:
    word = "".join(words[first : first + 1])
    if word in NAMED:
        yield Time(first, 60 * NAMED[word], "named", exact=True)
    # "Halb neun" and "half negen" are half an hour before nine.
    halfway = (language, word) in (("de", "halb"), ("nl", "half"))
    for last, value, kind in numerals_at(words, first + halfway, language):
        said = kind == PREFIX and _HALF_OF_DAY.search(words[last])
        if (kind == CARDINAL or said) and value in range(25):
            minutes = 60 * int(value) - 30 * halfway
            yield Time(last, minutes, "half" if halfway else "hour", exact=value > 12)


def _with_minutes(words: Sequence[str], hour: Time, language: str) -> Iterator[Time]:
    """As in "eight thirty", "acht Uhr zehn" and "le otto meno un quarto"."""
    link = "".join(words[hour.last + 1 : hour.last + 2])
    sign = _DIRECTIONS["it"].get(link) if language == "it" else None
    linked = sign is not None or link in ("uhr", "uur", "oh")
    for last, minutes in _minutes(words, hour.last + 1 + linked, language):
        if linked or (minutes >= 10 and words[last] not in ("half", *_QUARTER)):
            yield Time(last, hour.minutes + (sign or 1) * minutes, "minutes", hour.exact)


def _minutes(words: Sequence[str], first: int, language: str) -> Iterator[tuple[int, int]]:
    start = first + ("".join(words[first : first + 1]) in _ARTICLES)
    if "".join(words[start : start + 1]) in _QUARTER:
        yield start, 15
        return
    for last, value, kind in numerals_at(words, first, language):
        minutes = 30 if value * 2 == 1 else value
        if kind == CARDINAL and minutes in range(1, 60):
            following = "".join(words[last + 1 : last + 2])
            quarters = following == "quarti" and minutes == 3
            yield last + (following in _MINUTES or quarters), 45 if quarters else int(minutes)

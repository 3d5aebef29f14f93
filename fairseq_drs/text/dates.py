"""Months, days of the week, decades and dates in digits. Words are in lower case."""

import re
from collections.abc import Iterator, Sequence

from fairseq_drs.text.numerals import CARDINAL, spelled

_MONTHS = {
    "en": "january february march april may june july august september october november december",
    "de": """januar/jänner februar/feber märz/maerz/mrz april mai juni juli august september
        oktober november dezember""",
    "it": """gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre
        dicembre""",
    "nl": """januari februari maart/mrt april mei juni juli augustus september oktober november
        december""",
}
_WEEKDAYS = {
    "en": "monday tuesday wednesday thursday friday saturday sunday",
    "de": "montag dienstag mittwoch donnerstag freitag samstag/sonnabend sonntag",
    "it": """lunedì/lunedi martedì/martedi mercoledì/mercoledi giovedì/giovedi venerdì/venerdi
        sabato/sabati domenica/domeniche""",
    "nl": "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
}
_MONTH_NUMBERS = {
    language: {
        spelling: number
        for number, names in enumerate(months.split(), 1)
        for name in names.split("/")
        for spelling in (name, name[:3], name[:4])
    }
    for language, months in _MONTHS.items()
}
_WEEKDAY_NAMES = {
    language: [
        (english, tuple(names.split("/")))
        for english, names in zip(_WEEKDAYS["en"].split(), days.split(), strict=True)
    ]
    for language, days in _WEEKDAYS.items()
}
_SHORT_WEEKDAYS = {day[:end]: day for day in _WEEKDAYS["en"].split() for end in (3, 4, 5)}
_DECADE = re.compile(r"'?(1\d|20)?(\d)0(s|er|ern|er-jahren?)?")
_DATE = re.compile(r"\d{4} \d\d? \d\d?|\d\d? \d\d? \d{4}", re.ASCII)
_YEARS = ("anni", "jaren")  # After which a plain number is a decade.


def month_of(word: str, language: str) -> int | None:
    """The number of the month that a word names, or whose first three or four letters it is."""
    return _MONTH_NUMBERS[language].get(word.rstrip("."))


def is_short_month(word: str, language: str) -> bool:
    """Whether a word abbreviates a month, as "sept" does and "may" does not."""
    return bool(month_of(word, language)) and word not in re.split(r"[\s/]+", _MONTHS[language])


def weekday_of(word: str, language: str) -> str | None:
    """The English name of a word's weekday. A plural counts, and so does "Montagabend"."""
    for english, names in _WEEKDAY_NAMES[language]:
        if word.startswith(names):
            return english
    return _SHORT_WEEKDAYS.get(word.rstrip(".")) if language == "en" else None


def decade_at(words: Sequence[str], place: int, language: str) -> str | None:
    """The decade that a word names, such as ``196X``."""
    word, before = words[place], words[max(0, place - 2) : place]
    announced = any(each.removesuffix("'") in _YEARS for each in before)
    if found := _DECADE.fullmatch(word):
        apart = words[place + 1 : place + 2] == ["'s"]
        return f"{found[1] or 19}{found[2]}X" if found[3] or announced or apart else None
    tens = re.sub(*(("ties$", "ty") if language == "en" else ("ern?(jahren?)?$", "")), word)
    number = spelled(tens, language) if tens != word or announced else None
    if number and number.kind == CARDINAL and number.value in range(20, 100, 10):
        return f"19{number.value // 10}X"
    return None


def date_part_at(words: Sequence[str], place: int, language: str) -> Iterator[tuple[str, str]]:
    """What a number is in a date like 2001-03-04 or 4.3.2001, and its value."""
    for part in range(3):
        start = place - 2 * part
        found = words[start : start + 5] if start >= 0 else []
        if len(found) < 5 or found[1] != found[3] or found[1] not in "-./":
            continue
        if not _DATE.fullmatch(" ".join(found[::2])):
            continue
        orders = [("year", "month", "day")]
        if len(found[0]) < 4:  # Only in English can the month come first.
            orders = [("day", "month", "year"), *[("month", "day", "year")] * (language == "en")]
        for order in orders:
            date = dict(zip(order, map(int, found[::2]), strict=True))
            if 1 <= date["month"] <= 12 and 1 <= date["day"] <= 31:
                yield order[part], words[place].zfill(2)

"""What the words of a time say of a date, and which date that is from a given day."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fairseq_drs.text import dates
from fairseq_drs.text.numerals import CARDINAL, ORDINAL, numerals_at
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_lists import WordClass as Is
from fairseq_drs.text.words import Word

_DAYS = {Is.TWO_DAYS_BACK: -2, Is.YESTERDAY: -1, Is.TODAY: 0, Is.TOMORROW: 1, Is.TWO_DAYS_ON: 2}
_WAYS = {Is.LAST: -1, Is.THIS: 0, Is.NEXT: 1}
_UNITS = (Is.DAY, Is.WEEK, Is.MONTH, Is.YEAR)
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_YEARS = range(1000, 3000)  # Any other number is far likelier to count something.
_LEAP_YEARS = 8  # The most years from one 29 February to the next.
_Part = tuple[str, Any]


@dataclass(frozen=True)
class DateWords:
    """`shift` is like (YEAR, -1) for "last year", and `way` is -1 for the "last" of "last May"."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    shift: tuple[Is, int] | None = None
    way: int | None = None

    def iso(self, today: datetime.date | None, way: int) -> str | None:
        """As far as it is known. `way` is -1 if the event is past, 1 if to come, and else 0."""
        try:
            if self.year:
                return self._in_year(self.year)
            if today and self.shift:
                return self._shifted(today, *self.shift)
            if today and self.month:
                return self._nearest(today, self.month, way)
            return self._weekday(today, self.way or way) if today and not self.day else None
        except (ValueError, OverflowError):  # As for 30 February.
            return None

    def _in_year(self, year: int) -> str:
        whole = datetime.date(year, self.month or 1, self.day or 1).isoformat()
        return whole[:4] if not self.month else whole if self.day else whole[:7]

    def _shifted(self, today: datetime.date, unit: Is, count: int) -> str | None:
        if unit is Is.YEAR:
            return self._in_year(today.year + count)
        if unit is Is.MONTH:
            year, month = divmod(12 * today.year + today.month - 1 + count, 12)
            return DateWords(month=month + 1, day=self.day)._in_year(year)
        if unit is Is.WEEK:
            if self.weekday is None:
                return None
            count = 7 * count + self.weekday - today.weekday()
        return (today + datetime.timedelta(count)).isoformat()

    def _nearest(self, today: datetime.date, month: int, way: int) -> str | None:
        if self.way == 0:
            return self._in_year(today.year)
        gaps = {}
        for year in range(today.year - _LEAP_YEARS, today.year + _LEAP_YEARS):
            months = 12 * (year - today.year) + month - today.month
            gap = 31 * months + (self.day - today.day if self.day else 0)
            leap = (month, self.day) != (2, 29) or year % 4 == 0
            if leap and (gap * self.way > 0 if self.way else gap * way >= 0):
                gaps[abs(gap)] = year
        return self._in_year(gaps[min(gaps)])

    def _weekday(self, today: datetime.date, way: int) -> str | None:
        """News says "on Friday" on that very day, but never "last Friday"."""
        if self.weekday is None or not way:
            return None
        days = way * (self.weekday - today.weekday()) % 7 or 7 * bool(self.way)
        return (today + datetime.timedelta(way * days)).isoformat()


def date_words(phrases: Sequence[Sequence[Word]]) -> DateWords | None:
    """None if the phrases give two dates, or only a limit, as "since May" does."""
    found: dict[str, Any] = {}
    for name, value in (part for words in phrases if words for part in _parts(words)):
        if name == "unplaced" or found.setdefault(name, value) != value:
            return None
    return DateWords(**found)


def is_year(word: Word) -> bool:
    """Whether it can be one."""
    digits = len(word.form) == 4 and word.form.isascii() and word.form.isdecimal()
    return digits and int(word.form) in _YEARS and not word.after.is_a(*_UNITS)


def whole_date(words: Sequence[Word]) -> Span | None:
    """The span of these words, with the rest of any date that they start or end within."""
    if not words:
        return None
    first, last = words[0], words[-1]
    for _ in range(2):
        before = first.before.before if _links(first.before) else first.before
        after = last.after.after if _links(last.after) else last.after
        first = before if _are_one_date(before, first) else first
        last = after if _are_one_date(last, after) else last
    return first.span[0], last.span[1]


def _links(word: Word) -> bool:
    return word.form in (",", ".") or word.is_a(Is.OF)


def _are_one_date(one: Word, other: Word) -> bool:
    def is_month(word: Word) -> bool:
        language = word.text.language  # "May" has a capital in English, and "may" is no month.
        named = word.is_capitalised or language != "en"
        return bool(named and dates.month_of(word.form, language))

    if is_month(one):
        return is_year(other) or bool(_day(other) and (one.after == other or is_year(other.after)))
    if _day(one):
        return is_month(other) and one.after.form != "," or is_year(other) and is_month(one.before)
    return False


def _day(word: Word) -> int | None:
    """The day of a month that it can be."""
    numbers = numerals_at([word.form], 0, word.text.language) if word.form else []
    days = [n.value for n in numbers if n.kind in (CARDINAL, ORDINAL) and n.value in range(1, 32)]
    return int(days[0]) if days and word.after.form != ":" else None


def _parts(words: Sequence[Word]) -> Iterator[_Part]:
    if words[0].before.is_a(Is.PREPOSITION):
        words = [words[0].before, *words]
    left = list(words)
    for word in reversed(words):
        if word in left and (cue := word.ending(*_DAYS)):
            left = [each for each in left if not cue.first.place <= each.place <= word.place]
            yield "shift", (Is.DAY, _DAYS[cue.kind])
    unit = next((kind for word in left for kind in _UNITS if word.is_a(kind)), None)
    count = _count(left) if unit and any(word.is_a(Is.AGO) for word in left) else None
    if unit and count:
        left = [word for word in left if not word.is_a(Is.AGO) and not word.is_number]
        yield "shift", (unit, -count)
    for word in left:
        if word.ending(Is.UNPLACING):
            yield "unplaced", None
        for kind, way in _WAYS.items():
            if word.is_a(kind):
                beside = [u for u in _UNITS[1:] if word.after.is_a(u) or word.before.is_a(u)]
                yield ("shift", (beside[0], way)) if beside else ("way", way)
        yield from _named(word, word is words[0])
    yield from _in_digits(left)


def _count(words: Sequence[Word]) -> int | None:
    """Of "three days ago" or "a year ago", but not of "about" or "a few" of them."""
    if any(word.ending(Is.ABOUT, Is.MORE_THAN, Is.LESS_THAN, Is.SOME, Is.MANY) for word in words):
        return None
    forms, language = [word.form for word in words], words[0].text.language
    for place, word in enumerate(words):
        if found := [each for each in numerals_at(forms, place, language) if each.kind == CARDINAL]:
            last, value, _ = max(found)
            whole = value == int(value) and words[last].after.is_a(*_UNITS)
            return int(value) if whole else None
        if word.is_a(Is.INDEFINITE_ARTICLE) and word.after.is_a(*_UNITS):
            return 1
    return None


def _named(word: Word, first: bool) -> Iterator[_Part]:
    """A month with its day, or a weekday. "Good Friday" and "a Friday" need not be the nearest."""
    language, before = word.text.language, word.before
    month, weekday = dates.month_of(word.form, language), dates.weekday_of(word.form, language)
    if weekday:
        titled = not first and before.is_capitalised and bool(before.before.form)
        if (
            word.form.endswith("s")
            or before.is_a(Is.INDEFINITE_ARTICLE)
            or (titled and not before.is_mark)
        ):
            yield "unplaced", None
        yield "weekday", _WEEKDAYS.index(weekday)
    elif month:
        yield "month", month
        before = before.before if _links(before) and before.form != "," else before
        skips = _links(word.after) or word.after.is_a(Is.DETERMINER)
        for near in (before, word.after.after if skips else word.after):
            if day := _day(near):
                yield from [("day", day)] * ("-" not in (near.before.form, near.after.form))
                break


def _in_digits(words: Sequence[Word]) -> Iterator[_Part]:
    """Of 05/03/2019 in English, only the year is known."""
    forms = [word.form for word in words]
    for place, word in enumerate(words):
        readings = set(dates.date_part_at(forms, place, word.text.language))
        if is_year(word):
            yield "year", int(word.form)
        elif len(readings) == 1:
            yield next((name, int(value)) for name, value in readings)

"""What the words of a time say of a date, and which date that is from a given day."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from fairseq_drs.text import dates
from fairseq_drs.text.numerals import CARDINAL, ORDINAL, numerals_at
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members
from fairseq_drs.text.words import Token

_DAYS = {Is.TWO_DAYS_BACK: -2, Is.YESTERDAY: -1, Is.TODAY: 0, Is.TOMORROW: 1, Is.TWO_DAYS_ON: 2}
_WAYS = {Is.LAST: -1, Is.THIS: 0, Is.NEXT: 1}
_UNITS = (Is.DAY, Is.WEEK, Is.MONTH, Is.YEAR)
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_YEARS = range(1000, 3000)  # Any other number is far likelier to count something.
_LEAP_YEARS = 8  # The most years from one 29 February to the next.
_LONGEST_ENTRY = 3  # In words, as in "day before yesterday".
_CLOCK = r"\d\d?(?:[:.]\d\d)? ?[ap](?:\.m\.?|m\b)|\d\d?:\d\d"
_IN_DIGITS = re.compile(rf"\d{{1,4}}([-./])\d\d?\1\d{{1,4}}|{_CLOCK}", re.IGNORECASE)
_LONGEST_DATE = 10
_Part = tuple[str, Any]


@dataclass(frozen=True)
class DateWords:
    """A date's parts. "Last year" has the `shift` (YEAR, -1), and "last May" the `way` -1."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    shift: tuple[Is, int] | None = None
    way: int | None = None

    def iso(self, today: datetime.date | None, way: int) -> str | None:
        """The date in ISO form. `way` is -1 for a past event, 1 for a future one, and else 0."""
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


def date_words(phrases: Sequence[Sequence[str]], language: str) -> DateWords | None:
    """What phrases say of a date. None if they give two, or only a limit, as "since May" does."""
    found: dict[str, Any] = {}
    for name, value in (part for words in phrases for part in _Phrase(words, language).parts()):
        if name == "unplaced" or found.setdefault(name, value) != value:
            return None
    return DateWords(**found)


def is_year(form: str) -> bool:
    """Whether a word can be a year."""
    return len(form) == 4 and form.isascii() and form.isdecimal() and int(form) in _YEARS


def counts_plural(word: Token) -> bool:
    """Whether a number counts the plural noun after it, as in "1930 hours", and so is no year."""
    noun = word.head if word.relation == "nummod" else None
    if not noun or noun.tag != "NOUN" or noun.place < word.place:
        return False
    return noun.form != noun.lemma.lower()


def is_part_of_date(word: Token) -> bool:
    """Whether a word can be the year, the month or the day of a date."""
    language = word.text.language
    named = word.tag != "AUX" and dates.month_of(word.form, language)
    return bool(named or is_year(word.form) or _day(word.form, language))


def written_date(word: Token) -> Span:
    """The span of a time like 3/25/2018 or 6:00 a.m. that holds a word, or else the word's own."""
    start, end = max(word.span[0] - _LONGEST_DATE, 0), word.span[1] + _LONGEST_DATE
    spans = (found.span() for found in _IN_DIGITS.finditer(word.text.string, start, end))
    return next((span for span in spans if span[0] <= word.span[0] < span[1]), word.span)


def is_date(word: Token) -> bool:
    """Whether a phrase names a time of the calendar, as "on Friday" and "last week" do."""
    language, parts = word.text.language, [word, *word.dependents("flat", "compound", "nummod")]
    if word.within(*_DAYS) or (word.is_a(Is.CLOCK) and word.has(Is.PLACING, "case")):
        return True
    if word.is_a(*_UNITS[1:]) and any(part.is_a(*_WAYS) for part in word.children):
        return True
    if any(part.is_a(Is.AGO) for part in (word, *word.children)):
        return any(part.is_a(*_UNITS) for part in (word, *word.children))
    if is_year(word.form):
        return word.has(Is.PLACING, "case") or word.has(Is.LIMIT_OF_TIME, "case")
    named = [part for part in parts if part.is_capitalised or language != "en"]
    is_named = (
        dates.weekday_of(w.form, language) or dates.month_of(w.form, language) for w in named
    )
    is_placed = not word.dependents("case") or word.has(Is.PLACING, "case")
    return any(is_named) and (is_placed or word.has(Is.LIMIT_OF_TIME, "case"))


def _day(form: str, language: str) -> int | None:
    """The day of a month that a word can be."""
    numbers = numerals_at([form], 0, language) if form else []
    days = [n.value for n in numbers if n.kind in (CARDINAL, ORDINAL) and n.value in range(1, 32)]
    return int(days[0]) if days else None


class _Phrase:
    """The words of one time, which are read in their order. Those that are used up become empty."""

    def __init__(self, words: Sequence[str], language: str) -> None:
        self._written, self._language = words, language
        self._forms = [word.lower() for word in words]

    def _at(self, place: int) -> str:
        return self._forms[place] if 0 <= place < len(self._forms) else ""

    def _is(self, place: int, *kinds: Is) -> bool:
        return any(self._at(place) in members(self._language, kind) for kind in kinds)

    def _entries(self, *kinds: Is) -> Iterator[tuple[Is, int, int]]:
        """The class, the start and the end of each entry. The longer of two comes first."""
        for length in range(_LONGEST_ENTRY, 0, -1):
            for start in range(len(self._forms) - length + 1):
                entry = "_".join(self._forms[start : start + length])
                for kind in (kind for kind in kinds if entry in members(self._language, kind)):
                    yield kind, start, start + length

    def parts(self) -> Iterator[_Part]:
        for kind, start, end in self._entries(*_DAYS):
            self._forms[start:end] = [""] * (end - start)
            yield "shift", (Is.DAY, _DAYS[kind])
        if any(self._entries(Is.AGO)) and (shift := self._ago()):
            yield "shift", shift
            self._forms = [f * (f not in members(self._language, Is.AGO)) for f in self._forms]
        if any(self._entries(Is.UNPLACING)):
            yield "unplaced", None
        for kind, place, _ in self._entries(*_WAYS):
            beside = [u for u in _UNITS[1:] if self._is(place + 1, u) or self._is(place - 1, u)]
            if beside and self._at(place + 1).endswith("s") and self._language == "en":
                yield "unplaced", None  # As for "the coming years".
            yield ("shift", (beside[0], _WAYS[kind])) if beside else ("way", _WAYS[kind])
        for place, form in enumerate(self._forms):
            yield from self._named(place) if form else ()
            readings = set(dates.date_part_at(self._forms, place, self._language))
            if is_year(form) and not self._is(place + 1, *_UNITS):
                is_vague = self._is(place - 1, Is.CIRCA) or self._is(place - 2, Is.CIRCA)
                yield ("unplaced", None) if is_vague else ("year", int(form))
            elif len(readings) == 1:  # Of 05/03/2019 in English, only the year is known.
                yield next((name, int(value)) for name, value in readings)

    def _ago(self) -> tuple[Is, int] | None:
        """The shift of "three days ago" or "a year ago", but not of "about" or "a few" of them."""
        if any(self._entries(Is.ABOUT, Is.MORE_THAN, Is.LESS_THAN, Is.SOME, Is.MANY)):
            return None
        for place, form in enumerate(self._forms):
            numbers = numerals_at(self._forms, place, self._language) if form else []
            counts = [(n[0], n.value) for n in numbers if n.kind == CARDINAL]
            if counts := counts or [(place, Decimal(1))] * self._is(place, Is.INDEFINITE_ARTICLE):
                last, count = max(counts)
                unit = next((kind for kind in _UNITS if self._is(last + 1, kind)), None)
                # German's "vor" means "ago" before the count, and "before" after it.
                if unit and count == int(count) > 0 and not self._is(last + 2, Is.LIMIT_OF_TIME):
                    self._forms[place : last + 1] = [""] * (last + 1 - place)
                    return unit, -int(count)
                return None
        return None

    def _named(self, place: int) -> Iterator[_Part]:
        """A month with its day, or a weekday, but not "Good Friday" or "a Friday"."""
        form, language = self._forms[place], self._language
        if weekday := dates.weekday_of(form, language):
            titled = place > 0 and self._written[place - 1].istitle()
            titled = titled and not self._is(place - 1, Is.FUNCTION_WORD, Is.PREPOSITION, *_WAYS)
            if form.endswith("s") or titled or self._is(place - 1, Is.INDEFINITE_ARTICLE):
                yield "unplaced", None
            yield "weekday", _WEEKDAYS.index(weekday)
        elif month := dates.month_of(form, language):
            # An English month takes no article, so "the annual March" is none.
            has_article = language == "en" and not {"the", "this"}.isdisjoint(self._forms[:place])
            is_dated = any(
                self._is(n, Is.OF) or self._at(n)[:1].isdigit() for n in range(place + 2)
            )
            is_next = self._at(place - 1) in ("the", "this") and self._written[place].istitle()
            if has_article and not is_dated and not is_next:
                return
            yield "month", month
            before = place - 1 - (self._at(place - 1) == "." or self._is(place - 1, Is.OF))
            after = (
                place
                + 1
                + (self._at(place + 1) in (",", ".") or self._is(place + 1, Is.OF, Is.DETERMINER))
            )
            for near in (before, after):
                if (day := _day(self._at(near), language)) and self._at(near + 1) != ":":
                    yield from [("day", day)] * (
                        "-" not in (self._at(near - 1), self._at(near + 1))
                    )
                    break

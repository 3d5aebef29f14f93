"""An event's date, from the words of its time and the date of its document."""

import datetime
from collections.abc import Sequence

from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.times import tense_of
from fairseq_drs.meaning.values import Status
from fairseq_drs.text.calendar import DateWords, date_words, is_year
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is

_PARTS = ("YearOfCentury", "MonthOfYear", "DayOfMonth")
_MOST_BEFORE = 80  # Words before an event in which a year sets the scene.


def date_of(
    facts: Facts, name: str, phrases: Sequence[Span], today: datetime.date | None, way: int
) -> str | None:
    """In ISO form, as far as it is known."""
    if not facts.spans[name]:
        return _of_values(facts, name)
    said = date_words([_with_preposition(facts, span) for span in phrases], facts.text.language)
    if said and today and not said.shift and not said.way:
        # After "in 1990", "in May" is no month of the document's own year.
        place = facts.word(name).place
        earlier = facts.text.tokens[max(place - _MOST_BEFORE, 0) : place]
        years = [
            int(word.form)
            for word in earlier
            if word.sentence >= facts.sentence_of(name) - 1
            and is_year(word.form)
            and word.has(Is.PLACING, "case")
        ]
        today = today if years[-1:] in ([], [today.year]) else None
    return said.iso(today, way) if said else None


def _with_preposition(facts: Facts, phrase: Span) -> list[str]:
    marks = facts.text.head_of(phrase).dependents("case")
    words = facts.text.words_in(min([phrase, *(mark.span for mark in marks)])[0], phrase[1])
    return [
        facts.text.shown(word.span) if word.is_capitalised and word.form.isalpha() else word.form
        for word in words
    ]


def way_of(facts: Facts, name: str, status: Status, holder: str | None) -> int:
    """-1 if an event lies before its document's date, 1 if after, and 0 if that is open."""
    tense, form = tense_of(facts, name), facts.form(name)
    happened = form is None or form.happened is None or form.happened > 0.5
    if tense == "past" or (tense == "present" and form and form.aspect == "perfect"):
        # "Said it would open on Friday" has a past tense too.
        return -1 if happened or status in ("negated", "questioned", "denied") else 0
    if tense:
        return 1
    return -1 if happened else int(tense_of(facts, holder or "") in ("present", "future"))


def _of_values(facts: Facts, name: str) -> str | None:
    """For a DRS without words."""
    times = facts.targets(name, "Time")
    times = [*times, *(other for time in times for other in facts.targets(time, "EQU"))]
    parts = [{v.strip('"') for time in times for v in facts.targets(time, p)} for p in _PARTS]
    year, month, day = (
        int(value) if len(own) == 1 and (value := min(own)).isdecimal() else None for own in parts
    )
    return DateWords(year, month, day).iso(None, 0)

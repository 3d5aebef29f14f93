"""An event's date, from the words of its time and the date of its document."""

import datetime
from collections.abc import Sequence

from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.times import whole_time
from fairseq_drs.text.calendar import DateWords, counts_plural, date_words, is_date, is_year
from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax.clauses import auxiliaries, clause_of, is_finite
from fairseq_drs.text.syntax.stances import Stance
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of

_PARTS = ("YearOfCentury", "MonthOfYear", "DayOfMonth")
_MOST_BEFORE = 80  # Words before an event in which a year sets the scene.


def date_of(
    facts: Facts, name: str, phrases: Sequence[Span], today: datetime.date | None, stance: Stance
) -> str | None:
    """In ISO form, as far as it is known."""
    if not facts.spans[name]:
        return _of_values(facts, name)
    if not phrases:
        return None
    # In "after a long weekend, he left today", the phrase that names a day is the one that dates.
    heads = [word for word in facts.clause(name).children if is_date(word)]
    shown = [w for w in heads if any(start <= w.span[0] < end for start, end in phrases)]
    limits = (w for w in facts.clause(name).children if w.has(Is.LIMIT_OF_TIME, "case"))
    # The "until" of "until 9 a.m. Tuesday" may hang from the hour.
    if len(shown) == 1 and not any(part.is_number for word in limits for part in word.subtree()):
        phrases = [whole_time(facts, shown[0])]
    said = date_words([_dating_words(facts, span) for span in phrases], facts.text.language)
    if not said:
        return None
    if today and not said.shift and not said.way and _is_set_earlier(facts, name, said, today):
        today = None
    if way := _way(facts, name, stance):
        return said.iso(today, way)
    last, coming = said.iso(today, -1), said.iso(today, 1)
    return last if last == coming else None


def _is_set_earlier(facts: Facts, name: str, said: DateWords, today: datetime.date) -> bool:
    """After "in 1990", "in May" is no month of the document's own year."""
    word = facts.word(name)
    years = [
        int(earlier.form)
        for earlier in facts.text.tokens[max(word.place - _MOST_BEFORE, 0) : word.place]
        if earlier.sentence >= word.sentence - bool(said.month)
        if is_year(earlier.form) and earlier.has(Is.PLACING, "case")
    ]
    return years[-1:] not in ([], [today.year])


def _dating_words(facts: Facts, phrase: Span) -> list[str]:
    """A time's words with its preposition. The date of "during last year's war" is the war's."""
    head = facts.text.head_of(phrase)
    marks = head.dependents("case")
    others = [noun for noun in head.dependents("nmod") if not noun.has(Is.OF, "case")]
    left_out = {w for noun in others if noun.dependents("case") for w in noun.subtree()}
    if not head.dependents("det"):  # "The 1990 elections" have their year.
        left_out |= {word for word in head.children if is_year(word.form) and counts_plural(word)}
    words = facts.text.words_in(min([phrase, *(mark.span for mark in marks)])[0], phrase[1])
    return [
        facts.text.shown(word.span) if word.is_capitalised and word.form.isalpha() else word.form
        for word in words
        if word not in left_out
    ]


def _way(facts: Facts, name: str, stance: Stance) -> int:
    """-1 if an event lies before its document's date, 1 if after, and 0 if that is not sure."""
    tense, form, clause = facts.tense(name), facts.form(name), facts.clause(name)
    if stance.future:
        return 1
    if is_lemma_of(facts.lemma(name), Is.SCHEDULING):  # Its date may be that of what is planned.
        return int(tense == "present" and clause.is_passive)
    happened = form is None or form.happened is None or form.happened > 0.5
    if tense == "past" or (tense == "present" and form and form.aspect == "perfect"):
        return -(stance.mode in ("asserted", "reported", "questioned", "denied"))
    if tense or stance.mode in ("asserted", "reported"):
        return 1 if tense else -happened
    # What is wanted, possible or due lies after a verb that is present, or that is in a report.
    link = facts.stances.links.of(clause)
    while link.governor and not is_finite(clause):
        link = facts.stances.links.of(clause := clause_of(link.governor))
    helpers = auxiliaries(facts.clause(name))
    # "Could not be reached on Monday" is past, and so is "may have left".
    is_perfect = stance.negated or any(word.is_a(Is.HAVE) for word in helpers)
    is_past = facts.stances.note(clause).tense == "past"
    return int(not is_perfect and (not is_past or stance.quoted))


def _of_values(facts: Facts, name: str) -> str | None:
    """For a DRS without words."""
    times = facts.targets(name, "Time")
    times = [*times, *(other for time in times for other in facts.targets(time, "EQU"))]
    parts = [{v.strip('"') for time in times for v in facts.targets(time, p)} for p in _PARTS]
    year, month, day = (
        int(value) if len(values) == 1 and (value := min(values)).isdecimal() else None
        for values in parts
    )
    return DateWords(year, month, day).iso(None, 0)

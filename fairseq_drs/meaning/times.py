"""The words that say when an event is."""

from collections.abc import Iterator, Sequence

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import NOW, TIME
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.text.calendar import is_part_of_date, is_year, written_date
from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax.clauses import marker
from fairseq_drs.text.syntax.phrases import alternatives, is_excepted, phrase_of, phrase_of_all
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

_MOST_BETWEEN = 2  # Function words and marks between two parts of one time.
_OF_A_TIME = ("NOUN", "PROPN", "NUM", "ADV", "ADJ", "SYM", "X")


def times_of(facts: Facts, name: str) -> list[Span]:
    """The phrases that say when an event is. "On Monday he left at five" has two."""
    spans = _phrases(facts, name) if facts.spans[name] else ()
    return facts.text.joined(spans, _only_links)


def _only_links(gap: Sequence[Token]) -> bool:
    return len(gap) <= _MOST_BETWEEN and all(w.is_mark or w.is_function_word for w in gap)


def _phrases(facts: Facts, name: str) -> Iterator[Span]:
    verb = facts.spans[name][0]
    sentence = facts.sentence_at(verb[0])  # Other sentences may speak of the same day.
    times = [each for each in facts.targets(name, "Time") if not facts.is_event(each)]
    times += [
        each
        for each in facts.targets(name, "Start", "Finish", "Duration")
        if facts.is_a(each, TIME)
    ]
    for time in times:
        roles = facts.roles(time) + facts.roles_to(time)
        tense = any(other == NOW and role in ("TPR", "EQU") for role, other in roles)
        spans = list(facts.beside(verb, time))
        for role, other in roles:
            if is_constant(other):
                spans += facts.value_spans[time, other] if other != NOW or not tense else []
            elif role != "Time" and other not in times and not facts.is_event(other):
                # A phrase has its own parts, so only the tense leads to further ones.
                times += [other] * tense
        for span in (span for span in spans if facts.sentence_at(span[0]) == sentence):
            word = facts.text.head_of(span)
            word = word.head if word.head and word.is_a(Is.AGO) and not word.children else word
            is_other = is_excepted(word) or word.has(Is.THAN, "case")  # "Higher than last year".
            if span not in facts.spans[name] and word.tag in _OF_A_TIME and not is_other:
                yield from (facts.phrase(span), whole_time(facts, word))


def whole_time(facts: Facts, word: Token) -> Span:
    """A time's phrase, with a preposition that makes it a limit, as "before" does."""
    while word.head and is_part_of_date(word) and is_part_of_date(word.head):
        word = word.head
    noun = word.top("amod", "nummod", "flat")  # As for the "eighteenth" of a century.
    if noun.head and noun.place < noun.head.place and noun.head.has(Is.LIMIT_OF_TIME, "case"):
        word = noun = noun if noun.dependents("case") else noun.head
    start, end = facts.phrase((noun if noun.relation == "obl" else word).span)
    first, last = written_date(word)
    start, end, marks = min(start, first), max(end, last), noun.dependents("case")
    clause = noun.head if noun.head and noun.head.relation == "advcl" else None
    if (
        clause
        and (mark := marker(clause))
        and mark.is_a(Is.LIMIT_OF_TIME)
        and noun.place < mark.place
    ):
        end = phrase_of(clause)[1]  # As in "two years after it opened".
    if nouns := alternatives(noun):
        start, end = min(start, phrase_of_all(nouns)[0]), phrase_of_all(nouns)[1]
    if any(
        mark.is_a(Is.UNPLACING) or (mark.is_a(Is.CIRCA) and is_year(noun.form)) for mark in marks
    ):
        # A measure stands before the preposition, as in "two days before the vote".
        measures = [part for part in noun.dependents("obl", "nmod") if part.place < marks[0].place]
        spans = [part.span for mark in (*marks, *measures) for part in mark.subtree()]
        return min(start, *(span[0] for span in spans)), max(end, *(span[1] for span in spans))
    return start, end

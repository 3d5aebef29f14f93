"""When an event is: its tense, and the words that say its time."""

from collections.abc import Iterator

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import NOW
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.phrases import phrase_at
from fairseq_drs.meaning.values import Tense
from fairseq_drs.text.spans import Span

_MOST_BETWEEN = 2  # Function words and marks between two parts of one time.
_OF_A_TIME = ("NOUN", "PROPN", "NUM", "ADV", "ADJ", "SYM", "X")


def tense_of(facts: Facts, name: str) -> Tense | None:
    """How an event's time relates to now."""
    for time in facts.targets(name, "Time"):
        if ("TPR", NOW) in (roles := facts.roles(time)):
            return "past"
        if ("TPR", NOW) in facts.roles_to(time):
            return "future"
        if ("EQU", NOW) in roles:
            return "present"
    return None


def time_of(facts: Facts, name: str) -> str | None:
    """Phrases that stand apart, as in "On Monday he left at five", have commas between them."""
    phrases: list[Span] = []
    for start, end in sorted(_phrases(facts, name)) if facts.spans[name] else ():
        gap = facts.text.words_in(phrases[-1][1], start) if phrases else ()
        if (
            phrases
            and len(gap) <= _MOST_BETWEEN
            and all(w.is_mark or w.is_function_word for w in gap)
        ):
            phrases[-1] = phrases[-1][0], max(phrases[-1][1], end)
        else:
            phrases.append((start, end))
    return ", ".join(map(facts.text.shown, phrases)) or None


def _phrases(facts: Facts, name: str) -> Iterator[Span]:
    here = facts.around(facts.spans[name][0])  # Other sentences may speak of the same day.
    times = [each for each in facts.targets(name, "Time") if not facts.is_event(each)]
    for time in times:
        roles = here.roles(time) + here.roles_to(time)
        tense = any(other == NOW and role in ("TPR", "EQU") for role, other in roles)
        spans = [span for span in here.spans[time] if span in facts.forms or not tense]
        for role, other in roles:
            if is_constant(other):
                spans += here.value_spans[time, other] if other != NOW or not tense else []
            elif role != "Time" and other not in times and not facts.is_event(other):
                # A parser's phrase has its own parts, so only the tense leads to further ones.
                times += [other] * (tense or not facts.forms)
        for span in (span for span in spans if span not in facts.spans[name]):
            if span not in facts.forms or facts.forms[span].tag in _OF_A_TIME:
                yield (
                    phrase_at(facts, time, span)
                    if facts.forms or span in here.spans[time]
                    else span
                )

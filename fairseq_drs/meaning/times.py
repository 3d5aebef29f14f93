"""When an event is: its tense, and the words that say its time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import NOW
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.phrases import phrase_at
from fairseq_drs.meaning.values import Tense
from fairseq_drs.text.calendar import whole_date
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


def times_of(facts: Facts, events: Sequence[str]) -> dict[str, list[Span]]:
    """The phrases that say when each is. "On Monday he left at five" has two."""
    clauses = defaultdict(list)  # By sentence.
    for name in facts.tensed.intersection(events):
        if form := facts.form(name):
            clauses[facts.sentence_of(name)].append((form.phrase, name))
    found: dict[str, list[Span]] = {name: [] for name in events}
    for name in filter(facts.spans.get, events):
        for span in _phrases(facts, name):
            span = whole_date(facts.text.words_in(*span)) or span
            found[_owner(facts, name, span, clauses[facts.sentence_of(name)])].append(span)
    return {name: _joined(facts, spans) for name, spans in found.items()}


def _owner(facts: Facts, event: str, time: Span, clauses: Sequence[tuple[Span, str]]) -> str:
    """A time stays in its clause: "the bridge, which opened in May", "said on Monday that"."""
    around = [(end - start, name) for (start, end), name in clauses if start <= time[0] < end]
    form, inner = facts.form(event), min(around, default=(0, event))[1]
    if not form or inner == event:
        return event
    (start, end), other = form.phrase, facts.spans[inner][0][0]
    below = start <= other < time[0] < end and facts.word(event).span[0] < other
    above = other < time[0] < start and event in facts.tensed and _is_deeper(facts, event, inner)
    return inner if below or above else event


def _is_deeper(facts: Facts, one: str, other: str) -> bool:
    return facts.reading.homes[other] in facts.reading.homes[one].path()[1:]


def _joined(facts: Facts, spans: Iterable[Span]) -> list[Span]:
    phrases: list[Span] = []
    for start, end in sorted(spans):
        gap = facts.text.words_in(phrases[-1][1], start) if phrases else ()
        if (
            phrases
            and len(gap) <= _MOST_BETWEEN
            and all(w.is_mark or w.is_function_word for w in gap)
        ):
            phrases[-1] = phrases[-1][0], max(phrases[-1][1], end)
        else:
            phrases.append((start, end))
    return phrases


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

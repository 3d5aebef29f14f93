"""When an event is: its tense, and the words that say its time."""

from collections.abc import Iterator, Mapping, Sequence

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import NOW
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.values import Tense
from fairseq_drs.text.calendar import is_part_of_date
from fairseq_drs.text.spans import Span
from fairseq_drs.text.words import Token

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
    clauses = {facts.word(name).predicate: name for name in facts.tensed.intersection(events)}
    found: dict[str, list[Span]] = {name: [] for name in events}
    for name in filter(facts.spans.get, events):
        for span in _phrases(facts, name):
            found[_owner(facts, name, span, clauses)].append(span)
    return {name: facts.text.joined(spans, _only_links) for name, spans in found.items()}


def _owner(facts: Facts, event: str, time: Span, clauses: Mapping[Token, str]) -> str:
    """A time stays in its clause: "the bridge, which opened in May", "said on Monday that"."""
    verb, path = facts.word(event).predicate, facts.text.head_of(time).path()
    clause = next((word for word in path if word in clauses or word is verb), verb)
    is_below = verb in path and verb.place < clause.place
    # Before its verb, as in "On Monday he said and did it", a time can be for both.
    is_above = clause in verb.path() and clause.place < path[0].place < verb.place
    is_above = is_above and event in facts.tensed and verb.relation == "ccomp"
    return clauses[clause] if is_below or is_above else event


def _only_links(gap: Sequence[Token]) -> bool:
    return len(gap) <= _MOST_BETWEEN and all(w.is_mark or w.is_function_word for w in gap)


def _phrases(facts: Facts, name: str) -> Iterator[Span]:
    here = facts.around(facts.spans[name][0])  # Other sentences may speak of the same day.
    times = [each for each in facts.targets(name, "Time") if not facts.is_event(each)]
    for time in times:
        roles = here.roles(time) + here.roles_to(time)
        tense = any(other == NOW and role in ("TPR", "EQU") for role, other in roles)
        spans = list(here.spans[time])
        for role, other in roles:
            if is_constant(other):
                spans += here.value_spans[time, other] if other != NOW or not tense else []
            elif role != "Time" and other not in times and not facts.is_event(other):
                # A phrase has its own parts, so only the tense leads to further ones.
                times += [other] * tense
        for span in spans:
            word = facts.text.head_of(span)
            if span not in facts.spans[name] and word.tag in _OF_A_TIME:
                while word.head and is_part_of_date(word) and is_part_of_date(word.head):
                    word = word.head
                yield from (facts.phrase(span), facts.phrase(word.span))

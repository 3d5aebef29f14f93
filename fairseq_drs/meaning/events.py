"""The events of a DRS, and what the text makes of each."""

from collections import defaultdict
from collections.abc import Iterator

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.graph import Graph
from fairseq_drs.meaning.entities import VAGUE, Entities
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.phrases import phrase_at
from fairseq_drs.meaning.statuses import SPEAKERS, Statuses
from fairseq_drs.meaning.times import tense_of, time_of
from fairseq_drs.meaning.values import Entity, Event
from fairseq_drs.text.spans import Span

_CIRCUMSTANCES = ("Time", "Location", "TIN", "Participant", "EQU", "Degree", "Part")
_PROPOSITION = "proposition.n.01"


def events_of(graph: Graph) -> list[Event]:
    """The events of a graph of clauses, in the order of the text."""
    return list(_Events(Facts(graph)))


class _Events:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._entities = facts, Entities(facts)
        self._statuses = Statuses(facts)
        self._contents = self._statuses.contents

    def __iter__(self) -> Iterator[Event]:
        facts = self._facts
        names = filter(facts.is_event, facts.concepts)
        for name in sorted(names, key=lambda name: facts.spans[name][:1]):
            if not is_constant(name) and (concept := facts.concept(name)):
                word = facts.between(facts.spans[name][:1]) or concept.lemma
                places = [self._phrase(each, name) for each in facts.targets(name, "Location")]
                status, holder = self._statuses.of(name)
                yield Event(
                    name,
                    word,
                    str(concept),
                    status,
                    self._speaker(holder) if holder else None,
                    tense_of(facts, name),
                    time_of(facts, name),
                    ", ".join(filter(None, places)) or None,
                    self._participants(name),
                )

    def _speaker(self, verb: str) -> str | None:
        roles = self._participants(verb, clauses=False)
        members = next((roles[role] for role in SPEAKERS if role in roles), ())
        return " and ".join(each.phrase for each in members) or None

    def _phrase(self, name: str, event: str) -> str | None:
        entity = self._entities.of.get(name)
        return entity.phrase if entity else self._facts.between(self._extent(name, event))

    def _participants(self, name: str, clauses: bool = True) -> dict[str, tuple[Entity, ...]]:
        facts, found = self._facts, defaultdict(list)
        roles = [each for each in facts.roles(name) if each[0] not in _CIRCUMSTANCES]
        # In clauses, a thing has its adjective as an attribute.
        roles += [
            ("Theme", other)
            for other in facts.sources(name, "Attribute", "Colour")
            if not facts.is_event(other)
        ]
        # In "began to leave", the beginning is a part of the leaving.
        roles += [
            ("Theme", other) for other in facts.sources(name, "Part") if facts.is_event(other)
        ]
        roles.sort(key=lambda each: (facts.start(each[1]) or 0, each[0]))
        for role, target in roles:
            for member in self._entities.members(target):
                if entity := self._entities.of.get(member):
                    found[role].append(entity)
                elif clauses and not is_constant(member) and (concept := facts.concept(member)):
                    if phrase := self._clause(member, name, concept.lemma):
                        found[role].append(Entity(member, phrase, str(concept)))
        content = self._contents.get(name)
        if clauses and content and not any(each in content.referents for _, each in roles):
            if phrase := self._clause(name, name, "proposition"):
                found["Topic"].append(Entity(f"{name}-content", phrase, _PROPOSITION))
        return {role: self._distinct(members, name) for role, members in found.items()}

    def _clause(self, name: str, event: str, lemma: str) -> str | None:
        """Where an event has words, what has none takes no part in it."""
        facts = self._facts
        return facts.between(self._extent(name, event)) if facts.spans[event] else lemma

    def _distinct(self, members: list[Entity], event: str) -> tuple[Entity, ...]:
        """Referents of the same words are one participant, and the most telling stands for it."""
        same = defaultdict(list)
        for each in members:
            same[(each.phrase, each.mentions) if self._facts.spans[event] else each.id].append(each)
        return tuple(
            min(alike, key=lambda each: each.concept in (*VAGUE, _PROPOSITION))
            for alike in same.values()
        )

    def _extent(self, name: str, governor: str) -> list[Span]:
        """The spans of a clause or a modifier, on its own side of the verb that governs it."""
        facts = self._facts
        content = self._contents.get(name)
        names = [] if content and not facts.is_event(name) or name == governor else [name]
        names += [each for scope in content.walk() for each in scope.referents] if content else []
        if not names or not facts.spans[governor]:
            return []
        here = facts.around(facts.spans[governor][0])
        heads = [(each, span) for each in names for span in here.spans[each][:1]]
        if found := self._found_phrases(heads, facts.spans[governor][0]):
            return found
        own = [span if facts.is_event(n) else phrase_at(facts, n, span) for n, span in heads]
        verb = facts.spans[governor][0][0]
        after = not own or max(own)[0] > verb
        parts = []
        for event in filter(facts.is_event, names):
            for _, other in facts.roles(event):
                spans = here.value_spans[event, other] if is_constant(other) else here.spans[other]
                if spans and facts.spans[event] and other != governor:
                    near = min(spans, key=lambda span: abs(span[0] - facts.spans[event][0][0]))
                    parts.append(phrase_at(facts, other, near))
        return [span for span in own + parts if (span[0] > verb) == after and span[0] != verb]

    def _found_phrases(self, heads: list[tuple[str, Span]], verb: Span) -> list[Span]:
        """As the parser gave them. Of a report's content, only the clauses count."""
        facts = self._facts
        clauses = [span for name, span in heads if facts.is_event(name)]
        spans = [span for span in clauses or [span for _, span in heads] if span != verb]
        if not (forms := [facts.forms[span] for span in spans if span in facts.forms]):
            return []
        widest = max(forms, key=lambda form: form.phrase[1] - form.phrase[0])
        after = widest.span > verb
        same_side = [form for form in forms if (form.span > verb) == after]
        # A phrase that holds the verb is that of a clause above it.
        apart = (
            form.phrase[0] >= verb[1] if after else form.phrase[1] <= verb[0] for form in same_side
        )
        return [
            form.phrase if own else form.span for form, own in zip(same_side, apart, strict=True)
        ]

"""The events of a DRS, and what the text makes of each."""

import datetime
from collections import defaultdict
from collections.abc import Iterator

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.graph import Graph
from fairseq_drs.meaning.chances import Chances
from fairseq_drs.meaning.dating import date_of, way_of
from fairseq_drs.meaning.entities import VAGUE, Entities
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.statuses import SPEAKERS, Statuses
from fairseq_drs.meaning.times import tense_of, times_of
from fairseq_drs.meaning.values import Entity, Event
from fairseq_drs.text.phrases import phrase_of
from fairseq_drs.text.spans import Span

_CIRCUMSTANCES = ("Time", "Location", "TIN", "Participant", "EQU", "Degree", "Part")
_PROPOSITION = "proposition.n.01"
_Filler = tuple[Entity, float | None]  # With the chance that it has its role.


def events_of(
    graph: Graph, date: datetime.date | None = None, speaker: str | None = None
) -> list[Event]:
    """The events of a graph of clauses, in the order of the text. The rest is of its document."""
    return list(_Events(Facts(graph), date, speaker))


class _Events:
    def __init__(self, facts: Facts, date: datetime.date | None, speaker: str | None) -> None:
        self._facts, self._entities, self._date = facts, Entities(facts, speaker), date
        self._statuses, self._chances = Statuses(facts), Chances(facts)
        self._contents = self._statuses.contents

    def __iter__(self) -> Iterator[Event]:
        facts = self._facts
        names = [name for name in facts.concepts if facts.is_event(name) and not is_constant(name)]
        names.sort(key=lambda name: facts.spans[name][:1])
        return (self._event(*each) for each in times_of(facts, names).items())

    def _event(self, name: str, times: list[Span]) -> Event:
        facts, spans = self._facts, self._facts.spans[name][:1]
        places = [self._phrase(each, name) for each in facts.targets(name, "Location")]
        (status, holder), roles = self._statuses.of(name), self._participants(name)
        return Event(
            id=name,
            word=facts.between(spans) or facts.lemma(name),
            concept=str(facts.concept(name)),
            status=status,
            source=self._speaker(holder) if holder else None,
            tense=tense_of(facts, name),
            time=", ".join(map(facts.text.shown, times)) or None,
            place=", ".join(filter(None, places)) or None,
            participants={role: tuple(each for each, _ in own) for role, own in roles.items()},
            start=spans[0][0] if spans else None,
            end=spans[0][1] if spans else None,
            sentence=facts.text.sentence_around(spans[0]) if spans else None,
            confidence=self._chances.of_event(name),
            date=date_of(facts, name, times, self._date, way_of(facts, name, status, holder)),
            confidences={role: tuple(each for _, each in own) for role, own in roles.items()},
        )

    def _speaker(self, verb: str) -> str | None:
        roles = self._participants(verb, clauses=False)
        members = next((roles[role] for role in SPEAKERS if role in roles), ())
        return " and ".join(each.phrase for each, _ in members) or None

    def _phrase(self, name: str, event: str) -> str | None:
        entity = self._entities.of.get(name)
        return entity.phrase if entity else self._facts.between(self._extent(name, event))

    def _participants(self, name: str, clauses: bool = True) -> dict[str, list[_Filler]]:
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
                chance = self._chances.of_role(name, target, member)
                if entity := self._entities.of.get(member):
                    found[role].append((entity, chance))
                elif clauses and not is_constant(member) and (concept := facts.concept(member)):
                    if phrase := self._clause(member, name, concept.lemma):
                        found[role].append((Entity(member, phrase, str(concept)), chance))
        content = self._contents.get(name)
        if clauses and content and not any(each in content.referents for _, each in roles):
            if phrase := self._clause(name, name, "proposition"):
                topic = Entity(f"{name}-content", phrase, _PROPOSITION)
                found["Topic"].append((topic, self._chances.of_content(name)))
        return {role: self._distinct(members, name) for role, members in found.items()}

    def _clause(self, name: str, event: str, lemma: str) -> str | None:
        """Where an event has words, what has none takes no part in it."""
        facts = self._facts
        return facts.between(self._extent(name, event)) if facts.spans[event] else lemma

    def _distinct(self, members: list[_Filler], event: str) -> list[_Filler]:
        """Referents of the same words are one participant, and the most telling stands for it."""
        same = defaultdict(list)
        for each, chance in members:
            key = (each.phrase, each.mentions) if self._facts.spans[event] else each.id
            same[key].append((each, chance))
        return [
            min(alike, key=lambda each: each[0].concept in (*VAGUE, _PROPOSITION))
            for alike in same.values()
        ]

    def _extent(self, name: str, governor: str) -> list[Span]:
        """The spans of a clause or a modifier, on its own side of the verb that governs it."""
        facts = self._facts
        content = self._contents.get(name)
        names = [] if content and not facts.is_event(name) or name == governor else [name]
        names += [each for scope in content.walk() for each in scope.referents] if content else []
        if not names or not facts.spans[governor]:
            return []
        verb = facts.spans[governor][0]
        heads = [(each, span) for each in names for span in facts.around(verb).spans[each][:1]]
        # Of a report's content, only the clauses count.
        spans = [span for each, span in heads if facts.is_event(each)] or [s for _, s in heads]
        phrases = {span: phrase_of(facts.text.head_of(span)) for span in spans if span != verb}
        widest = max(phrases, key=lambda span: phrases[span][1] - phrases[span][0], default=verb)
        # A phrase that holds the verb is that of a clause above it.
        return [
            part
            for span, (start, end) in phrases.items()
            if (span > verb) == (widest > verb)
            for part in [span, *[(start, end)] * (start >= verb[1] or end <= verb[0])]
        ]

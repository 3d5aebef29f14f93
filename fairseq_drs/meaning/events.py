"""The events of a DRS, and what the text makes of each."""

import datetime
from collections import defaultdict
from collections.abc import Iterator

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import TIME
from fairseq_drs.meaning.chances import Chances
from fairseq_drs.meaning.dating import date_of
from fairseq_drs.meaning.entities import VAGUE, Entities
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.statuses import SPEAKERS, boxed_stance
from fairseq_drs.meaning.times import times_of
from fairseq_drs.meaning.values import PROPOSITION, Entity, Event, Mention
from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax.clauses import marker
from fairseq_drs.text.syntax.phrases import alternatives, is_excepted, phrase_of, phrase_of_all
from fairseq_drs.text.syntax.stances import speaker_of
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

_CIRCUMSTANCES = (
    "Time",
    "Location",
    "TIN",
    "TAB",
    "Participant",
    "EQU",
    "Degree",
    "Part",
    "Context",
)
_Filler = tuple[Entity, float | None]  # With the chance that it has its role.


class Events:
    """A document's events in the order of its text. `date` is the day on which it was written."""

    def __init__(self, facts: Facts, entities: Entities, date: datetime.date | None) -> None:
        self._facts, self._entities, self._date = facts, entities, date
        self._chances, self._contents = Chances(facts), facts.contents_of

    def __iter__(self) -> Iterator[Event]:
        facts = self._facts
        names = [name for name in facts.concepts if facts.is_event(name) and not is_constant(name)]
        return map(self._event, sorted(names, key=lambda name: facts.spans[name][:1]))

    def _event(self, name: str) -> Event:
        facts, spans = self._facts, self._facts.spans[name][:1]
        places = [each for each in facts.targets(name, "Location") if self._takes_part(each, name)]
        roles, times = self._participants(name), times_of(facts, name)
        if spans:
            stance = facts.stances.of(facts.clause(name))
            sources = self._entities.speakers(speaker_of(stance.cue) if stance.cue else None)
        else:
            stance, holder = boxed_stance(facts, name)
            sources = self._speakers(holder) if holder else ()
        shown = list(map(facts.text.shown, times))
        if "Manner" in roles and all(each.phrase in shown for each, _ in roles["Manner"]):
            del roles["Manner"]  # The PMB has the "later" of "a year later" as a manner.
        members = [member for place in places for member in self._entities.members(place)]
        settings: list[_Filler] = [
            (each, None) for each in map(self._entities.of.get, members) if each
        ]
        where = [self._phrase(each, name) for each in places]
        if not stance.negated:  # What is denied of "a car or a bike" is denied of each.
            roles = {role: self._joined(found, name, role) for role, found in roles.items()}
            if (joined := self._joined(settings, name, "Location")) != settings:
                settings, where = [], [each.phrase for each, _ in joined]
        return Event(
            id=name,
            word=facts.between(spans) or facts.lemma(name),
            concept=str(facts.concept(name)),
            status=stance.status,
            source=" and ".join(each.phrase for each in sources) or None,
            tense="future" if stance.future else facts.tense(name),
            time=", ".join(shown) or None,
            place=", ".join(filter(None, where)) or None,
            participants={role: tuple(each for each, _ in found) for role, found in roles.items()},
            start=spans[0][0] if spans else None,
            end=spans[0][1] if spans else None,
            sentence=facts.text.sentence_around(spans[0]) if spans else None,
            confidence=self._chances.of_event(name),
            date=date_of(facts, name, times, self._date, stance),
            confidences={role: tuple(each for _, each in found) for role, found in roles.items()},
            negated=stance.negated,
            passive=facts.is_passive(name),
            sources=sources,
            places=tuple(each for each, _ in settings),
        )

    def _joined(self, fillers: list[_Filler], event: str, role: str) -> list[_Filler]:
        """Alternatives are one filler, since the text does not say which of them takes part."""
        facts = self._facts
        found: dict[Entity, float | None] = {}
        for entity, chance in fillers:
            spans = [s for verb in facts.spans[event][:1] for s in facts.beside(verb, entity.id)]
            nouns = alternatives(facts.text.head_of(spans[0])) if spans else []
            if nouns and facts.word(event).path()[:2].count(nouns[0].head or nouns[0]):
                span = phrase_of_all(nouns)
                whole = Mention(facts.text.shown(span), *span)
                entity = Entity(f"{event}-{role}", whole.phrase, VAGUE[0], mentions=(whole,))
            found.setdefault(entity, chance)
        return list(found.items())

    def _speakers(self, verb: str) -> tuple[Entity, ...]:
        roles = self._participants(verb, clauses=False)
        members = next((roles[role] for role in SPEAKERS if role in roles), ())
        return tuple(each for each, _ in members)

    def _phrase(self, name: str, event: str) -> str | None:
        entity = self._entities.of.get(name)
        return entity.phrase if entity else self._facts.between(self._extent(name, event))

    def _participants(self, name: str, clauses: bool = True) -> dict[str, list[_Filler]]:
        facts, found = self._facts, defaultdict(list)
        roles = [each for each in facts.roles(name) if each[0] not in _CIRCUMSTANCES]
        roles = [(role, other) for role, other in roles if not self._is_setting(role, other)]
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
            for member in (m for m in self._entities.members(target) if self._takes_part(m, name)):
                chance = self._chances.of_role(name, target, member)
                if entity := self._entities.of.get(member):
                    found[role].append((entity, chance))
                elif clauses and not is_constant(member) and (concept := facts.concept(member)):
                    if phrase := self._clause(member, name, concept.lemma):
                        found[role].append((Entity(member, phrase, str(concept)), chance))
        content = self._contents.get(name)
        if clauses and content and not any(each in content.referents for _, each in roles):
            if phrase := self._clause(name, name, "proposition"):
                topic = Entity(f"{name}-content", phrase, PROPOSITION)
                found["Topic"].append((topic, self._chances.of_content(name)))
        # The PMB relates the box of a reason to that of the event.
        for reason in (
            facts.clause(name).dependents("advcl") if clauses and facts.spans[name] else ()
        ):
            if (mark := marker(reason)) and mark.is_a(Is.BECAUSE) and "Causer" not in found:
                phrase = facts.text.shown(phrase_of(reason, whole_clause=True))
                found["Causer"].append((Entity(f"{name}-reason", phrase, PROPOSITION), None))
        return {role: self._distinct(members, name) for role, members in found.items()}

    def _takes_part(self, name: str, event: str) -> bool:
        """The PMB gives the coat of "left without a coat" its role, under a negation."""
        facts = self._facts
        spans = [span for verb in facts.spans[event][:1] for span in facts.beside(verb, name)]
        nouns = [noun for noun in map(facts.text.head_of, spans) if not noun.is_verbal]
        if not (nouns and all(map(is_excepted, nouns))):
            return True
        above = facts.word(event).path()  # In "without the coat that he wore", he wore it.
        return any(noun in above for noun in nouns)

    def _is_setting(self, role: str, name: str) -> bool:
        """Whether this is a time, or an adverb like "even", which the PMB has as a manner."""
        word = self._facts.word(name)
        is_focus = role == "Manner" and word.is_a(Is.FOCUSING)
        return is_focus or self._facts.is_a(name, TIME)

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
            min(alike, key=lambda each: each[0].concept in (*VAGUE, PROPOSITION))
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
        heads = [(each, span) for each in names for span in facts.beside(verb, each)[:1]]
        # Of a report's content, only the clauses count.
        spans = [span for each, span in heads if facts.is_event(each)] or [s for _, s in heads]
        above = facts.text.head_of(verb)
        phrases = {
            span: _phrase_below(above, facts.text.head_of(span)) for span in spans if span != verb
        }
        widest = max(phrases, key=lambda span: phrases[span][1] - phrases[span][0], default=verb)
        # A phrase that holds the verb is that of a clause above it.
        return [
            part
            for span, (start, end) in phrases.items()
            if (span > verb) == (widest > verb)
            for part in [span, *[(start, end)] * (start >= verb[1] or end <= verb[0])]
        ]


def _phrase_below(verb: Token, word: Token) -> Span:
    """The phrase of a word, or the whole of the verb's finite complement that holds it."""
    complement = next((w for w in word.path() if w.head is verb and w.relation == "ccomp"), None)
    clause = complement or word
    start, end = phrase_of(clause, whole_clause=bool(complement))
    is_split = complement and start < verb.span[0] or (not complement and verb.head is word)
    if is_split and verb.place < clause.place:  # A tag that splits its clause has the rest.
        tag = verb.subtree(lambda part: part is not clause and not part.is_mark)
        later = (w for w in clause.subtree() if w.place > tag[-1].place and not w.is_mark)
        start = next(later, clause).span[0]
    return start, end

"""The values that `Drs.events` and `Drs.entities` give."""

from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, Literal, NamedTuple

from fairseq_drs.logic.index import Tense
from fairseq_drs.text.syntax.stances import Status

PROPOSITION = "proposition.n.01"  # The concept of a clause that stands as a participant.
Kind = Literal["person", "organisation", "place", "other"]
# The roles of whoever does something, and of whatever it is done to. The likelier come first.
_DOERS = ("Agent", "Causer", "Experiencer", "Pivot")
_AFFECTED = tuple("Patient Theme Recipient Stimulus Experiencer Result Topic Co-Agent".split())


class Mention(NamedTuple):
    """A whole phrase, with its start and end in the text."""

    phrase: str
    start: int
    end: int


@dataclass(frozen=True)
class Entity:
    """Something that a text talks about.

    Attributes:
        id: Its referent, such as ``"x1"``, or ``"speaker"`` or ``"hearer"``.
        phrase: Its best mention, a name before a noun. Without a text, its name or its lemma.
        concept: Such as ``"farmer.n.01"``.
        name: As the text spells it, or None.
        quantity: Such as ``"3"``, ``"more than 40"``, ``"5 dollar"`` or ``"many"``, or None.
        mentions: In the order of the text.
        number: The first number of its quantity, or None.
        unit: What that measures in, such as ``"dollar"``; None for things that are counted.
        kind: ``"person"``, ``"organisation"``, ``"place"`` or ``"other"``.
        spellings: The other names by which the text calls it, such as a surname.
        titles: What stands with its name, such as ``"Mayor"`` or ``"Dr."``.
    """

    id: str
    phrase: str
    concept: str
    name: str | None = None
    quantity: str | None = None
    mentions: tuple[Mention, ...] = ()
    number: float | None = None
    unit: str | None = None
    kind: Kind = "other"
    spellings: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()


@dataclass(frozen=True)
class Quote:
    """Something that is said.

    Attributes:
        speaker: Who says it, or None if the text does not tell.
        cue: The words that report it, such as ``"said"`` or ``"according to"``, or None.
        text: As it stands in the text. That of a direct quote is without its marks.
        start: Where that starts.
        end: Where it ends.
        direct: Whether all of it stands in quotation marks.
    """

    speaker: Entity | None
    cue: str | None
    text: str
    start: int
    end: int
    direct: bool


@dataclass(frozen=True)
class Event:
    """What a verb says, or an adjective that is a sentence's predicate.

    Attributes:
        id: Its referent, such as ``"e1"``.
        word: As the text has it. Without a text, its lemma.
        concept: Such as ``"buy.v.01"``.
        status: What the text makes of it, such as ``"asserted"`` or ``"denied"``.
        source: The phrase of whoever says, denies, thinks or wants it, or None.
        tense: ``"past"``, ``"present"``, ``"future"`` or None.
        time: The phrase that says when, or None.
        place: The phrase that says where, or None.
        participants: For each role, such as ``"Agent"``, one entity or the members of a group.
            A clause that has a role stands there as an entity with the concept of its verb.
        start: Where its word starts in the text, or None.
        end: Where that ends.
        sentence: The one that has its word, or None.
        confidence: The chance that its concept is right, or None.
        date: Such as ``"2019-05-03"`` or ``"2019-05"``, or None.
        confidences: For each of the participants, the probability that it has its role.
        negated: Whether its clause is negated, as in "may not open" and "if he does not pay".
        passive: Whether its verb is in the passive.
        sources: The entities that `source` names.
        places: The entities that `place` names.
    """

    id: str
    word: str
    concept: str
    status: Status
    source: str | None
    tense: Tense | None
    time: str | None
    place: str | None
    participants: dict[str, tuple[Entity, ...]]
    start: int | None = None
    end: int | None = None
    sentence: str | None = None
    confidence: float | None = None
    date: str | None = None
    confidences: dict[str, tuple[float | None, ...]] = field(default_factory=dict)
    negated: bool = False
    passive: bool = False
    sources: tuple[Entity, ...] = field(default=(), repr=False)
    places: tuple[Entity, ...] = field(default=(), repr=False)

    def sides(self) -> dict[str, str]:
        """``"who"`` for the role of whoever does it, and ``"whom"`` for those that it is done to.

        Without a doer, the first participant of an active verb is who, as in "exports fell".
        """
        things = [r for r, found in self.participants.items() if found[0].concept != PROPOSITION]
        affected = [role for role in _AFFECTED if role in self.participants]
        doers = [role for role in _DOERS if role in things]
        if not doers and not self.passive:
            before = (r for r in things if _precedes(self.participants[r][0], self))
            doers = [role for role in before if role in affected or role == "Attribute"]
        return dict.fromkeys(affected, "whom") | dict.fromkeys(doers[:1], "who")

    def rows(self) -> list[dict[str, Any]]:
        """A flat row for each participant, with its confidence, or one row if it has none."""
        shared = dict.fromkeys(EVENT_COLUMNS) | {
            name: getattr(self, name) for name in _OF_THE_EVENT
        }
        shared["event"] = self.id
        rows = [
            shared
            | {"role": role, "entity": each.id, "entity_concept": each.concept}
            | {name: getattr(each, name) for name in _OF_THE_PARTICIPANT}
            | {"confidence": chance}
            for role, members in self.participants.items()
            for each, chance in zip(members, self.confidences.get(role, repeat(None)), strict=False)
        ]
        return rows or [shared]


def _precedes(entity: Entity, event: Event) -> bool:
    """Whether the mention that is nearest to an event's word stands before it."""
    word = event.start or 0
    nearest = min(entity.mentions, key=lambda m: max(word - m.end, m.start - word), default=None)
    return not nearest or nearest.start < word


EVENT_COLUMNS = """event word concept status source tense time place role phrase entity
    entity_concept name quantity start end sentence confidence date number unit negated
    kind""".split()
_OF_THE_PARTICIPANT = ("phrase", "name", "quantity", "number", "unit", "kind")
_OF_THE_EVENT = """word concept status source tense time place start end sentence confidence
    date negated""".split()

"""The values that `Drs.events` and `Drs.entities` give."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Tense = Literal["past", "present", "future"]
Status = Literal[
    "asserted",
    "negated",
    "possible",
    "necessary",
    "conditional",
    "questioned",
    "commanded",
    "reported",
    "denied",
]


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
    """

    id: str
    phrase: str
    concept: str
    name: str | None = None
    quantity: str | None = None
    mentions: tuple[Mention, ...] = ()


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

    def rows(self) -> list[dict[str, str | None]]:
        """A flat row for each participant, or one row if it has none."""
        own = {"event": self.id, "word": self.word, "concept": self.concept, "status": self.status}
        about = {"source": self.source, "tense": self.tense, "time": self.time, "place": self.place}
        parts = [(role, each) for role, members in self.participants.items() for each in members]
        cells: list[tuple[str | None, ...]] = [
            (role, e.phrase, e.id, e.concept, e.name, e.quantity) for role, e in parts
        ]
        return [
            {**own, **about, **dict(zip(PARTICIPANT_COLUMNS, each, strict=True))}
            for each in cells or [(None,) * len(PARTICIPANT_COLUMNS)]
        ]


EVENT_COLUMNS = ("event", "word", "concept", "status", "source", "tense", "time", "place")
PARTICIPANT_COLUMNS = ("role", "phrase", "entity", "entity_concept", "name", "quantity")

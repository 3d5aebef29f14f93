"""What a node of the graph says: a concept, a constant, or the operator that brings in a box."""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from fairseq_drs.drs.concepts import Concept, names_concept

_SECOND = ":2"
_BARE = "bare"


class Kind(IntEnum):
    """What a node is."""

    CONCEPT = 0
    CONSTANT = 1
    BOX = 2


CONCEPT, CONSTANT, BOX = Kind  # For inner loops. To look a member up in an enum is slow.


class Label(NamedTuple):
    """Make one with `of`, from the text under which a model stores it.

    ``dog.n.01`` has the name ``dog``, ``"tom"`` the name ``tom``, and ``IMP:2`` the name ``IMP``.
    """

    text: str
    kind: Kind
    name: str  # A concept's lemma, a constant's value, or a box's operator.
    pos: str = ""
    sense: str = ""
    second: bool = False  # Whether this is b3 in a clause like ``b1 IMP b2 b3``.

    @staticmethod
    @lru_cache(maxsize=1 << 12)
    def of(text: str) -> Label:
        if text.startswith('"'):
            return Label(text, Kind.CONSTANT, text.strip('"'))
        if names_concept(text):
            concept = Concept.of(text)
            return Label(str(concept), Kind.CONCEPT, *concept)
        if text == _BARE:
            return Label(text, Kind.CONCEPT, "")
        return Label(text, Kind.BOX, text.removesuffix(_SECOND), second=text.endswith(_SECOND))

    @staticmethod
    def second_box(operator: str) -> Label:
        return Label.of(operator + _SECOND)

    @property
    def concept(self) -> Concept:
        return Concept(self.name, self.pos, self.sense)


MAIN = Label.of("MAIN")
PRESUPPOSED = Label.of("PRESUPPOSITION")
SEGMENT = Label.of("DRS")
BARE = Label.of(_BARE)  # A referent with no concept.
SOMETHING = Label.of("entity.n.01")
TIME = Label.of("time.n.08")
NOW = Label.of('"now"')

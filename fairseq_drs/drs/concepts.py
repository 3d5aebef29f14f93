"""A concept, such as ``dog.n.01``, as its parts."""

from __future__ import annotations

from typing import NamedTuple

_LETTERS = {"time.n.08": "t", "proposition.n.01": "p"}
_LETTERS_BY_POS = {"v": "e", "a": "s", "r": "s"}


class Concept(NamedTuple):
    """A WordNet sense: its lemma, part of speech and number."""

    lemma: str
    pos: str
    sense: str  # Two digits, as in clauses.

    @classmethod
    def of(cls, name: str) -> Concept:
        """Read a concept. Its sense number is padded or cut to two digits, as clauses need."""
        lemma, pos, number = name.rsplit(".", 2)
        return cls(lemma, pos, number[-2:].zfill(2))

    def __str__(self) -> str:
        return ".".join(self)

    @property
    def fields(self) -> tuple[str, str]:
        """As a clause has it: ``dog "n.01"``."""
        return self.lemma, f'"{self.pos}.{self.sense}"'

    @property
    def variable_letter(self) -> str:
        """The letter with which the PMB starts the name of this concept's referent."""
        return _LETTERS.get(str(self)) or _LETTERS_BY_POS.get(self.pos, "x")


def names_concept(label: str) -> bool:
    """Whether a label is a concept. The name of a role or an operator has no full stop."""
    return label.count(".") >= 2

"""A DRS's conditions as events, entities and textbook boxes read them."""

from __future__ import annotations

from fairseq_drs.drs.clauses import Drs
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.rewriting import enclose_complements, restore_connectives
from fairseq_drs.logic.scopes import Reading

PERSONS = ('"speaker"', '"hearer"')


class Facts(Index):
    """Its scopes are rewritten, while its roles stay as the DRS has them."""

    def __init__(self, drs: Drs) -> None:
        super().__init__(Reading(drs))
        restore_connectives(self.reading)
        enclose_complements(self)

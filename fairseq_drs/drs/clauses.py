"""A DRS as it is written, and so perhaps ill-formed: clauses, or the items of SBN."""

import re
from typing import NamedTuple, Protocol

Clause = tuple[str, ...]  # The fields of a clause, or of an item.

CLAUSES, SBN = "clauses", "sbn"
SENSES = frozenset(f'"{pos}.{number:02}"' for pos in "nvar" for number in range(100))
# What stands for a text with no parse. In clauses it is well-formed, so that every tool reads it.
# Any well-formed SBN shares a box with its gold, so there only an ill-formed one scores zero.
NO_PARSE: dict[str, tuple[Clause, ...]] = {
    CLAUSES: (("b1", "REF", "x1"), ("b1", "no_parse", '"n.00"', "x1")),
    SBN: (("NO_PARSE",),),
}
_NUMBER = re.compile(r'"-?\d{1,30}(\.\d{1,30})?"')


class Written(Protocol):
    """What this package needs of a `Drs`."""

    @property
    def clauses(self) -> tuple[Clause, ...]: ...

    @property
    def notation(self) -> str: ...


class Fault(NamedTuple):
    """Why a DRS is ill-formed, and the index of the clause that shows it."""

    reason: str
    clause: int = 0


def is_concept(clause: Clause) -> bool:
    """Whether it is like ``b1 dog "n.01" x1``."""
    return len(clause) == 4 and clause[2] in SENSES


def is_constant(argument: str) -> bool:
    """Tells ``"now"`` from a variable."""
    return argument[0] == '"'


def is_number(field: str) -> bool:
    """Whether a field is a constant in decimal digits."""
    return _NUMBER.fullmatch(field) is not None

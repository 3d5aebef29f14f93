"""Constants in the two notations: ``"bo~lind"`` and ``"04"`` are ``"Bo Lind"`` and ``4`` in SBN."""

import re

from fairseq_drs.drs.sbn.tokens import constant, value_of
from fairseq_drs.text.names import Spellings

_PADDED = ("DayOfMonth", "MonthOfYear")
_WITH_UNKNOWN_DIGITS = re.compile(r"[\dX]+")


def clause_constant(role: str, argument: str) -> str:
    """An argument of SBN as clauses have it."""
    value = "~".join(value_of(argument).replace('"', "'").split()) or "?"
    if role in _PADDED and value.isdecimal():
        value = value.zfill(2)
    keeps_case = role != "Name" and _WITH_UNKNOWN_DIGITS.fullmatch(value)
    return f'"{value if keeps_case else value.lower()}"'


def sbn_constant(role: str, field: str, spellings: Spellings | None = None) -> str:
    """A constant of clauses as SBN has it. Only a name needs its text's `spellings`."""
    value = field[1:-1].replace("~", " ")
    if role in _PADDED and value.isdecimal():
        value = value.lstrip("0") or "0"
    if role != "Name":
        return constant(value)
    return constant((spellings or Spellings()).of(value), quoted=True)

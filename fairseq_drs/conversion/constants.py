"""Constants in the two notations: ``"bo~lind"`` and ``"04"`` are ``"Bo Lind"`` and ``4`` in SBN."""

from __future__ import annotations

import re

from fairseq_drs.drs.sbn.tokens import constant, value_of

_PADDED = ("DayOfMonth", "MonthOfYear")
_WITH_UNKNOWN_DIGITS = re.compile(r"[\dX]+")
_NAME_WORD = re.compile(r"(?<![^\W_])(?<!')[^\W\d_]")


def clause_constant(role: str, argument: str) -> str:
    value = "~".join(value_of(argument).replace('"', "'").split()) or "?"
    if role in _PADDED and value.isdecimal():
        value = value.zfill(2)
    keeps_case = role != "Name" and _WITH_UNKNOWN_DIGITS.fullmatch(value)
    return f'"{value if keeps_case else value.lower()}"'


def sbn_constant(role: str, field: str, text: str = "") -> str:
    """A name is spelled as in `text`, if it stands there, and else with capitals."""
    value = field[1:-1].replace("~", " ")
    if role in _PADDED and value.isdecimal():
        value = value.lstrip("0") or "0"
    if role != "Name":
        return constant(value)
    pattern = r"\s+".join(map(re.escape, value.split()))
    spelled = re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)
    return constant(spelled[0] if spelled else _NAME_WORD.sub(lambda m: m[0].upper(), value), True)

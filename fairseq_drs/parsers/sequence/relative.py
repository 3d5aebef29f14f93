"""The relative notation of van Noord et al. (2018), which has no variable names.

``***`` separates clauses. A box is ``$NEW`` at first and then its offset from the newest box. A
referent is its offset from the newest ``REF``. ``REF`` has no argument, unless it introduces a
referent for the second time.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import SENSES, Clause, is_constant
from fairseq_drs.drs.releases import Release

SEPARATOR = "***"
NEW_BOX = "$NEW"
_ESCAPE = "\\"  # Before a lemma that could be taken for one of our tokens, or for fairseq's.
_VARIABLE = re.compile(r"([$@])(-?[0-9]{1,6})")


def encode(drs: Drs, release: Release) -> list[str]:
    """The tokens of a well-formed DRS."""
    introduced = dict.fromkeys(c[2] for c in drs.clauses if release.argument_types(c) == "x")
    referents = {name: number for number, name in enumerate(introduced)}
    newest_referent = -1
    boxes: dict[str, int] = {}

    def box_token(name: str) -> str:
        if name in boxes:
            return f"${boxes[name] - len(boxes) + 1}"
        boxes[name] = len(boxes)
        return NEW_BOX

    tokens: list[str] = []
    for clause in drs.clauses:
        types = release.argument_types(clause) or ""
        head = clause[1] if clause[1][0].isalnum() else _ESCAPE + clause[1]
        tokens += [SEPARATOR, box_token(clause[0]), head]
        if types == "x" and referents[clause[2]] > newest_referent:
            newest_referent += 1
            continue
        for kind, argument in zip(types, clause[2:], strict=True):
            if is_constant(argument):
                tokens.append(argument)
            elif kind == "b":
                tokens.append(box_token(argument))
            else:
                tokens.append(f"@{referents[argument] - newest_referent}")
    return tokens[1:]


def decode(tokens: Iterable[str]) -> Drs:
    """Read any tokens. Unreadable clauses are left out; the rest may still need repair."""
    counts = {"$": 0, "@": 0}

    def read(token: str) -> str | None:
        if token == NEW_BOX:
            counts["$"] += 1
            return f"b{counts['$']}"
        if variable := _VARIABLE.fullmatch(token):
            number = max(1, counts[variable[1]] + int(variable[2]))
            return f"b{number}" if variable[1] == "$" else f"x{number}"
        return token if is_constant(token) else None

    clauses: list[Clause] = []
    for is_separator, group in groupby(tokens, SEPARATOR.__eq__):
        first, *rest = group
        if is_separator or not rest:
            continue
        box, head, arguments = read(first), _read_head(rest[0]), [read(t) for t in rest[1:]]
        if rest == ["REF"]:
            counts["@"] += 1
            arguments = [f"x{counts['@']}"]
        fields = [box, head, *arguments]
        if all(fields):
            clauses.append(tuple(filter(None, fields)))
    return Drs(tuple(clauses))


def _read_head(token: str) -> str | None:
    if token[0].isalnum():
        return token
    return token[1:] if token[0] == _ESCAPE and token[1:2] != "%" else None


def open_class(tokens: Sequence[str]) -> list[bool]:
    """Which tokens are lemmas or constants, and so are spelled out at character level."""
    senses = [token in SENSES for token in tokens]
    return [
        before_sense or ('"' in token and not sense)
        for token, sense, before_sense in zip(tokens, senses, [*senses[1:], False], strict=False)
    ]

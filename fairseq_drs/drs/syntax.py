"""One clause on its own: whether it is well-formed, and what its variables are."""

from functools import lru_cache
from typing import NamedTuple

from fairseq_drs.drs.clauses import Clause
from fairseq_drs.drs.releases import CONCEPT_TYPES, RELEASES, Release

_TYPE_NAMES = {"b": "a box", "x": "a referent"}


class ClauseSyntax(NamedTuple):
    fault: str | None
    boxes: tuple[str, ...] = ()  # The clause's own box comes first.
    referents: tuple[str, ...] = ()


# Most clauses of a file stand in it many times, and a DRS is read several times. This holds the
# longest: a text at the limit of words has about 60,000 clauses.
@lru_cache(maxsize=80_000)
def syntax_of(clause: Clause, release: Release) -> ClauseSyntax:
    """The boxes and referents that a clause uses, or why it cannot be read."""
    if not 3 <= len(clause) <= 4:
        text = " ".join(clause)[:60]
        return ClauseSyntax(f"a clause has 3 or 4 fields, but {text!r} has {len(clause)}.")
    operator = clause[1]
    types = release.argument_types(clause)
    if types is None:
        return ClauseSyntax(_unknown_operator(clause, release))
    if len(types) != len(clause) - 2:
        return ClauseSyntax(f"{operator!r} takes {len(types)} argument(s) in PMB {release.name}.")
    if types is CONCEPT_TYPES and not release.segmented:
        if not (operator[0].isalnum() or operator[0] in ".'"):
            return ClauseSyntax(
                f"the lemma {operator!r} must start with a letter, a digit, . or '."
            )
    boxes: list[str] = []
    referents: list[str] = []
    for kind, field in zip("b" + types, (clause[0], *clause[2:]), strict=True):
        if '"' not in field:
            if kind == "c":
                return ClauseSyntax(
                    f"{operator!r} needs a constant in double quotes, not {field!r}."
                )
            (boxes if kind == "b" else referents).append(field)
        elif len(field) < 3 or field[0] != '"' or field.find('"', 1) + 1 != len(field):
            return ClauseSyntax(f"{field!r} is neither a variable nor a constant in double quotes.")
        elif kind in _TYPE_NAMES:
            return ClauseSyntax(f"{operator!r} needs {_TYPE_NAMES[kind]} where {field} stands.")
    return ClauseSyntax(None, tuple(boxes), tuple(referents))


def _unknown_operator(clause: Clause, release: Release) -> str:
    import difflib  # Only damaged files pay for this import.

    operator = clause[1]
    if operator[0].islower() and len(clause) == 4 and '"' in clause[2]:
        return f'the concept {operator!r} needs a sense such as "n.01", not {clause[2]!r}.'
    kind = "an operator" if operator.isupper() else "a role"
    reason = f"{operator!r} is not {kind} of PMB {release.name}."
    if others := [other.name for other in RELEASES.values() if operator in other.operators]:
        return f"{reason} It belongs to {' and '.join(others)}."
    close = difflib.get_close_matches(operator[:40], release.operators, n=1, cutoff=0.75)
    return f"{reason} Did you mean {close[0]!r}?" if close else reason

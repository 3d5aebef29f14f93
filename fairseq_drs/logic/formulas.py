"""First-order formulas, and the translation of scopes into them.

Every predicate takes a world first. Symbols have only ASCII letters, digits and underscores.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept, names_concept
from fairseq_drs.logic.scopes import Atom, Complex, Operator, Scope

ACTUAL, ACCESSIBLE, EQUALS = "actual", "accessible", "="
_VARIABLE = re.compile(r"[a-z]\d+")


class Predication(NamedTuple):
    """A predicate with its terms."""

    predicate: str
    terms: tuple[str, ...]


class Connection(NamedTuple):
    """Formulas under a connective."""

    connective: Literal["not", "and", "or", "implies"]
    parts: tuple[Formula, ...]


class Quantification(NamedTuple):
    """A formula under a quantifier."""

    quantifier: Literal["exists", "all"]
    variables: tuple[str, ...]
    body: Formula


Formula = Predication | Connection | Quantification
TRUE = Predication(EQUALS, (ACTUAL, ACTUAL))


def is_variable(term: str) -> bool:
    """Tells a bound term from a constant."""
    return _VARIABLE.fullmatch(term) is not None


def _spelled(text: str, joint: str) -> str:
    """`joint` becomes an underscore, and any other mark its code, as in ``caf_ue9_``."""
    plain = (c if c.isascii() and c.isalnum() else f"_u{ord(c):x}_" for c in text)
    return "".join("_" if c == joint else each for c, each in zip(text, plain, strict=True))


def constant(field: str) -> str:
    return f"c_{_spelled(field[1:-1], '~')}"


def predicate(label: str) -> str:
    """A concept or a role as a name that every syntax takes."""
    if not names_concept(label):
        return label.lower().replace("-", "_")
    lemma, pos, sense = Concept.of(label)
    name = f"{_spelled(lemma, '_')}_{pos}_{sense}"
    return name if name[0].islower() and not name.startswith("c_") else f"w_{name}"


def conjunction(parts: Iterable[Formula]) -> Formula:
    found = tuple(parts) or (TRUE,)
    return Connection("and", found) if len(found) > 1 else found[0]


def exists(variables: Iterable[str], parts: Iterable[Formula]) -> Formula:
    """Some values of the variables make all the parts true."""
    names, body = tuple(variables), conjunction(parts)
    return Quantification("exists", names, body) if names else body


def whenever(variables: Iterable[str], conditions: Iterable[Formula], result: Formula) -> Formula:
    """All values of the variables that meet the conditions make the result true."""
    names, body = tuple(variables), Connection("implies", (conjunction(conditions), result))
    return Quantification("all", names, body) if names else body


class Translation:
    """Translates scopes to formulas. The referents in `fixed` become constants."""

    def __init__(self, fixed: Mapping[str, str] | None = None) -> None:
        self._fixed = fixed or {}
        self._names = dict(self._fixed)
        self._counts: Counter[str] = Counter()

    def of(self, scope: Scope, world: str = ACTUAL) -> Formula:
        return exists(*self._content(scope, world))

    def _fresh(self, letter: str) -> str:
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter]}"

    def _term(self, term: str) -> str:
        if term not in self._names:
            letter = term[0] if term[0] in "estp" else "x"
            self._names[term] = constant(term) if is_constant(term) else self._fresh(letter)
        return self._names[term]

    def _content(self, scope: Scope, world: str) -> tuple[list[str], list[Formula]]:
        variables = [self._term(name) for name in scope.referents if name not in self._fixed]
        parts = [self._atom(atom, world) for atom in dict.fromkeys(scope.atoms)]
        return variables, parts + [self._complex(each, world) for each in scope.complexes]

    def _atom(self, atom: Atom, world: str) -> Formula:
        terms = tuple(map(self._term, atom.terms))
        if atom.label in ("EQU", "NEQ"):
            same = Predication(EQUALS, terms)
            return same if atom.label == "EQU" else Connection("not", (same,))
        return Predication(predicate(atom.label), (world, *terms))

    def _complex(self, condition: Complex, world: str) -> Formula:
        operator, scopes, holder, *_ = condition
        if operator is Operator.NOT:
            return Connection("not", (self.of(scopes[0], world),))
        if operator is Operator.OR:
            return Connection("or", tuple(self.of(scope, world) for scope in scopes))
        if operator is Operator.IMPLIES:
            return whenever(*self._content(scopes[0], world), self.of(scopes[1], world))
        other = self._fresh("w")
        reached = Predication(ACCESSIBLE, (world, other))
        if operator is Operator.POSSIBLY:
            variables, parts = self._content(scopes[0], other)
            return exists([other, *variables], [reached, *parts])
        if operator is Operator.CONTENT:
            reached = Predication("attributed", (world, other))
            if holder is not None:
                reached = Predication("has_content", (world, self._term(holder), other))
        return whenever([other], [reached], self.of(scopes[0], other))

"""What the PMB leaves implicit in its boxes, made explicit in a reading's scopes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import count

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.scopes import Atom, Complex, Operator, Reading, Scope

COMPLEMENTS = frozenset("Theme Topic Stimulus Goal Result Co-Theme".split())


def complements(index: Index) -> list[Atom]:
    """The roles from a word to a verb that has no tense of its own, the outermost first."""
    links = [
        Atom(role, (head, verb))
        for verb in index.concepts
        if index.pos(verb) == "v" and not index.targets(verb, "Time") and not is_constant(verb)
        for role, head in index.roles_to(verb)
        if role in COMPLEMENTS and index.pos(head) in ("v", "a", "n")
    ]
    verbs = {atom.terms[1] for atom in links}
    return sorted(links, key=lambda atom: atom.terms[0] in verbs)


def enclose(index: Index, links: Mapping[Atom, Operator]) -> None:
    """Move each complement into a scope of its own, since the PMB puts it beside its verb."""
    opened: dict[Scope, Enclosing] = {}
    for link, operator in links.items():
        head, verb = link.terms
        if (scope := index.reading.homes[verb]) not in opened:
            opened[scope] = Enclosing(index.reading, scope)
        if opened[scope].take(link):
            opened[scope].enclose(own_phrase(index, verb, {head}), operator, head)
    for each in opened.values():
        each.finish()


def own_phrase(index: Index, head: str, barred: Collection[str] = ()) -> set[str]:
    """A referent, and the indefinites of its scope that the `barred` reach only through it.

    One that another sentence mentions too is known beyond this phrase, and so is no part of it.
    """
    reading, sentence = index.reading, index.sentence_of(head)

    def is_local(name: str) -> bool:
        ends = index.spans[name][:1] + index.spans[name][-1:]
        here = all(index.sentence_at(start) == sentence for start, _ in ends)
        return here and reading.homes[name] is reading.homes[head] and name not in reading.definites

    def reached(starts: Collection[str], closed: Collection[str]) -> set[str]:
        found, waiting = set(starts), list(starts)
        while waiting:
            for other in index.neighbours(waiting.pop()):
                if other not in found and other not in closed and is_local(other):
                    found.add(other)
                    waiting.append(other)
        return found

    return reached([head], reached(barred, [head]))


class Enclosing:
    """Moves phrases out of a scope in linear time. The scope changes only at `finish`."""

    def __init__(self, reading: Reading, scope: Scope) -> None:
        self._reading, self._scope = reading, scope
        self._left: dict[int, str | Atom | Complex] = {}
        self._about: dict[str, list[int]] = defaultdict(list)
        self._numbers = count()
        contents: list[str | Atom | Complex] = [*scope.referents, *scope.atoms, *scope.complexes]
        for each in contents:
            self._add(each)

    def _add(self, content: str | Atom | Complex) -> None:
        if isinstance(content, Complex):
            inside = (scope for each in content.scopes for scope in each.walk())
            names = {content.holder or "", *(t for s in inside for a in s.atoms for t in a.terms)}
        else:
            names = set(content.terms if isinstance(content, Atom) else [content])
        self._left[number := next(self._numbers)] = content
        for name in names:
            self._about[name].append(number)

    def take(self, atom: Atom) -> bool:
        """Remove an atom, if it is there."""
        found = [n for n in self._about[atom.terms[0]] if self._left.get(n) == atom]
        return bool(found and self._left.pop(found[0]))

    def enclose(self, moved: set[str], operator: Operator, holder: str | None = None) -> Scope:
        """Put these referents, and all that is said of them, under an operator."""
        numbers = sorted({n for name in moved for n in self._about[name] if n in self._left})
        _fill(inner := Scope(self._scope), [self._left.pop(n) for n in numbers])
        for each in (scope for condition in inner.complexes for scope in condition.scopes):
            each.parent = inner if each.parent is self._scope else each.parent
        self._reading.homes |= dict.fromkeys(inner.referents, inner)
        self._add(Complex(operator, [inner], holder))
        return inner

    def finish(self) -> None:
        self._reading.within.clear()
        _fill(self._scope, self._left.values())


def _fill(scope: Scope, contents: Collection[str | Atom | Complex]) -> None:
    scope.referents = [each for each in contents if isinstance(each, str)]
    scope.atoms = [each for each in contents if isinstance(each, Atom)]
    scope.complexes = [each for each in contents if isinstance(each, Complex)]

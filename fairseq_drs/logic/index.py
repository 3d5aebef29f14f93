"""A reading's conditions by referent, with the words that they came from."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from fairseq_drs.drs.clauses import Span, is_concept, is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.scopes import Atom, Reading, Scope, atom_of
from fairseq_drs.text.documents import sentence_spans

NOW, TIME = '"now"', "time.n.08"


class Index:
    """It shows the reading as that was at the last `refresh`."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.text = reading, reading.drs.text or ""
        self.spans: dict[str, list[Span]] = defaultdict(list)  # Of a referent's concepts.
        self.value_spans: dict[tuple[str, ...], list[Span]] = defaultdict(list)  # Of two terms.
        for clause, span in zip(reading.drs.clauses, reading.drs.spans, strict=False):
            if span and self.text and len(clause) == 4:
                concept = is_concept(clause)
                own = self.spans[clause[3]] if concept else self.value_spans[atom_of(clause).terms]
                own += [span] * (span not in own)
        self.refresh()

    def refresh(self) -> None:
        self.concepts: dict[str, list[Concept]] = {}
        self._out: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._in: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for atom in dict.fromkeys(a for scope in self.reading.top.walk() for a in scope.atoms):
            if concept := atom.concept:
                self.concepts.setdefault(atom.terms[0], []).append(concept)
            elif len(atom.terms) == 2:
                self._out[atom.terms[0]].append((atom.label, atom.terms[1]))
                self._in[atom.terms[1]].append((atom.label, atom.terms[0]))

    def roles(self, name: str) -> list[tuple[str, str]]:
        return self._out.get(name, [])

    def roles_to(self, name: str) -> list[tuple[str, str]]:
        return self._in.get(name, [])

    def neighbours(self, name: str) -> list[str]:
        return [
            other for _, other in self.roles(name) + self.roles_to(name) if not is_constant(other)
        ]

    def targets(self, name: str, *roles: str) -> list[str]:
        return [target for role, target in self.roles(name) if role in roles]

    def sources(self, name: str, *roles: str) -> list[str]:
        return [source for role, source in self.roles_to(name) if role in roles]

    def concept(self, name: str) -> Concept | None:
        return next(iter(self.concepts.get(name, ())), None)

    def lemma(self, name: str) -> str:
        return concept.lemma if (concept := self.concept(name)) else ""

    def pos(self, name: str) -> str:
        return concept.pos if (concept := self.concept(name)) else ""

    def is_a(self, name: str, *labels: str) -> bool:
        return any(str(each) in labels for each in self.concepts.get(name, ()))

    def is_event(self, name: str) -> bool:
        pos = {each.pos for each in self.concepts.get(name, ())}
        return "v" in pos or (bool(pos & {"a", "r"}) and bool(self.targets(name, "Time")))

    def by_lemma(self) -> dict[tuple[str, str], list[tuple[str, Concept]]]:
        """The referents of each lemma and part of speech."""
        found = defaultdict(list)
        for name, concepts in self.concepts.items():
            for concept in concepts:
                found[concept.lemma, concept.pos].append((name, concept))
        return found

    def between(self, spans: Iterable[Span]) -> str | None:
        """The text from the first of these to the last."""
        found = list(spans)
        return self.text[min(found)[0] : max(end for _, end in found)] if found else None

    def start(self, name: str) -> int | None:
        return self.spans[name][0][0] if self.spans[name] else None

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Those that have words, in the order of those."""
        return sorted((name for name in names if self.spans[name]), key=lambda n: self.spans[n][0])

    @cached_property
    def sentences(self) -> list[Span]:
        return list(sentence_spans(self.text, "en"))

    def sentence_at(self, place: int) -> int:
        """Its number, from 1."""
        return bisect_right(self.sentences, (place + 1,))

    def sentence_of(self, name: str) -> int:
        return self.sentence_at(self.start(name) or 0)

    def is_near(self, earlier: str, later: str) -> bool:
        return self.sentence_of(later) - self.sentence_of(earlier) <= 1

    def are_in_reach(self, names: Iterable[str]) -> bool:
        """Whether some scope may use all of these referents."""
        homes = [self.reading.homes[name] for name in names]
        return any(all(home in each.path() for home in homes) for each in homes)

    # Editing

    def new_referent(self, like: str, scope: Scope) -> str:
        """It has the words of the one that it is like."""
        name = f"{like}_{len(self.reading.homes)}"
        scope.referents.append(name)
        self.reading.homes[name], self.spans[name] = scope, list(self.spans[like])
        for terms in [each for each in self.value_spans if each[0] == like]:
            self.value_spans[name, terms[1]] = self.value_spans[terms]
        return name

    def rewrite(self, change: Callable[[Atom], Iterable[Atom]]) -> None:
        """Replace each atom. A referent of which nothing is said any more goes."""
        scopes = list(self.reading.top.walk())
        for scope in scopes:
            scope.atoms = list(dict.fromkeys(new for atom in scope.atoms for new in change(atom)))
        used = {name for scope in scopes for atom in scope.atoms for name in atom.terms}
        used |= {each.holder or "" for scope in scopes for each in scope.complexes}
        for scope in scopes:
            scope.referents = [name for name in scope.referents if name in used]
        self.reading.close()
        self.refresh()

    def replace(self, changes: Mapping[Atom, Atom]) -> None:
        self.rewrite(lambda atom: [changes.get(atom, atom)])

    def add(self, atoms: Iterable[Atom]) -> None:
        """Each in the innermost scope of its referents."""
        for atom in atoms:
            homes = [self.reading.homes[name] for name in atom.referents] or [self.reading.top]
            max(homes, key=lambda scope: len(scope.path())).atoms.append(atom)

    def merge(self, into: Mapping[str, str], dropped: Callable[[Atom], bool]) -> None:
        """Say of other referents all that is said of these."""

        def renamed(atom: Atom) -> list[Atom]:
            terms = tuple(into.get(term, term) for term in atom.terms)
            return [] if dropped(atom) else [Atom(atom.label, terms)]

        for old, new in into.items():
            self.spans[new] += [span for span in self.spans[old] if span not in self.spans[new]]
        self.rewrite(renamed)

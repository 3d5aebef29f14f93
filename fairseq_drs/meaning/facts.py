"""A reading's conditions by referent, with the words that they came from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from fairseq_drs.drs.clauses import Drs, Span, is_concept, is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.rewriting import concepts_of, enclose_complements, restore_connectives
from fairseq_drs.logic.scopes import Reading, atom_of

NOW = '"now"'
PERSONS = ('"speaker"', '"hearer"')


class Facts:
    def __init__(self, drs: Drs) -> None:
        self.reading = reading = Reading(drs)
        self.text = reading.drs.text or ""
        self._out: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._in: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.spans: dict[str, list[Span]] = defaultdict(list)  # Of a referent's concepts.
        self.value_spans: dict[tuple[str, str], list[Span]] = defaultdict(list)  # And constants.
        spans = reading.drs.spans if self.text else ()
        for number, clause in enumerate(reading.drs.clauses):
            span = [each for each in spans[number : number + 1] if each]
            if is_concept(clause):
                self.spans[clause[3]] += [
                    each for each in span if each not in self.spans[clause[3]]
                ]
            elif len(clause) == 4 and any(t in reading.homes or is_constant(t) for t in clause[3:]):
                role, (source, target) = atom_of(clause)
                if (role, target) not in self._out[source]:
                    self._out[source].append((role, target))
                    self._in[target].append((role, source))
                self.value_spans[source, target] += span
        restore_connectives(reading)
        enclose_complements(reading)
        self.concepts = concepts_of(reading)

    def roles(self, name: str) -> list[tuple[str, str]]:
        return self._out.get(name, [])

    def roles_to(self, name: str) -> list[tuple[str, str]]:
        return self._in.get(name, [])

    def targets(self, name: str, *roles: str) -> list[str]:
        return [target for role, target in self.roles(name) if role in roles]

    def sources(self, name: str, *roles: str) -> list[str]:
        return [source for role, source in self.roles_to(name) if role in roles]

    def concept(self, name: str) -> Concept | None:
        return next(iter(self.concepts.get(name, ())), None)

    def is_a(self, name: str, *labels: str) -> bool:
        return any(str(each) in labels for each in self.concepts.get(name, ()))

    def is_event(self, name: str) -> bool:
        pos = {each.pos for each in self.concepts.get(name, ())}
        return "v" in pos or (bool(pos & {"a", "r"}) and bool(self.targets(name, "Time")))

    def between(self, spans: Iterable[Span]) -> str | None:
        """The text from the first of these to the last."""
        found = list(spans)
        return self.text[min(found)[0] : max(end for _, end in found)] if found else None

"""A figure in the look of Kamp and Reyle's From Discourse to Logic (1993).

Presuppositions are merged, tenses and senses left out, and a verb takes its participants as
arguments. An event keeps a referent only if more is said of it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.drawing import figure
from fairseq_drs.drs.drawing.figure import Frame, Line, Row
from fairseq_drs.drs.graph import Graph
from fairseq_drs.logic.index import NOW
from fairseq_drs.logic.scopes import Atom, Complex, Operator, Scope
from fairseq_drs.meaning.facts import Facts

_PREFIXES = {
    Operator.NOT: figure.NOT,
    Operator.POSSIBLY: figure.POSSIBLY,
    Operator.NECESSARILY: figure.NECESSARILY,
}
_INFIXES = {Operator.IMPLIES: figure.IMPLIES, Operator.OR: figure.OR}
# A verb's arguments, in their order.
_ARGUMENTS = """Agent Causer Pivot Experiencer Stimulus Theme Patient Topic Result Product Co-Agent
    Co-Theme Co-Patient Recipient Beneficiary""".split()
_VAGUE = ("entity.n.01", "person.n.01", "male.n.02", "female.n.02")
_MOST_IN_ONE_BOX = 200  # Conditions, which are those of about 100 words.
_REFERENTS_IN_A_PART = 20  # Where there are no words to tell the sentences by.
_DESCRIPTIONS = ("Role", "Title", "Attribute", "Colour")


class Condition(NamedTuple):
    """A predicate with its terms. `event` is the referent of a verb that keeps one."""

    predicate: str
    terms: tuple[str, ...]
    event: str = ""
    role: str = ""  # The role that it stands for, if any.

    def __str__(self) -> str:
        if self.role == "Quantity":
            return "|{}| = {}".format(*self.terms)
        if sign := figure.COMPARISONS.get(self.role):
            return f" {sign} ".join(self.terms)
        terms = f"({', '.join(self.terms)})" if self.terms else ""
        return f"{self.event}: " * bool(self.event) + self.predicate + terms


def plain_figure(graph: Graph) -> list[Row]:
    """The rows that show a graph of clauses. A long text gets a box for each sentence."""
    textbook = Textbook(Facts(graph))
    top = textbook.facts.reading.top
    short = len(top.atoms) + len(top.complexes) <= _MOST_IN_ONE_BOX
    parts = [top] if short else textbook.parts().values()
    rows: list[Row] = [[Line("+"), textbook.frame(part)] for part in parts]
    return [rows[0][1:], *rows[1:]]


class Textbook:
    """Writes a textbook's boxes, and names referents in the order of their first use."""

    def __init__(self, facts: Facts) -> None:
        self.facts, self._names = facts, dict[str, str]()
        self._things = chain("xyzuvw", (f"x{n}" for n in count(1)))
        self._events = chain("e", (f"e{n}" for n in count(1)))
        self._contents = chain("pq", (f"p{n}" for n in count(1)))
        conditions = (each for scope in facts.reading.top.walk() for each in scope.complexes)
        self._holders = {c.holder for c in conditions if c.operator is Operator.CONTENT}
        self._referred = {
            term for scope in facts.reading.top.walk() for a in scope.atoms for term in a.terms[1:]
        }

    def parts(self) -> dict[int, Scope]:
        """The part of the outermost scope that each sentence brings, by its number.

        A condition stands with the last of its referents, so none is used before it is introduced.
        """
        facts, top = self.facts, self.facts.reading.top
        places = {}
        for number, name in enumerate(top.referents):
            near = facts.in_order([name] if facts.spans[name] else facts.neighbours(name))
            unworded = 0 if facts.is_worded else number // _REFERENTS_IN_A_PART
            places[name] = facts.sentence_of(near[0]) if near else unworded
        parts: dict[int, Scope] = defaultdict(Scope)
        for name, place in places.items():
            parts[place].referents.append(name)
        for atom in top.atoms:
            parts[max(places.get(term, 0) for term in atom.terms)].atoms.append(atom)
        for each in top.complexes:
            terms = {
                t for scope in each.scopes for s in scope.walk() for a in s.atoms for t in a.terms
            }
            conditions = (
                places.get(term, facts.sentence_of(term)) for term in (*terms, each.holder or "")
            )
            parts[max(conditions)].complexes.append(each)
        return dict(sorted(parts.items()))

    def frame(self, scope: Scope) -> Frame:
        referents = " ".join(self.referents(scope))
        rows: list[Row] = [[Line(str(each))] for each in self.conditions(scope)]
        return Frame("", False, referents, rows + list(map(self._row, scope.complexes)))

    def referents(self, scope: Scope) -> list[str]:
        spans = self.facts.spans
        shown = sorted(filter(self._is_shown, scope.referents), key=lambda name: spans[name][:1])
        return list(map(self._name, shown))

    def conditions(self, scope: Scope) -> list[Condition]:
        atoms = sorted(scope.atoms, key=self._rank)
        return list(dict.fromkeys(each for atom in atoms for each in self._conditions(atom)))

    def _rank(self, atom: Atom) -> tuple[bool, list[tuple[int, int]], bool]:
        """Things come before what they do."""
        name = atom.terms[0]
        return self.facts.is_event(name), self.facts.spans[name][:1], not atom.concept

    def _row(self, condition: Complex) -> Row:
        if condition.operator is Operator.CONTENT:
            sign = f"{self.content(condition.holder or '')}:"
        elif not (sign := _PREFIXES.get(condition.operator, "")):
            infix = Line(_INFIXES[condition.operator])
            return [cell for each in condition.scopes for cell in (infix, self.frame(each))][1:]
        return [Line(sign), self.frame(condition.scopes[0])]

    def content(self, holder: str) -> str:
        """The name of what a referent says or thinks."""
        key = holder if self.facts.is_a(holder, "proposition.n.01") else f"content of {holder}"
        return self._names.get(key) or self._names.setdefault(key, next(self._contents))

    def _name(self, term: str) -> str:
        if is_constant(term):
            return term[1:-1].replace("~", " ")
        if self.facts.is_a(term, "proposition.n.01"):
            return self.content(term)
        if bearer := self._bearer(term):
            return self._name(bearer)
        if term not in self._names:
            self._names[term] = next(self._events if self.facts.is_event(term) else self._things)
        return self._names[term]

    def _is_tense(self, name: str) -> bool:
        others = [role for role, other in self.facts.roles(name) if other != NOW]
        return self.facts.is_a(name, "time.n.08") and not others

    def _bearer(self, name: str) -> str | None:
        """The referent that a role noun or an adjective is about, if there is just one."""
        facts = self.facts
        bearers = facts.sources(name, *_DESCRIPTIONS)
        conditions = [
            role for role, other in facts.roles(name) if role != "Time" and not is_constant(other)
        ]
        adjective = (concept := facts.concept(name)) is not None and concept.pos == "a"
        fits = facts.sources(name, "Role", "Title") or (adjective and not conditions)
        return (
            bearers[0]
            if fits and len(bearers) == 1 and not facts.sources(bearers[0], *_DESCRIPTIONS)
            else None
        )

    def _is_predicate(self, name: str) -> bool:
        return self.facts.is_event(name) and not self._bearer(name)

    def _arguments(self, event: str) -> list[str]:
        return [each for role in _ARGUMENTS for each in self.facts.targets(event, role)]

    def _is_shown(self, name: str) -> bool:
        facts = self.facts
        if self._is_tense(name) or self._bearer(name) or self._number(name):
            return False
        if not self._is_predicate(name):
            return True
        roles = (each for each in facts.roles(name) if not self._is_tense(each[1]))
        return name in self._referred or any(role not in _ARGUMENTS for role, _ in roles)

    def _number(self, name: str) -> str | None:
        """The value of a quantity that is just that."""
        values = [each for each in self.facts.targets(name, "EQU") if is_constant(each)]
        return values[0] if values and self.facts.is_a(name, "quantity.n.01") else None

    def _conditions(self, atom: Atom) -> Iterator[Condition]:
        facts, (name, *others) = self.facts, atom.terms
        if any(map(self._is_tense, atom.terms)) or NOW in atom.terms or self._number(name):
            return
        if concept := atom.concept:
            yield from self._predication(name, concept.lemma.replace("_", " "), str(concept))
        elif atom.label == "Name":
            yield Condition(facts.spelled(name, others[0]), (self._name(name),))
        elif self._is_predicate(name) and atom.label in _ARGUMENTS:
            return
        elif not (
            self._bearer(others[0]) == name or (self._bearer(name) and atom.label == "Value")
        ):
            terms = tuple(self._name(self._number(term) or term) for term in atom.terms)
            yield Condition(atom.label.lower(), terms, role=atom.label)

    def _predication(self, name: str, lemma: str, concept: str) -> Iterator[Condition]:
        facts = self.facts
        if not self._is_predicate(name):
            more = len(facts.concepts[name]) > 1 or facts.targets(name, "Name", "Role", "EQU")
            said = more or facts.sources(name, "EQU")
            if not (concept in _VAGUE and said) and concept != "proposition.n.01":
                yield Condition(lemma, (self._name(name),))
            return
        inside = facts.reading.homes[name].path()
        arguments = [
            self._name(e)
            for e in self._arguments(name)
            if is_constant(e) or facts.reading.homes[e] in inside
        ]
        arguments += [self.content(name)] * (name in self._holders)
        event = self._name(name) if self._is_shown(name) else ""
        identity = lemma == "be" and len(arguments) == 2 and not event
        yield Condition(lemma, tuple(arguments), event, "EQU" * identity)

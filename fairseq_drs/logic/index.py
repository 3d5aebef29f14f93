"""A reading's conditions by referent, with the words that they came from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import Literal

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.graph import Predicate, Role
from fairseq_drs.logic.scopes import Atom, Operator, Reading, Scope, atom_of, restore_connectives
from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax.clauses import clause_of, negations
from fairseq_drs.text.syntax.phrases import phrase_of
from fairseq_drs.text.syntax.signatures import OPEN, Frame, Signature, signature_of
from fairseq_drs.text.syntax.stances import Note, Stances, Status
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

NOW, TIME, PERSON = '"now"', "time.n.08", "person.n.01"
MEASURE = "measure.n.02"
PERSONS = ('"speaker"', '"hearer"')
# What a parser writes where it has no concept for a word.
VAGUE = (TIME, PERSON, *"entity.n.01 event.v.01 male.n.02 female.n.02 location.n.01".split())


Tense = Literal["past", "present", "future"]
STATUSES: dict[Operator, Status] = {
    Operator.IMPLIES: "conditional",
    Operator.NOT: "negated",
    Operator.POSSIBLY: "possible",
    Operator.OR: "possible",
    Operator.NECESSARILY: "necessary",
    Operator.CONTENT: "reported",
}
_MOODS: dict[str | None, Status] = {"question": "questioned", "command": "commanded"}


class Index:
    """A reading's conditions by referent, as of the last `refresh`. Inference edits through it.

    `spans` has the words of a referent's concepts, and `value_spans` those of a role, by its terms.
    """

    def __init__(self, reading: Reading) -> None:
        graph = reading.graph
        self.reading, self.text, self.sentences = reading, graph.text, graph.text.sentences
        self.spans: dict[str, list[Span]] = defaultdict(list)
        self.value_spans: dict[tuple[str, ...], list[Span]] = defaultdict(list)
        worded = (n for n in graph.nodes if n.span and isinstance(n, Predicate | Role))
        placed = ((atom_of(node).terms, node.span) for node in worded if self.text.string)
        for terms, span in dict.fromkeys(placed):
            (self.value_spans[terms] if terms[1:] else self.spans[terms[0]]).append(span)  # type: ignore[arg-type]
        self.forms = {form.span: form for form in graph.forms}
        self._phrase = cache(phrase_of)
        self.identifies = False  # Whether it says of anything what that is now.
        self.is_worded = any(self.spans.values())
        self.refresh()
        events = filter(self.is_event, self.concepts)
        self.tensed = {name for name in events if self.targets(name, "Time")}
        restore_connectives(reading)
        self.stances = self._stances()  # Now, before any rewriting changes the scopes.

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
        # A document's main character has thousands of roles, and is asked about as often.
        self.targets, self.sources = (cache(partial(_ends, each)) for each in (self._out, self._in))

    @cached_property
    def _labelled(self) -> set[tuple[str, Span | None]]:
        return {(str(node.concept), node.span) for node in self.reading.graph.predicates}

    def roles(self, name: str) -> list[tuple[str, str]]:
        return self._out.get(name, [])

    def roles_to(self, name: str) -> list[tuple[str, str]]:
        return self._in.get(name, [])

    def neighbours(self, name: str) -> list[str]:
        return [other for other in self.terms_at(name) if not is_constant(other)]

    def terms_at(self, name: str) -> list[str]:
        return [other for _, other in self.roles(name) + self.roles_to(name)]

    def concept(self, name: str) -> Concept | None:
        return concepts[0] if (concepts := self.concepts.get(name)) else None

    def lemma(self, name: str) -> str:
        return concept.lemma if (concept := self.concept(name)) else ""

    def pos(self, name: str) -> str:
        return concept.pos if (concept := self.concept(name)) else ""

    def is_a(self, name: str, *labels: str) -> bool:
        return not _concepts(labels).isdisjoint(self.concepts.get(name, ()))

    def is_event(self, name: str) -> bool:
        for concept in self.concepts.get(name, ()):
            if concept.pos == "v" or (concept.pos != "n" and self.targets(name, "Time")):
                return True
        return False

    def start(self, name: str) -> int | None:
        return self.spans[name][0][0] if self.spans[name] else None

    def word(self, name: str) -> Token:
        """The head of a referent's first mention. One without any gets an empty word."""
        return self.text.head_of(self.spans[name][0]) if self.spans[name] else self.text.nothing

    def by_word(self) -> dict[Token, list[str]]:
        """The referents, other than times, by the head of each of their mentions."""
        found = defaultdict(list)
        for name in self.concepts:
            for span in self.spans[name] if not self.is_a(name, TIME) else ():
                found[self.text.head_of(span)].append(name)
        return found

    def in_order(self, names: Iterable[str]) -> list[str]:
        """The referents that have words, in the order of the text."""
        return sorted((name for name in names if self.spans[name]), key=lambda n: self.spans[n][0])

    def sentence_at(self, place: int) -> int:
        return self.text.word_at(place).sentence

    def sentence_of(self, name: str) -> int:
        return self.word(name).sentence

    def _stances(self) -> Stances:
        """The stances of the text's clauses, given what the boxes and the forms say of each."""
        notes: dict[Token, Note] = {}
        events = [name for name in self.concepts if self.spans[name] and self.is_event(name)]
        homes = {(clause_of(self.word(name)), self.reading.homes.get(name)) for name in events}
        filled = {(clause, scope) for clause, home in homes if home for scope in home.path()}
        for name in sorted(filter(self.spans.get, self.concepts), key=self.is_event):
            word, form = self.word(name), self.form(name)
            if name not in self.reading.homes or not self.is_event(name):
                notes[word] = Note(self.lemma(name))
                continue
            clause = self.clause(name)
            statuses = [*self._statuses(name, clause, filled)]
            mood = form.mood if form else "question" if word.is_questioned else None
            statuses += [_MOODS[mood]] if mood in _MOODS else []
            happened = form.happened if form else None
            notes[clause] = Note(self.lemma(name), self.tense(name), happened, tuple(statuses))
        return Stances(self.text, notes)

    def _statuses(
        self, name: str, clause: Token, filled: set[tuple[Token, Scope]]
    ) -> Iterator[Status]:
        """An operator whose word is in a clause with an event of its own in it is that one's."""
        for condition, scope in self.reading.conditions_around(name):
            trigger = self.text.word_at(condition.span[0]) if condition.span else clause
            home, operator = clause_of(trigger), condition.operator
            is_linked = home in clause.path() and trigger in negations(home)  # "Not going to".
            is_own = home is clause or not ((home, scope) in filled or is_linked)
            if operator is Operator.CONTENT:
                # German reports with a modal too, as in "er soll es genommen haben".
                if trigger in clause.dependents("aux") or (
                    is_own and not clause.head and not condition.holder
                ):
                    yield "reported"
                return
            if operator is Operator.IMPLIES and trigger.is_a(Is.IF, Is.UNLESS):
                is_own = clause in (home, home.head) and not trigger.within(Is.EMPTY_NEGATION)
            elif operator is Operator.IMPLIES:
                # The PMB also writes "all 52 passengers survived" as a conditional.
                form = self.form(name)
                is_own = not form or (form.happened or 0) <= 0.5
                is_own |= self.tense(name) == "present" and home is clause
                is_own |= trigger.is_verbal and self.text.language != "en"  # As in "Regnet es, ..."
            elif operator is Operator.OR:  # "Rose 5 points, or 2%" leaves the rising in no doubt.
                is_own = (not trigger.head or trigger.head is home) and not negations(clause)
            elif operator is Operator.NECESSARILY:
                is_own &= trigger.tag != "VERB" or not home.dependents("xcomp")
            if is_own:
                yield STATUSES[operator]

    def clause(self, name: str) -> Token:
        """The word that stands for an event's clause in the tree."""
        word = self.word(name).predicate
        return word if word.is_verbal or word.tag == "ADJ" else clause_of(word)

    def signature(self, governor: str, event: str) -> Signature:
        """What a verb implies of the event that is its complement."""
        if self.spans[event] and self.spans[governor]:
            link = self.stances.links.of(self.clause(event).top("conj"))
            return link.signature if link.governor is self.clause(governor) else OPEN
        has_object = len([x for x in self.terms_at(governor) if self.pos(x) == "n"]) > 2
        frame = Frame.THAT if event in self.tensed else Frame.OBJECT_TO if has_object else Frame.TO
        tag = {"a": "ADJ", "n": "NOUN"}.get(self.pos(governor), "VERB")
        return signature_of(self.lemma(governor), tag, frame)

    def tense(self, name: str) -> Tense | None:
        """How an event's time relates to now."""
        for time in self.targets(name, "Time"):
            if ("TPR", NOW) in (roles := self.roles(time)):
                return "past"
            if ("TPR", NOW) in self.roles_to(time):
                return "future"
            if ("EQU", NOW) in roles:
                return "present"
        return None

    def live(self) -> list[str]:
        return [name for scope in self.reading.top.walk() for name in scope.referents]

    def contents(self, holder: str) -> list[str]:
        """The referents of the clause that a verb of saying, thinking or wanting holds."""
        conditions = self.reading.homes[holder].complexes
        return [
            x
            for c in conditions
            if c.holder == holder
            for s in c.scopes[0].walk()
            for x in s.referents
        ]

    def words(self) -> Iterator[Token]:
        """Of the sentences that are still in use."""
        return (word for words in self.sentences for word in words)

    def form(self, name: str) -> Form | None:
        """What the parser said of a referent's first word."""
        return self.forms.get(self.spans[name][0]) if self.spans[name] else None

    def phrase(self, span: Span) -> Span:
        """A noun with its determiners and modifiers. A verb stands alone."""
        start, end = span if (word := self.text.head_of(span)).is_verbal else self._phrase(word)
        return min(start, span[0]), max(end, span[1])

    def mentions(self, name: str) -> list[str]:
        return [self.text.shown(self.phrase(span)) for span in self.spans[name]]

    def mention(self, name: str) -> str:
        return next(iter(self.mentions(name)), self.lemma(name))

    def is_passive(self, verb: str) -> bool:
        return form.voice == "passive" if (form := self.form(verb)) else self.word(verb).is_passive

    def is_infinitive(self, name: str) -> bool:
        """As in "to leave", "to be seen" and "to be right"."""
        return self.pos(name) in ("v", "a") and self.word(name).is_infinitive

    def is_indefinite(self, name: str) -> bool:
        return name not in self.reading.definites and not self.targets(name, "Name")

    def words_of(self, atom: Atom) -> list[Span]:
        """The spans behind an atom. Of an entity's mentions, only the nearest is given."""
        values = [s for s in self.spans[atom.terms[0]] if (atom.label, s) in self._labelled]
        if len(atom.referents) < len(atom.terms):
            values = self.value_spans.get(atom.terms, [])
        mentions = sorted(filter(None, [values, *(self.spans[x] for x in atom.referents)]), key=len)
        near = [min(spans, key=lambda span: abs(span[0] - mentions[0][0][0])) for spans in mentions]
        return values[:1] or sorted(near)

    def new_referent(self, like: str, scope: Scope) -> str:
        """Add a referent, with the words of the one that it is like."""
        name = f"{like}_{len(self.reading.homes)}"
        scope.referents.append(name)
        self.reading.homes[name], self.spans[name] = scope, list(self.spans[like])
        for terms in [each for each in self.value_spans if each[0] == like]:
            self.value_spans[name, terms[1]] = self.value_spans[terms]
        return name

    def copy(self, parent: Scope | None, names: Iterable[str], atoms: Iterable[Atom]) -> Scope:
        """A new scope with these atoms, in which new referents replace the named ones."""
        scope = Scope(parent)
        new = {name: self.new_referent(name, scope) for name in names}
        self.tensed |= {new[name] for name in self.tensed & new.keys()}
        scope.atoms = [Atom(a.label, tuple(new.get(t, t) for t in a.terms)) for a in atoms]
        return scope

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
        """Replace referents by others in every atom, and drop the `dropped` atoms."""

        def renamed(atom: Atom) -> list[Atom]:
            terms = tuple(into.get(term, term) for term in atom.terms)
            return [] if dropped(atom) else [Atom(atom.label, terms)]

        for old, new in into.items():
            self.spans[new] += [span for span in self.spans[old] if span not in self.spans[new]]
        self.rewrite(renamed)


@cache
def _concepts(labels: tuple[str, ...]) -> frozenset[Concept]:
    return frozenset(map(Concept.of, labels))


def _ends(roles: Mapping[str, list[tuple[str, str]]], name: str, *wanted: str) -> list[str]:
    found = []
    for role, other in roles.get(name, ()):  # Most have so few that a comprehension is slower.
        if role in wanted:
            found.append(other)
    return found

"""What a parsed document talks about, and what its graph says of each thing."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import filterfalse
from os.path import commonprefix
from typing import NamedTuple

from fairseq_drs.drs.clauses import SBN, is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.graph import Graph, Predicate, Role
from fairseq_drs.drs.structure import PRESUPPOSITION
from fairseq_drs.parsers.anaphora.reach import Boxes, Path
from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax.links import Links
from fairseq_drs.text.syntax.phrases import alternatives
from fairseq_drs.text.syntax.quotations import MARKS, Quotations
from fairseq_drs.text.syntax.stances import speaker_of
from fairseq_drs.text.words import Token

ANAPHORIC = "ANA"
PERSONS = ('"speaker"', '"hearer"')
_NO_THINGS = ("time.n.08", "quantity.n.01", "measure.n.02", "proposition.n.01")
_DESCRIBING = ("Role", "Title")


class Thing(NamedTuple):
    """A noun or a pronoun that brought a referent."""

    referent: str
    concept: str
    box: str
    span: Span
    chance: float


class Discourse:
    """A graph as resolution sees it. All its tables are by referent.

    The farmer of "a person with the role of a farmer" is no thing, but one of the person's
    `descriptions`, and what is said of it is said of the person.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph, self.boxes = graph, Boxes(graph)
        self.names: dict[str, str] = {}
        self.persons: set[str] = set()  # Those that are, or take in, the speaker or the hearer.
        self.members: dict[str, list[str]] = defaultdict(list)  # As in "Tom and Mary".
        self.equal: dict[str, set[str]] = defaultdict(set)
        self._equated: dict[str, set[str]] = defaultdict(set)  # As `equal`, but in any box.
        self.roles: dict[str, list[Role]] = defaultdict(list)  # Those that start or end at it.
        self.descriptions: dict[str, list[Concept]] = defaultdict(list)
        self._bearers = {r.target: r.source for r in graph.roles if r.label in _DESCRIBING}
        for role in graph.roles:
            self._add(role)
        self.verbs = {p.referent: p for p in graph.predicates if p.concept.pos == "v" and p.span}
        nouns: dict[str, Predicate] = {}
        for each in graph.predicates:
            if each.span and each.concept.pos == "n" and not is_constant(each.referent):
                self.descriptions[self._bearer(each.referent)].append(each.concept)
                nouns.setdefault(each.referent, each)
        things = (
            Thing(referent, str(concept), box, span, chance or 0.0)
            for box, concept, referent, span, chance in nouns.values()
            if span and self._bearers.get(referent) not in nouns
        )
        self.things = {
            each.referent: each
            for each in sorted(things, key=lambda each: each.span)
            if each.concept not in _NO_THINGS
        }
        # The features and the constraints ask for these many times over.
        self.parts, self.neighbours = cache(self._parts), cache(self._neighbours)
        self.fellows, self.predicated = cache(self._fellows), cache(self._predicated)

    def _bearer(self, referent: str) -> str:
        return self._bearers.get(referent, referent)

    def _add(self, role: Role) -> None:
        source, target = self._bearer(role.source), self._bearer(role.target)
        if role.label == "EQU" and not is_constant(source) and not is_constant(target):
            self._equated[source].add(target)
            self._equated[target].add(source)
        if role.label == "Name" and is_constant(target):
            self.names[source] = target.strip('"').lower()
        elif role.label in ("EQU", "Sub") and target in PERSONS:
            self.persons.add(source)
        elif role.label in ("EQU", ANAPHORIC) and not self.boxes.path(role.box):
            self.equal[source].add(target)
            self.equal[target].add(source)
        elif source != target:
            if (source, target) != role.terms:
                role = role._replace(source=source, target=target)
            for term in filterfalse(is_constant, (source, target)):
                self.roles[term].append(role)
            if role.label == "Sub" and not is_constant(target):
                self.members[source].append(target)

    @cached_property
    def _quotations(self) -> Quotations | None:
        text = self.graph.text
        if not any(mark in text.string for mark in MARKS):
            return None
        verbs = {text.head_of(v.span): v.concept.lemma for v in self.verbs.values() if v.span}
        return Links.within(text, lambda word: verbs.get(word, "")).quotations

    def quoting(self, span: Span) -> Token | None:
        """The verb of saying of the quotation that these words are in."""
        word = self.graph.text.word_at(span[0]) if self._quotations else None
        quotation = self._quotations.around(word) if self._quotations and word else None
        return quotation.cue if quotation else None

    @cached_property
    def named_by(self) -> dict[Span, set[str]]:
        """For the subject of a verb of saying, the referents that its quotation calls by name."""
        found: dict[Span, set[str]] = defaultdict(set)
        for thing in filter(
            None, map(self.things.get, self.names if self.graph.text.parsed else ())
        ):
            if (cue := self.quoting(thing.span)) and (speaker := speaker_of(cue)):
                # "My name is Ann" is no talk of another.
                if not self.graph.text.head_of(thing.span).top("flat").dependents("cop"):
                    found[speaker.span].add(thing.referent)
        return found

    def _parts(self, referent: str) -> list[Role]:
        """The roles that it has with verbs."""
        return [r for r in self.roles[referent] if r.target == referent and r.source in self.verbs]

    def _neighbours(self, referent: str) -> set[str]:
        return {term for role in self.roles[referent] for term in role.terms} - {referent}

    def _fellows(self, referent: str) -> set[str]:
        """The other participants of a referent's verbs, except those said to be identical."""
        beside = self._beside(referent, copula=False)
        return {each for each in beside if each in self.things or each in PERSONS}

    def _predicated(self, referent: str) -> set[str]:
        """The referents that a copula or an apposition identifies with this one."""
        return self._beside(referent, copula=True) | self.equal[referent]

    def subject_of(self, referent: str) -> str | None:
        """What a noun is the predicate of, if the graph and the tree agree on that."""
        text, stated = self.graph.text, self.predicated(referent) & self.things.keys()
        noun = text.head_of(self.things[referent].span) if stated and text.parsed else None
        if not noun or not noun.dependents("cop") or noun.dependents("case", "expl"):
            return None
        subjects = [] if alternatives(noun) else noun.dependents("nsubj")
        return next(
            (e for e in sorted(stated) if text.head_of(self.things[e].span) in subjects), None
        )

    def stated_names(self, referent: str) -> list[str]:
        """The names of what its sentence equates it with, as in "He is Tom, our cook"."""
        near = self._equated.get(referent, set())
        others = near.union(*(self._equated[each] for each in near)) - {referent}
        return [self.names[each] for each in others if each in self.names]

    def sharing(self, referent: str) -> set[str]:
        """What has the same role with one of its verbs."""
        return {other.target for role, other in self._others(referent) if role.label == other.label}

    def joined(self, referent: str) -> set[str]:
        """The other members of its groups."""
        groups = (role.source for role in self.roles[referent] if role.target == referent)
        return {each for group in groups for each in self.members[group]} - {referent}

    def _others(self, referent: str) -> Iterator[tuple[Role, Role]]:
        for role in self.parts(referent):
            for other in self.roles[role.source]:
                if other.source == role.source and other.target != referent:
                    yield role, other

    def _beside(self, referent: str, copula: bool) -> set[str]:
        return {
            other.target
            for role, other in self._others(referent)
            if other.label != role.label and copula == self._is_copula(role, other)
        }

    def _is_copula(self, one: Role, other: Role) -> bool:
        """One under a negation or a modal identifies nothing."""
        verb, sides = self.verbs[one.source], {one.label, other.label} == {"Theme", "Co-Theme"}
        return sides and verb.concept.lemma == "be" and not self.boxes.path(verb.box)

    def is_presupposed(self, thing: Thing) -> bool:
        return self.boxes.links.get(thing.box, ("", ""))[1] == PRESUPPOSITION

    def position(self, thing: Thing) -> Path:
        """The boxes within which a thing's referent is used."""
        uses = [] if self.graph.notation == SBN else self.roles[thing.referent]
        boxes = [role.box for role in uses if not is_constant(role.target)] or [thing.box]
        return tuple(commonprefix(list(map(self.boxes.path, boxes))))

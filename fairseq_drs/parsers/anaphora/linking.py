"""Putting resolved anaphora into a graph, as the PMB writes it. No link makes it ill-formed."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import mode
from typing import NamedTuple

from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.graph import BoxLink, Link, Node, Predicate, Referent, Role, Scaffold
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.sbn.items import Acyclic, SbnItems, SbnRole
from fairseq_drs.drs.sbn_nodes import items_of_graph, nodes_of, number_of
from fairseq_drs.drs.structure import PRESUPPOSITION
from fairseq_drs.parsers.anaphora.constraints import Anchor
from fairseq_drs.parsers.anaphora.discourse import ANAPHORIC, Discourse, Thing
from fairseq_drs.parsers.anaphora.mentions import GENDERS, VAGUE, Kind, Mention
from fairseq_drs.parsers.anaphora.quotations import Voice
from fairseq_drs.text.spans import Span

_UNTELLING = frozenset(VAGUE) - GENDERS.keys()


class Coreference(NamedTuple):
    """What the resolver found for one mention."""

    link: Link
    anaphor: Mention
    antecedent: Thing
    anchor: Anchor


class Editor(ABC):
    """Each change returns whether it could be made."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self.links: list[Link] = []
        self.changed = False

    def identify(self, found: Coreference) -> bool:
        if done := self._identify(found):
            self.links.append(found.link)
        return done

    def give_voice(self, voice: Voice, anchor: Thing) -> None:
        """Replace the speaker or the hearer of a quotation by the referent of `anchor`."""
        link = Link(voice.span, voice.meant.span, voice.chance)
        if self._give_voice(voice, anchor) and voice.spoken and link not in self.links[-3:]:
            self.links.append(link)

    @abstractmethod
    def _identify(self, found: Coreference) -> bool: ...

    @abstractmethod
    def _give_voice(self, voice: Voice, anchor: Thing) -> bool: ...

    @abstractmethod
    def gather(self, group: Thing, members: Sequence[Thing], chance: float) -> bool: ...

    @abstractmethod
    def nodes(self) -> Iterator[Node]: ...


def editor_of(discourse: Discourse, starts: Sequence[int], release: Release) -> Editor:
    """`starts` has the offset of each sentence."""
    if discourse.graph.notation == SBN:
        return _Pointing(discourse)
    return _Sharing(discourse, starts, release)


class _Pointing(Editor):
    """In SBN an anaphor keeps its referent, and points to its antecedent."""

    @cached_property
    def _items(self) -> SbnItems:
        return items_of_graph(self._discourse.graph)

    @cached_property
    def _acyclic(self) -> Acyclic:
        return Acyclic(self._items)

    @cached_property
    def _places(self) -> dict[tuple[int, str, int | str], int]:
        return {role[:3]: place for place, role in enumerate(self._items.roles)}

    def _point(self, source: str, label: str, target: Thing, chance: float) -> bool:
        number, nodes = number_of(source), self._items.nodes
        if added := self._acyclic.add(SbnRole(number, label, number_of(target.referent))):
            known = nodes[number].confidence or 0
            nodes[number], self.changed = nodes[number]._replace(confidence=known * chance), True
        return added

    def _identify(self, found: Coreference) -> bool:
        link, anaphor, antecedent, anchor = found
        if anaphor.thing is None:
            return False
        name = self._discourse.names.get(anaphor.referent)
        if name is not None and name == self._discourse.names.get(antecedent.referent):
            return True  # In the PMB an equal name is link enough.
        # The anchor is the mention that is known to be within reach.
        target = anchor.thing if self._discourse.boxes.path(antecedent.box) else antecedent
        return self._point(anaphor.referent, ANAPHORIC, target, link.confidence)

    def _give_voice(self, voice: Voice, anchor: Thing) -> bool:
        _, label, source, constant, *_ = voice.role
        place = self._places[number_of(source), label, constant[1:-1]]
        if done := self._point(source, ANAPHORIC if label == "EQU" else label, anchor, 1):
            self._items.roles[place] = self._items.roles.pop()
        return done

    def gather(self, group: Thing, members: Sequence[Thing], chance: float) -> bool:
        share = chance ** (1 / len(members))
        return sum(self._point(group.referent, "Sub", each, share) for each in members) > 0

    def nodes(self) -> Iterator[Node]:
        return nodes_of(self._items)


class _Sharing(Editor):
    """In clauses an anaphor gives up its referent, and says what it says of its antecedent's."""

    def __init__(self, discourse: Discourse, starts: Sequence[int], release: Release) -> None:
        super().__init__(discourse)
        self._starts, self._release = starts, release
        self._guesses: dict[Thing, list[str]] = {}  # The class that each use of a name was given.

    @cached_property
    def _sentences(self) -> list[list[Node]]:
        sentences: list[list[Node]] = [[] for _ in self._starts]
        number = 0
        for node in reversed(self._discourse.graph.nodes):
            # A node without a span joins the next sentence.
            number = self._sentence(node.span) if node.span else number
            sentences[number].append(node)
        return [sentence[::-1] for sentence in sentences]

    def _sentence(self, span: Span) -> int:
        return bisect_right(self._starts, span[0]) - 1

    def _home(self, thing: Thing) -> str:
        here = self._sentences[self._sentence(thing.span)]
        return next(n.box for n in here if isinstance(n, Referent) and n.name == thing.referent)

    def _put(self, number: int, options: Sequence[list[Node]], until: int = 0) -> bool:
        """A sentence becomes the first of these that leaves no loop, as far as a later one."""
        later = [node for sentence in self._sentences[number + 1 : until + 1] for node in sentence]
        for option in options:
            placed = [node for node in option if node.span]
            if not Scaffold(placed + later, self._release).has_loop:
                self._sentences[number], self.changed = option, True
                return True
        return False

    def _identify(self, found: Coreference) -> bool:
        (span, _, chance), mention, _, anchor = found
        number, first, anaphor = self._sentence(span), anchor.thing, mention.thing
        home, concept = self._home(first), self._concept(mention, anchor)
        if anaphor is None:
            said = Predicate(home, concept, first.referent, span, chance)
            return self._put(number, [[*self._sentences[number], said]])
        if mention.kind == Kind.NAME and first.referent in self._discourse.names:
            self._guesses.setdefault(first, [first.concept]).append(anaphor.concept)
        nodes: list[Node] = []
        users = {self._home(anaphor)}
        moved = {role.source for role in self._discourse.roles[anaphor.referent]}
        for node in self._sentences[number]:
            if anaphor.referent not in node.terms:
                nodes.append(node)
            elif isinstance(node, Predicate):
                nodes.append(Predicate(home, concept, first.referent, node.span, chance))
            elif isinstance(node, BoxLink):
                users.add(node.box)
                nodes.append(node._replace(holder=first.referent))
            elif isinstance(node, Role):
                source, target = (
                    first.referent if t == anaphor.referent else t for t in node.terms
                )
                users.add(box := home if node.label == "Name" else node.box)
                nodes.append(node._replace(box=box, source=source, target=target))
        nodes = _without_repeats(nodes, moved, first.referent, mention.kind == Kind.REFLEXIVE)
        users.discard(home)
        nodes = _dissolved(nodes, users - {n.box for n in nodes if not _presupposes(n)})
        # "His dog" cannot be presupposed by the very box that brings in its owner.
        return self._put(number, [nodes, _dissolved(nodes, users)])

    @staticmethod
    def _concept(anaphor: Mention, anchor: Anchor) -> Concept:
        """ "He" says that a known person is male, but does not narrow "every farmer" to men."""
        anaphor_concept, known = (
            anaphor.thing.concept if anaphor.thing else "",
            anchor.thing.concept,
        )
        if anaphor.kind == Kind.NAME:  # A name's class is a guess.
            telling = known in _UNTELLING
        else:
            telling = anaphor_concept in GENDERS or anaphor_concept not in (*VAGUE, "")
        return Concept.of(anaphor_concept if telling and not anchor.scope else known)

    def _give_voice(self, voice: Voice, anchor: Thing) -> bool:
        number, old = self._sentence(voice.span), voice.role
        nodes = [
            node._replace(target=anchor.referent, confidence=(node.confidence or 0) * voice.chance)
            if isinstance(node, Role) and (node.target, node.span) == (old.target, old.span)
            else node
            for node in self._sentences[number]
        ]
        if nodes == self._sentences[number]:
            return False
        users = {node.box for node in nodes if node.span == old.span} - {self._home(anchor)}
        if voice.spoken and old.label not in ("EQU", "Sub"):
            concept = Concept.of(anchor.concept)
            nodes.append(
                Predicate(self._home(anchor), concept, anchor.referent, voice.span, voice.chance)
            )
        until = self._sentence(anchor.span)
        return self._put(number, [nodes, _dissolved(nodes, users)], until)

    def gather(self, group: Thing, members: Sequence[Thing], chance: float) -> bool:
        number, home = self._sentence(group.span), self._home(group)
        roles = [Role(home, "Sub", group.referent, e.referent, group.span, chance) for e in members]
        nodes = [*self._sentences[number], *roles]
        return self._put(number, [nodes, _dissolved(nodes, {home})])

    def nodes(self) -> Iterator[Node]:
        """A name has the class that most of its uses were given. Guesses outvote no title's sex."""
        classes = {
            (first.referent, Concept.of(first.concept)): Concept.of(most)
            for first, guesses in self._guesses.items()
            if (most := mode(guesses)) not in _UNTELLING
            if not (most in GENDERS and first.concept in GENDERS)
        }
        for sentence in self._sentences:
            for node in sorted(sentence, key=lambda node: node.span or (-1, -1)):
                if (
                    isinstance(node, Predicate)
                    and (key := (node.referent, node.concept)) in classes
                ):
                    node = node._replace(concept=classes[key])
                yield node


def _without_repeats(
    nodes: list[Node], sources: set[str], referent: str, reflexive: bool
) -> list[Node]:
    """The parser may have given a pronoun a role, and its antecedent another for the same."""
    best: dict[object, Role] = {}
    roles = [n for n in nodes if isinstance(n, Role) and n.target == referent]
    roles = [role for role in roles if role.source in sources]
    for role in sorted(roles, key=lambda each: -(each.confidence or 0)):
        best.setdefault((role.source, reflexive and role.label), role)
    dropped = {id(each) for each in roles} - {id(each) for each in best.values()}
    return [node for node in nodes if id(node) not in dropped]


def _presupposes(node: Node) -> bool:
    return isinstance(node, BoxLink) and node.operator == PRESUPPOSITION


def _dissolved(nodes: list[Node], boxes: set[str]) -> list[Node]:
    """Each of these boxes that is presupposed leaves its content to the box that it hangs from."""
    for box in sorted(boxes):
        if links := [
            n for n in nodes if isinstance(n, BoxLink) and n.box == box and _presupposes(n)
        ]:
            nodes = [_moved(node, box, links[0].boxes[0]) for node in nodes if node not in links]
    return nodes


def _moved(node: Node, box: str, host: str) -> Node:
    if isinstance(node, BoxLink):
        node = node._replace(boxes=tuple(host if each == box else each for each in node.boxes))
    return node._replace(box=host) if node.box == box else node

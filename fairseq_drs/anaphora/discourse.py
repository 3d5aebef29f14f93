"""What a parsed document talks about, and from where each thing can be reached."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple

from fairseq_drs.drs.clauses import SBN, is_constant
from fairseq_drs.drs.graph import BoxLink, Graph
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION
from fairseq_drs.text.spans import Span

Path = tuple[str, ...]  # The boxes that shield a place from the rest, the outermost first.
# What is reported can be taken up outside the report, as in "They say a man fell. He is hurt."
_OPEN = DISCOURSE | {PRESUPPOSITION, "ATTRIBUTION", "Proposition", "PRP", "SOURCE"}
ANAPHORIC = "ANA"
_NO_THINGS = ("time.n.08", "quantity.n.01", "measure.n.02", "proposition.n.01")


class Boxes:
    """`links` has, for each box but the first, the box that it hangs from and the operator."""

    def __init__(self, graph: Graph) -> None:
        self.links: dict[str, tuple[str, str]] = {}
        for link in sorted(graph.box_links, key=lambda link: link.operator == PRESUPPOSITION):
            for inner, outer in _hanging(link):
                if inner not in (outer, self.links.get(outer, ("",))[0]):
                    self.links.setdefault(inner, (outer, link.operator))
        self._outer: dict[str, Path] = {}
        # Such a box holds one half of a conditional or a disjunction itself.
        self._halves: dict[str, Path] = {}
        self._conditions = set()
        alternatives = Counter(
            parent for parent, each in self.links.values() if each == "ALTERNATION"
        )
        for box, (parent, operator) in self.links.items():
            if graph.notation == SBN and operator == "PRECONDITION":
                # In SBN a condition hangs from its consequence.
                self._halves[parent] = (box, parent)
                self._conditions.add(box)
            elif operator in ("CONSEQUENCE", "PRECONDITION"):
                self._halves[parent] = (parent,)
            elif operator == "ALTERNATION" and alternatives[parent] == 1:
                self._halves[parent] = (parent,)

    def path(self, box: str) -> Path:
        return self._path_to(box) + self._halves.get(box, ())

    def _path_to(self, box: str) -> Path:
        waiting = [box]  # A long document is a chain of thousands.
        while waiting[-1] in self.links and waiting[-1] not in self._outer:
            waiting.append(self.links[waiting[-1]][0])
        self._outer.setdefault(waiting.pop(), ())
        for each in reversed(waiting):
            parent, operator = self.links[each]
            beside = operator in DISCOURSE or operator == "ALTERNATION" or each in self._conditions
            path = self._outer[parent] + (() if beside else self._halves.get(parent, ()))
            self._outer[each] = path if operator in _OPEN else (*path, each)
        return self._outer[box]


def _hanging(link: BoxLink) -> Iterable[tuple[str, str]]:
    """Each box that this link hangs from another, with that other."""
    if link.operator == PRESUPPOSITION:
        return [(link.box, link.boxes[0])]
    if link.operator == "IMP":
        return zip(link.boxes, (link.box, link.boxes[0]), strict=True)
    return [(box, link.box) for box in link.boxes]


class Thing(NamedTuple):
    """A noun or a pronoun that brought a referent."""

    referent: str
    concept: str
    box: str
    span: Span
    chance: float


class Discourse:
    """A graph as resolution sees it. `same` has the referents that the parser has identified."""

    def __init__(self, graph: Graph) -> None:
        self.boxes = Boxes(graph)
        self.names: dict[str, str] = {}
        self.same: dict[str, str] = {}
        self.neighbours: dict[str, set[str]] = defaultdict(set)
        self.targets: dict[str, list[str]] = defaultdict(list)
        self.groups: dict[str, str] = {}  # Each member's group, as in "Tom and Mary".
        self._uses: dict[str, list[str]] = defaultdict(list)
        bearers = {}
        for box, label, source, target, *_ in graph.roles:
            if label == "Name" and is_constant(target):
                self.names[source] = target.strip('"').lower()
            elif label == ANAPHORIC:
                self.same |= {source: target, target: source}
            elif not is_constant(source) and not is_constant(target):
                self.targets[source].append(target)
                for one, other in ((source, target), (target, source)):
                    self.neighbours[one].add(other)
                    # A presupposed referent stands apart from its uses. SBN marks none as such.
                    self._uses[one] += [box] * (graph.notation != SBN)
                if label in ("Role", "Title"):
                    bearers[target] = source
                elif label == "Sub":
                    self.groups[target] = source
        nouns = [
            Thing(referent, str(concept), box, span, chance or 0.0)
            for box, concept, referent, span, chance in graph.predicates
            if span and concept.pos == "n" and not is_constant(referent)
        ]
        # A verb points to the person that has the role of a farmer, and so does a pronoun.
        self.bearers = {each.referent: each for each in reversed(nouns)}
        self.things = [
            self.bearers.get(bearers.get(each.referent, ""), each)._replace(span=each.span)
            for each in sorted(nouns, key=lambda each: each.span)
            if each.concept not in _NO_THINGS
        ]

    def is_presupposed(self, thing: Thing) -> bool:
        return self.boxes.links.get(thing.box, ("", ""))[1] == PRESUPPOSITION

    def position(self, thing: Thing) -> Path:
        """Where its referent is used."""
        uses = self._uses[thing.referent] or [thing.box]
        return tuple(commonprefix([self.boxes.path(box) for box in uses]))

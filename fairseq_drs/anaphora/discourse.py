"""What a parsed document talks about, and from where each thing can be reached."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fairseq_drs.drs.clauses import Span
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION

Path = tuple[str, ...]  # The boxes that shield a place from the rest, the outermost first.
# What is reported can be taken up outside the report, as in "They say a man fell. He is hurt."
_OPEN = DISCOURSE | {PRESUPPOSITION, "ATTRIBUTION", "Proposition", "PRP", "SOURCE"}
_NO_THINGS = ("time.n.08", "quantity.n.01", "measure.n.02", "proposition.n.01")


class Mention(NamedTuple):
    referent: str
    concept: str
    box: str
    span: Span
    chance: float


class Boxes:
    """`links` has, for each box but the first, the box that it hangs from and the operator."""

    def __init__(self, links: Mapping[str, tuple[str, str]], sbn: bool) -> None:
        self.links = links
        self._outer: dict[str, Path] = {}
        # Such a box holds one half of a conditional or a disjunction itself.
        self._halves: dict[str, Path] = {}
        alternatives = [parent for parent, operator in links.values() if operator == "ALTERNATION"]
        self._conditions = set()
        for box, (parent, operator) in links.items():
            if sbn and operator == "PRECONDITION":
                self._halves[parent] = (box, parent)
                self._conditions.add(box)
            elif operator in ("CONSEQUENCE", "PRECONDITION"):
                self._halves[parent] = (parent,)
            elif operator == "ALTERNATION" and alternatives.count(parent) == 1:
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


class Discourse:
    """A DRS as resolution sees it. Each notation has a subclass, which also writes the links.

    `same` has pairs of referents that the parser itself has identified.
    """

    def __init__(
        self,
        boxes: Boxes,
        concepts: Iterable[Mention],
        roles: Iterable[tuple[str, str, str]],
        names: Mapping[str, str],
        same: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.boxes, self.names, self.same = boxes, names, list(same)
        self.neighbours: dict[str, set[str]] = defaultdict(set)
        self.targets: dict[str, list[str]] = defaultdict(list)
        self.groups: dict[str, str] = {}  # Of "Tom" in "Tom and Mary".
        bearers = {}
        for source, role, target in roles:
            self.neighbours[source].add(target)
            self.neighbours[target].add(source)
            self.targets[source].append(target)
            if role in ("Role", "Title"):
                bearers[target] = source
            elif role == "Sub":
                self.groups[target] = source
        nouns = [each for each in concepts if ".n." in each.concept]
        # A verb points to the person that has the role of a farmer, and so does a pronoun.
        self.bearers = {each.referent: each for each in reversed(nouns)}
        self.mentions = sorted(
            (
                self.bearers.get(bearers.get(each.referent, ""), each)._replace(span=each.span)
                for each in nouns
                if each.concept not in _NO_THINGS
            ),
            key=lambda mention: mention.span,
        )

    def is_presupposed(self, mention: Mention) -> bool:
        """Whether the notation marks it so."""
        raise NotImplementedError

    def position(self, mention: Mention) -> Path:
        """Where its referent is used."""
        raise NotImplementedError

    def link(self, anaphor: Mention, antecedent: Mention, first: Mention, chance: float) -> bool:
        """Write a link, unless the DRS would be ill-formed. `first` began the chain."""
        raise NotImplementedError

    def mention_again(self, first: Mention, span: Span, chance: float) -> bool:
        """For a pronoun without a node, whose roles the parser gave straight to its antecedent."""
        return False

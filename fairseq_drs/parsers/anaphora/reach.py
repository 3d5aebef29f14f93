"""Accessibility: which boxes hide a referent from the rest of a document."""

from collections import Counter
from collections.abc import Iterable

from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.graph import BoxLink, Graph
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION

Path = tuple[str, ...]  # The boxes that shield a place from the rest, the outermost first.
# What is reported can be taken up outside the report, as in "They say a man fell. He is hurt."
_OPEN = DISCOURSE | {PRESUPPOSITION, "ATTRIBUTION", "Proposition", "PRP", "SOURCE"}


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

"""From clauses to SBN. A presupposed box merges into the box that presupposes it."""

from bisect import bisect_left
from collections import defaultdict

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.conversion import labels
from fairseq_drs.drs.conversion.constants import sbn_constant
from fairseq_drs.drs.graph import Graph, Predicate, Referent, Role
from fairseq_drs.drs.sbn.items import PROPOSITION, Acyclic, SbnItems, SbnNode, SbnRole
from fairseq_drs.drs.sbn.tokens import OPERATORS, ROLES, SEPARATORS
from fairseq_drs.drs.structure import PRESUPPOSITION, Box, Branch, main_box
from fairseq_drs.text.names import Spellings

_NEXT, _NOT = "CONTINUATION", "NEGATION"
_DEICTIC = ('"speaker"', '"hearer"')
_PRONOUNS = (*labels.GENDERED, labels.PERSON, labels.ENTITY)


def to_sbn(graph: Graph, text: str, old_style: bool) -> SbnItems:
    """The SBN of a graph of clauses. Each `item` is the number of the node it comes from."""
    return _Converter(graph, text, old_style).items


class _Converter:
    def __init__(self, graph: Graph, text: str, old_style: bool) -> None:
        self._nodes, self._spellings, self._old_style = graph.nodes, Spellings(text), old_style
        self.items = SbnItems()
        self._boxes: dict[str, int] = {}
        self._embedded: list[tuple[str, int]] = []
        self._concepts: dict[str, list[int]] = defaultdict(list)
        self._add_boxes(main_box(graph))
        self._add_concepts(graph)
        roles = [
            self._role(n, node) for n, node in enumerate(graph.nodes) if isinstance(node, Role)
        ]
        roles += [SbnRole(self._concepts[x][0], PROPOSITION, box) for x, box in self._embedded]
        for first, *others in self._concepts.values():
            roles += [SbnRole(other, "EQU" if old_style else "ANA", first) for other in others]
        self._lower_tenses(roles)
        acyclic = Acyclic(self.items)
        for role in roles:
            acyclic.add(role)

    def _add_boxes(self, main: Box) -> None:
        self._boxes[main.name] = 0
        waiting = [(main, branch) for branch in reversed(main.branches)]
        while waiting:
            outer, branch = waiting.pop()
            self._boxes.update(
                zip((b.name for b in branch.boxes), self._nodes_of(outer, branch), strict=True)
            )
            waiting += [
                (box, inner) for box in reversed(branch.boxes) for inner in reversed(box.branches)
            ]

    def _nodes_of(self, outer: Box, branch: Branch) -> list[int]:
        """The node of each box of a branch."""

        def add(label: str, parent: int | None) -> int:
            return self.items.add(SbnNode(label, parent, branch.node or 0))

        host, operator = self._boxes[outer.name], branch.operator
        if branch.holder is not None:
            self._embedded.append((branch.holder, box := add(_NEXT, None)))
            return [box]
        if operator == "IMP":  # "If a, then b" is "not a without b".
            return [antecedent := add(_NOT, host), add(_NOT, antecedent)]
        if operator == "DIS":
            return [add("ALTERNATION", host), add("ALTERNATION", host)]
        if operator == "DRS":
            for _, relation, (first, *second), *_ in outer.references.values():
                if second == [branch.boxes[0].name] and first in self._boxes:
                    return [add(relation if relation in SEPARATORS else _NEXT, self._boxes[first])]
        if operator in (PRESUPPOSITION, "DRS") or len(branch.boxes) > 1:
            return [host] * len(branch.boxes)
        operator = labels.NEAREST_IN_SBN.get(operator, operator)
        return [add(operator if operator in SEPARATORS else _NEXT, host)]

    def _add_concepts(self, graph: Graph) -> None:
        """A referent without a concept gets the most general one."""
        described = {each.referent for each in graph.predicates}
        bare = {each.name: each for each in graph.nodes if isinstance(each, Referent)}
        for number, node in enumerate(graph.nodes):
            if isinstance(node, Predicate):
                label = str(node.concept)
            elif (
                isinstance(node, Referent)
                and node.name not in described
                and bare[node.name] is node
            ):
                label = labels.ENTITY
            else:
                continue
            added, (term,) = (
                self.items.add(SbnNode(label, self._boxes[node.box], number)),
                node.terms,
            )
            if is_constant(term):
                self.items.roles.append(SbnRole(added, "EQU", sbn_constant("EQU", term)))
            else:
                self._concepts[term].append(added)

    def _node(self, term: str, number: int) -> int:
        """Of a referent's concepts, the one that is nearest to a clause. A constant gets a node."""
        if not is_constant(term):
            nodes, numbers = self.items.nodes, self._concepts[term]
            place = bisect_left(numbers, number, key=lambda n: nodes[n].item)
            return min(
                numbers[max(place - 1, 0) : place + 1], key=lambda n: abs(nodes[n].item - number)
            )
        label = labels.PERSON if term in _DEICTIC else labels.ENTITY
        node = self.items.add(SbnNode(label, self._boxes[self._nodes[number].box], number))
        self.items.roles.append(SbnRole(node, "EQU", sbn_constant("EQU", term)))
        return node

    def _role(self, number: int, role: Role) -> SbnRole:
        label, first, second = _pointing_outward(role)
        source = self._node(first, number)
        deictic = second in _DEICTIC and label not in (*OPERATORS, "Sub", "Name")
        if is_constant(second) and not deictic:
            return SbnRole(source, label, sbn_constant(label, second, self._spellings))
        target = self._node(second, number)
        if label == "EQU" and not self._old_style and target < source:
            label = "ANA" if self.items.nodes[source].label in _PRONOUNS else label
        return SbnRole(source, label, target)

    def _lower_tenses(self, roles: list[SbnRole]) -> None:
        """Put each tense into the box of the first concept that has it, if that lies within."""
        nodes = self.items.nodes
        tenses = {
            r.source for r in roles if r.target == "now" and nodes[r.source].label == labels.TIME
        }
        for source, label, target, _ in roles:
            if label == "Time" and isinstance(target, int) and target in tenses:
                tenses.remove(target)
                box = nodes[source].parent
                while box and box != nodes[target].parent and nodes[box].label in labels.TENSELESS:
                    box = nodes[box].parent
                if box == nodes[target].parent:
                    nodes[target] = nodes[target]._replace(parent=nodes[source].parent)


def _pointing_outward(role: Role) -> tuple[str, str, str]:
    """The same condition with a label of SBN, and from a referent if that can be."""
    label, first, second = role.label, role.source, role.target
    if label not in ROLES | OPERATORS:
        label, first, second = label.removesuffix("Of"), second, first
    converses = {plain: converse for converse, plain in labels.CONVERSES.items()}
    converses |= {name: name for name in labels.SYMMETRIC}
    if is_constant(first) and not is_constant(second) and label in converses:
        return converses[label], second, first
    return label, first, second

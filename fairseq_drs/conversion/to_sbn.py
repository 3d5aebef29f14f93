"""From clauses to SBN. A presupposed box merges into the box that presupposes it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from fairseq_drs.conversion import labels
from fairseq_drs.conversion.constants import sbn_constant
from fairseq_drs.drs.clauses import Clause, Drs, is_concept, is_constant
from fairseq_drs.drs.sbn.graph import PROPOSITION, Acyclic, Role, SbnGraph, SbnNode
from fairseq_drs.drs.sbn.tokens import OPERATORS, ROLES, SEPARATORS
from fairseq_drs.drs.structure import PRESUPPOSITION, Box, Link, main_box

_NEXT, _NOT = "CONTINUATION", "NEGATION"
_PRONOUNS = (*labels.GENDERED, labels.PERSON, labels.ENTITY)


def to_sbn(drs: Drs, text: str, old_style: bool) -> SbnGraph:
    """The graph of a well-formed DRS. The item of each node is the number of its clause."""
    return _Converter(drs, text, old_style).graph


class _Converter:
    def __init__(self, drs: Drs, text: str, old_style: bool) -> None:
        self._clauses, self._text, self._old_style = drs.clauses, text, old_style
        self.graph = SbnGraph()
        self._boxes: dict[str, int] = {}
        self._embedded: list[tuple[str, int]] = []
        self._concepts: dict[str, list[int]] = defaultdict(list)
        boxes = self._add_boxes(main_box(drs))
        conditions = sorted(n for box in boxes for n in box.conditions)
        self._add_concepts(conditions, [n for box in boxes for n in box.referents])
        roles = [role for n in conditions if not self._is_concept(n) for role in self._roles(n)]
        roles += [Role(self._concepts[x][0], PROPOSITION, box) for x, box in self._embedded]
        for first, *others in self._concepts.values():
            roles += [Role(other, "EQU" if old_style else "ANA", first) for other in others]
        self._lower_tenses(roles)
        acyclic = Acyclic(self.graph)
        for role in roles:
            acyclic.add(role)

    def _is_concept(self, number: int) -> bool:
        return is_concept(self._clauses[number])

    def _add_boxes(self, main: Box) -> list[Box]:
        self._boxes[main.name] = 0
        found, waiting = [main], [(main, link) for link in reversed(main.links)]
        while waiting:
            outer, link = waiting.pop()
            self._boxes.update(
                zip((b.name for b in link.boxes), self._nodes_of(outer, link), strict=True)
            )
            found += link.boxes
            waiting += [
                (box, inner) for box in reversed(link.boxes) for inner in reversed(box.links)
            ]
        return found

    def _nodes_of(self, outer: Box, link: Link) -> list[int]:
        """The node of each box of a link."""

        def add(label: str, parent: int | None) -> int:
            return self.graph.add(SbnNode(label, parent, link.clause or 0))

        host, operator = self._boxes[outer.name], link.operator
        if link.referent is not None:
            self._embedded.append((link.referent, box := add(_NEXT, None)))
            return [box]
        if operator == "IMP":  # "If a, then b" is "not a without b".
            return [antecedent := add(_NOT, host), add(_NOT, antecedent)]
        if operator == "DIS":
            return [add("ALTERNATION", host), add("ALTERNATION", host)]
        if operator == "DRS":
            for _, relation, first, second in (
                c for n in outer.references if len(c := self._clauses[n]) == 4
            ):
                if second == link.boxes[0].name and first in self._boxes:
                    return [add(relation if relation in SEPARATORS else _NEXT, self._boxes[first])]
        if operator in (PRESUPPOSITION, "DRS") or len(link.boxes) > 1:
            return [host] * len(link.boxes)
        operator = labels.NEAREST_IN_SBN.get(operator, operator)
        return [add(operator if operator in SEPARATORS else _NEXT, host)]

    def _add_concepts(self, conditions: list[int], referents: list[int]) -> None:
        described = {self._clauses[n][3] for n in conditions if self._is_concept(n)}
        bare = {x: n for n in referents if (x := self._clauses[n][2]) not in described}
        for number in sorted([*conditions, *bare.values()]):
            clause = self._clauses[number]
            box = self._boxes[clause[0]]
            if len(clause) == 3:
                self._concepts[clause[2]].append(
                    self.graph.add(SbnNode(labels.ENTITY, box, number))
                )
            elif is_concept(clause):
                node = self.graph.add(SbnNode(f"{clause[1]}.{clause[2][1:-1]}", box, number))
                if is_constant(clause[3]):
                    self.graph.roles.append(Role(node, "EQU", sbn_constant("EQU", clause[3])))
                else:
                    self._concepts[clause[3]].append(node)

    def _node(self, term: str, number: int) -> int:
        """Of a referent's concepts, the one that is nearest to a clause. A constant gets a node."""
        if not is_constant(term):
            return min(self._concepts[term], key=lambda n: abs(self.graph.nodes[n].item - number))
        label = labels.PERSON if term in ('"speaker"', '"hearer"') else labels.ENTITY
        box = self._boxes[self._clauses[number][0]]
        same = Role(0, "EQU", sbn_constant("EQU", term))
        node = self.graph.add(SbnNode(label, box, number))
        self.graph.roles.append(same._replace(source=node))
        return node

    def _roles(self, number: int) -> Iterator[Role]:
        _, label, first, second = _pointing_outward(self._clauses[number])
        source = self._node(first, number)
        deictic = second in ('"speaker"', '"hearer"') and label not in (*OPERATORS, "Sub", "Name")
        if is_constant(second) and not deictic:
            yield Role(source, label, sbn_constant(label, second, self._text))
            return
        target = self._node(second, number)
        nodes = self.graph.nodes
        if label == "EQU" and not self._old_style and target < source:
            label = "ANA" if nodes[source].label in _PRONOUNS else label
        yield Role(source, label, target)

    def _lower_tenses(self, roles: list[Role]) -> None:
        """Put each tense into the box of the first concept that has it, if that lies within."""
        nodes = self.graph.nodes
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


def _pointing_outward(clause: Clause) -> Clause:
    """The same condition with a label of SBN, and from a referent if that can be."""
    box, label, first, second = clause
    if label not in ROLES | OPERATORS:
        label, first, second = label.removesuffix("Of"), second, first
    converses = {plain: converse for converse, plain in labels.CONVERSES.items()}
    converses |= {name: name for name in labels.SYMMETRIC}
    if is_constant(first) and not is_constant(second) and label in converses:
        return box, converses[label], second, first
    return box, label, first, second

"""From SBN to the clauses of PMB 4.0.0. SBN does not mark what is presupposed, so this guesses."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from fairseq_drs.drs.clauses import Clause
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.conversion import labels
from fairseq_drs.drs.conversion.constants import clause_constant
from fairseq_drs.drs.releases import RELEASES
from fairseq_drs.drs.repair import repair
from fairseq_drs.drs.sbn.items import PROPOSITION, SbnItems, SbnRole
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION

RELEASE = RELEASES["4.0.0"]
_MODIFIERS = ("AttributeOf", "ColourOf")
_PARTS_OF_A_NAME = ("Role", "Title")


def to_clauses(items: SbnItems) -> list[tuple[Clause, int | None]]:
    """The clauses of a well-formed SBN, each with the number of the item that it comes from."""
    origins = dict(reversed(found := list(_Converter(items).clauses())))
    return [(each, origins.get(each)) for each in repair([c for c, _ in found], RELEASE)]


class _Converter:
    """A box is known by its node, and a presupposed one by the node of its head concept."""

    def __init__(self, items: SbnItems) -> None:
        self._nodes = nodes = items.nodes
        self._names: dict[tuple[int, bool], str] = {}
        self._counts: Counter[str] = Counter()
        self._out: dict[int, list[SbnRole]] = defaultdict(list)
        self._in: dict[int, list[SbnRole]] = defaultdict(list)
        for role in map(self._with_embedded_box, items.roles):
            self._out[role.source].append(role)
            if isinstance(role.target, int):
                self._in[role.target].append(role)
        self._outer = {n: self._outer_box(n) for n, node in enumerate(nodes) if n and node.is_box}
        # If each box hangs from an earlier one, a search upwards can stop early.
        self._in_order = all(outer < box for box, outer in self._outer.items())
        # A precondition hangs from its consequence in SBN, and in clauses the reverse.
        self._conditions = {
            b: n for n, b in self._outer.items() if nodes[n].label == "PRECONDITION"
        }
        concepts = [n for n, node in enumerate(nodes) if not node.is_box]
        self._constants = {n: value for n in concepts if (value := self._possessor(n))}
        self._home = {n: self._tense_box(n) for n in concepts if n not in self._constants}
        self._hosts = {n: box for n, box in self._home.items() if self._is_presupposed(n)}
        for head in self._hosts:
            self._home |= {n: head for n in self._phrase(head) if n == head or n not in self._hosts}

    def _with_embedded_box(self, role: SbnRole) -> SbnRole:
        """PMB 4.0.0 writes the box of a proposition with the index of a concept."""
        if role.label == PROPOSITION and isinstance(role.target, int):
            later = range(role.source, len(self._nodes))
            boxes = (n for n in later if self._nodes[n].label == "ATTRIBUTION")
            if not self._nodes[role.target].is_box:
                return role._replace(target=next(boxes, role.target))
        return role

    def _merged(self, box: int) -> int:
        """A conjunction only returns to an earlier box."""
        while self._nodes[box].label == "CONJUNCTION":
            box = self._nodes[box].parent or 0
        return box

    def _outer_box(self, box: int) -> int:
        parent = self._nodes[box].parent
        if parent is None and self._in[box]:
            parent = self._nodes[self._in[box][0].source].parent
        return self._merged(parent or 0)

    def _possessor(self, node: int) -> str | None:
        """The constant that clauses have for "my" and "your"."""
        out, incoming = self._out[node], self._in[node]
        if self._nodes[node].label == labels.PERSON and len(out) == len(incoming) == 1:
            if out[0][1:3] in (("EQU", "speaker"), ("EQU", "hearer")):
                source = self._nodes[incoming[0].source].label
                if ".n." in source and incoming[0].label in labels.POSSESSOR_ROLES:
                    return f'"{out[0].target}"'
        return None

    def _tense_box(self, node: int) -> int:
        box = self._merged(self._nodes[node].parent or 0)
        if self._nodes[node].label == labels.TIME:
            if [role.target for role in self._out[node]] == ["now"]:
                while self._nodes[box].label in labels.TENSELESS:
                    box = self._outer[box]
        return box

    def _is_presupposed(self, node: int) -> bool:
        label, out = self._nodes[node].label, self._out[node]
        if any(role.label in _PARTS_OF_A_NAME for role in self._in[node]) or ".n." not in label:
            return False
        if names := [role.target for role in out if role.label == "Name"]:
            return names != ["?"]
        out = [*out, *(r for role in out if role.label == "Role" for r in self._roles_of(role))]
        owned = any(role.label in labels.POSSESSOR_ROLES | {"ANA"} for role in out)
        # What a sentence starts with is usually definite, unless it is "I", "you" or "who".
        subject = (
            node == 1
            and label not in (labels.TIME, "quantity.n.01")
            and not any(isinstance(role.target, str) or role.label == "Quantity" for role in out)
        )
        return label in labels.GENDERED or owned or subject

    def _roles_of(self, role: SbnRole) -> list[SbnRole]:
        return self._out[role.target] if isinstance(role.target, int) else []

    def _phrase(self, head: int) -> Iterator[int]:
        """A concept with its titles and its attributive adjectives."""
        members = [r.target for r in self._out[head] if r.label in _PARTS_OF_A_NAME]
        members += [
            role.source
            for role in self._in[head]
            if role.label in _MODIFIERS and len(self._out[role.source]) == 1
        ]
        yield head
        yield from (
            n for n in members if isinstance(n, int) and self._home.get(n) == self._hosts[head]
        )

    def _name(self, node: int, box: bool = False) -> str:
        if (node, box) not in self._names:
            letter = "b" if box else Concept.of(self._nodes[node].label).variable_letter
            self._counts[letter] += 1
            self._names[node, box] = f"{letter}{self._counts[letter]}"
        return self._names[node, box]

    def clauses(self) -> Iterator[tuple[Clause, int]]:
        for number, node in enumerate(self._nodes):
            if number in self._home:
                yield from ((clause, node.item) for clause in self._concept(number))
            elif number in self._outer and node.label != "CONJUNCTION":
                yield self._link(number), node.item

    def _link(self, box: int) -> Clause:
        node, outer = self._nodes[box], self._outer[box]
        if self._conditions.get(outer) == box:
            return self._name(box, True), node.label, self._name(outer, True)
        label = "ATTRIBUTION" if node.parent is None and self._in[box] else node.label
        if label in DISCOURSE and self._conditions.get(outer, box) < box:
            outer = self._conditions[outer]  # What follows a conditional is no part of it.
        return self._name(outer, True), label, self._entrance(box)

    def _entrance(self, box: int) -> str:
        return self._name(self._conditions.get(box, box), True)

    def _concept(self, node: int) -> Iterator[Clause]:
        box, referent = self._name(self._home[node], True), self._name(node)
        lemma, pos, sense = Concept.of(self._nodes[node].label)
        if not (lemma[0].isalnum() or lemma[0] in ".'"):
            lemma = f"'{lemma}"  # In a clause, a lemma may start with no other mark.
        if node in self._hosts:
            yield box, PRESUPPOSITION, self._name(self._hosts[node], True)
        yield box, "REF", referent
        owners = [role for role in self._out[node] if role.target in self._constants]
        yield from filter(None, map(self._condition, owners))
        yield box, *Concept(lemma, pos.replace("x", "n"), sense).fields, referent
        yield from filter(None, (self._condition(r) for r in self._out[node] if r not in owners))

    def _condition(self, role: SbnRole) -> Clause | None:
        source, label, target, _ = role
        box, label = self._home[source], labels.NEAREST_IN_CLAUSES.get(label, label)
        if isinstance(target, str) or target in self._constants:
            other = (
                clause_constant(label, target)
                if isinstance(target, str)
                else self._constants[target]
            )
            label = "Theme" if label == PROPOSITION else label
        elif self._nodes[target].is_box:
            box = self._hosts.get(box, box)
            label, other = PROPOSITION, self._entrance(self._merged(target))
        else:
            label, other = (
                {PROPOSITION: "Theme", "Name": "EQU"}.get(label, label),
                self._name(target),
            )
            box = self._box_for(box, self._home[target])
        ends = (
            (other, self._name(source))
            if label in labels.CONVERSES
            else (self._name(source), other)
        )
        label = labels.CONVERSES.get(label, label)
        return (self._name(box, True), label, *ends) if label in RELEASE.operators else None

    def _box_for(self, source: int, target: int) -> int:
        """The box of a condition on referents of these two: one that both can be reached from."""
        if target in self._hosts:
            return source
        above = source = self._hosts.get(source, source)
        inner, seen = target, set()
        while inner != above and inner in self._outer and inner not in seen:
            if self._in_order and inner < above:
                break
            seen.add(inner)
            inner = self._outer[inner]
        return target if inner == above else source

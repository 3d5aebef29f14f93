"""From scored choices to an SBN. Boxes form a tree, and no role is taken that closes a cycle."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.conversion.constants import sbn_constant
from fairseq_drs.drs.graph import Graph
from fairseq_drs.drs.sbn.items import PROPOSITION, Acyclic, SbnItems, SbnNode, SbnRole
from fairseq_drs.drs.sbn_nodes import nodes_of
from fairseq_drs.parsers.pointer.decoding.assembly import (
    SENTENCE_LINK_CHANCE,
    Scored,
    likeliest_tree,
)
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.text.characters import plain
from fairseq_drs.text.names import Spellings
from fairseq_drs.text.words import Text

_NEXT = "CONTINUATION"


def assemble_sbn(sentences: Sequence[Scored], text: Text) -> Graph:
    """Join scored sentences into an SBN, in which each continues the one before it."""
    items, main = SbnItems(), 0
    roles: list[SbnRole] = []
    chances: list[float] = []
    # That a node and all its roles are right.
    of_items: dict[int, float] = defaultdict(lambda: 1.0)
    for count, scored in enumerate(sentences):
        main = items.add(SbnNode(_NEXT, main)) if count else 0
        of_items[main] = SENTENCE_LINK_CHANCE if count else 1.0
        numbers = _add_nodes(items, main, scored)
        chances += [scored.nodes[n].chance for n in numbers if n]
        for n in filter(None, numbers):
            of_items[numbers[n]] *= scored.nodes[n].chance
        for (source, label, target, _), chance in scored.edges:
            constant, span, sure = scored.nodes[target]
            spelled = Spellings(plain(text.shown(span)).text if span else "")
            end = numbers.get(target) or sbn_constant(label, constant.text, spelled)
            roles.append(SbnRole(numbers[source], label, end))
            chances.append(chance * sure * scored.nodes[source].chance)
            of_items[numbers[source]] *= chance * sure
    acyclic = Acyclic(items)
    for role in dict.fromkeys(roles):
        acyclic.add(role)
    items.roles.sort(key=lambda role: role.target if isinstance(role.target, int) else -1)
    items.nodes = [node._replace(confidence=of_items[n]) for n, node in enumerate(items.nodes)]
    return Graph(tuple(nodes_of(items)), SBN, text, fmean(chances))


def _add_nodes(items: SbnItems, main: int, scored: Scored) -> dict[int, int]:
    """Add the concepts, and the boxes with any below them. Returns their numbers in `items`."""
    nodes = scored.nodes
    embedded = [node.label.text == PROPOSITION for node in nodes]
    parents = likeliest_tree(nodes, scored.parents.tolist(), embedded)

    def below(parent: int) -> Iterator[int]:
        children = sorted(
            (n for n in parents if parents[n] == parent),
            key=lambda n: (nodes[n].label.kind, nodes[n].span, _rank(n, scored)),
        )
        for child in children:
            rest = list(below(child))
            if rest or nodes[child].label.kind == Kind.CONCEPT:
                yield from (child, *rest)

    numbers = {0: main}
    for n in below(0):
        label, parent = nodes[n].label.text, numbers[parents[n]]
        if not embedded[n]:
            numbers[n] = items.add(SbnNode(label, parent, span=nodes[n].span))
        elif items.nodes[parent].is_box:
            numbers[n] = parent
        else:
            numbers[n] = items.add(SbnNode(_NEXT, None, span=nodes[n].span))
            items.roles.append(SbnRole(parent, PROPOSITION, numbers[n]))
    return numbers


def _rank(node: int, scored: Scored) -> int:
    """Of two concepts of one word, the PMB writes first the one that points to the other."""
    span = scored.nodes[node].span
    return sum(e.target == node and scored.nodes[e.source].span == span for e, _ in scored.edges)

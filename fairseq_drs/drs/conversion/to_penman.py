"""An SBN's graph in Penman notation, with a node for each box and for each concept."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import penman

from fairseq_drs.drs.sbn.items import SbnItems
from fairseq_drs.text.spans import one_line

_MOST_INDENTED = 60  # Boxes. Each sentence of a document stands within the one before it.


def to_penman(items: SbnItems, text: str) -> str:
    """`text` becomes the field ``snt``."""
    counts, names = {True: -1, False: 0}, []
    for node in items.nodes:
        counts[node.is_box] += 1
        names.append(f"{'b' if node.is_box else 'c'}{counts[node.is_box]}")
    embedded = {role.target for role in items.roles}
    roles = defaultdict(list)
    for role in items.roles:
        roles[role.source].append(role)
    branches: list[list[tuple[str, Any]]] = [
        [("/", "box" if node.is_box else _symbol(node.label))] for node in items.nodes
    ]
    placed = {0}

    def mention(number: int) -> object:
        """Write a node at its first mention. penman's own layout takes quadratic time."""
        if number in placed:
            return names[number]
        placed.add(number)
        return names[number], branches[number]

    for number, node in enumerate(items.nodes):
        if number and (node.parent is not None or number not in embedded):
            label = node.label if node.is_box else "member"
            branches[node.parent or 0].append((f":{label}", mention(number)))
        for _, label, target, _ in roles[number]:
            value = mention(target) if isinstance(target, int) else _quoted(target.strip('"'))
            branches[number].append((f":{label}", value))
    # Two colons start a new field, and Penman has no escape. A word joiner parts them unseen.
    shown = one_line(text).replace("::", ":\u2060:").replace("::", ":\u2060:")
    whole = penman.Tree((names[0], branches[0]), metadata={"snt": shown} if text else {})
    with _room_for(len(names)):
        return str(penman.format(whole, indent=2 if counts[True] <= _MOST_INDENTED else None))


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))


def _symbol(concept: str) -> str:
    return _quoted(concept) if set(concept) & set('"()/:~#\\') else concept


@contextmanager
def _room_for(nodes: int) -> Iterator[None]:
    """penman calls itself for each node within another."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(before + 3 * nodes)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)

"""A fact of English that the gold data is too small to teach the pointer."""

from __future__ import annotations

from collections.abc import Sequence

from fairseq_drs.pointer.labels import PRESUPPOSED, Kind, Label

_LONGEST_SUBJECT = 4  # In words, with its article.


def false_generics(words: Sequence[str], nodes: Sequence[tuple[int, Label]]) -> set[int]:
    """Which nodes, each a word's place and a label, make the subject of a progressive generic.

    "A whale is a mammal" is about all whales, and "A whale is diving" about one. The network tells
    them apart by the noun, and so takes rare animals for kinds.
    """
    lower = [word.lower() for word in words]
    verbs = {word for word, label in nodes if label.pos == "v"}
    ends = [
        end
        for end in range(2, _LONGEST_SUBJECT + 1)
        if end + 1 in verbs and lower[end] in ("is", "was") and lower[end + 1].endswith("ing")
    ]
    if not ends or lower[0] not in ("a", "an"):
        return set()
    return {
        number
        for number, (word, label) in enumerate(nodes)
        if word < ends[0] and label.kind == Kind.BOX and label != PRESUPPOSED
    }

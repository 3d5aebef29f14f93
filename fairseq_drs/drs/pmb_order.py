"""Puts the clauses of a parse in the order in which the PMB's files have them.

Order means nothing to a DRS, but a sequence model has to learn it. Silver data in another order
than the gold data would teach it two notations at once.

The PMB anchors each clause to a word and writes the words from left to right. Within a word it goes
box by box, with the referents first and the conditions in alphabetical order:

    The        b1 REF x1, b1 PRESUPPOSITION b2
    old        b1 REF s1, b1 Attribute x1 s1, b1 old "a.01" s1
    dog        b1 dog "n.01" x1
    slept      b2 REF e1, b2 REF t1, b2 Agent e1 x1, b2 TPR t1 "now", b2 Time e1 t1, ...
"""

import re

from fairseq_drs.drs.clauses import Clause
from fairseq_drs.drs.graph import BoxLink, Graph, Node, Referent, Role

_NOUNS = ("NOUN", "PROPN")
_NOW = '"now"'
_LAST_WORD = re.compile(r"\w+(?=\W*$)")


def in_pmb_order(graph: Graph) -> tuple[Clause, ...]:
    """The clauses of a parse, each once."""
    anchors = _Anchors(graph)
    boxes: dict[str, int] = {}
    for link in graph.box_links:
        for box in (link.box, *link.boxes):
            boxes.setdefault(box, len(boxes))
    # Where one word brings a person and a role, the person comes first.
    dependent = {role.target for role in graph.roles if anchors.share_a_word(role)}

    def place(node: Node) -> tuple[object, ...]:
        is_referent = isinstance(node, Referent)
        last = (node.terms[0] in dependent, node.terms) if is_referent else node.clause[1:]
        return anchors.of(node), boxes.get(node.box, 0), not is_referent, last

    return tuple(dict.fromkeys(node.clause for node in sorted(graph.nodes, key=place)))


class _Anchors:
    """Finds the offset of the word to which the PMB would anchor a node."""

    def __init__(self, graph: Graph) -> None:
        self._text = graph.text.string
        self._forms = {form.span[0]: form for form in graph.forms}
        concepts = list(graph.predicates)
        self._words = {node.referent: _start(node) for node in reversed(concepts)}
        self._modifiers = {node.referent for node in concepts if node.concept.pos in "ar"}
        self._times = {role.target for role in graph.roles if role.label == "Time"}
        for role in graph.roles:
            # The time of "died in 1970" stands at the year, and not at the verb's tense.
            if role.source in self._times and role.target not in {*self._words, _NOW}:
                self._words[role.source] = _start(role)

    def of(self, node: Node) -> int:
        if isinstance(node, Role):
            return self._of_role(node)
        if isinstance(node, BoxLink):
            return self._determiner(_start(node))
        word = self._words.get(node.terms[0], _start(node))
        return self._determiner(word) if isinstance(node, Referent) else word

    def share_a_word(self, role: Role) -> bool:
        return self._words.get(role.source) == self._words.get(role.target)

    def _tag(self, word: int) -> str | None:
        return self._forms[word].tag if word in self._forms else None

    def _phrase(self, word: int) -> int:
        return self._forms[word].phrase[0] if word in self._forms else word

    def _determiner(self, word: int) -> int:
        """A noun's referent comes with the first word of its phrase, unless that is a name."""
        start = self._phrase(word)
        return start if self._tag(word) in _NOUNS and self._tag(start) != "PROPN" else word

    def _of_role(self, role: Role) -> int:
        source = self._words.get(role.source)
        target = self._words.get(role.target)
        if source is None or target is None:
            # A value or a tense has a word of its own. "I" and "you" go with their other term.
            word = target if source is None else source
            has_word = _NOW in role.terms or word is None or self._tag(word) in _NOUNS
            return _start(role) if has_word else word or 0
        if target > source and self._tag(target) == "ADP":
            return target
        if target > source and (preposition := self._preposition(target)) > source:
            return preposition
        modifies = role.target in self._modifiers or self._determiner(source) <= target < source
        return target if modifies or role.target in self._times else source

    def _preposition(self, word: int) -> int:
        """The word before this one's phrase, if it has no node of its own. Otherwise -1."""
        before = _LAST_WORD.search(self._text, 0, self._phrase(word))
        return before.start() if before and before.start() not in self._forms else -1


def _start(node: Node) -> int:
    return node.span[0] if node.span else 0

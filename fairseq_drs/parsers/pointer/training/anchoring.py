"""Finding the word that each node of a training graph comes from. No anchors need be given.

A node that a word proposes belongs to that word. For the others, such as tense or a pronoun's
concept, expectation maximisation learns which words bring them, within the order of the clauses.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.candidates.candidate import Candidate
from fairseq_drs.parsers.pointer.candidates.inventory import SLOTS
from fairseq_drs.parsers.pointer.labels import NOW, PRESUPPOSED, TIME, Kind, Label
from fairseq_drs.parsers.pointer.target_graph import SAME, TargetGraph
from fairseq_drs.parsers.pointer.training.conventions import ATTRIBUTION, CONTENTS, TRIGGERS
from fairseq_drs.text.spans import Span
from fairseq_drs.text.wordnet.synsets import synset

_ROUNDS = 6
_SMOOTHING = 3.0
# Fixed odds that a word brings a node. Those that are learned lie between 0 and about 10.
_PROPOSED, _NAMED, _PUNCTUATION = 1e3, 1e2, 1e-3
_ELSEWHERE = 1e-15  # For a node whose word is known.
_BACKWARD, _REPEATED = 1e-2, 1e-2
# How fast the odds fall with the distance from the word where a node is expected.
_AWAY = {"role": 0.75, "comparison": 0.05, "box": 0.3}
_TENSE, _TENSED = "tense", 1e6
_AUXILIARIES = frozenset(
    """am is are was were 'm 's 're isn aren wasn weren ain do does did don doesn didn has have had
    've 'd hasn haven hadn will won 'll shall would wouldn can could couldn must should""".split()
)
_AUXILIARY_REACH = 5  # In words, as in "does the old man not sleep".


class Anchor(NamedTuple):
    """The word that brings a node, and the candidate by which it does."""

    word: int
    candidate: int | None = None  # The one that spells the node, if one does.


class _Expected(NamedTuple):
    """For each node that is no concept, where it should be, going by the concepts."""

    nodes: np.ndarray
    ends: np.ndarray  # (nodes, 2): two concepts around it. -2 is the start, and -1 the end.
    away: np.ndarray
    follows: np.ndarray  # Whether it simply goes with the first of them.


class Unaligned:
    """A sentence with its graph, and what is known about their alignment before any learning."""

    def __init__(
        self, words: Sequence[str], candidates: Sequence[Candidate], graph: TargetGraph, sbn: bool
    ) -> None:
        def canonical(label: Label) -> str:
            """Counter takes any synonym as right, while Smatch wants the very lemma."""
            return synset(label.text) if not sbn and label.kind == Kind.CONCEPT else label.text

        self.graph, self.sbn = graph, sbn
        self.words = [word.lower() for word in words]
        self.shapes = [_shape(word, place) for place, word in enumerate(words)]
        self.kinds = [node.kind for node in graph.nodes]
        spelling = defaultdict(list)
        for number, candidate in enumerate(candidates):
            spelling[canonical(candidate.label)].append(number)
        # For each node, the words that propose it. The longest candidate of a word comes last.
        self.proposed = [
            {candidates[n].first: n for n in spelling.get(canonical(node.label), ())}
            for node in graph.nodes
        ]
        plain = [1.0 if any(c.isalnum() or c in "$£€%" for c in w) else _PUNCTUATION for w in words]
        self.prior = np.tile(plain, (len(graph.nodes), 1))
        self.prior[np.equal(self.kinds, Kind.BOX)] = 1  # Punctuation can open a box.
        stems = np.flatnonzero([word == "'t" for word in self.words[1:]])
        self.prior[np.ix_(np.equal(self.kinds, Kind.BOX), stems)] = _PUNCTUATION  # "Don" cannot.
        tenses = tenses_of(graph)
        # A tense and a date have one concept, but come from other words.
        self.labels = [_TENSE if n in tenses else e.label.text for n, e in enumerate(graph.nodes)]
        for source, role, target, _ in graph.edges:
            describes = self.kinds[target] == Kind.CONSTANT or role == "Role"
            if describes and not self.proposed[source] and source not in tenses:
                self.prior[source, list(self.proposed[target])] *= _NAMED
        for tense, word in _words_of_tenses(self, tenses).items():
            self.prior[tense, word] *= _TENSED
        for node, usual in _conventional(self):
            self.prior[node, usual] *= _TENSED
        concepts = (n for n, kind in enumerate(self.kinds) if kind == Kind.CONCEPT)
        self.concepts = sorted(concepts, key=lambda n: graph.nodes[n].place)
        self.spelled = np.zeros(self.prior.shape, bool)
        for node, places in enumerate(self.proposed):
            self.spelled[node, list(places)] = True
        self.shares = [_may_share_a_word(self, *pair) for pair in pairwise(self.concepts)]

    def pin(self, starts: Sequence[int | None], spans: Sequence[Span]) -> None:
        """Fix the words of some nodes, by their offsets. `spans` are those of all the words."""
        words = {start: word for word, (start, _) in enumerate(spans)}
        for node, start in enumerate(starts):
            if start is not None and start in words:
                self.prior[node] = _ELSEWHERE
                self.prior[node, words[start]] = 1

    @cached_property
    def expected(self) -> _Expected:
        nodes = [n for n, kind in enumerate(self.kinds) if n and kind != Kind.CONCEPT]
        heads = {node: _head(self, node) for node in nodes}
        ends = [_between(self, n) if head is None else (head, head) for n, head in heads.items()]
        follows = [heads[n] is not None and self.kinds[n] == Kind.BOX for n in nodes]
        return _Expected(
            np.array(nodes, int),
            np.array(ends, int).reshape(-1, 2),
            np.array([_AWAY[_tie(self, node)] for node in nodes]),
            np.array(follows, bool),
        )


def tenses_of(graph: TargetGraph) -> set[int]:
    """The times that are related to now."""
    now = {n for n, node in enumerate(graph.nodes) if node.label == NOW}
    ends = (e.source + e.target - n for e in graph.edges for n in now & {e.source, e.target})
    return {n for n in ends if graph.nodes[n].label == TIME}


def _words_of_tenses(document: Unaligned, tenses: set[int]) -> dict[int, int]:
    """An English tense comes from its verb's first auxiliary, or else from the verb.

    Left to learning, it wavers between the two, and the network then often writes none.
    """
    verbs: dict[int, int] = {}
    for source, role, target, _ in document.graph.edges:
        if role == "Time" and target in tenses and len(document.proposed[source]) == 1:
            verbs[target] = min(*document.proposed[source], verbs.get(target, len(document.words)))
    spelled = {word for places in document.proposed for word in places}
    found: dict[int, int] = {}
    for tense, verb in sorted(verbs.items(), key=lambda pair: pair[1]):
        earlier = max((each for each in verbs.values() if each < verb), default=-1)
        auxiliaries = (
            word
            for word in range(max(verb - _AUXILIARY_REACH, earlier + 1), verb)
            if document.words[word] in _AUXILIARIES and word not in spelled
            if document.words[word] != "'s" or spelled.isdisjoint(range(word, verb))
        )
        found[tense] = next(auxiliaries, verb)
    return found


def _conventional(document: Unaligned) -> Iterator[tuple[int, list[int]]]:
    """Nodes that learning would scatter, each with the words that trees give it to."""
    nodes, edges = document.graph.nodes, document.graph.edges
    governors = {e.target: list(document.proposed[e.source]) for e in edges if e.label != "Time"}
    contents = [n for n, node in enumerate(nodes) if node.label.text in CONTENTS and n in governors]
    contents = [n for n in contents if not document.proposed[n]]
    yield from ((n, governors[n]) for n in contents)
    addressed = any(word.startswith("you") for word in document.words)
    for n, node in enumerate(nodes):
        label = node.label.text
        if label == PROPOSITION:
            yield n, list(document.proposed[node.parent])
        elif label == ATTRIBUTION:
            beside = (each for each in contents if nodes[each].parent == node.parent)
            yield n, [word for each in beside for word in governors[each]]
        elif label in TRIGGERS:
            yield n, [w for w, word in enumerate(document.words) if word in TRIGGERS[label]]
        elif label == '"hearer"' and not addressed:  # The verb of a command brings its subject.
            bearers = [e.source for e in edges if e.target == n and e.label == "EQU"]
            verbs = (document.proposed[e.source] for e in edges if e.target in (n, *bearers))
            first = sorted(word for each in verbs for word in each)[:1]
            yield from ((each, first) for each in (n, *bearers))


def _shape(word: str, place: int) -> str:
    """What stands in for a rare word."""
    if word[0].isdigit():
        return "digits"
    return "capital" if word[0].isupper() and place else word[-2:].lower()


class _Counts:
    """Expected counts of pairs of a label and a word, each pair packed into one number."""

    def __init__(self, pairs: Sequence[np.ndarray] = (), counts: Sequence[np.ndarray] = ()) -> None:
        last = [np.iinfo(np.int64).max]  # So that every search ends within the table.
        self._pairs, places = np.unique(np.concatenate([*pairs, last]), return_inverse=True)
        self._counts = np.bincount(places, np.concatenate([*counts, [0]]))

    def __getitem__(self, pairs: np.ndarray) -> np.ndarray:
        places = self._pairs.searchsorted(pairs)
        return np.where(self._pairs[places] == pairs, self._counts[places], 0)


class Aligner:
    """Learns from the corpus which word brings each node."""

    def __init__(self, documents: Sequence[Unaligned]) -> None:
        self._words = Counter(word for document in documents for word in document.words)
        self._shapes = Counter(shape for document in documents for shape in document.shapes)
        self._numbers: dict[str, int] = {}
        self._learned: tuple[_Counts, _Counts] | None = None
        for _ in range(_ROUNDS):
            words, shapes, counts = [], [], []
            for document in documents:
                pairs = self._pairs(document)
                chances = self._chances(document, *pairs)
                counted = (chances > 0.01) & ~document.spelled
                words.append(pairs[0][counted])
                shapes.append(pairs[1][counted])
                counts.append(chances[counted])
            self._learned = _Counts(words, counts), _Counts(shapes, counts)

    def align(self, document: Unaligned) -> list[Anchor]:
        """Each node's anchor. The main box belongs to the end of the sentence."""
        anchors = [Anchor(len(document.words))] * len(document.kinds)
        chances = self._chances(document, *self._pairs(document))
        room = np.full(len(document.words), SLOTS.count(Kind.BOX))
        # "Or" opens three boxes in SBN. The least certain goes to a word with a free slot.
        for node in sorted(range(1, len(anchors)), key=lambda n: -chances[n].max()):
            is_box = document.kinds[node] == Kind.BOX
            word = int((chances[node] - (is_box & (room <= 0))).argmax())
            room[word] -= is_box
            anchors[node] = Anchor(word, document.proposed[node].get(word))
        return anchors

    def _pairs(self, document: Unaligned) -> tuple[np.ndarray, np.ndarray]:
        """(nodes, words): each label with each word, and with each word's shape."""

        def numbered(texts: Iterable[str]) -> np.ndarray:
            numbers = [self._numbers.setdefault(text, len(self._numbers)) for text in texts]
            return np.array(numbers, np.int64)

        labels = numbered(document.labels)[:, None] << 32
        return labels + numbered(document.words), labels + numbered(document.shapes)

    def _odds(self, document: Unaligned, words: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        """(nodes, words): the odds that a word brings a node with that label."""
        chance = np.full(words.shape, 0.1)
        if self._learned:
            by_word, by_shape = self._learned
            usual = (by_shape[shapes] + 0.1) / [self._shapes[s] + 10 for s in document.shapes]
            uses = [self._words[word] + _SMOOTHING for word in document.words]
            chance = np.minimum((by_word[words] + _SMOOTHING * usual) / uses, 0.9)
        odds: np.ndarray = np.where(document.spelled, _PROPOSED, chance / (1 - chance))
        weighed: np.ndarray = document.prior * odds
        return weighed

    def _chances(self, document: Unaligned, words: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        """(nodes, words): a distribution for each node but the main box."""
        chances = np.zeros(words.shape)
        if not document.words:
            return chances
        odds = self._odds(document, words, shapes)
        if document.concepts:
            chances[document.concepts] = _in_order(document, odds[document.concepts])
        nodes, ends, away, follows = document.expected
        places = np.arange(len(document.words))
        bounds = np.sort(np.append(chances.argmax(1), [0, len(places)])[ends])
        distance = np.maximum(bounds[:, :1] - places, 0) + np.maximum(places - bounds[:, 1:], 0)
        near = odds[nodes] * away[:, None] ** np.sqrt(distance)
        chances[nodes] = near / near.sum(1, keepdims=True)
        chances[nodes[follows]] = chances[ends[follows, 0]]
        return chances


def _in_order(document: Unaligned, odds: np.ndarray) -> np.ndarray:
    """Forward-backward over the concepts, which seldom go back to an earlier word."""
    size = len(document.words)
    step = np.where(np.tri(size, k=-1, dtype=bool), _BACKWARD ** (2 if document.sbn else 1), 1.0)
    onward = step - np.eye(size) * (1 - _REPEATED)
    steps = [step if shares else onward for shares in document.shares]
    forward, backward = [odds[0]], [np.ones(size)]
    for move, emitted in zip(steps, odds[1:], strict=True):
        forward.append((forward[-1] / forward[-1].sum()) @ move * emitted)
    for move, emitted in zip(steps[::-1], odds[:0:-1], strict=True):
        backward.append(move @ (backward[-1] / backward[-1].sum() * emitted))
    both = np.multiply(forward, backward[::-1])
    chances: np.ndarray = both / both.sum(1, keepdims=True)
    return chances


def _may_share_a_word(document: Unaligned, one: int, other: int) -> bool:
    """SBN keeps the order of the words, and within a word it writes a role's source first."""
    nodes, edges = document.graph.nodes, document.graph.edges
    if document.sbn and any((edge.source, edge.target) == (other, one) for edge in edges):
        return False
    return nodes[one].label != nodes[other].label


def _tie(document: Unaligned, node: int) -> str:
    if document.kinds[node] == Kind.BOX:
        return "box"
    label = next(edge.label for edge in document.graph.edges if node in (edge.source, edge.target))
    return "comparison" if label.isupper() else "role"


def _head(document: Unaligned, node: int) -> int | None:
    """The concept that a constant is tied to, or the one that a presupposed box is about."""
    graph, concepts = document.graph, document.concepts
    if document.kinds[node] == Kind.CONSTANT:
        ends = (edge[0] + edge[2] - node for edge in graph.edges if node in (edge[0], edge[2]))
        return next((end for end in ends if end in concepts), None)
    if graph.nodes[node].label != PRESUPPOSED:
        return None
    members = [n for n in concepts if graph.nodes[n].parent == node]

    def rank(member: int) -> tuple[bool, bool]:
        sources = (edge for edge in graph.edges if edge.target == member)
        secondary = any(edge.source in members and edge.label != SAME for edge in sources)
        repeated = any(edge[:2] == (member, SAME) for edge in graph.edges)
        return secondary or repeated, graph.nodes[member].label.pos != "n"

    return min(members, key=rank, default=None)


def _between(document: Unaligned, node: int) -> tuple[int, int]:
    """The concepts whose clauses come just before and after the node's."""
    nodes = document.graph.nodes
    before = [n for n in document.concepts if nodes[n].place < nodes[node].place]
    after = [n for n in document.concepts if nodes[n].place > nodes[node].place]
    return before[-1] if before else -2, after[0] if after else -1

"""Documents with coreference, as a data folder stores them and as the head learns from them."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.data.coreference import Coreferent, Coverage, MarkedMention
from fairseq_drs.drs.graph import Graph
from fairseq_drs.parsers.anaphora.chains import Chain
from fairseq_drs.parsers.anaphora.discourse import Discourse
from fairseq_drs.parsers.anaphora.features import Reading, Table, Window
from fairseq_drs.parsers.anaphora.mentions import Kind, mentions_of
from fairseq_drs.text.segments import Segment

_ANAPHORS = 48  # In one example.
_MOST_ON_A_WORD = 4


def as_line(document: Coreferent) -> str:
    """A line of a split's ``.coref`` file."""
    return json.dumps(document, ensure_ascii=False)


def from_line(line: str) -> Coreferent:
    """The inverse of `as_line`."""
    text, mentions, coverage, language = json.loads(line)
    return Coreferent(
        text, [MarkedMention(*each) for each in mentions], Coverage(coverage), language
    )


class AnaphorGroup(NamedTuple):
    """Some anaphors of one document, with their options and the right ones."""

    window: Window
    chain_features: np.ndarray  # (pairs, CHAIN_FEATURES)
    right: np.ndarray  # (pairs,)
    known: np.ndarray  # (pairs,): whether the corpus says if it is right.


class MarkedDocument:
    """A parsed document, with the entities that a corpus gives to its mentions."""

    def __init__(
        self,
        source: Coreferent,
        graph: Graph,
        segments: Sequence[Segment],
        vectors: Sequence[np.ndarray],
    ) -> None:
        self._discourse, self._coverage = Discourse(graph), source.coverage
        self._mentions = mentions_of(self._discourse, segments)
        self._entities = list(self._marked(sorted(source.mentions, key=lambda m: m.end), segments))
        if source.coverage == Coverage.PRONOUN:
            self._entities = list(self._with_other_uses())
        reading = Reading(self._discourse, segments, self._mentions, vectors)
        self.table = Table(reading) if self else None

    def __bool__(self) -> bool:
        return len(self._mentions) > 1

    def _marked(
        self, marked: Sequence[MarkedMention], segments: Sequence[Segment]
    ) -> Iterator[list[str]]:
        """ "Tom and Mary" is marked on its first member, after that member's own entity."""
        ends, discourse = [each.end for each in marked], self._discourse
        for mention in self._mentions:
            start, end = segments[mention.segment].spans[mention.words[-1]]
            if group := mention.kind == Kind.GROUP:
                members = map(discourse.things.get, discourse.members[mention.referent])
                start, end = min((each.span for each in members if each), default=(start, end))
            near = marked[(first := bisect_right(ends, start)) : first + _MOST_ON_A_WORD]
            entities = [each.entity for each in near if each.start < end]
            yield (
                entities[1:]
                if group
                else entities[:1]
                if discourse.joined(mention.referent)
                else entities
            )

    def _with_other_uses(self) -> Iterator[list[str]]:
        """A name is marked once, and holds for each use of it or of its parts."""
        pairs = list(zip(self._mentions, self._entities, strict=True))
        named = [
            (set(mention.name), entities)
            for mention, entities in pairs
            if entities and mention.name
        ]
        for mention, entities in pairs:
            name = set(mention.name)
            fitting = [each for other, each in named if name and (name <= other or other <= name)]
            yield entities or (fitting[0] if len(fitting) == 1 else [])

    def examples(self) -> Iterator[AnaphorGroup]:
        rows = list(self._rows(self.table.options)) if self.table else []
        for start in range(0, len(rows), _ANAPHORS):
            anaphors, *columns = zip(*rows[start : start + _ANAPHORS], strict=True)
            assert self.table
            yield AnaphorGroup(self.table.window(anaphors), *map(np.concatenate, columns))

    def _rows(
        self, options: Sequence[Sequence[int]]
    ) -> Iterator[tuple[int, np.ndarray, list[bool], list[bool]]]:
        """Each anaphor, with what is known of its options' entities when it is reached."""
        chains: list[Chain] = []
        by_key: dict[object, Chain] = defaultdict(Chain)
        for number, (mention, entities) in enumerate(
            zip(self._mentions, self._entities, strict=True)
        ):
            if number and (entities or self._coverage == Coverage.ALL):
                found = {chains[n] for n in options[number]}
                features = {chain: chain.features(mention, number) for chain in found}
                table = np.array([features[chains[n]] for n in options[number]], np.int8)
                right = [not set(entities).isdisjoint(self._entities[n]) for n in options[number]]
                known = [self._is_known(number, n, any(right)) for n in options[number]]
                yield number, table, right, known
            chains.append(by_key[entities[0] if entities else mention.name or number])
            chains[-1].add(mention, number)

    def _is_known(self, anaphor: int, option: int, found: bool) -> bool:
        """`found` is whether the anaphor has any right option."""
        later, earlier = self._mentions[anaphor], self._mentions[option]
        if self._coverage == Coverage.ALL:
            return True
        if self._coverage == Coverage.SOME:  # Such corpora do not link a predicate.
            return earlier.referent not in self._discourse.predicated(later.referent)
        return bool(self._entities[option]) or (found and later.is_pronoun > earlier.is_pronoun)

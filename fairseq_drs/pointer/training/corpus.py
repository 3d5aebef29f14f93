"""A data folder as `drs_pointer` learns from it: its alignment, its inventory and its targets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from fairseq_drs.data.folder import DataFolder
from fairseq_drs.drs.clauses import PLACEHOLDER, SBN, Drs
from fairseq_drs.drs.sbn.tokens import items_of
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.encoders.sources import ContextualVectors
from fairseq_drs.pointer.candidates import bridge
from fairseq_drs.pointer.candidates.candidate import NOTHING_HELD_OUT, Candidate, HeldOut
from fairseq_drs.pointer.candidates.inventory import Inventory
from fairseq_drs.pointer.candidates.proposer import LATEST_VERSION, Proposer
from fairseq_drs.pointer.graph import Graph, Node, to_graph
from fairseq_drs.pointer.labels import MAIN, Kind
from fairseq_drs.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.pointer.sbn_graph import sbn_to_graph
from fairseq_drs.pointer.stored import Setup
from fairseq_drs.pointer.training import bridging
from fairseq_drs.pointer.training.anchoring import Aligner, Document
from fairseq_drs.pointer.training.examples import Example
from fairseq_drs.pointer.training.targets import Target, target_of
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import Sentence

_SAMPLE = 30_000  # The most training documents from which alignment and inventory are learned.
_MEASURED = 1024  # The most whose vectors give the scales of the input.


class _Entry(NamedTuple):
    sentence: Sentence
    drs: str  # As text, a silver set takes a tenth of the memory.
    silver: bool  # Not gold, in a language that has gold.


class TrainingCorpus:
    """Each target is made when first asked for, so parsing never pays for alignment."""

    def __init__(
        self,
        folder: DataFolder,
        source: ContextualVectors,
        most_lemmas: int,
        stored: Setup | None = None,
    ) -> None:
        """A model that was trained before has its own candidates and inventory, in `stored`."""
        self._stored = stored
        self._version = stored.candidate_version if stored else LATEST_VERSION
        self._folder, self._source, self._most_lemmas = folder, source, most_lemmas
        self._entries = cache(self._read_entries)
        self._vectors = cache(self._open_vectors)
        self._targets: dict[tuple[str, int], Target] = {}

    def _read_entries(self, split: str) -> list[_Entry]:
        train = self._folder.manifest.splits["train"].parts
        with_gold = {part.language for part in train if part.name == "gold"}
        columns = self._folder.sentences(split), self._folder.stream_gold(split)
        return [
            _Entry(sentence.readable, str(drs), split == "train" and silver)
            for sentence, drs, part in zip(*columns, self._folder.parts(split), strict=True)
            for silver in [part.name != "gold" and part.language in with_gold]
        ]

    def _open_vectors(self, split: str) -> Callable[[int], Tensor]:
        read = self._source.reader([" ".join(e.sentence.words) for e in self._entries(split)])
        return lambda index: read(index)[:-1]

    @cached_property
    def _sample(self) -> list[int]:
        """Gold documents first, and the languages in turn."""
        seen: Counter[tuple[bool, str]] = Counter()
        ranked = []
        for index, (sentence, _, silver) in enumerate(self._entries("train")):
            seen[silver, sentence.language] += 1
            ranked.append((silver, seen[silver, sentence.language], index))
        return sorted(index for *_, index in sorted(ranked)[:_SAMPLE])

    def _graph(self, entry: _Entry) -> Graph:
        release = self._folder.release
        if not entry.sentence.words:
            return Graph([Node(MAIN)])
        if release.notation == SBN:
            drs = Drs(tuple(items_of(entry.drs.split())), notation=SBN)
            return Graph([Node(MAIN)]) if find_fault(drs, release) else sbn_to_graph(drs)
        drs = Drs(tuple(tuple(line.split(" ")) for line in entry.drs.split("\n")))
        return to_graph(PLACEHOLDER if find_fault(drs, release) else drs, release)

    @cached_property
    def _bridge(self) -> tuple[list[str], dict[str, int], LemmaSpace]:
        entries = [self._entries("train")[index] for index in self._sample]
        sentences = (
            (entry.sentence.language, self._vectors("train")(index))
            for index, entry in zip(self._sample, entries, strict=True)
            if entry.sentence.language != "en"
        )
        graphs = map(self._graph, entries)
        lemmas, space = bridging.fit_space(graphs, sentences, self._source, self._most_lemmas)
        return lemmas, {lemma: number for number, lemma in enumerate(lemmas)}, space

    def typical_vectors(self) -> Tensor:
        """(words, dim), from documents spread over the training set."""
        spread = self._sample[:: -(-len(self._sample) // _MEASURED)]
        entries = self._entries("train")
        read = self._source.reader([" ".join(entries[n].sentence.words) for n in spread])
        return torch.cat([read(n) for n in range(len(spread))])

    def space(self) -> LemmaSpace | None:
        """A copy, which a model may move to its device."""
        if self._folder.languages == ["en"]:
            return None
        space = LemmaSpace(len(self._bridge[0]), self._source.model.dimensions)
        space.load_state_dict(self._bridge[2].state_dict())
        return space

    def _before_alignment(
        self, sentence: Sentence, near: bridge.Neighbours, lemmas: Sequence[str]
    ) -> list[Candidate]:
        proposer = Proposer(self._version, Inventory((), (), (), {}, lemmas=lemmas))
        return proposer.without_glossary(Segment.whole(sentence), near)

    def _read(self, split: str, index: int) -> tuple[Example, Document]:
        sentence, _, silver = entry = self._entries(split)[index]
        words, graph = sentence.words, self._graph(entry)
        sbn = self._folder.release.notation == SBN
        if sentence.language == "en":
            candidates = self._before_alignment(sentence, (), ())
            document = Document(words, candidates, graph, sbn)
            return Example(sentence, graph, silver, candidates), document
        lemmas, numbers, space = self._bridge
        vectors = self._vectors(split)(index)
        near = space.nearest(vectors, sentence.language)
        candidates = self._before_alignment(sentence, near, lemmas)
        document = Document(words, candidates, graph, sbn)
        document.prior *= bridging.affinity(sentence, graph, vectors, space, numbers)
        return Example(sentence, graph, silver, candidates, near), document

    @cached_property
    def _learned(self) -> tuple[Aligner, Inventory, dict[int, Example]]:
        """The inventory has only its senses and its bridge so far."""
        read = [self._read("train", index) for index in self._sample]
        aligner = Aligner([document for _, document in read])
        examples = [example._replace(anchors=aligner.align(each)) for example, each in read]
        senses = Counter(sense for each in examples for sense in each.senses.elements())
        foreign = [each for each in examples if each.sentence.language != "en"]
        glossary = bridging.glossary_of(each.glosses for each in foreign)
        lemmas = self._bridge[0] if foreign else []
        inventory = Inventory((), (), (), dict(sorted(senses.items())), glossary, lemmas)
        proposer = Proposer(self._version, self._stored.inventory if self._stored else inventory)
        completed = (each.completed(proposer, counted=True) for each in examples)
        return aligner, inventory, dict(zip(self._sample, completed, strict=True))

    def inventory(self) -> Inventory:
        _, inventory, sample = self._learned
        labels: Counter[str] = Counter()
        for each in sample.values():
            translated = each.translated
            labels.update(
                node.label.text
                for n, (node, anchor) in enumerate(zip(each.graph.nodes, each.anchors, strict=True))
                if anchor.candidate is None and n not in translated
                if not each.silver or node.kind == Kind.BOX
            )
        roles = (edge.label for each in sample.values() for edge in each.graph.edges)
        return inventory.completed(
            labels, roles, ((e.candidates, e.senses) for e in sample.values())
        )

    def target(self, split: str, index: int, inventory: Inventory) -> Target:
        if (split, index) not in self._targets:
            aligner, _, sample = self._learned
            if split == "train" and index in sample:
                example, held_out = sample[index], HeldOut(sample[index].senses, {})
            else:
                example, document = self._read(split, index)
                example = example._replace(anchors=aligner.align(document))
                example = example.completed(Proposer(self._version, inventory), counted=False)
                held_out = NOTHING_HELD_OUT
            self._targets[split, index] = target_of(example, held_out, inventory)
        return self._targets[split, index]

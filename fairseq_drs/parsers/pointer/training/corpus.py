"""A data folder as `drs_pointer` learns from it: its alignment, its inventory and its targets."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

from fairseq_drs.corpus.value import PLACEHOLDER, Drs
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.reserved import key_of
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.sbn.tokens import items_of
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.parsers.encoders.sources import ContextualVectors
from fairseq_drs.parsers.pointer import role_sets
from fairseq_drs.parsers.pointer.arrays import Proposals
from fairseq_drs.parsers.pointer.candidates import bridge
from fairseq_drs.parsers.pointer.candidates.candidate import NOTHING_HELD_OUT, Candidate, HeldOut
from fairseq_drs.parsers.pointer.candidates.inventory import ROOT, Inventory
from fairseq_drs.parsers.pointer.candidates.proposer import LATEST_VERSION, Proposer
from fairseq_drs.parsers.pointer.labels import BARE, MAIN, Kind, Label
from fairseq_drs.parsers.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.parsers.pointer.target_graph import TargetGraph, TargetNode
from fairseq_drs.parsers.pointer.training import bridging
from fairseq_drs.parsers.pointer.training.added import (
    DERIVED,
    GOLD,
    LONG,
    PASSAGES,
    SILVER,
    TAUGHT,
    Passage,
    Senses,
    Tree,
    Whole,
    from_line,
    graph_of,
)
from fairseq_drs.parsers.pointer.training.anchoring import Aligner, Unaligned
from fairseq_drs.parsers.pointer.training.examples import Example
from fairseq_drs.parsers.pointer.training.losses import AnyTarget
from fairseq_drs.parsers.pointer.training.passages import PassageTarget, passage_target
from fairseq_drs.parsers.pointer.training.senses import conceptless_words, sense_target
from fairseq_drs.parsers.pointer.training.targets import FormTarget, Target, target_of
from fairseq_drs.parsers.pointer.training.trees.forms import taught_form_target
from fairseq_drs.parsers.pointer.training.trees.target import tree_target
from fairseq_drs.parsers.pointer.traits import GENDER, HAPPENED, TRAITS
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import Sentence

_SAMPLE = 30_000  # The most training documents from which alignment and inventory are learned.
_PARTIAL_SAMPLE = 3000  # The most with partial labels whose features are counted.
_MEASURED = 1024  # The most whose vectors give the scales of the input.

logger = logging.getLogger(__name__)


class _Entry(NamedTuple):
    sentence: Sentence
    labels: str  # As text, a silver set takes a tenth of the memory.
    quality: str | None  # Silver is not gold, in a language that has gold. None if partial.
    part: str | None = None  # The name of its part, if that is an added one.


class TrainingCorpus:
    """The training targets, each made on first use, so that parsing needs no alignment."""

    def __init__(
        self,
        folder: DataFolder,
        source: ContextualVectors,
        most_lemmas: int,
        stored: Setup | None = None,
        trust_long: bool = True,
    ) -> None:
        """A model that was trained before has its own candidates and inventory, in `stored`."""
        self._stored = stored
        self._version = stored.candidate_version if stored else LATEST_VERSION
        self._folder, self._source, self._most_lemmas = folder, source, most_lemmas
        self._counted, self._trusted = True, [TAUGHT] + [LONG] * trust_long
        self._space: LemmaSpace | None = None
        self._entries = cache(self._read_entries)
        self._vectors = cache(self._open_vectors)
        self._targets: dict[tuple[str, int, bool | None], AnyTarget] = {}
        self._conceptless = cache(self._find_conceptless)
        self._dropped: set[str] = set()

    def adapt(self, space: LemmaSpace | None) -> None:
        """Use an inventory and lemma vectors that were learned from other documents."""
        self._counted, self._space = False, space

    def _read_entries(self, split: str) -> list[_Entry]:
        train = self._folder.manifest.splits["train"].parts
        with_gold = {part.language for part in train if part.name == "gold"}
        columns = self._folder.sentences(split), self._folder.stream_gold(split)
        added = iter(self._folder.added_labels() if split == "train" else ())
        entries = []
        for sentence, drs, part in zip(*columns, self._folder.parts(split), strict=True):
            if part.added:
                labels = from_line(line := next(added))
                quality = labels.quality if isinstance(labels, Whole) else None
                entries.append(_Entry(sentence, line, quality, part.name))
            else:
                silver = split == "train" and part.name != "gold" and part.language in with_gold
                entries.append(_Entry(sentence.readable, str(drs), SILVER if silver else GOLD))
        return entries

    def _open_vectors(self, split: str) -> Callable[[int], Tensor]:
        """Only other languages than English need them, for their nearest lemmas."""
        sentences = dict(enumerate(each.sentence for each in self._entries(split)))
        foreign = [index for index, each in sentences.items() if each.language != "en"]
        read = self._source.reader([" ".join(sentences[index].words) for index in foreign])
        places = {index: place for place, index in enumerate(foreign)}
        return lambda index: read(places[index])[:-1]

    @cached_property
    def _sample(self) -> list[int]:
        """Gold documents first, and the languages in turn."""
        seen: Counter[tuple[int, str]] = Counter()
        ranked = []
        for index, (sentence, _, quality, part) in enumerate(self._entries("train")):
            if quality is not None and part != TAUGHT:
                rank = (GOLD, DERIVED, SILVER).index(quality)
                seen[rank, sentence.language] += 1
                ranked.append((rank, seen[rank, sentence.language], index))
        return sorted(index for *_, index in sorted(ranked)[:_SAMPLE])

    def _graph(self, entry: _Entry) -> tuple[TargetGraph, bool]:
        """A document's graph, and whether it is that of an SBN."""
        if entry.part:
            labels = from_line(entry.labels)
            assert isinstance(labels, Whole)
            return labels.graph, labels.notation == SBN
        release = self._folder.release
        if sbn := release.notation == SBN:
            drs = Drs(tuple(items_of(entry.labels.split())), notation=SBN)
        else:
            drs = Drs(tuple(tuple(line.split(" ")) for line in entry.labels.split("\n")))
        faulty = find_fault(drs, release)
        if not entry.sentence.words or (sbn and faulty):
            return TargetGraph([TargetNode(MAIN)]), sbn
        return graph_of(PLACEHOLDER if faulty else drs, release), sbn

    @cached_property
    def _bridge(self) -> tuple[list[str], dict[str, int], LemmaSpace]:
        if self._stored and self._space:
            known = self._stored.inventory.lemmas
            numbers = {lemma: number for number, lemma in enumerate(known)}
            return list(known), numbers, deepcopy(self._space).to("cpu", torch.float32)
        entries = [self._entries("train")[index] for index in self._sample]
        sentences = (
            (entry.sentence.language, self._vectors("train")(index))
            for index, entry in zip(self._sample, entries, strict=True)
            if entry.sentence.language != "en"
        )
        graphs = (self._graph(entry)[0] for entry in entries)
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

    def _read(self, split: str, index: int) -> tuple[Example, Unaligned]:
        entry = self._entries(split)[index]
        sentence, silver = entry.sentence, entry.quality == SILVER
        words, (graph, sbn) = sentence.words, self._graph(entry)
        if sentence.language == "en":
            candidates = self._before_alignment(sentence, (), ())
            document = Unaligned(words, candidates, graph, sbn)
            if entry.part == TAUGHT and isinstance(labels := from_line(entry.labels), Whole):
                document.pin(labels.starts, sentence.spans)
            return Example(sentence, graph, silver, sbn, candidates), document
        lemmas, numbers, space = self._bridge
        vectors = self._vectors(split)(index)
        near = space.nearest(vectors, sentence.language)
        candidates = self._before_alignment(sentence, near, lemmas)
        document = Unaligned(words, candidates, graph, sbn)
        document.prior *= bridging.affinity(sentence, graph, vectors, space, numbers)
        return Example(sentence, graph, silver, sbn, candidates, near), document

    @cached_property
    def _learned(self) -> tuple[Aligner, Inventory, dict[int, Example]]:
        """The inventory has only its senses and its bridge so far."""
        read = [self._read("train", index) for index in self._sample]
        aligner = Aligner([document for _, document in read])
        examples = [example.anchored(aligner.align(each)) for example, each in read]
        senses = Counter[str]()
        for each in self._senses_by_text(examples).values():
            senses.update(each)
        foreign = [each for each in examples if each.sentence.language != "en"]
        glossary = bridging.glossary_of(each.glosses(self._version) for each in foreign)
        lemmas = self._bridge[0] if foreign else []
        inventory = Inventory((), (), (), dict(sorted(senses.items())), glossary, lemmas)
        proposer = Proposer(self._version, self._stored.inventory if self._stored else inventory)
        completed = (each.completed(proposer, self._counted) for each in examples)
        return aligner, inventory, dict(zip(self._sample, completed, strict=True))

    def _senses_by_text(self, examples: Sequence[Example]) -> dict[str, Counter[str]]:
        """A text that two releases share counts once, so that it can be held out whole."""
        senses: dict[str, Counter[str]] = defaultdict(Counter)
        for index, each in zip(self._sample, examples, strict=True):
            if self._entries("train")[index].quality != DERIVED:
                english = each.sentence.language == "en"
                senses[key_of(each.sentence.text) if english else str(index)] |= each.senses
        return senses

    def _traits(self, partial: Sequence[_Entry]) -> list[str]:
        trees = [e for e in (from_line(each.labels) for each in partial) if isinstance(e, Tree)]
        lacking = {HAPPENED: not any(tree.factuality for tree in trees)}
        lacking[GENDER] = all(each.sentence.language == "en" for each in partial)
        return [name for name in TRAITS if trees and not lacking.get(name)]

    def _labels_and_roles(self) -> tuple[Counter[str], set[str]]:
        """The labels of nodes that no word proposes, with their counts, and those of edges."""
        *_, sample = self._learned
        labels: Counter[str] = Counter()
        for each in sample.values():
            translated = each.translated
            labels.update(
                node.label.text
                for n, (node, anchor) in enumerate(zip(each.graph.nodes, each.anchors, strict=True))
                if anchor.candidate is None and n not in translated
                if not each.silver or node.kind == Kind.BOX
            )
        sets = Counter(
            role_sets.joined(pair).label
            for each in sample.values()
            if not each.silver
            for pair in role_sets.grouped(each.graph.edges)
        )
        roles = {edge.label for each in sample.values() for edge in each.graph.edges}
        roles |= {label for label, count in sets.items() if count > 1}
        return labels, roles

    def inventory(self) -> Inventory:
        """The labels, roles and features that a new model gets from this corpus."""
        _, inventory, sample = self._learned
        entries = enumerate(self._entries("train"))
        partial = {n: e for n, e in entries if e.quality is None and e.part != PASSAGES}
        spread = list(partial)[:: len(partial) // _PARTIAL_SAMPLE + 1]
        sentences = chain(
            ((each.candidates, each.senses) for each in sample.values()),
            ((self._candidates(index, inventory), Counter[str]()) for index in spread),
        )
        inventory = inventory.completed(*self._labels_and_roles(), sentences)
        releases = self._folder.releases
        notations = [each.notation for each in releases] if len(releases) > 1 else []
        return replace(
            inventory,
            traits=self._traits(list(partial.values())),
            unwritten={n: self._unused(inventory.labels[ROOT + 1 :], n) for n in notations},
        )

    def extended(self, old: Inventory) -> Inventory:
        """A trained model's inventory, with the labels and roles that only this data has."""
        new = old.extended(*self._labels_and_roles())
        added = new.labels[len(old.labels) :]
        return replace(
            new,
            unwritten={n: labels + self._unused(added, n) for n, labels in old.unwritten.items()},
        )

    def _unused(self, labels: Sequence[str], notation: str) -> list[str]:
        """The labels that give a DRS its structure, and that no DRS in this notation has."""
        graphs = (each.graph for each in self._learned[2].values() if each.sbn == (notation == SBN))
        used = {node.label.text for graph in graphs for node in graph.nodes}
        structural = {e for e in labels if Label.of(e).kind == Kind.BOX or e == BARE.text}
        return sorted(structural - used)

    @property
    def has_passages(self) -> bool:
        train = self._folder.manifest.splits.get("train")
        return bool(train and any(part.name == PASSAGES for part in train.parts))

    def passage(self, split: str, index: int) -> PassageTarget | None:
        """A document's target, if it is a passage with coreference."""
        entry = self._entries(split)[index]
        labels = from_line(entry.labels) if entry.part == PASSAGES else None
        return passage_target(entry.sentence, labels) if isinstance(labels, Passage) else None

    def target(self, split: str, index: int, inventory: Inventory) -> AnyTarget:
        """A document's target. One with partial labels gets a notation at random each time."""
        entry, releases, sbn = self._entries(split)[index], self._folder.releases, None
        if entry.quality is None:
            sbn = releases[int(torch.randint(len(releases), ()))].notation == SBN
        if (split, index, sbn) not in self._targets:
            if sbn is not None:
                target = self._partial_target(index, sbn, inventory)
            else:
                target = self.whole_target(split, index, inventory)
                if entry.part in self._trusted:
                    # Unlike other silver data, these must count in parsing.
                    target = target._replace(silver=False, forms=_taught_tree(entry))
            self._targets[split, index, sbn] = target
        return self._targets[split, index, sbn]

    def whole_target(self, split: str, index: int, inventory: Inventory) -> Target:
        aligner, _, sample = self._learned
        if split == "train" and index in sample:
            counted = HeldOut(sample[index].senses, {}) if self._counted else NOTHING_HELD_OUT
            return target_of(self._as_far_as_sure(split, index, sample[index]), counted, inventory)
        example, document = self._read(split, index)
        example = example.anchored(aligner.align(document))
        example = example.completed(Proposer(self._version, inventory), counted=False)
        if split == "train":
            self._report_dropped({edge.label for edge in example.graph.edges}, inventory)
        derived = self._entries(split)[index].quality == DERIVED
        held_out = HeldOut(example.senses, {}) if derived else NOTHING_HELD_OUT
        return target_of(self._as_far_as_sure(split, index, example), held_out, inventory)

    def _as_far_as_sure(self, split: str, index: int, example: Example) -> Example:
        """Silver data nearly always has a word's first sense. A teacher's senses are learned."""
        entry = self._entries(split)[index]
        doubtful = entry.quality == SILVER and entry.part != TAUGHT
        return example.with_any_sense() if doubtful and entry.sentence.language == "en" else example

    def _report_dropped(self, roles: set[str], inventory: Inventory) -> None:
        for role in sorted(roles.difference(inventory.roles, self._dropped)):
            self._dropped.add(role)
            logger.warning(
                f"the role {role} is dropped: it is not in the {_SAMPLE:,} documents, gold ones "
                "first, from which the inventory is learned."
            )

    def _find_conceptless(self, sbn: bool, language: str) -> frozenset[str]:
        """Other languages than English have too little gold for it."""
        entries, sample = self._entries("train"), self._learned[2]
        trusted = (e for n, e in sample.items() if entries[n].quality == GOLD or language != "en")
        in_language = (each for each in trusted if each.sentence.language == language)
        return conceptless_words(each for each in in_language if each.sbn == sbn)

    def _candidates(self, index: int, inventory: Inventory) -> list[Candidate]:
        """Those of a training sentence that added nothing to the inventory."""
        sentence, near = self._entries("train")[index].sentence, []
        if sentence.language != "en":
            near = self._bridge[2].nearest(self._vectors("train")(index), sentence.language)
        return Proposer(self._version, inventory).propose(Segment.whole(sentence), near)

    def _partial_target(self, index: int, sbn: bool, inventory: Inventory) -> AnyTarget:
        entry, candidates = self._entries("train")[index], self._candidates(index, inventory)
        segment, labels = Segment.whole(entry.sentence), from_line(entry.labels)
        known = segment, candidates, Proposals.of(candidates, inventory, NOTHING_HELD_OUT)
        if isinstance(labels, Tree):
            return tree_target(*known, labels, sbn, self._conceptless(sbn, segment.language))
        assert isinstance(labels, Senses)
        return sense_target(*known, labels, sbn, self._conceptless(sbn, segment.language))


def _taught_tree(entry: _Entry) -> FormTarget | None:
    """A copy in lower case may split into other words than the teacher read."""
    labels = from_line(entry.labels)
    assert isinstance(labels, Whole)
    fits = len(labels.arcs) == len(entry.sentence.words)
    return taught_form_target(labels.arcs) if fits else None

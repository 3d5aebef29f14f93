"""Registers ``drs_pointer``, with its flags and its criterion."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from fairseq.criterions import register_criterion
from fairseq.criterions.cross_entropy import CrossEntropyCriterion, CrossEntropyCriterionConfig
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.records import record_of
from fairseq_drs.models.base import add_common_args, inputs_of, positive
from fairseq_drs.parsers.encoders.embedders import Batch
from fairseq_drs.parsers.encoders.language_model import MIX
from fairseq_drs.parsers.encoders.pieces import MEAN, SHAPED
from fairseq_drs.parsers.encoders.sources import ContextualVectors
from fairseq_drs.parsers.pointer.candidates.proposer import LATEST_VERSION
from fairseq_drs.parsers.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.parsers.pointer.network.scorer import LATEST_NETWORK, PointerNetwork, Sizes
from fairseq_drs.parsers.pointer.network.torch_runtime import Encode
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.parsers.pointer.thresholds import FOR_NEW_MODELS
from fairseq_drs.parsers.pointer.training import adapting
from fairseq_drs.parsers.pointer.training.antecedents import AntecedentScorer
from fairseq_drs.parsers.pointer.training.corpus import TrainingCorpus
from fairseq_drs.parsers.pointer.training.losses import batch_loss


@register_model("drs_pointer_network")
class PointerModel(BaseFairseqModel):
    def __init__(self, args: Namespace, task: Any) -> None:
        super().__init__()
        inputs = inputs_of(task)
        self.args = args
        if args.lm_layers == MIX:
            raise DrsError("drs_pointer joins layers, and has no mix: give --lm-layers 1-4,5-8.")
        adapted, teacher = getattr(args, "start_from", None), getattr(args, "student_of", None)
        start, goes_on = None, "inventory" in args
        if adapted and not args.from_checkpoint:
            start = adapting.whole_model(adapted, inputs.folder, args)
        elif teacher and not args.from_checkpoint:
            start = adapting.without_encoder(teacher, inputs.folder, args)
        self.embedder = inputs.language_model(args)
        source = inputs.sources[self.embedder.source]
        assert isinstance(source, ContextualVectors)
        stored = Setup.read(vars(args)) if hasattr(args, "inventory") else None
        trust = not getattr(args, "distrust_long", False)
        self._corpus = TrainingCorpus(inputs.folder, source, args.bridge_lemmas, stored, trust)
        self._language_model = source.model
        self.setup = stored or Setup(self._corpus.inventory(), LATEST_VERSION, FOR_NEW_MODELS)
        inventory, dim = self.setup.inventory, self.embedder.dim
        self.space = None if stored else self._corpus.space()
        if stored and inventory.lemmas:
            self.space = LemmaSpace(len(inventory.lemmas), dim)
        if start:
            start.load_space(self.space)
        if adapted:
            self._corpus.adapt(self.space)
        if start and not goes_on:
            inventory = (
                self._corpus.extended(inventory) if stored else inventory.after(start.inventory)
            )
            self.setup = replace(self.setup, inventory=inventory)
        vars(args).update(asdict(self.setup))
        vars(args).setdefault("network_version", LATEST_NETWORK)
        self.network = PointerNetwork(dim, record_of(Sizes, vars(args)), inventory)
        self.antecedents = AntecedentScorer(dim) if self._corpus.has_passages else None
        if not stored or (start and not start.same_vectors):
            self.network.standardiser.fit(self._corpus.typical_vectors())
        if start:
            start.load_into(self, inventory)

    @property
    def untuned(self) -> Encode | None:
        device = self.embedder.like.device
        return (
            partial(self._language_model.frozen_vectors, device=device)
            if self.args.tune_lm
            else None
        )

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        add_common_args(parser)
        add = parser.add_argument
        add("--model-dim", type=positive, help="size of the states of words and nodes")
        add("--ffn-dim", type=positive, help="size of the feed-forward layers")
        add("--attention-heads", type=positive, help="attention heads in each layer")
        add("--encoder-layers", type=positive, help="layers over the words")
        add("--decoder-layers", type=positive, help="layers over the nodes")
        add("--pointer-dim", type=positive, help="size of candidates and of pairs of nodes")
        add("--bridge-lemmas", type=positive, help="the most English lemmas to translate words to")
        add(
            "--lm-pieces",
            choices=(MEAN, SHAPED),
            help="shaped tells an uncased encoder of capitals",
        )
        add("--start-from", metavar="MODEL", help="adapt a shipped model, or a model folder")
        add("--student-of", metavar="MODEL", help="start from its network, over the encoder --lm")
        add("--partial-weight", type=float, help="weight of the losses from trees and senses")
        add("--distrust-long", action="store_true", help="treat the part long as other silver data")

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> PointerModel:
        if args.model_dim % args.attention_heads:
            raise DrsError("--model-dim must be a multiple of --attention-heads.")
        return cls(args, task)

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        """A checkpoint may come from data with passages and go to data without, or the reverse."""
        own = {k: v for k, v in self.state_dict().items() if k.startswith(adapting.ANTECEDENTS)}
        for key in [k for k in state_dict if k.startswith(adapting.ANTECEDENTS) and k not in own]:
            del state_dict[key]
        state_dict.update(own | state_dict)
        super().upgrade_state_dict(state_dict)

    def max_positions(self) -> tuple[int, int]:
        return self.args.max_source_positions, self.max_decoder_positions()

    def max_decoder_positions(self) -> int:
        return 1 << 30

    def forward(self, sources: Mapping[str, Batch], split: str, documents: Sequence[int]) -> Tensor:
        """The negative log-likelihood of these documents' labels."""
        batch = sources[self.embedder.source]
        vectors, inventory = self.embedder(batch), self.setup.inventory
        # torch's DDP waits for every weight's gradient, but partial labels use only some weights.
        weights = (each for name, each in self.named_parameters() if "embedder." not in name)
        loss: Tensor = vectors.new_zeros(()).float()
        loss = loss + sum(each.flatten()[:0].sum() for each in weights)
        passages = [self._corpus.passage(split, index) for index in documents]
        if self.antecedents and (rows := [n for n, each in enumerate(passages) if each]):
            standard = self.network.standardiser(vectors[rows])
            loss = loss + self.antecedents(standard, list(filter(None, passages)))
        if rows := [n for n, each in enumerate(passages) if not each]:
            targets = [self._corpus.target(split, documents[n], inventory) for n in rows]
            ends = batch["lengths"][rows] - 1
            read = vectors[rows, : int(ends.max()) + 1], ends
            weight = getattr(self.args, "partial_weight", 0.0)
            loss = loss + batch_loss(self.network, *read, targets, inventory, weight)
        return loss


@register_criterion("drs_pointer", dataclass=CrossEntropyCriterionConfig)
class PointerCriterion(CrossEntropyCriterion):
    def forward(self, model: Any, sample: Any, reduce: bool = True) -> Any:
        documents = sample["id"].tolist()
        loss = model(sample["net_input"]["sources"], sample["split"], documents)
        # By words, a batch of long sentences weighs no more than one of short ones.
        size = int(sample["net_input"]["src_lengths"].sum())
        log = {
            "loss": loss.data,
            "ntokens": size,
            "nsentences": len(documents),
            "sample_size": size,
        }
        return loss, size, log

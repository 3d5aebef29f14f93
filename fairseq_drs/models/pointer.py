"""The model ``drs_pointer``, and its criterion."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import torch
from fairseq.criterions import register_criterion
from fairseq.criterions.cross_entropy import CrossEntropyCriterion, CrossEntropyCriterionConfig
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor
from torch.nn import functional

from fairseq_drs.codec.inventory import OWN_SLOTS, Inventory
from fairseq_drs.data.pointer_batches import collate_candidates, collate_nodes, pad
from fairseq_drs.data.pointer_targets import IGNORED, PointerTargets, Target
from fairseq_drs.data.sources import ContextualVectors
from fairseq_drs.errors import DrsError
from fairseq_drs.models.base import add_common_args, inputs_of, positive
from fairseq_drs.models.embedding import EmbedderFactory
from fairseq_drs.modules.embedders import Batch, Embedder
from fairseq_drs.modules.lemma_space import LemmaSpace
from fairseq_drs.modules.pointer import (
    IMPOSSIBLE,
    Candidates,
    Links,
    PointerNetwork,
    Sizes,
    edge_normaliser,
)


@register_model("drs_pointer_network")
class PointerModel(BaseFairseqModel):
    def __init__(self, args: Namespace, task: Any) -> None:
        super().__init__()
        inputs = inputs_of(task)
        self.args = args
        self.embedder: Embedder = EmbedderFactory(args, inputs, scale=1).language_model()
        if args.tune_lm and inputs.folder.languages != ["en"]:
            raise DrsError("outside English, drs_pointer needs a frozen encoder: drop --tune-lm.")
        source = inputs.sources[self.embedder.source]
        assert isinstance(source, ContextualVectors)
        self._targets = PointerTargets(inputs.folder, source, args.bridge_lemmas)
        self.space: LemmaSpace | None = None
        if not hasattr(args, "inventory"):
            args.inventory = asdict(self._targets.inventory())
            self.space = self._targets.space()
        self.inventory = Inventory(**args.inventory)
        if self.inventory.lemmas and self.space is None:
            self.space = LemmaSpace(len(self.inventory.lemmas), self.embedder.dim)
        self.sizes = Sizes(**{field.name: getattr(args, field.name) for field in fields(Sizes)})
        self.network = PointerNetwork(self.embedder.dim, self.sizes, self.inventory)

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

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> PointerModel:
        if args.model_dim % args.attention_heads:
            raise DrsError("--model-dim must be a multiple of --attention-heads.")
        return cls(args, task)

    def max_positions(self) -> tuple[int, int]:
        return self.args.max_source_positions, self.max_decoder_positions()

    def max_decoder_positions(self) -> int:
        return 1 << 30

    def forward(self, sources: Mapping[str, Batch], split: str, documents: Sequence[int]) -> Tensor:
        """The negative log-likelihood of these documents' graphs."""
        batch = sources[self.embedder.source]
        device = batch["lengths"].device
        targets = [self._targets.target(split, index, self.inventory) for index in documents]
        proposals = [target.proposals for target in targets]
        vectors, candidates = self.embedder(batch), collate_candidates(proposals, device)
        silver = torch.tensor([target.silver for target in targets], device=device)
        reading = self.network.read(vectors, batch["lengths"] - 1, candidates, silver)
        choices = pad([target.choices for target in targets], IGNORED, device, vectors.size(1))
        nodes = collate_nodes([target.nodes for target in targets], proposals, device)
        links = self.network.link(reading, nodes)
        parents = pad([target.parents for target in targets], IGNORED, device)
        return (
            _candidate_loss(reading.own, choices[..., :OWN_SLOTS], candidates, targets)
            + _cross_entropy(reading.listed, choices[..., OWN_SLOTS:])
            + _cross_entropy(links.parents, parents)
            + _edge_loss(links, nodes.padding, targets)
        )


def _cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, -2).float(), targets.flatten(), ignore_index=IGNORED, reduction="sum"
    )


def _candidate_loss(
    scores: Tensor, choices: Tensor, candidates: Candidates, targets: Sequence[Target]
) -> Tensor:
    """Cross-entropy in which several candidates of a slot can be right."""
    right = functional.one_hot(choices.clamp(min=0), scores.size(3)).bool()
    accepted = torch.from_numpy(np.concatenate([each.accepted for each in targets]))
    places = (candidates.sentence, candidates.first, candidates.slot, candidates.column)
    right[places] |= accepted.to(right.device)
    chances = scores.float().log_softmax(3).masked_fill(~right, IMPOSSIBLE).logsumexp(3)
    return -chances[choices != IGNORED].sum()


def _edge_loss(links: Links, padding: Tensor, targets: Sequence[Target]) -> Tensor:
    rows = np.repeat(np.arange(len(targets)), [len(target.edges) for target in targets])
    table = np.column_stack([rows, np.concatenate([target.edges for target in targets])])
    row, source, role, target, in_target_box = torch.from_numpy(table).to(padding.device).T
    pairs = (~padding.unsqueeze(1) & ~padding.unsqueeze(2)).triu(1)
    boxes = functional.binary_cross_entropy_with_logits(
        links.in_target_box[row, source, target], in_target_box.float(), reduction="sum"
    )
    gold = links.roles[row, source, target, role].sum()
    return (edge_normaliser(links.roles) * pairs).sum() - gold + boxes


@register_criterion("drs_pointer", dataclass=CrossEntropyCriterionConfig)
class PointerCriterion(CrossEntropyCriterion):
    def forward(self, model: Any, sample: Any, reduce: bool = True) -> Any:
        documents = sample["id"].tolist()
        loss = model(sample["net_input"]["sources"], sample["split"], documents)
        size = len(documents)
        log = {"loss": loss.data, "ntokens": size, "nsentences": size, "sample_size": size}
        return loss, size, log

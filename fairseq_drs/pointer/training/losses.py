"""The negative log-likelihood of gold graphs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairseq_drs.pointer.arrays import CandidateBatch, NodeBatch, pad
from fairseq_drs.pointer.candidates.inventory import CANDIDATE_SLOTS
from fairseq_drs.pointer.network.scorer import IMPOSSIBLE, Links, PointerNetwork, edge_normaliser
from fairseq_drs.pointer.training.targets import IGNORED, Target


def graph_loss(
    network: PointerNetwork, vectors: Tensor, ends: Tensor, targets: Sequence[Target]
) -> Tensor:
    """Vectors (batch, words + 1, dim) and the numbers of words (batch) -> the batch's sum."""
    tensor = partial(torch.as_tensor, device=ends.device)
    proposals = [target.proposals for target in targets]
    candidates = CandidateBatch.of(proposals)
    nodes = NodeBatch.of([target.nodes for target in targets], proposals)
    read = network.read(vectors, ends, candidates, tensor([each.silver for each in targets]))
    links = network.link(read, nodes)
    choices = tensor(pad([target.choices for target in targets], IGNORED, vectors.size(1)))
    parents = tensor(pad([target.parents for target in targets], IGNORED))
    return (
        _candidate_loss(read.proposed, choices[..., :CANDIDATE_SLOTS], candidates, targets)
        + _cross_entropy(read.listed, choices[..., CANDIDATE_SLOTS:])
        + _cross_entropy(links.parents, parents)
        + _edge_loss(links, tensor(nodes.padding), targets)
    )


def _cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, -2).float(), targets.flatten(), ignore_index=IGNORED, reduction="sum"
    )


def _candidate_loss(
    scores: Tensor, choices: Tensor, candidates: CandidateBatch, targets: Sequence[Target]
) -> Tensor:
    """Cross-entropy in which several candidates of a slot can be right."""
    right = functional.one_hot(choices.clamp(min=0), scores.size(3)).bool()
    accepted = torch.from_numpy(np.concatenate([each.accepted for each in targets]))
    places = (candidates.sentence, candidates.first, candidates.slot, candidates.column)
    index = tuple(torch.as_tensor(each, device=right.device) for each in places)
    right[index] |= accepted.to(right.device)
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

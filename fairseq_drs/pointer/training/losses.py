"""The negative log-likelihood of a batch's labels, whole or partial."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairseq_drs.pointer.arrays import CandidateBatch, NodeBatch, pad
from fairseq_drs.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, Inventory
from fairseq_drs.pointer.labels import Kind
from fairseq_drs.pointer.network.scorer import (
    Links,
    PointerNetwork,
    WordScores,
    edge_normaliser,
    pattern_totals,
)
from fairseq_drs.pointer.runtime import IMPOSSIBLE
from fairseq_drs.pointer.training import tree_losses
from fairseq_drs.pointer.training.partial import SenseTarget, TreeTarget
from fairseq_drs.pointer.training.targets import IGNORED, Target

AnyTarget = Target | TreeTarget | SenseTarget


def batch_loss(
    network: PointerNetwork,
    vectors: Tensor,
    ends: Tensor,
    targets: Sequence[AnyTarget],
    inventory: Inventory,
    notations: Sequence[bool],
    partial_weight: float,
) -> Tensor:
    """Vectors (batch, words + 1, dim) and the numbers of words (batch) -> the batch's sum.

    A sentence with partial labels is read in one of the `notations`, each True for SBN.
    """
    tensor = partial(torch.as_tensor, device=ends.device)
    proposals = [target.proposals for target in targets]
    candidates = CandidateBatch.of(proposals)
    sbn = [
        each.sbn if isinstance(each, Target) else notations[int(torch.randint(len(notations), ()))]
        for each in targets
    ]
    silver = [isinstance(each, Target) and each.silver for each in targets]
    read = network.read(vectors, ends, candidates, tensor(sbn).long(), tensor(silver))
    accepted = torch.zeros_like(read.proposed, dtype=torch.bool)
    places = (candidates.sentence, candidates.first, candidates.slot, candidates.column)
    accepted[tuple(map(tensor, places))] = tensor(np.concatenate([t.accepted for t in targets]))

    whole = {row: each for row, each in enumerate(targets) if isinstance(each, Target)}
    trees = {row: each for row, each in enumerate(targets) if isinstance(each, TreeTarget)}
    senses = tensor([isinstance(each, SenseTarget) for each in targets])
    loss = partial_weight * _sense_loss(read.proposed[senses], accepted[senses])
    tables = {row: each.nodes for row, each in whole.items()}
    if whole:
        rows = tensor(list(whole))
        loss += _slot_loss(read.rows(rows), accepted[rows], list(whole.values()))
    if trees:
        rows = tensor(list(trees))
        words, found = tree_losses.word_loss(read.rows(rows), accepted[rows], list(trees.values()))
        loss += partial_weight * words
        tables |= zip(trees, found, strict=True)
    if not tables:
        return loss
    nodes = NodeBatch.of(list(tables.values()), proposals, list(tables))
    links = network.link(read.rows(tensor(list(tables))), nodes)
    normaliser = edge_normaliser(links.roles)
    if count := len(whole):
        own = Links(*(each[:count] for each in links))
        padding = tensor(nodes.padding[:count])
        loss += _link_loss(own, normaliser[:count], padding, list(whole.values()))
    if trees:
        loss += partial_weight * tree_losses.link_loss(
            Links(*(each[count:] for each in links)),
            normaliser[count:],
            [(tables[row], each) for row, each in trees.items()],
            inventory,
        )
    return loss


def _slot_loss(read: WordScores, accepted: Tensor, targets: Sequence[Target]) -> Tensor:
    """Several candidates of a slot can be right, and in an `IGNORED` slot anything is."""
    choices = pad([target.choices for target in targets], IGNORED, read.words.size(1))
    words = torch.as_tensor((choices != IGNORED).any(2), device=accepted.device)
    chosen = torch.as_tensor(choices, device=accepted.device)[words]
    proposed, listed, patterns = read.proposed[words], read.listed[words], read.patterns[words]

    def right(scores: Tensor, slots: Tensor, also: Tensor | bool) -> Tensor:
        places = torch.arange(scores.size(2), device=scores.device)
        wanted = (places == slots.unsqueeze(2)) | (slots == IGNORED).unsqueeze(2) | also
        return scores.float().masked_fill(~wanted, IMPOSSIBLE)

    gold = pattern_totals(
        right(proposed, chosen[:, :CANDIDATE_SLOTS], accepted[words]),
        right(listed, chosen[:, CANDIDATE_SLOTS:], False),
        patterns,
    )
    losses = pattern_totals(proposed, listed, patterns).logsumexp(1) - gold.logsumexp(1)
    return losses[losses < -IMPOSSIBLE / 2].sum()  # Not a label that the notation lacks.


def _sense_loss(scores: Tensor, accepted: Tensor) -> Tensor:
    """The loss of choosing among a word's concepts. Whether it has one is the PMB's to say."""
    right = accepted[:, :, Kind.CONCEPT, NONE + 1 :]
    words = right.any(2)
    chances = scores[:, :, Kind.CONCEPT, NONE + 1 :][words].float().log_softmax(1)
    return -chances.masked_fill(~right[words], IMPOSSIBLE).logsumexp(1).sum()


def _link_loss(
    links: Links, normaliser: Tensor, padding: Tensor, targets: Sequence[Target]
) -> Tensor:
    wanted = pad([target.parents for target in targets], IGNORED, padding.size(1))
    parents = functional.cross_entropy(
        links.parents.flatten(0, 1),
        torch.as_tensor(wanted, device=padding.device).flatten(),
        ignore_index=IGNORED,
        reduction="sum",
    )
    rows = np.repeat(np.arange(len(targets)), [len(target.edges) for target in targets])
    table = np.column_stack([rows, np.concatenate([target.edges for target in targets])])
    row, source, role, target, in_target_box = torch.from_numpy(table).to(padding.device).T
    pairs = (~padding.unsqueeze(1) & ~padding.unsqueeze(2)).triu(1)
    boxes = functional.binary_cross_entropy_with_logits(
        links.in_target_box[row, source, target], in_target_box.float(), reduction="sum"
    )
    gold = links.roles[row, source, target, role].sum()
    return parents + (normaliser * pairs).sum() - gold + boxes

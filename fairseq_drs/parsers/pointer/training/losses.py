"""The negative log-likelihood of a batch's labels, whole or partial."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairseq_drs.parsers.pointer.arrays import CandidateBatch, NodeBatch, pad
from fairseq_drs.parsers.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, Inventory
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.parsers.pointer.network.scorer import (
    Links,
    PointerNetwork,
    WordScores,
    edge_normaliser,
    pattern_totals,
)
from fairseq_drs.parsers.pointer.patterns import likeliest
from fairseq_drs.parsers.pointer.runtime import IMPOSSIBLE
from fairseq_drs.parsers.pointer.training.senses import SenseTarget, sense_loss
from fairseq_drs.parsers.pointer.training.targets import IGNORED, Target
from fairseq_drs.parsers.pointer.training.trees import losses as tree_losses
from fairseq_drs.parsers.pointer.training.trees.target import TreeTarget

AnyTarget = Target | TreeTarget | SenseTarget
Own = TypeVar("Own", Target, TreeTarget, SenseTarget)
_MOST_NEEDLESS = 3  # Nodes in a sentence.


def batch_loss(
    network: PointerNetwork,
    vectors: Tensor,
    ends: Tensor,
    targets: Sequence[AnyTarget],
    inventory: Inventory,
    partial_weight: float,
) -> Tensor:
    """Vectors (batch, words + 1, dim) and the numbers of words (batch) -> the batch's sum."""
    tensor = partial(torch.as_tensor, device=ends.device)
    proposals = [target.proposals for target in targets]
    candidates = CandidateBatch.of(proposals)
    silver = [isinstance(each, Target) and each.silver for each in targets]
    sbn = tensor([each.sbn for each in targets]).long()
    read = network.read(vectors, ends, candidates, sbn, tensor(silver))
    accepted = torch.zeros_like(read.proposed, dtype=torch.bool)
    places = (candidates.sentence, candidates.first, candidates.slot, candidates.column)
    accepted[tuple(map(tensor, places))] = tensor(np.concatenate([t.accepted for t in targets]))

    def part(kind: type[Own]) -> tuple[list[int], WordScores, Tensor, list[Own]]:
        of_kind = {row: each for row, each in enumerate(targets) if isinstance(each, kind)}
        rows = tensor(list(of_kind), dtype=torch.long)
        return list(of_kind), read.rows(rows), accepted[rows], list(of_kind.values())

    loss, tables = vectors.new_zeros((), dtype=torch.float32), dict[int, np.ndarray]()
    rows, scores, right, whole = part(Target)
    if whole:
        loss = loss + _slot_loss(scores, right, whole)
        found = _as_chosen(scores, whole) if network.training else [e.nodes for e in whole]
        tables |= zip(rows, found, strict=True)
    rows, scores, right, trees = part(TreeTarget)
    if trees:
        words, found = tree_losses.word_loss(scores, right, trees, inventory)
        loss = loss + partial_weight * words
        tables |= zip(rows, found, strict=True)
    forms = {
        n: e.forms for n, e in enumerate(targets) if not isinstance(e, SenseTarget) and e.forms
    }
    if forms and network.forms:
        described = network.describe(read.rows(tensor(list(forms))))
        misfit = tree_losses.form_loss(described, list(forms.values()), inventory.traits)
        loss = loss + partial_weight * misfit
    _, scores, right, senses = part(SenseTarget)
    if senses:
        loss = loss + partial_weight * sense_loss(scores, right, senses, inventory)
    if not tables:
        return loss
    nodes = NodeBatch.of(list(tables.values()), proposals, list(tables))
    links = network.link(read.rows(tensor(list(tables))), nodes)
    normaliser = edge_normaliser(links.roles)
    if count := len(whole):
        of_kind = Links(*(each[:count] for each in links))
        loss = loss + _link_loss(of_kind, normaliser[:count], tensor(nodes.padding[:count]), whole)
    if trees:
        of_kind = Links(*(each[count:] for each in links))
        sentences = list(zip(list(tables.values())[count:], trees, strict=True))
        joining = tree_losses.link_loss(of_kind, normaliser[count:], sentences, inventory)
        loss = loss + partial_weight * joining
    return loss


@torch.no_grad()
def _as_chosen(read: WordScores, targets: Sequence[Target]) -> list[np.ndarray]:
    """The gold nodes with the first pass's errors, which the second will meet in parsing.

    A word has the sense that the first pass chose, and a needless node joins with no edges.
    """
    totals = pattern_totals(read.proposed, read.listed, read.patterns)
    taken = likeliest(totals.softmax(2).cpu().numpy())
    fillers = map(tree_losses.best_fillers, (read.proposed, read.listed))
    best, tables = torch.cat(list(fillers), 2).cpu().numpy(), []
    for row, target in enumerate(targets):
        places = target.proposals.table.tolist()
        numbers = {(word, slot, column): n for n, (word, _, slot, column, _) in enumerate(places)}
        nodes = target.nodes.tolist()
        for node in (node for node in nodes if node[1] == Kind.CONCEPT):
            chosen = numbers[node[0], Kind.CONCEPT, best[row, node[0], Kind.CONCEPT]]
            node[3] = chosen if places[chosen][1] == places[node[3]][1] else node[3]
        needless = taken[row, : len(target.choices)] & (target.choices == NONE)
        for word, slot in np.argwhere(needless)[:_MOST_NEEDLESS].tolist():
            if slot >= CANDIDATE_SLOTS:
                nodes.append([word, slot, best[row, word, slot], -1])
            elif (number := numbers.get((word, slot, best[row, word, slot]))) is not None:
                nodes.append([word, slot, NONE, number])
        tables.append(np.array(nodes))
    return tables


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

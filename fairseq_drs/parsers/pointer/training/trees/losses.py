"""The loss of a sentence with a tree: the chance of all the graphs that agree with it.

Its nodes are those that the network itself likes best, among those that the tree allows.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairseq_drs.parsers.pointer.arrays import pad
from fairseq_drs.parsers.pointer.candidates.inventory import (
    CANDIDATE_SLOTS,
    NONE,
    ROOT,
    SLOTS,
    Inventory,
)
from fairseq_drs.parsers.pointer.network.form_scorer import FormScores
from fairseq_drs.parsers.pointer.network.scorer import Links, WordScores, edge_normaliser
from fairseq_drs.parsers.pointer.patterns import likeliest
from fairseq_drs.parsers.pointer.runtime import IMPOSSIBLE
from fairseq_drs.parsers.pointer.training.targets import IGNORED, FormTarget
from fairseq_drs.parsers.pointer.training.trees import roles
from fairseq_drs.parsers.pointer.training.trees.links import Count
from fairseq_drs.parsers.pointer.training.trees.nodes import Nodes
from fairseq_drs.parsers.pointer.training.trees.target import TreeTarget
from fairseq_drs.parsers.pointer.training.trees.word_slots import WordSlots
from fairseq_drs.parsers.pointer.training.trees.words import Brings, Need
from fairseq_drs.parsers.pointer.traits import HAPPENED, TRAITS, columns_of

# Not SAME. In clauses its roles would go to the antecedent, with which the tree allows none.
_ANAPHORIC = ("ANA", "EQU")
_DEEPEST = 7  # Steps from a node up to the main box.
_TINY = 1e-30
# Every word has a label of each other trait, and few have this one.
_HAPPENED_WEIGHT, _FORM_WEIGHT = 2.0, 0.5


def word_loss(
    read: WordScores, accepted: Tensor, targets: Sequence[TreeTarget], inventory: Inventory
) -> tuple[Tensor, list[np.ndarray]]:
    """The loss of the first pass, and each sentence's nodes, as `NodeBatch.of` takes them."""
    words = torch.arange(read.words.size(1), device=accepted.device) < read.ends.unsqueeze(1)
    slots = WordSlots(read, accepted, words, inventory)
    brings = [each for target in targets for each in target.brings]
    with torch.no_grad():
        brought, totals = slots.meeting(brings)
        # A word that nothing fits is left to the network.
        if (unmet := (totals.amax(1) < IMPOSSIBLE / 2).tolist()).count(True):
            brings = [Brings() if no else each for each, no in zip(brings, unmet, strict=True)]
            brought, totals = slots.meeting(brings)
        taken = likeliest(totals.softmax(1).cpu().numpy())
        best = torch.cat([best_fillers(slots.fitting), best_fillers(brought)], 1).cpu().numpy()
    tables, start = [], 0
    for target in targets:
        rows = slice(start, start := start + len(target.brings))
        table, covered = _nodes(target, taken[rows], best[rows])
        tables.append(table)
        for word in covered:
            brings[rows.start + word] = Brings(Need.NOTHING)
    return slots.losses(brings).sum(), tables


def best_fillers(scores: Tensor) -> Tensor:
    """The likeliest filler of each slot, other than none."""
    return scores.index_fill(-1, scores.new_tensor([NONE]).long(), -torch.inf).argmax(-1)


def _nodes(target: TreeTarget, taken: np.ndarray, best: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Also gives the later words of each name or phrase, which bring nothing."""
    table, end = target.proposals.table.tolist(), len(target.brings)
    numbers = {(word, slot, column): n for n, (word, _, slot, column, _) in enumerate(table)}
    rows, reach, covered = [[end, len(SLOTS) - 1, ROOT, -1]], -1, []
    for word in range(end):
        if word <= reach:
            covered.append(word)
            continue
        for slot in np.flatnonzero(taken[word]).tolist():
            if slot >= CANDIDATE_SLOTS:
                rows.append([word, slot, best[word, slot], -1])
            elif (number := numbers.get((word, slot, best[word, slot]))) is not None:
                rows.append([word, slot, NONE, number])
                reach = max(reach, table[number][1])
    return np.array(rows), covered


def form_loss(scores: FormScores, forms: Sequence[FormTarget], traits: Sequence[str]) -> Tensor:
    """The loss of the words' traits and phrases."""

    def stacked(rows: Sequence[np.ndarray]) -> Tensor:
        return torch.as_tensor(pad(rows, IGNORED, scores.traits.size(1)), device=device)

    def misfit(found: Tensor, wanted: Tensor) -> Tensor:
        return functional.cross_entropy(found.flatten(0, -2), wanted.flatten(), reduction="sum")

    device = scores.traits.device
    pointers = stacked([each.pointers for each in forms]).transpose(1, 2)
    loss = _FORM_WEIGHT * misfit(scores.pointers, pointers)
    classes = dict(zip(TRAITS, stacked([each.classes for each in forms]).unbind(2), strict=True))
    for name, columns in columns_of(tuple(traits)).items():
        found = scores.traits[..., columns]
        if name == HAPPENED:
            votes = torch.as_tensor(
                np.concatenate([each.happened for each in forms]), device=device
            )
            chances = found[classes["tag"] != IGNORED].log_softmax(1)
            loss = loss - _HAPPENED_WEIGHT * (votes * chances).sum()
        else:
            loss = loss + _FORM_WEIGHT * misfit(found, classes[name])
    return loss


def link_loss(
    links: Links,
    normaliser: Tensor,
    sentences: Sequence[tuple[np.ndarray, TreeTarget]],
    inventory: Inventory,
) -> Tensor:
    """The loss of the edges. `normaliser` is each pair's negative log-probability of none."""
    size, links_so_far, joinable = normaliser.size(1), 0, []
    masks = np.zeros((2, len(sentences), size, size), bool)
    found = [Nodes(table, target, inventory) for table, target in sentences]
    for row, (nodes, (table, target)) in enumerate(zip(found, sentences, strict=True)):
        link, head, dependent = nodes.joinable()
        masks[:, row, : len(table), : len(table)] = nodes.unrelated(head, dependent)
        joinable.append([link + links_so_far, np.full_like(link, row), head, dependent])
        links_so_far += len(target.links)
    unrelated, anaphoric = torch.as_tensor(masks, device=normaliser.device)
    loss = normaliser[unrelated].sum() + _nesting_loss(links.parents, found)
    if columns := [n for n, role in enumerate(inventory.roles) if role in _ANAPHORIC]:
        loss = loss - edge_normaliser(links.roles[..., columns])[anaphoric].sum()
    targets = [target for _, target in sentences]
    return loss + _joining_loss(links.roles, normaliser, np.hstack(joinable), targets, inventory)


def _joining_loss(
    scores: Tensor,
    normaliser: Tensor,
    joinable: np.ndarray,
    targets: Sequence[TreeTarget],
    inventory: Inventory,
) -> Tensor:
    """Of each link's pairs of nodes, as many as it says have an edge, and that edge fits."""
    if not joinable.size:
        return normaliser.new_zeros(())
    links, labels = [link for target in targets for link in target.links], tuple(inventory.roles)
    link, row, head, dependent = torch.as_tensor(joinable, device=scores.device)
    numbers, link = link.unique(return_inverse=True)
    kept = [links[number] for number in numbers.tolist()]
    fits = np.stack([roles.fitting(each.roles, labels) for each in kept])
    both = torch.stack([scores[row, head, dependent], scores[row, dependent, head]], 1)
    unfit = ~torch.as_tensor(fits, device=scores.device)[link]
    weights = both.masked_fill(unfit, IMPOSSIBLE).logsumexp((1, 2))

    def summed(values: Tensor) -> Tensor:
        return values.new_zeros(len(kept)).index_add(0, link, values)

    highest = weights.new_full((len(kept),), IMPOSSIBLE)
    highest = highest.scatter_reduce(0, link, weights.detach(), "amax")
    one = highest + summed((weights - highest[link]).exp()).log()
    maybe = summed(functional.softplus(weights))
    some = maybe + torch.log(-torch.expm1(-maybe - 1e-12))
    ways = torch.stack([{Count.ONE: one, Count.SOME: some}.get(each, maybe) for each in Count])
    counts = link.new_tensor([each.edges for each in kept])
    return normaliser[row, head, dependent].sum() - ways.gather(0, counts.unsqueeze(0)).sum()


def _nesting_loss(parents: Tensor, sentences: Sequence[Nodes]) -> Tensor:
    """The chance of each walk, with every node on the way choosing its parent alone."""
    walks = [list(nodes.walks()) for nodes in sentences]
    size = parents.size(1)
    legal = np.zeros((len(walks), size, size), np.float32)
    tables = np.zeros((3, len(walks), max(map(len, walks)), size), np.float32)
    for row, (nodes, walk) in enumerate(zip(sentences, walks, strict=True)):
        count = len(possible := nodes.possible_parents())
        legal[row, :count, :count] = possible
        for number, (start, goals, passable) in enumerate(walk):
            tables[0, row, number, start] = 1
            tables[1:, row, number, :count] = goals, passable & ~goals
    at, goals, passable = torch.as_tensor(tables, device=parents.device)
    with torch.autocast(parents.device.type, enabled=False):
        steps = parents.softmax(2) * torch.as_tensor(legal, device=parents.device)
        arrived = at.new_zeros(at.shape[:2])
        for _ in range(_DEEPEST):
            at = at @ steps
            arrived, at = arrived + (at * goals).sum(2), at * passable
    return -torch.sum(arrived[arrived > _TINY].log())

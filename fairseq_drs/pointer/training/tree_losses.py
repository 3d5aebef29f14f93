"""The loss of a sentence with a tree: the chance of all the graphs that agree with it.

Its nodes are those that the network itself likes best, among those that the tree allows.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from fairseq_drs.drs.sbn.graph import PROPOSITION
from fairseq_drs.pointer.arrays import pad
from fairseq_drs.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, ROOT, SLOTS, Inventory
from fairseq_drs.pointer.graph import SAME
from fairseq_drs.pointer.labels import PRESUPPOSED, Kind
from fairseq_drs.pointer.network.scorer import (
    IMPOSSIBLE,
    Links,
    WordScores,
    edge_normaliser,
    pattern_totals,
)
from fairseq_drs.pointer.patterns import likeliest
from fairseq_drs.pointer.training.partial import MEETS, Need, TreeTarget

_ANAPHORIC = (SAME, "ANA", "EQU")
_REPORTS = (PROPOSITION, "ATTRIBUTION")


def root_table(words: int) -> np.ndarray:
    return np.array([(words, len(SLOTS) - 1, ROOT, -1)])


def word_loss(
    read: WordScores, accepted: Tensor, targets: Sequence[TreeTarget]
) -> tuple[Tensor, list[np.ndarray]]:
    """Also each sentence's nodes, as `NodeBatch.of` takes them."""
    accepted[..., NONE] = True
    fitting = read.proposed.float().masked_fill(~accepted, IMPOSSIBLE)
    totals = pattern_totals(fitting, read.listed, read.patterns)
    needs = pad([target.needs for target in targets], Need.FREE, totals.size(1))

    def meeting(needs: np.ndarray) -> Tensor:
        return totals.masked_fill(~torch.as_tensor(MEETS[needs], device=totals.device), -torch.inf)

    with torch.no_grad():
        # A word that no candidate fits is left to the network.
        needs[(meeting(needs).amax(2) < IMPOSSIBLE / 2).cpu().numpy()] = Need.FREE
        taken = likeliest(meeting(needs).softmax(2).cpu().numpy())
        best = torch.cat([_best_filler(fitting), _best_filler(read.listed)], 2).cpu().numpy()
    tables = [_nodes(*each) for each in zip(targets, taken, best, needs, strict=True)]
    losses = pattern_totals(read.proposed, read.listed, read.patterns).logsumexp(2)
    losses = losses - meeting(needs).logsumexp(2)
    words = torch.arange(losses.size(1), device=losses.device) < read.ends.unsqueeze(1)
    return losses[words].sum(), tables


def _best_filler(scores: Tensor) -> Tensor:
    return scores.index_fill(3, scores.new_tensor([NONE]).long(), -torch.inf).argmax(3)


def _nodes(
    target: TreeTarget, taken: np.ndarray, best: np.ndarray, needs: np.ndarray
) -> np.ndarray:
    """The later words of a name or a phrase bring nothing, which is written into `needs`."""
    table, end = target.proposals.table.tolist(), len(target.needs)
    numbers = {(word, slot, column): n for n, (word, _, slot, column, _) in enumerate(table)}
    rows, reach = root_table(end).tolist(), -1
    for word in range(end):
        if word <= reach:
            needs[word] = Need.NOTHING
            continue
        for slot in np.flatnonzero(taken[word]).tolist():
            if slot >= CANDIDATE_SLOTS:
                rows.append([word, slot, best[word, slot], -1])
            elif (number := numbers.get((word, slot, best[word, slot]))) is not None:
                rows.append([word, slot, NONE, number])
                reach = max(reach, table[number][1])
    return np.array(rows)


def link_loss(
    links: Links,
    normaliser: Tensor,
    sentences: Sequence[tuple[np.ndarray, TreeTarget]],
    inventory: Inventory,
) -> Tensor:
    """`normaliser` is each pair's, and so the negative log of its chance to have no edge."""
    size, most = normaliser.size(1), max(len(target.linked) for _, target in sentences)
    masks = np.zeros((3, len(sentences), size, size), bool)
    linked = np.zeros((len(sentences), most, 2, size), np.float32)
    for row, (table, target) in enumerate(sentences):
        nodes, count = _Nodes(table, target, inventory), len(table)
        masks[:, row, :count, :count] = (*nodes.unrelated(), nodes.possible_parents())
        linked[row, : len(target.linked), :, :count] = nodes.linked()
    unrelated, anaphoric, parents = torch.as_tensor(masks, device=normaliser.device)

    loss = normaliser[unrelated].sum()
    if roles := [n for n, role in enumerate(inventory.roles) if role in _ANAPHORIC]:
        loss = loss - edge_normaliser(links.roles[..., roles])[anaphoric].sum()

    one, other = torch.as_tensor(linked, device=normaliser.device).unbind(2)
    with torch.autocast(normaliser.device.type, enabled=False):
        none = (one @ normaliser * other).sum(2)[one.any(2) & other.any(2)]
    loss = loss - torch.log(-torch.expm1(-none - 1e-12)).sum()

    placed = parents.any(2)
    chances = links.parents[placed].log_softmax(1)
    return loss - chances.masked_fill(~parents[placed], IMPOSSIBLE).logsumexp(1).sum()


class _Nodes:
    """What a tree says about words, as it holds for the nodes that they brought."""

    def __init__(self, table: np.ndarray, target: TreeTarget, inventory: Inventory) -> None:
        def labelled(*labels: str) -> np.ndarray:
            return np.isin(label, [inventory.label_numbers.get(each, -1) for each in labels])

        word, slot, label, _ = table.T
        self._target, self._word = target, word % len(target.needs)  # The main box has none.
        self._pairs = np.ix_(self._word, self._word)
        self._kinds, need = np.array(SLOTS)[slot], target.needs[self._word]
        self._tense = labelled("time.n.08") & (need >= Need.VERB) & (need <= Need.TENSE)
        name = (slot == Kind.CONSTANT) & (need == Need.NAME)
        self._bound = name | labelled('"now"')  # To a node of its own word.
        self._presupposed, self._reports = labelled(PRESUPPOSED.text), labelled(*_REPORTS)

    def unrelated(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs that have no role, and those among them that may be anaphoric."""
        apart = self._word[:, None] != self._word
        barred = apart & self._bound[:, None]
        barred |= self._tense[:, None] & self._target.other_clause[self._pairs]
        barred |= barred.T
        terms = self._kinds != Kind.BOX
        pairs = np.triu((barred | ~self._target.related[self._pairs]) & np.outer(terms, terms), 1)
        return pairs, pairs & ~barred & self._target.anaphoric[self._pairs]

    def linked(self) -> np.ndarray:
        bearers = (self._kinds != Kind.BOX) & ~self._bound & ~self._tense
        found: np.ndarray = self._target.linked[..., self._word] & bearers
        return found

    def possible_parents(self) -> np.ndarray:
        """For each concept."""
        boxes = self._target.scope[self._pairs] & (self._kinds == Kind.BOX)
        boxes &= ~self._reports | self._target.reportable[self._word, None]
        boxes[:, 0] = False
        inner = boxes & ~self._presupposed
        enclosed = self._target.enclosed[self._word] & ~self._tense & inner.any(1)
        boxes[:, 0] = True
        concepts = self._kinds == Kind.CONCEPT
        found: np.ndarray = np.where(enclosed[:, None], inner, boxes) & concepts[:, None]
        return found

"""The loss of a sentence with a tree: the chance of all the graphs that agree with it.

Its nodes are those that the network itself likes best, among those that the tree allows.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.pointer.arrays import pad
from fairseq_drs.pointer.candidates.inventory import CANDIDATE_SLOTS, NONE, ROOT, SLOTS, Inventory
from fairseq_drs.pointer.labels import NOW, PRESUPPOSED, TIME, Kind
from fairseq_drs.pointer.network.scorer import Links, WordScores, edge_normaliser, pattern_totals
from fairseq_drs.pointer.patterns import likeliest
from fairseq_drs.pointer.runtime import IMPOSSIBLE
from fairseq_drs.pointer.training import tree_roles
from fairseq_drs.pointer.training.partial import MEETS, Need, TreeTarget

# Not SAME. In clauses its roles would go to the antecedent, with which the tree allows none.
_ANAPHORIC = ("ANA", "EQU")
_REPORTS = (PROPOSITION, "ATTRIBUTION")


def root_table(words: int) -> np.ndarray:
    return np.array([(words, len(SLOTS) - 1, ROOT, -1)])


def word_loss(
    read: WordScores, accepted: Tensor, targets: Sequence[TreeTarget]
) -> tuple[Tensor, list[np.ndarray]]:
    """The loss of the first pass, and each sentence's nodes, as `NodeBatch.of` takes them."""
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
    size, links_so_far, joinable = normaliser.size(1), 0, []
    masks = np.zeros((3, len(sentences), size, size), bool)
    for row, (table, target) in enumerate(sentences):
        nodes, count = _Nodes(table, target, inventory), len(table)
        masks[:, row, :count, :count] = (*nodes.unrelated(), nodes.possible_parents())
        link, head, dependent = nodes.joinable()
        rows = np.full_like(link, row)
        joinable.append([link + links_so_far, target.kinds[link], rows, head, dependent])
        links_so_far += len(target.kinds)
    unrelated, anaphoric, parents = torch.as_tensor(masks, device=normaliser.device)

    loss = normaliser[unrelated].sum()
    if roles := [n for n, role in enumerate(inventory.roles) if role in _ANAPHORIC]:
        loss = loss - edge_normaliser(links.roles[..., roles])[anaphoric].sum()

    loss = loss + _joining_loss(links.roles, normaliser, np.hstack(joinable), inventory)

    placed = parents.any(2)
    chances = links.parents[placed].log_softmax(1)
    return loss - chances.masked_fill(~parents[placed], IMPOSSIBLE).logsumexp(1).sum()


def _joining_loss(
    roles: Tensor, normaliser: Tensor, joinable: np.ndarray, inventory: Inventory
) -> Tensor:
    """Of each dependency's pairs of nodes, at least one has a role that fits it."""
    link, kind, row, head, dependent = torch.as_tensor(joinable, device=roles.device)
    fits = torch.as_tensor(tree_roles.allowed(tuple(inventory.roles)), device=roles.device)
    scores = torch.stack([roles[row, head, dependent], roles[row, dependent, head]], 1)
    unfit = functional.softplus(scores.masked_fill(fits[kind], IMPOSSIBLE).logsumexp((1, 2)))
    numbers, link = link.unique(return_inverse=True)
    without = (normaliser[row, head, dependent] - unfit).clamp(min=0)
    none = without.new_zeros(len(numbers)).index_add(0, link, without)
    return -torch.log(-torch.expm1(-none - 1e-12)).sum()


class _Nodes:
    """What a tree says about words, as it holds for the nodes that they brought."""

    def __init__(self, table: np.ndarray, target: TreeTarget, inventory: Inventory) -> None:
        def labelled(*labels: str) -> np.ndarray:
            return np.isin(label, [inventory.label_numbers.get(each, -1) for each in labels])

        word, slot, label, _ = table.T
        self._target, self._word = target, word % len(target.needs)  # The main box has none.
        self._pairs = np.ix_(self._word, self._word)
        self._kinds, need = np.array(SLOTS)[slot], target.needs[self._word]
        self._tense = labelled(TIME.text) & (need >= Need.VERB) & (need <= Need.TENSE)
        name = (slot == Kind.CONSTANT) & (need == Need.NAME)
        self._bound = name | labelled(NOW.text)  # To a node of its own word.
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

    def joinable(self) -> tuple[np.ndarray, ...]:
        """Each dependency, with each pair of a node of its head and one of its dependent."""
        terms = (self._kinds != Kind.BOX) & ~self._bound
        dependent, head = (self._target.linked[..., self._word] & terms).swapaxes(0, 1)
        # In clauses a date is said of the verb's tense.
        head &= (
            ~self._tense | (self._target.kinds == tree_roles.KINDS.index(tree_roles.TIME))[:, None]
        )
        return np.nonzero(head[:, :, None] & (dependent & ~self._tense)[:, None])

    def possible_parents(self) -> np.ndarray:
        """For each concept, the boxes that it may stand in."""
        boxes = self._target.scope[self._pairs] & (self._kinds == Kind.BOX)
        boxes &= ~self._reports | self._target.reportable[self._word, None]
        boxes[:, 0] = False
        inner = boxes & ~self._presupposed
        enclosed = self._target.enclosed[self._word] & ~self._tense & inner.any(1)
        boxes[:, 0] = True
        concepts = self._kinds == Kind.CONCEPT
        found: np.ndarray = np.where(enclosed[:, None], inner, boxes) & concepts[:, None]
        return found

"""The probability that each anaphor gets a right antecedent, or none if it has none."""

import torch
from torch import Tensor
from torch.nn import functional


def by_anaphor(values: Tensor, owners: Tensor, padding: float) -> Tensor:
    """(pairs) -> (anaphors, most options)."""
    columns = torch.arange(len(owners), device=owners.device) - torch.searchsorted(owners, owners)
    table = values.new_full((int(owners[-1]) + 1, int(columns.max()) + 1), padding)
    return table.index_put((owners, columns), values)


def antecedent_loss(
    scores: Tensor, owners: Tensor, right: Tensor, known: Tensor
) -> tuple[Tensor, Tensor]:
    """All are (pairs). Returns each anaphor's loss, and whether its best option is right."""
    table = functional.pad(
        by_anaphor(scores.masked_fill(~known, -torch.inf), owners, -torch.inf), (1, 0)
    )
    wanted = by_anaphor(right & known, owners, False)
    wanted = torch.cat([~wanted.any(1, keepdim=True), wanted], 1)
    losses = table.logsumexp(1) - table.masked_fill(~wanted, -torch.inf).logsumexp(1)
    return losses, wanted.gather(1, table.argmax(1, keepdim=True))[:, 0]


def chain_scores(weights: Tensor, owners: Tensor, features: Tensor) -> Tensor:
    """Weights (anaphors, features, values) and values (pairs, features) -> (pairs)."""
    _, count, values = weights.shape
    rows = owners[:, None] * count + torch.arange(count, device=owners.device)
    return (
        weights.flatten()
        .index_select(0, (rows * values + features).flatten())
        .view(-1, count)
        .sum(1)
    )

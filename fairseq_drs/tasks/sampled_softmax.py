"""The criterion ``drs_sampled_softmax``: cross entropy at a fraction of the output layer's cost.

Over nine in ten tokens of a DRS are separators, variables, roles and other frequent symbols.
Where one of those is right, the thousands of rare concepts hardly matter, and a random sample of
them estimates their share of the softmax (Jean et al. 2015). Where a rare token is right, and in
validation, the loss is exact.
"""

import math
from typing import Any

import torch
from fairseq.criterions import register_criterion
from fairseq.criterions.label_smoothed_cross_entropy import (
    LabelSmoothedCrossEntropyCriterion,
    LabelSmoothedCrossEntropyCriterionConfig,
    label_smoothed_nll_loss,
)
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.base.errors import DrsError

FREQUENT, SAMPLED = 64, 192  # A dictionary has its most frequent tokens first.


def sampled_logits(features: Tensor, output: nn.Linear) -> Tensor:
    """The logits of the frequent tokens, and then those of a sample that stands for all others."""
    rare, device = output.out_features - FREQUENT, features.device
    sample = FREQUENT + torch.randperm(rare, device=device)[:SAMPLED]
    tokens = torch.cat([torch.arange(FREQUENT, device=device), sample])
    bias = None if output.bias is None else output.bias[tokens]
    logits = functional.linear(features, output.weight[tokens], bias).float()
    return logits + (tokens >= FREQUENT) * math.log(rare / SAMPLED)


@register_criterion("drs_sampled_softmax", dataclass=LabelSmoothedCrossEntropyCriterionConfig)
class SampledSoftmax(LabelSmoothedCrossEntropyCriterion):
    def forward(self, model: Any, sample: Any, reduce: bool = True) -> Any:
        if not hasattr(model, "decoder"):
            raise DrsError("--criterion drs_sampled_softmax is for the LSTM and the Transformer.")
        output = model.decoder.output
        if not model.training or output.out_features <= FREQUENT + SAMPLED:
            return super().forward(model, sample, reduce)
        features, targets = model(**sample["net_input"], features_only=True), sample["target"]
        rare = targets >= FREQUENT
        frequent = ~rare & (targets != self.padding_idx)
        losses = (
            label_smoothed_nll_loss(logits.float().log_softmax(1), targets[chosen], self.eps)
            for chosen, logits in (
                (rare, output(features[rare])),
                (frequent, sampled_logits(features[frequent], output)),
            )
        )
        loss, nll_loss = map(torch.add, *losses)
        size = len(targets) if self.sentence_avg else sample["ntokens"]
        log = {"loss": loss.data, "nll_loss": nll_loss.data, "ntokens": sample["ntokens"]}
        return loss, size, {**log, "nsentences": len(targets), "sample_size": size}

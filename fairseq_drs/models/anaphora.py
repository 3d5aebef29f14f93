"""Registers ``drs_anaphora``, the head that scores antecedents, and its criterion."""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from fairseq.models import BaseFairseqModel, register_model, register_model_architecture
from torch import Tensor

from fairseq_drs.base.errors import DrsError
from fairseq_drs.models.base import positive
from fairseq_drs.parsers.anaphora.loss import antecedent_loss, chain_scores
from fairseq_drs.parsers.anaphora.mentions import Kind
from fairseq_drs.parsers.anaphora.network import MentionScorer
from fairseq_drs.parsers.anaphora.stored import HEAD_VERSION, HeadSettings

# Pairs also learn to decide alone: at parse time the entities before an anaphor have errors.
_WITHOUT_CHAINS = 0.5


@register_model("drs_anaphora_head")
class AnaphoraModel(BaseFairseqModel):
    def __init__(self, args: Namespace, task: Any) -> None:
        super().__init__()
        vars(args).setdefault("head_version", HEAD_VERSION)
        self.head = MentionScorer(task.encoder.dimensions, HeadSettings.read(vars(args)))
        task.load_dataset("train")
        self.head.standardiser.fit(task.dataset("train").typical_vectors())

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--model-dim", type=positive, help="size of the states of mentions")
        add("--pair-dim", type=positive, help="size of the states of pairs")
        add("--dropout", type=float, help="dropout inside the head")
        add("--source-dropout", type=float, help="dropout on the encoder's vectors")
        add("--pronoun-threshold", type=float, help="the least chance to link a pronoun at")
        add("--noun-threshold", type=float, help="the same for a name or a description")
        add("--warmup-updates", type=int, help="updates over which the learning rate rises")

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> AnaphoraModel:
        if not hasattr(task, "encoder"):
            raise DrsError("this architecture needs --task drs_anaphora.")
        return cls(args, task)

    def forward(self, **inputs: Tensor) -> tuple[Tensor, Tensor]:
        found: tuple[Tensor, Tensor] = self.head(**inputs)
        return found


@register_model_architecture("drs_anaphora_head", "drs_anaphora")
def _architecture(args: Namespace) -> None:
    """The task fills in the flags."""


@register_criterion("drs_anaphora", dataclass=FairseqDataclass)
class AnaphoraCriterion(FairseqCriterion):
    def forward(self, model: Any, sample: Any, reduce: bool = True) -> Any:
        inputs = sample["net_input"]
        (scores, weights), owners = model(**inputs), inputs["owners"]
        labels = owners, sample["right"], sample["known"]
        whole = scores + chain_scores(weights, owners, sample["chain_features"])
        losses, right = antecedent_loss(whole, *labels)
        losses = losses.lerp(antecedent_loss(scores, *labels)[0], _WITHOUT_CHAINS)
        kinds = inputs["mention_features"][inputs["anaphors"], 0]
        pronouns = (kinds >= Kind.PERSONAL) & (kinds <= Kind.REFLEXIVE)
        log = {
            "loss": losses.sum().data,
            "ntokens": sample["ntokens"],
            "nsentences": len(losses),
            "sample_size": len(losses),
            "pronouns": int(pronouns.sum()),
            "right": int(right[pronouns].sum()),
        }
        return losses.sum(), len(losses), log

    @staticmethod
    def reduce_metrics(logging_outputs: Sequence[Mapping[str, Any]]) -> None:
        loss, size, pronouns, right = (
            sum(log.get(name, 0) for log in logging_outputs)
            for name in ("loss", "sample_size", "pronouns", "right")
        )
        metrics.log_scalar("loss", loss / size / math.log(2), size, round=3)
        metrics.log_scalar("accuracy", 100 * right / max(pronouns, 1), pronouns, round=2)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True

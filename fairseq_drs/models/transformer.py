"""Registers the Transformer of `sequence.transformer`, with its flags."""

from __future__ import annotations

import logging
from argparse import ArgumentParser, Namespace
from typing import Any

from fairseq.models import register_model
from torch import Tensor

from fairseq_drs.base.errors import DrsError
from fairseq_drs.models.base import DrsModel, inputs_of, positive
from fairseq_drs.parsers.sequence.growing import grow
from fairseq_drs.parsers.sequence.transformer import transformer_parts

logger = logging.getLogger(__name__)


@register_model("drs_transformer")
class DrsTransformerModel(DrsModel):
    grows = False

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        add = parser.add_argument
        add("--model-dim", type=positive, help="width of every layer")
        add("--ffn-dim", type=positive, help="width of the feed-forward blocks")
        add("--attention-heads", type=positive, help="attention heads in each layer")
        add("--encoder-layers", type=int, help="trained layers over each encoder's input")
        add("--decoder-layers", type=positive, help="layers of the decoder")
        add(
            "--grow-decoder",
            action="store_true",
            help="let --finetune-from-model have a half, a third or so of the decoder's layers",
        )
        add("--attention-dropout", type=float, help="dropout on attention weights")
        add("--activation-dropout", type=float, help="dropout in the feed-forward blocks")
        add(
            "--layer-style",
            choices=("bert", "prenorm"),
            help="bert: learned positions, GELU, norm after, tied output. "
            "prenorm: sinusoids, ReLU, norm before",
        )

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> DrsTransformerModel:
        if args.model_dim % args.attention_heads:
            raise DrsError(
                f"--model-dim {args.model_dim} is not a multiple of "
                f"--attention-heads {args.attention_heads}."
            )
        inputs = inputs_of(task)
        if "2020" not in args.arch and inputs.folder.manifest.target_units == "word":
            logger.warning(
                "the 2023 paper writes WordPieces: prepare with --target-units wordpiece."
            )
        model = cls(*transformer_parts(args, inputs))
        model.grows = bool(getattr(args, "grow_decoder", False))
        return model

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        if self.grows:
            layers = self.decoder.layers
            grow(state_dict, "decoder.layers.", len(layers), not layers[0].normalize_before)
        super().upgrade_state_dict(state_dict)

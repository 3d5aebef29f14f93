"""Registers the LSTM of `sequence.lstm`, with its flags."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from fairseq.models import register_model

from fairseq_drs.models.base import DrsModel, inputs_of, positive
from fairseq_drs.parsers.sequence.lstm import lstm_parts


@register_model("drs_lstm")
class DrsLstmModel(DrsModel):
    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        parser.add_argument(
            "--encoder-hidden-size",
            type=positive,
            help="size of each direction of each encoder; the decoder has twice this",
        )
        parser.add_argument(
            "--encoder-input-size",
            type=int,
            help="project and normalise each encoder's input to this size; 0 leaves it as it is",
        )
        parser.add_argument(
            "--decoder-cells",
            type=int,
            choices=(1, 2),
            help="LSTM cells in the decoder; by default one for one encoder, and two for more",
        )
        parser.add_argument(
            "--scheduled-sampling",
            type=float,
            help="how often the decoder reads its own last prediction in training",
        )

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> DrsLstmModel:
        return cls(*lstm_parts(args, inputs_of(task)))

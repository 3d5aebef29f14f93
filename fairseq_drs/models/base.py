"""What all architectures share: their flags, and a forward pass over named sources."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fairseq.models import FairseqEncoderDecoderModel
from torch import Tensor, nn

from fairseq_drs.base.errors import DrsError
from fairseq_drs.parsers.encoders.embedders import Batch
from fairseq_drs.parsers.sequence.inputs import SymbolInputs


def positive(text: str) -> int:
    """An argument type for whole numbers above 0."""
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _above_zero(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number above 0")


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < 1:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to under 1")


def inputs_of(task: Any) -> SymbolInputs:
    """What a task offers its model to read. Any other task than parsing is refused."""
    inputs = getattr(task, "inputs", None)
    if not isinstance(inputs, SymbolInputs):
        raise DrsError("this architecture needs --task drs_parsing.")
    return inputs


def _widths(text: str) -> tuple[int, ...]:
    return tuple(map(positive, text.split(",")))


def add_common_args(parser: ArgumentParser) -> None:
    """The flags of every architecture."""
    add = parser.add_argument
    add("--lm", help="the Hugging Face encoder, by name or folder")
    add("--lm-revision", help="its branch, tag or commit")
    add("--lm-layers", help="mix, last, middle, a layer, or a range such as 5-11 to average")
    add("--tune-lm", action="store_true", help="train the encoder's weights too")
    add("--lm-lr-scale", type=_above_zero, help="tune the encoder at this share of --lr")
    add("--lm-adapters", type=positive, metavar="RANK", help="tune it through low-rank adapters")
    add("--lm-adapters-from", type=positive, metavar="LAYER", help="the lowest layer with adapters")
    add("--lm-dropout", type=_share, help="dropout in a tuned encoder, in place of its own")
    add("--dropout", type=float, help="dropout inside the model")
    add("--source-dropout", type=float, help="dropout on the encoders' input")
    add("--max-source-positions", type=positive, help="train on no more words than this")
    add("--warmup-updates", type=int, help="updates over which the learning rate rises")


class DrsModel(FairseqEncoderDecoderModel):
    """What the papers' sequence models share."""

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        add_common_args(parser)
        add = parser.add_argument
        add("--sources", help="what the encoders read: ',' between encoders, '+' within one")
        add(
            "--lm-pieces",
            choices=("first", "mean", "all"),
            help="which pieces of a word give vectors",
        )
        add("--elmo", metavar="FOLDER", help="holds train.hdf5, dev.hdf5 and so on")
        add("--glove", metavar="FILE", help="vectors that start the source glove")
        add("--fasttext", metavar="FILE", help="vectors that start the source fasttext")
        add("--target-glove", metavar="FILE", help="vectors that start the target concepts")
        add("--output-glove", metavar="FILE", help="vectors that start the output layer's words")
        add("--word-embed-dim", type=positive, help="size of word and piece embeddings")
        add("--char-embed-dim", type=positive, help="size of embeddings in a character encoder")
        add("--tag-embed-dim", type=positive, help="size of tag embeddings")
        add("--target-embed-dim", type=positive, help="size of target embeddings")
        add("--embed-max-norm", type=float, help="the greatest length of an embedding; 0 for any")
        add("--charcnn-embed-dim", type=positive, help="size of the char-CNN's embeddings")
        add("--charcnn-filters", type=positive, help="the char-CNN's filters for each width")
        add("--charcnn-widths", type=_widths, help="the char-CNN's widths, such as 1,2,3")
        add("--max-target-positions", type=positive, help="the longest output, in tokens")
        add("--label-smoothing", type=float, help="label smoothing of the loss")

    def prepare_for_inference_(self, cfg: Any) -> None:
        super().prepare_for_inference_(cfg)
        if cfg.generation.retain_dropout:  # fairseq retains only its own kind of dropout.
            for module in self.modules():
                if isinstance(module, nn.Dropout):
                    module.train()
        # A CPU multiplies a step's few rows faster with weights that are stored by column.
        for weight in self.decoder.parameters():
            if weight.dim() == 2 and weight.is_cpu:
                weight.data = weight.data.T.contiguous().T

    def forward(
        self,
        prev_output_tokens: Tensor,
        sources: Mapping[str, Batch],
        features_only: bool = False,
        **unused: Tensor,
    ) -> Any:
        decode = self.decoder.features if features_only else self.decoder
        return decode(prev_output_tokens, self.encoder(sources=sources))

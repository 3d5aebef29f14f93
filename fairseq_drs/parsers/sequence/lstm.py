"""The multi-encoder LSTM of van Noord et al. (2020)."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.models import FairseqEncoder, FairseqIncrementalDecoder
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.data.folder import TARGET
from fairseq_drs.parsers.encoders.embedders import Batch
from fairseq_drs.parsers.sequence.attentive_lstm import BiLstm, DoubleCell, SingleCell
from fairseq_drs.parsers.sequence.embedders import JoinedEmbedders
from fairseq_drs.parsers.sequence.embedding import EmbedderFactory
from fairseq_drs.parsers.sequence.inputs import SymbolInputs
from fairseq_drs.parsers.sequence.memory import Memory
from fairseq_drs.parsers.sequence.recurrence import RepeatedLinear

_OUTPUT_LENGTH = 3.0  # Of a word vector in the output layer, as the paper has it for embeddings.


def lstm_parts(args: Namespace, inputs: SymbolInputs) -> tuple[LstmEncoders, LstmDecoder]:
    """The encoders and the decoder that the flags describe."""
    factory = EmbedderFactory(args, inputs, scale=1.0)
    embedders = factory.encoder_inputs()
    if getattr(args, "decoder_cells", None) is None:
        args.decoder_cells = 2 if len(embedders) > 1 else 1
    decoder = LstmDecoder(args, inputs.dictionary(TARGET), factory.target_table(), len(embedders))
    factory.start_output(decoder.output, _OUTPUT_LENGTH)
    return LstmEncoders(args, embedders), decoder


class LstmEncoders(FairseqEncoder):
    """One bi-LSTM for each input."""

    def __init__(self, args: Namespace, inputs: Sequence[JoinedEmbedders]) -> None:
        super().__init__(None)
        self.inputs = nn.ModuleList(inputs)
        self.lstms = nn.ModuleList(
            BiLstm(each.dim, args.encoder_input_size, args.encoder_hidden_size) for each in inputs
        )
        self.source_dropout = nn.Dropout(args.source_dropout)
        self.dropout = nn.Dropout(args.dropout)
        self._max_positions: int = args.max_source_positions

    def forward(self, sources: Mapping[str, Batch], **unused: Tensor) -> list[Memory]:
        memories = []
        for embed, lstm in zip(self.inputs, self.lstms, strict=True):
            vectors, padding = embed(sources)
            states = lstm(self.source_dropout(vectors), padding)
            memories.append(Memory(self.dropout(states), padding))
        return memories

    def reorder_encoder_out(self, encoder_out: list[Memory], new_order: Tensor) -> list[Memory]:
        return [memory.reordered(new_order) for memory in encoder_out]

    def max_positions(self) -> int:
        return self._max_positions


class LstmDecoder(FairseqIncrementalDecoder):
    def __init__(
        self, args: Namespace, dictionary: Dictionary, table: nn.Embedding, encoders: int
    ) -> None:
        super().__init__(dictionary)
        dim = 2 * args.encoder_hidden_size
        self.table = table
        cell = SingleCell if args.decoder_cells == 1 else DoubleCell
        self.cell = cell(table.embedding_dim, dim, encoders)
        self.hidden = nn.Linear(dim, dim)
        self.output = nn.Linear(dim, len(dictionary))
        self.dropout = nn.Dropout(args.dropout)
        self._sampling: float = args.scheduled_sampling
        self._max_positions: int = args.max_target_positions

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: list[Memory],
        incremental_state: dict[str, Any] | None = None,
    ) -> tuple[Tensor, None]:
        """Tokens (batch, steps) -> logits (batch, steps, vocabulary); one step when searching."""
        return self.output(self.features(prev_output_tokens, encoder_out, incremental_state)), None

    def features(
        self,
        tokens: Tensor,
        memories: list[Memory],
        incremental_state: dict[str, Any] | None = None,
    ) -> Tensor:
        """Tokens (batch, steps) -> what `output` reads, (batch, steps, dim)."""
        if saved := self.get_incremental_state(incremental_state, "cell"):
            state, tokens = (saved["hidden"], saved["memory"]), tokens[:, -1:]
        else:
            state = self.cell.start(memories)
        steps = tokens.size(1)
        step = self.cell.unrolled(memories, steps)
        # A batch has few distinct tokens, so each is taken to the gates only once.
        distinct, places = tokens.T.unique(return_inverse=True)
        weight, bias = self.cell.token_weights()
        inputs = functional.embedding(places, functional.linear(self.table(distinct), weight, bias))
        project = RepeatedLinear(weight, steps) if self.training and self._sampling else None
        outputs: list[Tensor] = []
        for token, gates in zip(tokens.T, inputs.unbind(), strict=True):
            if project and outputs:
                rows, predicted = self._sample(token, outputs[-1])
                if len(rows):
                    sampled = project(self.table(predicted)) + bias
                    gates = gates.index_put((rows,), sampled.to(gates.dtype))
            state = step(gates, state)
            outputs.append(state[0])
        self.set_incremental_state(
            incremental_state, "cell", {"hidden": state[0], "memory": state[1]}
        )
        features: Tensor = self.hidden(self.dropout(torch.stack(outputs, 1)))
        return features

    def _sample(self, gold: Tensor, last_output: Tensor) -> tuple[Tensor, Tensor]:
        """Scheduled sampling: the rows that read a wrong last prediction, and those predictions."""
        (rows,) = torch.where((torch.rand(len(gold)) < self._sampling).to(gold.device))
        # Autocast would cache these weights' casts without their gradients (PyTorch issue 65766).
        with torch.no_grad(), torch.autocast(gold.device.type, enabled=False):
            states = last_output[rows].to(self.hidden.weight.dtype)
            predicted = self.output(self.hidden(states)).argmax(1)
        wrong = predicted != gold[rows]
        return rows[wrong], predicted[wrong]

    def reorder_incremental_state(
        self, incremental_state: dict[str, Any], new_order: Tensor
    ) -> None:
        if saved := self.get_incremental_state(incremental_state, "cell"):
            reordered = {name: tensor[new_order] for name, tensor in saved.items()}
            self.set_incremental_state(incremental_state, "cell", reordered)

    def max_positions(self) -> int:
        return self._max_positions

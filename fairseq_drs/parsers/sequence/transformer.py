"""The Transformers of Yıldırım and Haug (2023) and of van Noord et al. (2020)."""

from argparse import Namespace
from collections.abc import Mapping, Sequence

import torch
from fairseq.models import FairseqEncoder
from fairseq.models.transformer.transformer_config import (
    DecoderConfig,
    EncDecBaseConfig,
    QuantNoiseConfig,
    TransformerConfig,
)
from fairseq.modules import PositionalEmbedding
from fairseq.modules.transformer_sentence_encoder import init_bert_params
from torch import Tensor, nn

from fairseq_drs.data.folder import TARGET
from fairseq_drs.parsers.encoders.embedders import Batch
from fairseq_drs.parsers.sequence.embedders import JoinedEmbedders
from fairseq_drs.parsers.sequence.embedding import EmbedderFactory
from fairseq_drs.parsers.sequence.inputs import SymbolInputs
from fairseq_drs.parsers.sequence.memory import Memory
from fairseq_drs.parsers.sequence.transformer_decoder import TransformerDecoder

_OUTPUT_LENGTH = 1.0  # Of a word vector in the output layer, whose input is normalised.
_PADDING = 1  # The index that fairseq's position embeddings skip.


def transformer_parts(args: Namespace, inputs: SymbolInputs) -> tuple[nn.Module, nn.Module]:
    """The encoders and the decoder."""
    bert = args.layer_style == "bert"
    vars(args).setdefault("target_embed_dim", args.model_dim)
    factory = EmbedderFactory(args, inputs, scale=0.02 if bert else 0.3)
    config = _config(args)
    encoder = TransformerEncoders(args, config, factory.encoder_inputs())
    table = factory.target_table()
    output = _bert_head(args.model_dim, table) if bert else None
    decoder = TransformerDecoder(config, inputs.dictionary(TARGET), table, output_projection=output)
    if bert:
        for module in (encoder.stacks, decoder.layers, decoder.embed_positions):
            module.apply(init_bert_params)
    factory.start_output(decoder.output, _OUTPUT_LENGTH)
    return encoder, decoder


def _config(args: Namespace) -> TransformerConfig:
    bert = args.layer_style == "bert"
    sizes = {
        "embed_dim": args.model_dim,
        "ffn_embed_dim": args.ffn_dim,
        "attention_heads": args.attention_heads,
        "normalize_before": not bert,
        "learned_pos": bert,
    }
    # The forks' defaults for the three nested settings are classes, shared by all instances.
    return TransformerConfig(
        encoder=EncDecBaseConfig(layers=args.encoder_layers, **sizes),
        decoder=DecoderConfig(layers=args.decoder_layers, **sizes),
        quant_noise=QuantNoiseConfig(),
        activation_fn="gelu" if bert else "relu",
        dropout=args.dropout,
        attention_dropout=args.attention_dropout,
        activation_dropout=args.activation_dropout,
        layernorm_embedding=bert,
        no_scale_embedding=True,
        max_source_positions=args.max_source_positions,
        max_target_positions=args.max_target_positions,
    )


def _bert_head(dim: int, table: nn.Embedding) -> nn.Module:
    output = nn.Linear(table.embedding_dim, table.num_embeddings)
    output.weight = table.weight
    nn.init.zeros_(output.bias)
    return nn.Sequential(
        nn.Linear(dim, table.embedding_dim), nn.GELU(), nn.LayerNorm(table.embedding_dim), output
    )


def _encoder_layer(config: TransformerConfig) -> nn.Module:
    """torch's layer, because that of fairseq 0.12.2 has a broken fast path with its own weights."""
    layer = nn.TransformerEncoderLayer(
        config.encoder.embed_dim,
        config.encoder.attention_heads,
        config.encoder.ffn_embed_dim,
        config.dropout,
        config.activation_fn,
        norm_first=config.encoder.normalize_before,
    )
    layer.self_attn.dropout = config.attention_dropout
    layer.dropout.p = config.activation_dropout
    return layer


class EncoderStack(nn.Module):
    """Self-attention over one input. With no layers it only fits the input to the decoder."""

    def __init__(self, config: TransformerConfig, input_dim: int) -> None:
        super().__init__()
        dim, self._learned = config.encoder.embed_dim, config.encoder.learned_pos
        self._max_positions = config.max_source_positions
        self.project = nn.Linear(input_dim, dim) if input_dim != dim else nn.Identity()
        self.layers = nn.ModuleList(_encoder_layer(config) for _ in range(config.encoder.layers))
        if self.layers:
            self.positions = PositionalEmbedding(self._max_positions, dim, _PADDING, self._learned)
            self.norm = nn.LayerNorm(dim)

    def forward(self, vectors: Tensor, padding: Tensor) -> Tensor:
        """(batch, source, input), (batch, source) -> (batch, source, dim)."""
        states: Tensor = self.project(vectors)
        if not self.layers:
            return states
        if self._learned:  # Positions past the last one share it.
            places = torch.arange(padding.size(1), device=padding.device)
            places = places.clamp(max=self._max_positions - 1) + _PADDING + 1
            states = self.norm(states + self.positions.weight[places])
        else:
            states = states + self.positions(padding.long())
        states = states.transpose(0, 1)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=padding)
        return (states if self._learned else self.norm(states)).transpose(0, 1)

    def upgrade_state_dict_named(self, state_dict: dict[str, Tensor], name: str) -> None:
        """Add the buffer of sinusoids that official fairseq expects and its forks do not save."""
        if self.layers and "_float_tensor" in self.positions.state_dict():
            state_dict.setdefault(f"{name}.positions._float_tensor", torch.zeros(1))


class TransformerEncoders(FairseqEncoder):
    """One stack for each input. The decoder attends over all their states at once."""

    def __init__(
        self, args: Namespace, config: TransformerConfig, inputs: Sequence[JoinedEmbedders]
    ) -> None:
        super().__init__(None)
        self.inputs = nn.ModuleList(inputs)
        self.stacks = nn.ModuleList(EncoderStack(config, each.dim) for each in inputs)
        self.source_dropout = nn.Dropout(args.source_dropout)
        self._max_positions: int = args.max_source_positions

    def forward(self, sources: Mapping[str, Batch], **unused: Tensor) -> Memory:
        states, paddings = [], []
        for embed, stack in zip(self.inputs, self.stacks, strict=True):
            vectors, padding = embed(sources)
            states.append(stack(self.source_dropout(vectors), padding))
            paddings.append(padding)
        return Memory(torch.cat(states, 1), torch.cat(paddings, 1))

    def reorder_encoder_out(self, encoder_out: Memory, new_order: Tensor) -> Memory:
        return encoder_out.reordered(new_order)

    def max_positions(self) -> int:
        return self._max_positions

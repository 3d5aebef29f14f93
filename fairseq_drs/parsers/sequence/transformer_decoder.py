"""fairseq's Transformer decoder with a faster forward pass. The weights are fairseq's own.

In training, no linear layer spends time on padding. In a search, the hypotheses of a sentence share
its keys and values, and those of earlier steps are copied only when the search reorders them.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import torch
from fairseq.models.transformer import TransformerDecoderBase
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.parsers.sequence.memory import Memory, regroup

_SPARE_STEPS = 32  # A history grows by this many steps at a time.


class _Grid:
    """Converts between the real positions of a batch in a list, and the padded batch."""

    def __init__(self, real: Tensor) -> None:
        self._shape = real.shape
        self._places = None if real.all() else real.flatten().nonzero().squeeze(1)

    def listed(self, padded: Tensor) -> Tensor:
        """(batch, length, dim) -> (positions, dim)."""
        rows = padded.flatten(0, 1)
        return rows if self._places is None else rows.index_select(0, self._places)

    def padded(self, rows: Tensor) -> Tensor:
        """(positions, dim) -> (batch, length, dim)."""
        if self._places is not None:
            empty = rows.new_zeros(self._shape.numel(), rows.size(1))
            rows = empty.index_copy_(0, self._places, rows)
        return torch.unflatten(rows, 0, self._shape)


@dataclass
class _Search:
    """For each layer, the keys and the values of the source and of the steps so far."""

    sources: list[Tensor]  # Each (2, batch, heads, source, head size).
    histories: list[Tensor]  # Each (2, hypotheses, heads, room for steps, head size).
    beam: int
    steps: int = 0

    def extended(self, layer: int, latest: Tensor) -> Tensor:
        """Add a step's keys and values to a layer's history, and return all of it."""
        if self.steps == self.histories[layer].size(3):
            self.histories[layer] = functional.pad(self.histories[layer], (0, 0, 0, _SPARE_STEPS))
        history = self.histories[layer][:, :, :, : self.steps + 1]
        history[:, :, :, -1:] = latest
        return history

    def reorder(self, new_order: Tensor) -> None:
        rows = self.histories[0].size(1)
        kept, self.beam = regroup(new_order, self.beam, self.sources[0].size(1))
        self.sources = [source[:, kept] for source in self.sources]
        if len(new_order) > rows:
            self.histories = [history[:, new_order] for history in self.histories]
            return
        (moved,) = torch.where(new_order != torch.arange(len(new_order), device=new_order.device))
        for history in self.histories if len(moved) else ():
            history[:, moved, :, : self.steps] = history[:, new_order[moved], :, : self.steps]
        self.histories = [history[:, : len(new_order)] for history in self.histories]


def _heads(attention: Any, padded: Tensor) -> Tensor:
    """(batch, length, dim) -> (batch, heads, length, head size)."""
    return torch.unflatten(padded, 2, (attention.num_heads, -1)).transpose(1, 2)


def _keys_and_values(attention: Any, rows: Tensor, grid: _Grid) -> Tensor:
    projections = (attention.k_proj, attention.v_proj)
    return torch.stack([_heads(attention, grid.padded(project(rows))) for project in projections])


def _attend(attention: Any, rows: Tensor, grid: _Grid, memory: Tensor, **masking: Any) -> Tensor:
    """(positions, dim) -> (positions, dim), over the keys and the values in `memory`."""
    dropout = attention.dropout_module
    share = dropout.p if dropout.training or dropout.apply_during_inference else 0.0
    queries = _heads(attention, grid.padded(attention.q_proj(rows)))
    keys, values = memory.unbind()
    found = functional.scaled_dot_product_attention(
        queries, keys, values, dropout_p=share, **masking
    )
    mixed: Tensor = attention.out_proj(grid.listed(found.transpose(1, 2).flatten(2)))
    return mixed


def _feed_forward(layer: Any, rows: Tensor) -> Tensor:
    outputs: Tensor = layer.fc2(
        layer.activation_dropout_module(layer.activation_fn(layer.fc1(rows)))
    )
    return outputs


def _block(
    layer: Any, norm: nn.Module, compute: Callable[[Tensor], Tensor], rows: Tensor
) -> Tensor:
    """A residual connection, with the layer norm before or after it."""
    change = layer.dropout_module(compute(norm(rows) if layer.normalize_before else rows))
    outputs: Tensor = rows + change if layer.normalize_before else norm(rows + change)
    return outputs


class TransformerDecoder(TransformerDecoderBase):
    @property
    def output(self) -> nn.Linear:
        """The layer that gives each token of the dictionary its logit."""
        head = self.output_projection
        return cast(nn.Linear, head[-1] if isinstance(head, nn.Sequential) else head)

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: Memory,
        incremental_state: dict[str, Any] | None = None,
    ) -> tuple[Tensor, None]:
        """Tokens (batch, steps) -> logits (batch, steps, vocabulary); one step when searching."""
        return self.output(self.features(prev_output_tokens, encoder_out, incremental_state)), None

    def features(
        self, tokens: Tensor, encoded: Memory, incremental_state: dict[str, Any] | None = None
    ) -> Tensor:
        """Tokens (batch, steps) -> what `output` reads, (batch, steps, dim)."""
        positions = self.embed_positions(tokens, incremental_state=incremental_state)
        if incremental_state is None:
            search, sources = None, self._sources(encoded)
            grid = by_sentence = _Grid(tokens != self.padding_idx)
        else:
            search = self._search(encoded, incremental_state)
            tokens, positions, sources = tokens[:, -1:], positions[:, -1:], search.sources
            grid = _Grid(torch.ones(len(tokens), 1, dtype=torch.bool))
            by_sentence = _Grid(torch.ones(len(encoded.states), encoded.beam, dtype=torch.bool))
        embedded = self.embed_tokens(tokens)
        embedded = self.project_in_dim(embedded) if self.project_in_dim else embedded
        rows = grid.listed(embedded + positions)
        rows = self.layernorm_embedding(rows) if self.layernorm_embedding else rows
        rows = self.dropout_module(rows)
        visible = ~encoded.padding[:, None, None]

        def look_back(number: int, rows: Tensor) -> Tensor:
            attention = self.layers[number].self_attn
            memory = _keys_and_values(attention, rows, grid)
            memory = search.extended(number, memory) if search else memory
            return _attend(attention, rows, grid, memory, is_causal=not search)

        for number, (layer, source) in enumerate(zip(self.layers, sources, strict=True)):
            read = partial(
                _attend, layer.encoder_attn, grid=by_sentence, memory=source, attn_mask=visible
            )
            rows = _block(layer, layer.self_attn_layer_norm, partial(look_back, number), rows)
            rows = _block(layer, layer.encoder_attn_layer_norm, read, rows)
            rows = _block(layer, layer.final_layer_norm, partial(_feed_forward, layer), rows)
        if search:
            search.steps += 1
        head = self.output_projection[:-1] if self.output_projection is not self.output else None
        for module in filter(None, (self.layer_norm, self.project_out_dim, head)):
            rows = module(rows)
        return grid.padded(rows)

    def _sources(self, encoded: Memory) -> list[Tensor]:
        grid = _Grid(~encoded.padding)
        rows = grid.listed(encoded.states)
        return [_keys_and_values(layer.encoder_attn, rows, grid) for layer in self.layers]

    def _search(self, encoded: Memory, incremental_state: dict[str, Any]) -> _Search:
        if not self.get_incremental_state(incremental_state, "search"):
            sources = self._sources(encoded)
            empty = [s[:, :, :, :0].repeat_interleave(encoded.beam, 1) for s in sources]
            search = _Search(sources, empty, encoded.beam)
            self.set_incremental_state(incremental_state, "search", search)
        found: _Search = self.get_incremental_state(incremental_state, "search")
        return found

    def reorder_incremental_state_scripting(
        self, incremental_state: dict[str, Any], new_order: Tensor
    ) -> None:
        if search := self.get_incremental_state(incremental_state, "search"):
            search.reorder(new_order)

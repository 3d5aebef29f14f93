"""The recurrent parts of van Noord et al. (2020), section 3.1, for any number of encoders."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

State = tuple[Tensor, Tensor]


class Memory(NamedTuple):
    """What one encoder made of a batch."""

    states: Tensor  # (batch, source, dim)
    padding: Tensor  # (batch, source)

    def mean(self) -> Tensor:
        total = self.states.masked_fill(self.padding.unsqueeze(2), 0).sum(1)
        return total / (~self.padding).sum(1, keepdim=True)

    def attend(self, query: Tensor) -> Tensor:
        """Dot-product attention: (batch, dim) -> (batch, dim)."""
        scores = (self.states * query.unsqueeze(1)).sum(2).masked_fill(self.padding, -torch.inf)
        return (scores.softmax(1).unsqueeze(2) * self.states).sum(1)


class BiLstm(nn.Module):
    """An encoder that reads both ways, after an optional projection."""

    def __init__(self, input_dim: int, projected_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.project = nn.Sequential()
        if projected_dim:
            self.project.extend([nn.Linear(input_dim, projected_dim), nn.LayerNorm(projected_dim)])
        self.lstm = nn.LSTM(
            projected_dim or input_dim, hidden_dim, batch_first=True, bidirectional=True
        )

    def forward(self, vectors: Tensor, padding: Tensor) -> Tensor:
        """(batch, source, input), (batch, source) -> (batch, source, 2 * hidden)."""
        lengths = (~padding).sum(1).cpu()
        vectors = self.project(vectors).to(self.lstm.weight_ih_l0.dtype)
        packed = pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
        # Autocast hands the LSTM to oneDNN in bfloat16, which not every CPU has a kernel for.
        with torch.autocast("cpu", enabled=False):
            return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]


class AttentiveCell(nn.Module):
    """A decoder's step. `initial` gives its first state from the encoders'."""

    def __init__(self, dim: int, encoders: int) -> None:
        super().__init__()
        self.initial = nn.Linear(encoders * dim, dim)

    def start(self, memories: Sequence[Memory]) -> State:
        """d0 = tanh(W [the mean of each encoder's states])."""
        hidden = self.initial(torch.cat([memory.mean() for memory in memories], 1)).tanh()
        return hidden, torch.zeros_like(hidden)


class SingleCell(AttentiveCell):
    """a = [ATT(C, d) for each encoder C]; d = LSTM(d, [a; e])."""

    def __init__(self, embedding_dim: int, dim: int, encoders: int) -> None:
        super().__init__(dim, encoders)
        self.lstm = nn.LSTMCell(encoders * dim + embedding_dim, dim)

    def forward(self, embedding: Tensor, state: State, memories: Sequence[Memory]) -> State:
        """One step: (batch, embedding) and a state of two (batch, dim) -> the next state."""
        contexts = [memory.attend(state[0]) for memory in memories]
        hidden, cell = self.lstm(torch.cat([*contexts, embedding], 1), state)
        return hidden, cell


class DoubleCell(AttentiveCell):
    """d' = LSTM1(d, e); a = [ATT(C, d') for each encoder C]; d = LSTM2(d', a)."""

    def __init__(self, embedding_dim: int, dim: int, encoders: int) -> None:
        super().__init__(dim, encoders)
        self.reading = nn.LSTMCell(embedding_dim, dim)
        self.attending = nn.LSTMCell(encoders * dim, dim)

    def forward(self, embedding: Tensor, state: State, memories: Sequence[Memory]) -> State:
        """One step: (batch, embedding) and a state of two (batch, dim) -> the next state."""
        state = self.reading(embedding, state)
        context = torch.cat([memory.attend(state[0]) for memory in memories], 1)
        hidden, cell = self.attending(context, state)
        return hidden, cell

"""The recurrent parts of van Noord et al. (2020), section 3.1, for any number of encoders."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

from fairseq_drs.parsers.sequence.memory import Memory
from fairseq_drs.parsers.sequence.recurrence import RepeatedLinear, State, lstm_step

# From the last token's share of the gates, (rows, 4 * dim), and a state to the next state.
Step = Callable[[Tensor, State], State]
_MOST_PROJECTED = 128  # For a longer source, reading its projections costs more than it saves.


class Attention:
    """Dot-product attention over one encoder, and the weights that take its context to the gates.

    The context is a weighted sum of states. Where a source has fewer positions than the decoder
    has steps, it is cheaper to project each state once than to project each step's context.
    """

    def __init__(self, memory: Memory, weight: Tensor, steps: int) -> None:
        states, padding, _ = memory
        self._padding = padding.unsqueeze(1)
        self._scores = RepeatedLinear(states, steps)
        self._project: RepeatedLinear | None = None
        if states.size(1) < min(steps, _MOST_PROJECTED):
            projected = functional.linear(states[~padding], weight)
            states = projected.new_zeros(*padding.shape, len(weight))
            states[~padding] = projected
        else:
            self._project = RepeatedLinear(weight, steps)
        self._sum = RepeatedLinear(states.mT, steps)

    def __call__(self, query: Tensor) -> Tensor:
        """(rows, dim) -> the context's share of the gates, (rows, 4 * dim)."""
        scores = self._scores(query.unflatten(0, (len(self._padding), -1)))
        context = self._sum(scores.masked_fill(self._padding, -torch.inf).softmax(2)).flatten(0, 1)
        return self._project(context) if self._project else context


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
        if vectors.is_cuda:
            return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        # On a CPU, torch's own loop over a packed batch spends most of its time on gradients.
        states = torch.cat([self._read(packed, backwards) for backwards in (False, True)], 1)
        return pad_packed_sequence(PackedSequence(states, *packed[1:]), batch_first=True)[0]

    def _read(self, packed: PackedSequence, backwards: bool) -> Tensor:
        """One direction's states, packed as the input is."""
        input_weight, state_weight, *biases = self.lstm.all_weights[backwards]
        inputs = functional.linear(packed.data, input_weight, biases[0] + biases[1])
        steps = inputs.split(packed.batch_sizes.tolist())
        recur = RepeatedLinear(state_weight, len(steps))
        hidden = cell = packed.data.new_zeros(0, self.lstm.hidden_size)
        states = []
        for gates in steps[::-1] if backwards else steps:
            # Sentences leave the batch going forwards, and join it with zeros going backwards.
            resize = (0, 0, 0, len(gates) - len(hidden))
            hidden, cell = functional.pad(hidden, resize), functional.pad(cell, resize)
            hidden, cell = lstm_step(gates + recur(hidden), cell)
            states.append(hidden)
        return torch.cat(states[::-1] if backwards else states)


class AttentiveCell(nn.Module):
    """A decoder's step. Its `nn.LSTMCell`s only hold weights, which `unrolled` applies in parts."""

    def __init__(self, dim: int, encoders: int) -> None:
        super().__init__()
        self.initial = nn.Linear(encoders * dim, dim)

    def start(self, memories: Sequence[Memory]) -> State:
        """d0 = tanh(W [the mean of each encoder's states])."""
        hidden = self.initial(torch.cat([memory.mean() for memory in memories], 1)).tanh()
        return hidden, torch.zeros_like(hidden, dtype=self.initial.weight.dtype)

    def token_weights(self) -> tuple[Tensor, Tensor]:
        """The weight and the bias that take a token's embedding to its share of the gates."""
        raise NotImplementedError

    def unrolled(self, memories: Sequence[Memory], steps: int) -> Step:
        """The function of one step, prepared to be called `steps` times."""
        raise NotImplementedError


def _attentions(memories: Sequence[Memory], weight: Tensor, steps: int) -> list[Attention]:
    """The first columns of `weight` belong to the encoders' contexts, in order."""
    weights = weight.split(memories[0].states.size(2), 1)
    return [Attention(*pair, steps) for pair in zip(memories, weights, strict=False)]


class SingleCell(AttentiveCell):
    """a = [ATT(C, d) for each encoder C]; d = LSTM(d, [a; e])."""

    def __init__(self, embedding_dim: int, dim: int, encoders: int) -> None:
        super().__init__(dim, encoders)
        self._contexts = encoders * dim
        self.lstm = nn.LSTMCell(self._contexts + embedding_dim, dim)

    def token_weights(self) -> tuple[Tensor, Tensor]:
        return self.lstm.weight_ih[:, self._contexts :], self.lstm.bias_ih + self.lstm.bias_hh

    def unrolled(self, memories: Sequence[Memory], steps: int) -> Step:
        attentions = _attentions(memories, self.lstm.weight_ih, steps)
        recur = RepeatedLinear(self.lstm.weight_hh, steps)

        def step(token: Tensor, state: State) -> State:
            hidden, cell = state
            contexts = (attend(hidden) for attend in attentions)
            return lstm_step(sum(contexts, token + recur(hidden)), cell)

        return step


class DoubleCell(AttentiveCell):
    """d' = LSTM1(d, e); a = [ATT(C, d') for each encoder C]; d = LSTM2(d', a)."""

    def __init__(self, embedding_dim: int, dim: int, encoders: int) -> None:
        super().__init__(dim, encoders)
        self.reading = nn.LSTMCell(embedding_dim, dim)
        self.attending = nn.LSTMCell(encoders * dim, dim)

    def token_weights(self) -> tuple[Tensor, Tensor]:
        return self.reading.weight_ih, self.reading.bias_ih + self.reading.bias_hh

    def unrolled(self, memories: Sequence[Memory], steps: int) -> Step:
        attentions = _attentions(memories, self.attending.weight_ih, steps)
        first = RepeatedLinear(self.reading.weight_hh, steps)
        second = RepeatedLinear(self.attending.weight_hh, steps)
        bias = self.attending.bias_ih + self.attending.bias_hh

        def step(token: Tensor, state: State) -> State:
            hidden, cell = lstm_step(token + first(state[0]), state[1])
            contexts = (attend(hidden) for attend in attentions)
            return lstm_step(sum(contexts, bias + second(hidden)), cell)

        return step

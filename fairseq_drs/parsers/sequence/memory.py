"""An encoder's states. A sentence's hypotheses share one copy, where fairseq would make several."""

from __future__ import annotations

from typing import NamedTuple

from torch import Tensor


class Memory(NamedTuple):
    """What an encoder made of a batch. In a search, `beam` hypotheses share each sentence."""

    states: Tensor  # (batch, source, dim)
    padding: Tensor  # (batch, source)
    beam: int = 1

    def mean(self) -> Tensor:
        """The mean state for each hypothesis, (batch * beam, dim)."""
        total = self.states.masked_fill(self.padding.unsqueeze(2), 0).sum(1)
        return (total / (~self.padding).sum(1, keepdim=True)).repeat_interleave(self.beam, 0)

    def reordered(self, new_order: Tensor) -> Memory:
        kept, beam = regroup(new_order, self.beam, len(self.states))
        return Memory(self.states[kept], self.padding[kept], beam)


def regroup(new_order: Tensor, beam: int, sentences: int) -> tuple[Tensor | slice, int]:
    """The sentences that the search keeps, and how many hypotheses each has from now on.

    So far each of the `sentences` had `beam` consecutive rows. The search gives all that it keeps
    equally many rows, and says in `new_order` which old row each new one continues.
    """
    kept = (new_order // beam).unique_consecutive()
    unchanged = kept.tolist() == list(range(sentences))
    return slice(None) if unchanged else kept, len(new_order) // len(kept)

"""The probability that words bring what partial labels demand of them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from fairseq_drs.parsers.pointer.candidates.inventory import NONE, Inventory
from fairseq_drs.parsers.pointer.network.scorer import WordScores, pattern_totals
from fairseq_drs.parsers.pointer.runtime import IMPOSSIBLE
from fairseq_drs.parsers.pointer.training.trees.words import MEETS, Brings, listed_fits


class WordSlots:
    """The scores of the words in the mask `words`, which may bring only `accepted` candidates."""

    def __init__(
        self, read: WordScores, accepted: Tensor, words: Tensor, inventory: Inventory
    ) -> None:
        self._proposed, self._listed = read.proposed[words], read.listed[words]
        self._patterns, self._labels = read.patterns[words], tuple(inventory.labels)
        accepted = accepted[words].index_fill(2, read.ends.new_tensor([NONE]), True)
        self.fitting = self._proposed.float().masked_fill(~accepted, IMPOSSIBLE)

    def meeting(self, brings: Sequence[Brings]) -> tuple[Tensor, Tensor]:
        """The scores of the listed labels and of the patterns that meet each word's demand."""
        fits = np.stack([listed_fits(each, self._labels) for each in brings])
        unfit = ~torch.as_tensor(fits, device=self.fitting.device)
        listed = self._listed.float().masked_fill(unfit, IMPOSSIBLE)
        meets = torch.as_tensor(MEETS[[each.need for each in brings]], device=unfit.device)
        totals = pattern_totals(self.fitting, listed, self._patterns)
        return listed, totals.masked_fill(~meets, -torch.inf)

    def losses(self, brings: Sequence[Brings]) -> Tensor:
        """Each word's negative log-probability of meeting its demand."""
        every = pattern_totals(self._proposed, self._listed, self._patterns).logsumexp(1)
        return every - self.meeting(brings)[1].logsumexp(1)

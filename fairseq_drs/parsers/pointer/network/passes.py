"""The two passes of an ensemble, from tensors to probabilities, for every runtime."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_drs.parsers.pointer.arrays import NodeBatch
from fairseq_drs.parsers.pointer.candidates.inventory import CANDIDATE_SLOTS
from fairseq_drs.parsers.pointer.network.form_scorer import HEAD
from fairseq_drs.parsers.pointer.network.scorer import PointerNetwork, WordScores, pattern_totals
from fairseq_drs.parsers.pointer.patterns import PATTERNS

# Scores are kept this near to that of nothing. A CPU is many times slower where exp underflows.
_RANGE = 40.0


class _Pass(nn.Module):
    """A pass of an ensemble. Its weights have the names that a model folder gives them."""

    def __init__(self, networks: Sequence[PointerNetwork]) -> None:
        super().__init__()
        self._networks = networks
        for number, network in enumerate(networks):
            self.add_module(str(number), nn.ModuleDict({"network": network}))


class FirstPass(_Pass):
    """From the words' vectors to the probabilities of nodes."""

    def forward(
        self, vectors: Tensor, ends: Tensor, sbn: Tensor, bags: Tensor, table: Tensor, columns: Any
    ) -> tuple[Tensor, ...]:
        """`bags` is (members, candidates, dim).

        Returns the chances of candidates, of listed labels and of patterns, and the members' words.
        A model with traits adds their scores, the first and last word of each word's phrase, and
        the scores of each word's heads.
        """
        members = [
            network.read_bags(vectors, ends, sbn, bags[number], table, columns)
            for number, network in enumerate(self._networks)
        ]
        scores = _means((each.proposed, each.listed, each.patterns) for each in members)
        scores[1] = torch.maximum(scores[1], scores[1][..., :1] - _RANGE)
        words = torch.stack([each.words for each in members])
        patterns = pattern_totals(*scores).softmax(2)
        with torch.autocast(patterns.device.type, enabled=False):
            filled = (patterns @ torch.tensor(PATTERNS).to(patterns)).unsqueeze(3)
        proposed, listed = (
            torch.cat([1 - share, each[..., 1:].softmax(3) * share], 3)
            for each, share in zip(
                scores,
                (filled[:, :, :CANDIDATE_SLOTS], filled[:, :, CANDIDATE_SLOTS:]),
                strict=False,
            )
        )
        if not self._networks[0].forms:
            return proposed, listed, patterns, words
        traits, pointers = _means(map(PointerNetwork.describe, self._networks, members))
        phrases = pointers[:, :HEAD].argmax(3)
        return proposed, listed, patterns, words, traits, phrases, pointers[:, HEAD]


class SecondPass(_Pass):
    """From the chosen nodes to the probabilities of their boxes and edges."""

    def forward(
        self,
        words: Tensor,
        ends: Tensor,
        sbn: Tensor,
        bags: Tensor,
        nodes: Tensor,
        bars: Tensor,
        kinds: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`nodes` is a stacked `NodeBatch`. Returns the fields of `PairChances`.

        `bars` is added to the scores of roles, in the row that `kinds` gives each pair.
        """
        word, slot, label, candidate, padding = nodes.unbind()
        batch: Any = NodeBatch(word, slot, label, candidate, padding > 0)  # type: ignore[arg-type]
        unused = words.new_zeros(())
        parents, roles, in_target_box = _means(
            network.link(WordScores(words[n], ends, bags[n], unused, unused, unused, sbn), batch)
            for n, network in enumerate(self._networks)
        )
        weights = roles.clamp(-_RANGE, _RANGE).exp() * nn.functional.embedding(kinds, bars.exp())
        forward = weights.sum(3, keepdim=True)
        chances = weights * (1 + forward + forward.transpose(1, 2)).reciprocal()
        return parents.softmax(2), chances, in_target_box > 0


def _means(members: Iterable[Sequence[Tensor]]) -> list[Tensor]:
    sums: list[Tensor] = []
    for count, tensors in enumerate(members, 1):  # noqa: B007
        floats = [each.float() for each in tensors]
        sums = [a + b for a, b in zip(sums, floats, strict=True)] if sums else floats
    return [total / count for total in sums] if count > 1 else sums

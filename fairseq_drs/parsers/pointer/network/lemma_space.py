"""English lemmas as vectors, among which the words of any language find their neighbours."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.parsers.pointer.runtime import Near
from fairseq_drs.text.word_classes import LANGUAGES

_DIM = 128
_WHITENING = 0.75  # Between keeping the spread of each direction (0) and levelling it (1).
_FREQUENCY_BONUS = 0.04
_NEIGHBOURS = 6


class LemmaSpace(nn.Module):
    """Frozen vectors of English lemmas. A foreign word is centred on its language's mean."""

    centres: Tensor
    projection: Tensor
    lemmas: Tensor
    bonus: Tensor

    def __init__(self, lemmas: int, input_dim: int) -> None:
        super().__init__()
        dim = min(_DIM, input_dim)
        self.register_buffer("centres", torch.zeros(len(LANGUAGES), input_dim))
        self.register_buffer("projection", torch.zeros(input_dim, dim))
        self.register_buffer("lemmas", torch.zeros(lemmas, dim, dtype=torch.int8))
        self.register_buffer("bonus", torch.zeros(lemmas))

    @classmethod
    def fit(cls, lemmas: Tensor, uses: Sequence[int], centres: Mapping[str, Tensor]) -> LemmaSpace:
        """`lemmas` is (lemmas, input dim). `centres` has each language's mean word vector."""
        space = cls(*lemmas.shape)
        for language, centre in centres.items():
            space.centres[LANGUAGES.index(language)] = centre
        lemmas = lemmas - lemmas.mean(0)
        variances, directions = torch.linalg.eigh((lemmas.T @ lemmas).double() / len(lemmas))
        largest = slice(-space.projection.size(1), None)
        scales = variances[largest].clamp(min=1e-6) ** (-_WHITENING / 2)
        space.projection.copy_(directions[:, largest] * scales / scales.max())
        projected = lemmas @ space.projection
        space.lemmas.copy_((127 * functional.normalize(projected, p=torch.inf)).round())
        space.bonus.copy_(_FREQUENCY_BONUS * torch.tensor(uses).log1p())
        return space

    @cached_property
    def _directions(self) -> Tensor:
        return functional.normalize(self.lemmas.float()).T.contiguous()

    def cosines(self, words: Tensor, language: str, lemmas: Sequence[int] | None = None) -> Tensor:
        """Vectors (words, input dim) -> (words, lemmas)."""
        with torch.autocast(self.lemmas.device.type, enabled=False):
            centred = words.to(self.lemmas.device).float() - self.centres[LANGUAGES.index(language)]
            directions = self._directions if lemmas is None else self._directions[:, list(lemmas)]
            return functional.normalize(centred @ self.projection.float()) @ directions

    def nearest(self, words: Tensor, language: str) -> list[Near]:
        cosines = self.cosines(words, language)
        best = (cosines + self.bonus).topk(min(_NEIGHBOURS, len(self.bonus))).indices
        rows = zip(best.tolist(), cosines.gather(1, best).tolist(), strict=True)
        return [list(zip(*row, strict=True)) for row in rows]

"""Batches for training the head. Only the vectors of mentions are kept."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset, data_utils
from torch import Tensor

from fairseq_drs.parsers.anaphora.examples import AnaphorGroup, MarkedDocument


class AnaphoraDataset(FairseqDataset):
    """Groups of anaphors, each with the vectors of the mentions that it needs."""

    def __init__(self, documents: Iterable[MarkedDocument]) -> None:
        self._examples = [
            (example, each.table.vectors)
            for each in documents
            if each.table
            for example in each.examples()
        ]

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: int) -> tuple[AnaphorGroup, Tensor]:
        example, vectors = self._examples[index]
        return example, torch.from_numpy(vectors[example.window.rows])

    def size(self, index: int) -> int:
        return len(self._examples[index][0].window.rows)

    num_tokens = size

    def ordered_indices(self) -> np.ndarray:
        # A fixed order that mixes the corpora, so that a run that resumes has the same batches.
        with data_utils.numpy_seed(1):
            return np.random.permutation(len(self))

    def typical_vectors(self) -> Tensor:
        return torch.cat([self[n][1][:, 0] for n in range(0, len(self), len(self) // 200 + 1)])

    def collater(self, samples: Sequence[tuple[AnaphorGroup, Tensor]]) -> dict[str, Any]:
        if not samples:
            return {}
        windows, *columns = zip(*(example for example, _ in samples), strict=True)

        def joined(name: str, shifted_by: str | None = None) -> Tensor:
            sizes = (len(getattr(each, shifted_by)) if shifted_by else 0 for each in windows)
            shifted = zip(windows, accumulate(sizes, initial=0), strict=False)
            return torch.from_numpy(np.concatenate([getattr(w, name) + by for w, by in shifted]))

        inputs = {
            "vectors": torch.cat([vectors for _, vectors in samples]).float(),
            "mention_features": joined("mention_features"),
            "anaphors": joined("anaphors", "rows"),
            "context": joined("context", "rows"),
            "owners": joined("owners", "anaphors"),
            "antecedents": joined("antecedents", "rows"),
            "pair_features": joined("pair_features"),
        }
        labels = (torch.from_numpy(np.concatenate(each)) for each in columns)
        named = dict(zip(AnaphorGroup._fields[1:], labels, strict=True))
        return {"net_input": inputs, **named, "ntokens": len(inputs["vectors"])}

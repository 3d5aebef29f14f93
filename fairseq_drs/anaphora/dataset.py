"""Batches for training the head. Only the vectors of words that may refer are kept."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset, data_utils
from torch import Tensor

from fairseq_drs.anaphora.examples import AnaphorGroup, MarkedDocument


class AnaphoraDataset(FairseqDataset):
    """Groups of anaphors, each with the vectors of the words that it needs."""

    def __init__(
        self, documents: Sequence[MarkedDocument], vectors: Callable[[int], Tensor]
    ) -> None:
        """`vectors` gives those of a sentence, by its number among all the documents'."""
        self._examples: list[tuple[AnaphorGroup, Tensor]] = []
        firsts = accumulate((len(each.segments) for each in documents), initial=0)
        for first, labelled in zip(firsts, documents, strict=False):
            if examples := list(labelled.examples()):
                rows = [vectors(first + number) for number in range(len(labelled.segments))]
                kept = torch.stack([rows[w.segment][w.place] for w in labelled.document.words])
                self._examples += [(example, kept) for example in examples]

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: int) -> tuple[AnaphorGroup, Tensor]:
        example, vectors = self._examples[index]
        return example, vectors[example.pairs.words]

    def size(self, index: int) -> int:
        return len(self._examples[index][0].pairs.words)

    num_tokens = size

    def ordered_indices(self) -> np.ndarray:
        # A fixed order that mixes the corpora, so that a run that resumes has the same batches.
        with data_utils.numpy_seed(1):
            return np.random.permutation(len(self))

    def typical_vectors(self) -> Tensor:
        return torch.cat([self[n][1] for n in range(0, len(self), len(self) // 200 + 1)])

    def collater(self, samples: Sequence[tuple[AnaphorGroup, Tensor]]) -> dict[str, Any]:
        if not samples:
            return {}
        examples = [example for example, _ in samples]
        pairs = [example.pairs for example in examples]

        def joined(name: str, shifted_by: str | None = None) -> Tensor:
            sizes = (len(getattr(each, shifted_by)) if shifted_by else 0 for each in pairs)
            shifted = zip(pairs, accumulate(sizes, initial=0), strict=False)
            return torch.from_numpy(np.concatenate([getattr(p, name) + by for p, by in shifted]))

        inputs = {
            "vectors": torch.cat([vectors for _, vectors in samples]).float(),
            "word_features": joined("word_features"),
            "anaphors": joined("anaphors", "words"),
            "owners": joined("owners", "anaphors"),
            "antecedents": joined("antecedents", "words"),
            "pair_features": joined("pair_features"),
        }
        return {
            "net_input": inputs,
            "right": torch.from_numpy(np.concatenate([each.right for each in examples])),
            "known": torch.from_numpy(np.concatenate([each.known for each in examples])),
            "ntokens": len(inputs["vectors"]),
        }

"""Sources: the ways in which a model can see a sentence.

Each gives a value for each of its positions, and a last position for the end of the sentence.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.encoders.vector_cache import VectorCache
from fairseq_drs.text.sentences import Sentence


class Encoded(NamedTuple):
    """What one source gives for one sentence."""

    words: Sequence[int]  # The word at each position. The end counts as one more word.
    values: Tensor | None  # (positions, ...); None where the model computes them itself.


class Source:
    """One kind of input to a model, such as characters or an encoder's vectors."""

    padding = 0

    def load(self, folder: DataFolder, split: str, documents: Sequence[int]) -> None:
        """Get ready to encode these documents of a split."""

    def require_raw_text(self) -> None:
        """Raise a `DrsError` if a sentence that is typed in cannot be encoded."""

    def encode(self, sentence: Sentence) -> Encoded:
        raise NotImplementedError


def each_word(sentence: Sentence) -> range:
    """The word index of each position, for a source with one for each word and the end."""
    return range(len(sentence.words) + 1)


@dataclass
class ContextualVectors(Source):
    """A language model's vectors, from the cache if it has a folder and the sentence a split."""

    model: LanguageModel
    cache_folder: Path | None
    device: torch.device
    tuned: bool = False  # The model then computes its own, and only `reader` uses the cache.
    _caches: dict[str, VectorCache] = field(default_factory=dict)

    def load(self, folder: DataFolder, split: str, documents: Sequence[int]) -> None:
        if self.cache_folder is not None and not self.tuned:
            lines = [" ".join(sentence.readable.words) for sentence in folder.sentences(split)]
            self._caches[split] = VectorCache(self.cache_folder, self.model, lines)
            self._caches[split].fill(documents, self.device)

    def reader(self, lines: Sequence[str]) -> Callable[[int], Tensor]:
        """Gives the vectors of any of these tokenised lines, by its index."""
        if self.cache_folder is None:
            return lambda index: self.model.frozen_vectors([lines[index].split()], self.device)[0]
        cache = VectorCache(self.cache_folder, self.model, lines)
        cache.fill(range(len(lines)), self.device)
        return cache.__getitem__

    def encode(self, sentence: Sentence) -> Encoded:
        words: Sequence[int] = each_word(sentence)
        if self.model.pieces == "all":
            words = self.model.split(sentence.words).words
        if sentence.origin is None or self.cache_folder is None or self.tuned:
            return Encoded(words, None)
        split, index = sentence.origin
        return Encoded(words, self._caches[split][index])


def collate(sources: Mapping[str, Source], sentences: Sequence[Sentence]) -> dict[str, Any]:
    """A batch for each source, padded on the right.

    It has ``lengths`` (batch), ``words`` (batch, positions) and either ``values`` (batch,
    positions, ...) or the ``sentences`` from which the model computes them.
    """
    sentences = [sentence.readable for sentence in sentences]
    batches = {}
    for key, source in sources.items():
        encoded = [source.encode(sentence) for sentence in sentences]
        batch: dict[str, Any] = {
            "lengths": torch.tensor([len(words) for words, _ in encoded]),
            "words": pad_sequence([torch.tensor(words) for words, _ in encoded], batch_first=True),
        }
        if values := [values for _, values in encoded if values is not None]:
            batch["values"] = _pad(values, source.padding)
        else:
            batch["sentences"] = [list(sentence.words) for sentence in sentences]
        batches[key] = batch
    return batches


def _pad(tensors: Sequence[Tensor], padding: int) -> Tensor:
    shape = [max(sizes) for sizes in zip(*(tensor.shape for tensor in tensors), strict=True)]
    padded = tensors[0].new_full([len(tensors), *shape], padding)
    for row, tensor in zip(padded, tensors, strict=True):
        row[tuple(map(slice, tensor.shape))] = tensor
    return padded

"""ELMo vectors that were computed elsewhere, in one HDF5 file for each split."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.encoders.sources import Encoded, Source, each_word
from fairseq_drs.text.sentences import Sentence


class ElmoVectors(Source):
    """Reads ``SPLIT.hdf5`` in a folder, whose datasets are named by line number from 0."""

    def __init__(self, folder: Path, shape: tuple[int, int] | None) -> None:
        self._folder = folder
        if shape is None:
            with self._open("train") as file:
                first = self._layers(file, 0)
            shape = first.shape[0], first.shape[2]
        self.shape = shape  # Layers and dimensions.

    def _open(self, split: str) -> Any:
        path = self._folder / f"{split}.hdf5"
        try:
            import h5py

            return h5py.File(path, "r")
        except ImportError as error:
            raise DrsError("ELMo vectors need h5py: install fairseq-drs[elmo].") from error
        except OSError as error:
            cause = "it is not an HDF5 file" if path.exists() else "no such file"
            raise DrsError(f"{path}: cannot read the ELMo vectors of {split}: {cause}.") from error

    def _dataset(self, file: Any, index: int) -> Any:
        dataset = file.get(str(index))
        if len(getattr(dataset, "shape", ())) not in (2, 3):
            raise DrsError(
                f"{file.filename}: needs a dataset named '{index}', of shape "
                "(layers, tokens, dimensions) or (tokens, dimensions)."
            )
        return dataset

    def _layers(self, file: Any, index: int) -> np.ndarray:
        return np.array(self._dataset(file, index)[()], dtype=np.float32, ndmin=3)

    def load(self, folder: DataFolder, split: str, documents: Sequence[int]) -> None:
        sentences = folder.sentences(split)
        with self._open(split) as file:
            for index in documents:
                words = sentences[index].words
                found = (1, *self._dataset(file, index).shape)[-3:]
                if found != (expected := (self.shape[0], len(words), self.shape[1])):
                    raise DrsError(
                        f"{file.filename}: dataset '{index}' has (layers, tokens, dimensions) "
                        f"{found}, but {' '.join(words)!r} needs {expected}."
                    )

    def require_raw_text(self) -> None:
        raise DrsError(
            "this model needs precomputed ELMo vectors, which raw text cannot give. "
            "Prepare the sentences as a test set, and use fairseq-generate."
        )

    def encode(self, sentence: Sentence) -> Encoded:
        assert sentence.origin is not None
        split, index = sentence.origin
        with self._open(split) as file:
            layers = self._layers(file, index)[:, : len(sentence.words)]
        ended = np.pad(layers.swapaxes(0, 1), ((0, 1), (0, 0), (0, 0)))
        return Encoded(each_word(sentence), torch.from_numpy(ended))

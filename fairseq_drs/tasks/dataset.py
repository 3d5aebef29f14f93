"""A binarised split, with the sources that the models ask for."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from fairseq.data import (
    BaseWrapperDataset,
    Dictionary,
    LanguagePairDataset,
    TruncateDataset,
    data_utils,
)

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import SOURCE, TARGET, DataFolder, shape_of
from fairseq_drs.parsers.encoders.sources import Source, collate

_MOST_REPEATS = 100


def _fairseq_names(folder: DataFolder) -> dict[str, str]:
    """The name of each split after the `fairseq-preprocess` command that `prepare` prints."""
    tests = (split for split in folder.manifest.splits if split not in ("train", "dev"))
    return {"dev": "valid"} | {split: f"test{n or ''}" for n, split in enumerate(tests)}


def load_binarised(folder: DataFolder, name: str) -> tuple[str, Any, Any]:
    """The prepared split that was binarised as `name`, and its source and target indices."""
    names = _fairseq_names(folder)
    if name not in names and name in names.values() and name != "valid" and "test" not in names:
        splits = ", ".join(folder.manifest.splits)
        raise DrsError(f"{folder.path}: has no test set. Give --gen-subset one of {splits}.")
    name = names.get(name, name)
    sides = []
    for side in (SOURCE, TARGET):
        prefix = folder.path / f"{name}.{SOURCE}-{TARGET}.{side}"
        try:
            indices = data_utils.load_indexed_dataset(str(prefix))
        except (AssertionError, ValueError, KeyError, OSError, struct.error) as error:
            raise DrsError(
                f"{prefix}.idx or .bin: damaged. Run fairseq-preprocess again."
            ) from error
        if indices is None:
            known = sorted({path.name.split(".")[0] for path in folder.path.glob("*.idx")})
            raise DrsError(
                f"{prefix}.idx: no such file. Binarised splits there: {', '.join(known) or 'none'}."
                " Choose one with --gen-subset, or run fairseq-preprocess."
            )
        try:
            _ = len(indices) and indices[len(indices) - 1]
        except (ValueError, IndexError) as error:
            raise DrsError(f"{prefix}.bin: is cut short. Run fairseq-preprocess again.") from error
        sides.append(indices)
    shape = shape_of(*(indices.sizes - 1 for indices in sides))
    matching = [split for split, info in folder.manifest.splits.items() if info.shape == shape]
    if not matching:
        raise DrsError(
            f"{prefix}.idx: not binarised from the files that were prepared with this folder. "
            "Run fairseq-preprocess again, into a new folder."
        )
    usual = [split for split in matching if names.get(split, split) == name]
    return (usual or matching)[0], sides[0], sides[1]


class WholeDataset(BaseWrapperDataset):
    """Gives a document over ``--max-tokens`` a batch of its own, where fairseq would stop."""

    def batch_by_size(
        self,
        indices: np.ndarray,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        required_batch_size_multiple: int = 1,
    ) -> list[np.ndarray]:
        fits = self.dataset.num_tokens_vec(indices) <= (max_tokens or np.inf)
        batches = self.dataset.batch_by_size(
            indices[fits], max_tokens, max_sentences, required_batch_size_multiple
        )
        return [*batches, *indices[~fits].reshape(-1, 1)]


class DrsDataset(WholeDataset):
    """A split's documents. Indices count the whole split, even if only some parts are used."""

    for_training = False
    in_order = False
    seed = 1

    def __init__(
        self,
        folder: DataFolder,
        name: str,
        dictionaries: tuple[Dictionary, Dictionary],
        sources: Mapping[str, Source],
        max_target_length: int,
        parts: Sequence[str] = (),
        with_added: bool = False,
    ) -> None:
        self.split, source, target = load_binarised(folder, name)
        # The cut only spares the loss a position that the decoder lacks. Scores use gold DRSs.
        cut = TruncateDataset(target, max_target_length)
        super().__init__(
            LanguagePairDataset(
                source, source.sizes, dictionaries[0], cut, target.sizes, dictionaries[1]
            )
        )
        self.sentences = folder.sentences(self.split)
        self._parts = folder.parts(self.split)
        wanted = _documents_of(folder, self.split, parts)
        self.documents = [n for n in wanted if with_added or not self._parts[n].added]
        # Added documents have no target tokens, so batches are then measured in words.
        self._by_words = with_added and folder.has_added_parts
        self._writes_tokens = not with_added
        self._sources = sources
        for each in sources.values():
            each.load(folder, self.split, self.documents)

    def repeat(self, counts: str | None) -> None:
        """Repeat parts by `counts`, like ``gold=3,long=2?``. One with a ``?`` may be absent."""
        times, present = {}, {part.name for part in self._parts}
        for each in counts.split(",") if counts else ():
            name, _, count = each.removesuffix("?").partition("=")
            if not count.isdecimal() or not 0 < int(count) <= _MOST_REPEATS:
                raise DrsError(f"--repeat-parts {each}: give a part, = and 1 to {_MOST_REPEATS}.")
            if name not in present and not each.endswith("?"):
                raise DrsError(f"--repeat-parts: the training set has no part {name!r}.")
            times[name] = int(count)
        self.documents = [
            n for n in self.documents for _ in range(times.get(self._parts[n].name, 1))
        ]

    def batch_by_size(self, indices: np.ndarray, *args: Any, **kwargs: Any) -> list[np.ndarray]:
        if not self._by_words:
            return super().batch_by_size(indices, *args, **kwargs)
        words = LanguagePairDataset(self.dataset.src, self.dataset.src_sizes, self.dataset.src_dict)
        return WholeDataset(words).batch_by_size(indices, *args, **kwargs)

    def ordered_indices(self) -> np.ndarray:
        if self.in_order:
            return np.array(self.documents, np.int64)
        # The forks seed this by the epoch in which a run starts, so resuming would regroup batches.
        with data_utils.numpy_seed(self.seed + 1):
            if self._by_words or len(set(self.documents)) < len(self.documents):
                shuffled = np.random.permutation(self.documents)
                if self._writes_tokens:  # Padding a target costs far more than padding a source.
                    shuffled = shuffled[np.argsort(self.dataset.tgt_sizes[shuffled], kind="stable")]
                return shuffled[np.argsort(self.dataset.src_sizes[shuffled], kind="stable")]
            indices: np.ndarray = self.dataset.ordered_indices()
        return indices[np.isin(indices, self.documents)]

    def filter_indices_by_size(self, indices: np.ndarray, max_sizes: Any) -> Any:
        return self.dataset.filter_indices_by_size(indices, max_sizes)

    def collater(self, samples: list[dict[str, Any]]) -> dict[str, Any]:
        batch: dict[str, Any] = self.dataset.collater(samples)
        if batch:
            sentences = [self.sentences[index] for index in batch["id"].tolist()]
            batch["net_input"]["sources"] = collate(self._sources, sentences)
            batch["split"], batch["sentences"] = self.split, sentences
        return batch


def _documents_of(folder: DataFolder, split: str, wanted: Sequence[str]) -> list[int]:
    parts = folder.manifest.splits[split].parts
    if unknown := {name for name in wanted if name[-1:] != "?"} - {part.name for part in parts}:
        raise DrsError(
            f"{folder.path}: {split} has no part {min(unknown)!r}, "
            f"only {', '.join(dict.fromkeys(part.name for part in parts))}."
        )
    names = [part.name for part in folder.parts(split)]
    if not wanted:
        return list(range(len(names)))
    chosen = dict.fromkeys(name.removesuffix("?") for name in wanted)
    return [index for part in chosen for index, name in enumerate(names) if name == part]

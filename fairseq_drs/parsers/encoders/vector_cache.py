"""A frozen encoder's vectors, computed once and memory-mapped.

The cache is a folder of shards. Each is named by a digest of all that decides its content and
appears whole or not at all, so runs can share a cache, and a killed run loses one shard at most.
"""

import hashlib
import json
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor, distributed
from tqdm import tqdm

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import remove_leftovers, replacing
from fairseq_drs.parsers.encoders.language_model import FROZEN_DTYPE, LanguageModel

FORMAT_VERSION = 1
SHARD_DOCUMENTS = 1024
_STORED = np.dtype("<f2")
_OFFSET = np.dtype("<i8")

logger = logging.getLogger(__name__)


class VectorCache:
    """The vectors of one split. A shard holds each document's first row, then all the rows."""

    def __init__(self, folder: Path, model: LanguageModel, lines: Sequence[str]) -> None:
        """`lines` are the tokenised documents, with spaces between their words."""
        self._model = model
        self._lines = lines
        settings = [FORMAT_VERSION, model.identity, *map(list, model.layer_groups), model.pieces]
        settings += [str(FROZEN_DTYPE), "" if Path(model.name).is_dir() else model.name]
        self._folder = folder
        self._paths = [
            folder / hashlib.sha256(json.dumps([settings, shard]).encode()).hexdigest()[:32]
            for shard in map(self._shard_lines, range(-(-len(lines) // SHARD_DOCUMENTS)))
        ]

    def _shard_lines(self, shard: int) -> Sequence[str]:
        return self._lines[shard * SHARD_DOCUMENTS : (shard + 1) * SHARD_DOCUMENTS]

    def fill(self, documents: Iterable[int], device: torch.device) -> None:
        """Compute the vectors that these documents lack. Workers start at different shards."""
        needed = sorted({index // SHARD_DOCUMENTS for index in documents})
        missing = [shard for shard in needed if not self._is_whole(shard)]
        if not missing:
            return
        count = sum(len(self._shard_lines(shard)) for shard in missing)
        logger.info(
            f"caching the vectors of {count:,} documents in {self._folder}: about "
            f"{self._estimate_bytes(missing) / 1e6:,.0f} MB. --no-vector-cache does without."
        )
        rank, workers = 0, 1
        if distributed.is_available() and distributed.is_initialized():
            rank, workers = distributed.get_rank(), distributed.get_world_size()
        missing.sort(key=lambda shard: shard % workers != rank)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with tqdm(total=count, desc="encoder vectors", unit="doc", disable=rank > 0) as bar:
                for shard in missing:
                    with FileLock(f"{self._paths[shard]}.lock"):
                        if not self._is_whole(shard):
                            remove_leftovers(self._paths[shard])
                            self._write(shard, device)
                    bar.update(len(self._shard_lines(shard)))
        except OSError as error:
            raise DrsError(
                f"{self._folder}: cannot write the cache: {error.strerror}. "
                "Use --vector-cache FOLDER or --no-vector-cache."
            ) from error

    def _estimate_bytes(self, shards: Sequence[int]) -> float:
        lines = [line for shard in shards for line in self._shard_lines(shard)]
        sample = [line.split() for line in lines[:: max(1, len(lines) // 500)]]
        if self._model.pieces == "all":
            rows = sum(len(self._model.split(words).words) for words in sample)
        else:
            rows = sum(len(words) + 1 for words in sample)
        return rows / len(sample) * len(lines) * self._model.dimensions * _STORED.itemsize

    def _write(self, shard: int, device: torch.device) -> None:
        sentences = [line.split() for line in self._shard_lines(shard)]
        vectors = self._model.frozen_vectors(sentences, device)
        with replacing(self._paths[shard]) as scratch, open(scratch, "wb") as file:
            file.write(np.cumsum([0, *map(len, vectors)]).astype(_OFFSET).tobytes())
            file.write(torch.cat(vectors).cpu().numpy().astype(_STORED).tobytes())

    def _row_place(self, shard: int, row: int) -> int:
        header = (len(self._shard_lines(shard)) + 1) * _OFFSET.itemsize
        return header + int(row) * self._model.dimensions * _STORED.itemsize

    def _is_whole(self, shard: int) -> bool:
        path, header = self._paths[shard], self._row_place(shard, 0)
        if not path.is_file() or path.stat().st_size < header:
            return False
        (rows,) = np.fromfile(path, _OFFSET, 1, offset=header - _OFFSET.itemsize)
        return path.stat().st_size == self._row_place(shard, rows)

    def __getitem__(self, document: int) -> Tensor:
        # Mapping one document at a time keeps the cache's pages out of this process's memory.
        shard, index = divmod(document, SHARD_DOCUMENTS)
        path = self._paths[shard]
        start, end = np.fromfile(path, _OFFSET, 2, offset=index * _OFFSET.itemsize)
        shape = (end - start, self._model.dimensions)
        rows = np.memmap(path, _STORED, "r", self._row_place(shard, start), shape)
        return torch.from_numpy(np.array(rows))

"""The `Runtime` that runs a folder's ONNX files in ONNX Runtime."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.overlap import Later
from fairseq_drs.base.records import DamageError, checked, record_of
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.parsers.encoders import bundle
from fairseq_drs.parsers.encoders.batching import equal_lengths
from fairseq_drs.parsers.encoders.pieces import SHAPED, Pieces, Splitter, shapes_of, word_weights
from fairseq_drs.parsers.migration import heads
from fairseq_drs.parsers.model_folders.description import ENCODER, HEAD, WEIGHTS, Description
from fairseq_drs.parsers.pointer.arrays import CandidateBatch, NodeBatch
from fairseq_drs.parsers.pointer.parsing import PointerParser
from fairseq_drs.parsers.pointer.runtime import (
    WORDS,
    Allowed,
    LinkNodes,
    Near,
    PairChances,
    SlotChances,
)
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.parsers.pointer.traced import stored
from fairseq_drs.parsers.pointer.traced.session import Session
from fairseq_drs.text.wordnet import glosses

_PIECES_AT_ONCE = 192  # More would not fit a core's cache.


class OnnxRuntime:
    """The `Runtime` of a folder's ONNX files."""

    words_at_once = 800  # Few, so that Python's work soon overlaps theirs.

    def __init__(
        self, folder: Path, about: Description, onnx_files: stored.OnnxFiles, exact: bool
    ) -> None:
        self._pooling = checked(str, about.settings.get("lm_pieces"), "lm_pieces")
        try:
            tokenizer = Tokenizer.from_file(str(path := folder / ENCODER / bundle.TOKENIZER))
        except Exception as error:  # It raises just that.
            raise DrsError(f"{path}: cannot load this tokenizer: {error}") from error
        self._splitter = Splitter(tokenizer, self._pooling, onnx_files.positions)
        self._exact, weights = exact, bundle.read(folder / ENCODER)
        if exact or stored.QUICK_ENCODING not in onnx_files.weights:
            self._encode = Session(folder, onnx_files, stored.ENCODING, bundle.as_floats(weights))
        else:
            self._encode = Session(folder, onnx_files, stored.QUICK_ENCODING, weights)
        weights = bundle.read_arrays(folder / WEIGHTS)
        self._read = Session(folder, onnx_files, stored.READING, weights)
        self._link = Session(folder, onnx_files, stored.LINKING, weights)
        tables = [weights.get(f"{n}.network.features.weight") for n in range(about.members)]
        if any(table is None for table in tables):
            raise DamageError("it has more members than its weights")
        self._features = [np.asarray(table, np.float32) for table in tables]
        found = [weights.get(f"{n}.network.glosses.weight") for n in range(about.members)]
        self._glosses = [each.T.astype(np.float32) for each in found if each is not None]
        if self._glosses:
            glosses.table()

    def embed(self, sentences: Sequence[Sequence[str]]) -> Later[Sequence[np.ndarray]]:
        split = list(map(self._splitter.split, sentences))
        windows, running = [window for pieces in split for window in pieces.windows], []
        for batch in equal_lengths(list(map(len, windows)), lambda n: _PIECES_AT_ONCE // n):
            ids = np.array([windows[n] for n in batch])
            running.append((batch, self._encode.start(ids=ids, mask=np.ones_like(ids))))
        return partial(self._pooled, sentences, split, running)

    def _pooled(
        self,
        sentences: Sequence[Sequence[str]],
        split: Sequence[Pieces],
        running: Sequence[tuple[list[int], Later[list[np.ndarray]]]],
    ) -> list[np.ndarray]:
        states: dict[int, np.ndarray] = {}
        for batch, outputs in running:
            states.update(zip(batch, outputs()[0], strict=True))
        vectors, rest = [], (states.pop(n) for n in range(len(states)))
        for words, pieces in zip(sentences, split, strict=True):
            rows = word_weights(pieces, self._pooling) @ np.concatenate(
                [next(rest) for _ in pieces.windows]
            )
            shaped = self._pooling == SHAPED
            vectors.append(np.concatenate([rows, shapes_of(words)], 1) if shaped else rows)
        # Training read them in 16 bits, as torch's runtime does.
        return (
            [v.astype(np.float16).astype(np.float32) for v in vectors] if self._exact else vectors
        )

    def nearest(
        self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray], language: str
    ) -> list[Near]:
        raise DamageError("it has ONNX files, but ONNX export supports English only")

    def read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch, sbn: bool
    ) -> Later[tuple[SlotChances, LinkNodes]]:
        ends = np.array([len(rows) - 1 for rows in vectors])
        common = {"ends": ends, "sbn": np.full_like(ends, sbn), "bags": self._bags(candidates)}
        table, columns = candidates.table, np.array(candidates.columns)
        running = self._read.start(
            vectors=np.array(vectors), table=table, columns=columns, **common
        )

        def finish() -> tuple[SlotChances, LinkNodes]:
            words = (outputs := running()).pop(WORDS)
            return SlotChances.of(outputs), partial(self._linked, common | {"words": words})

        return finish

    def _bags(self, candidates: CandidateBatch) -> np.ndarray:
        """(members, candidates, dim): the sum of each one's features, and its gloss."""
        sizes = np.diff(candidates.offsets, append=len(candidates.features))
        order = np.argsort(-sizes, kind="stable")
        steps = np.arange(sizes.max(initial=0))[:, None]
        features = candidates.features.take(candidates.offsets[order] + steps, mode="clip")
        # With the longest first, each step adds to the start of a table that stays in the cache.
        counts = (sizes > steps).sum(1).tolist()
        bags = np.zeros((len(self._features), len(sizes), self._features[0].shape[1]), np.float32)
        for member_bags, table in zip(bags, self._features, strict=True):
            for numbers, count in zip(features, counts, strict=True):
                member_bags[:count] += table.take(numbers[:count], 0)
        bags = bags.take(np.argsort(order), 1)
        for member_bags, weights in zip(bags, self._glosses, strict=False):
            member_bags += glosses.vectors_of(candidates.synsets) @ weights
        return bags

    def _linked(
        self, read: bundle.Arrays, rows: list[int], nodes: NodeBatch, allowed: Allowed
    ) -> Later[PairChances]:
        of_rows = {
            "words": read["words"][:, rows],
            "ends": read["ends"][rows],
            "sbn": read["sbn"][rows],
        }
        inputs = {"nodes": np.stack(nodes), "bars": allowed.bars, "kinds": allowed.kinds}
        running = self._link.start(**inputs, **read | of_rows)
        return lambda: PairChances(*running())


def load_onnx(folder: Path, about: Description, exact: bool) -> PointerParser:
    """The parser of a model folder, run by ONNX Runtime."""
    onnx_files = record_of(stored.OnnxFiles, about.graphs, "graphs")
    setup = Setup.read(about.settings)
    resolver = None
    if about.anaphora:
        weights = {k.removeprefix("0."): v for k, v in bundle.read_arrays(folder / HEAD).items()}
        head = Session(folder, onnx_files, stored.HEAD, weights)
        resolver = heads.resolver_of(head.start, HeadSettings.read(about.anaphora))
    runtime = OnnxRuntime(folder, about, onnx_files, exact)
    return PointerParser(runtime, setup, get_release(about.release, about.notation), resolver)

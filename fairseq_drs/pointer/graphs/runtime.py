"""The `Runtime` that runs a folder's graphs in ONNX Runtime."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from fairseq_drs.anaphora.pairs import Pairs
from fairseq_drs.anaphora.resolver import Resolver
from fairseq_drs.anaphora.stored import HeadSettings
from fairseq_drs.drs.releases import get_release
from fairseq_drs.encoders import bundle
from fairseq_drs.encoders.batching import like_lengths
from fairseq_drs.encoders.pieces import SHAPED, Splitter, shapes_of, word_weights
from fairseq_drs.errors import BUGS, DrsError
from fairseq_drs.model_folders.description import DESCRIPTION, ENCODER, HEAD, WEIGHTS, Description
from fairseq_drs.pointer.arrays import CandidateBatch, NodeBatch, pad
from fairseq_drs.pointer.graphs import stored
from fairseq_drs.pointer.parsing import PointerParser
from fairseq_drs.pointer.runtime import Allowed, Link, Near, PairChances, SlotChances
from fairseq_drs.pointer.stored import Setup
from fairseq_drs.records import DamageError, checked, record_of

_PIECES_AT_ONCE = 192  # More would not fit a core's cache.
_SLOWER = ["BiasGeluFusion"]  # Its kernel takes twice as long as the two that it replaces.


class _Session:
    """It computes on one thread, and several may call it at once."""

    def __init__(
        self, folder: Path, graphs: stored.Graphs, name: str, weights: bundle.Arrays
    ) -> None:
        path, options = stored.path_of(folder, name), onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        # Its pools would grow with each new shape of batch, and never shrink.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            arrays = {n: weights[n] for n in graphs.weights[name]}
            arrays |= {n: a.astype(np.float32) for n, a in arrays.items() if a.dtype == np.float16}
            values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays.values()))
            options.add_external_initializers(list(arrays), values)
            self._session = onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER
            )
        except KeyError as error:
            raise DrsError(f"{folder}: its weights do not fit {DESCRIPTION}.") from error
        except BUGS:
            raise
        except Exception as error:  # Its errors have no common class.
            raise DrsError(f"{path}: cannot load this graph. Export the model again.") from error
        self._names = {each.name for each in self._session.get_inputs()}

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        """A graph lacks an input that its network ignores."""
        outputs: list[np.ndarray] = self._session.run(None, {n: inputs[n] for n in self._names})
        return outputs


class GraphRuntime:
    def __init__(
        self, folder: Path, about: Description, graphs: stored.Graphs, exact: bool
    ) -> None:
        self._pooling = checked(str, about.settings.get("lm_pieces"), "lm_pieces")
        self._joint, self._padding = about.settings.get("network_version", 1) > 1, graphs.padding
        try:
            tokenizer = Tokenizer.from_file(str(path := folder / ENCODER / bundle.TOKENIZER))
        except Exception as error:  # It raises just that.
            raise DrsError(f"{path}: cannot load this tokenizer: {error}") from error
        self._splitter = Splitter(tokenizer, self._pooling, graphs.positions)
        self._exact, weights = exact, bundle.read(folder / ENCODER)
        if exact or stored.QUICK_ENCODING not in graphs.weights:
            self._encode = _Session(folder, graphs, stored.ENCODING, bundle.as_floats(weights))
        else:
            self._encode = _Session(folder, graphs, stored.QUICK_ENCODING, weights)
        weights = bundle.read_arrays(folder / WEIGHTS)
        self._read = _Session(folder, graphs, stored.READING, weights)
        self._link = _Session(folder, graphs, stored.LINKING, weights)
        tables = [weights.get(f"{n}.network.features.weight") for n in range(about.members)]
        if any(table is None for table in tables):
            raise DamageError("it has more members than its weights")
        self._features = [np.asarray(table, np.float32) for table in tables]

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        split = list(map(self._splitter.split, sentences))
        windows = [np.array(window) for pieces in split for window in pieces.windows]
        states: dict[int, np.ndarray] = {}
        for batch in like_lengths(list(map(len, windows)), lambda n: _PIECES_AT_ONCE // n, 0.97):
            ids = pad([windows[n] for n in batch], -1)
            (found,) = self._encode(ids=np.where(ids < 0, self._padding, ids), mask=(ids >= 0) * 1)
            states |= {n: rows[: len(windows[n])] for n, rows in zip(batch, found, strict=True)}
        vectors, rest = [], (states.pop(n) for n in range(len(windows)))
        for words, pieces in zip(sentences, split, strict=True):
            rows = word_weights(pieces, self._pooling) @ np.vstack(
                [next(rest) for _ in pieces.windows]
            )
            vectors.append(np.hstack([rows, shapes_of(words)]) if self._pooling == SHAPED else rows)
        # Training read them in 16 bits, as torch's runtime does.
        return (
            [v.astype(np.float16).astype(np.float32) for v in vectors] if self._exact else vectors
        )

    def nearest(
        self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray], language: str
    ) -> list[Near]:
        raise DamageError("it has graphs, which only a model of English can")

    def read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch, sbn: bool
    ) -> tuple[SlotChances, Link]:
        ends = np.array([len(rows) - 1 for rows in vectors])
        padded = np.zeros((len(vectors), ends.max() + 1, vectors[0].shape[1]), np.float32)
        for row, rows in zip(padded, vectors, strict=True):
            row[: len(rows)] = rows
        common = {"ends": ends, "sbn": np.full_like(ends, sbn), "bags": self._bags(candidates)}
        table, columns = np.stack(candidates[:5]), np.array(candidates.columns)
        *chances, words = self._read(vectors=padded, table=table, columns=columns, **common)
        return SlotChances.of(chances, self._joint), partial(
            self._linked, common | {"words": words}
        )

    def _bags(self, candidates: CandidateBatch) -> np.ndarray:
        """(members, candidates, dim): the sum of each one's features."""
        sizes = np.diff(candidates.offsets, append=len(candidates.features))
        order = np.argsort(-sizes, kind="stable")
        steps = np.arange(sizes.max(initial=0))[:, None]
        features = candidates.features.take(candidates.offsets[order] + steps, mode="clip")
        # With the longest first, each step adds to the start of a table that stays in the cache.
        counts = (sizes > steps).sum(1).tolist()
        bags = np.zeros((len(self._features), len(sizes), self._features[0].shape[1]), np.float32)
        for own, table in zip(bags, self._features, strict=True):
            for numbers, count in zip(features, counts, strict=True):
                own[:count] += table.take(numbers[:count], 0)
        return bags.take(np.argsort(order), 1)

    def _linked(
        self, read: bundle.Arrays, rows: list[int], nodes: NodeBatch, allowed: Allowed
    ) -> PairChances:
        own = {
            "words": read["words"][:, rows],
            "ends": read["ends"][rows],
            "sbn": read["sbn"][rows],
        }
        inputs = {"nodes": np.stack(nodes), "bars": allowed.bars, "kinds": allowed.kinds}
        return PairChances(*self._link(**inputs, **read | own))


def load_graphs(folder: Path, about: Description, exact: bool) -> PointerParser:
    graphs, setup = record_of(stored.Graphs, about.graphs, "graphs"), Setup.read(about.settings)
    resolver = None
    if about.anaphora:
        weights = {k.removeprefix("0."): v for k, v in bundle.read_arrays(folder / HEAD).items()}
        head = _Session(folder, graphs, stored.HEAD, weights)

        def score(vectors: np.ndarray, pairs: Pairs) -> np.ndarray:
            return head(vectors=vectors, **pairs._asdict())[0]

        resolver = Resolver(score, HeadSettings.read(about.anaphora))
    runtime = GraphRuntime(folder, about, graphs, exact)
    return PointerParser(runtime, setup, get_release(about.release, about.notation), resolver)

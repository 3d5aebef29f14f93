"""From ``--sources`` to the embedders of each encoder, and the target embeddings."""

import logging
import re
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import TAG_LAYERS, TARGET
from fairseq_drs.parsers.encoders.elmo import ElmoVectors
from fairseq_drs.parsers.encoders.embedders import Embedder, LayerMix
from fairseq_drs.parsers.encoders.word_vectors import read_word_vectors
from fairseq_drs.parsers.sequence.dictionaries import DrsDictionary
from fairseq_drs.parsers.sequence.embedders import (
    CharCnn,
    EmbeddingTable,
    JoinedEmbedders,
    SymbolEmbedder,
)
from fairseq_drs.parsers.sequence.inputs import SymbolInputs

MAX_ENCODERS = 3
SOURCES = ("lm", "elmo", "word", "glove", "fasttext", "piece", "char", "charcnn", *TAG_LAYERS)
_WORDS = re.compile(r'"?([a-z0-9][a-z0-9_~-]*)(?:"|\.[nvar]\.\d+)?')

logger = logging.getLogger(__name__)


def parse_sources(args: Namespace) -> list[list[str]]:
    """``lm+sem,char`` is two encoders, the first of which joins tags to a language model."""
    encoders = [[name.strip() for name in group.split("+")] for group in args.sources.split(",")]
    problem = f"at most {MAX_ENCODERS} encoders fit" if len(encoders) > MAX_ENCODERS else None
    finer_than_words = {"char", "piece", *(["lm"] if args.lm_pieces == "all" else [])}
    for names in encoders:
        if unknown := [name for name in names if name not in SOURCES]:
            problem = f"{unknown[0]!r} is not one of {', '.join(SOURCES)}"
        elif late := finer_than_words.intersection(names[1:]):
            problem = f"{min(late)} is not word by word, so it must come first in its encoder"
            problem += "; charcnn joins characters to words" if "char" in late else ""
    if problem:
        raise DrsError(f"--sources {args.sources}: {problem}.")
    return encoders


def _words_in(symbol: str) -> list[str]:
    """The words of a concept, a name or a number. Roles, operators and variables have none."""
    found = _WORDS.fullmatch(symbol)
    return re.split("[_~-]", found[1]) if found else []


class EmbedderFactory:
    """Builds embedders, and records in `args` what rebuilding them from a checkpoint needs."""

    def __init__(self, args: Namespace, inputs: SymbolInputs, scale: float) -> None:
        self._args = args
        self._inputs = inputs
        self._scale = scale
        self._fresh = not getattr(args, "from_checkpoint", False)

    def encoder_inputs(self) -> list[JoinedEmbedders]:
        return [
            JoinedEmbedders([self._embedder(name) for name in names])
            for names in parse_sources(self._args)
        ]

    def target_table(self) -> nn.Embedding:
        """The target embeddings. With ``--target-glove``, those of concepts start from GloVe."""
        args, dictionary = self._args, self._inputs.dictionary(TARGET)
        if not (args.target_glove and self._fresh):
            return self._table(dictionary, args.target_embed_dim)
        table = self._pretrained(
            args.target_glove, dictionary, lambda s: [s] if s.islower() and s[0].isalpha() else []
        )
        if table.embedding_dim != args.target_embed_dim:
            raise DrsError(
                f"{args.target_glove}: has {table.embedding_dim} dimensions, "
                f"but --target-embed-dim is {args.target_embed_dim}."
            )
        return table

    def start_output(self, output: nn.Linear, length: float) -> None:
        """With ``--output-glove``, the rows of concepts and names start from their words' vectors.

        What the decoder learns about frequent words then carries over to rare ones. The vectors are
        centred, scaled to `length`, and turned at random into the layer's own dimensions.
        """
        if not (self._fresh and (path := getattr(self._args, "output_glove", None))):
            return
        symbols = self._inputs.dictionary(TARGET).symbols
        spelled = {row: words for row, s in enumerate(symbols) if (words := _words_in(s))}
        dim, vectors = read_word_vectors(path, {w for words in spelled.values() for w in words})
        rows = [row for row, words in spelled.items() if vectors.keys() >= set(words)]
        found = torch.from_numpy(
            np.array([sum(map(vectors.__getitem__, spelled[r])) for r in rows])
        )
        found = functional.normalize(found.view(-1, dim))
        turn = nn.init.orthogonal_(torch.empty(dim, output.in_features))
        output.weight.data[rows] = length * functional.normalize((found - found.mean(0)) @ turn)
        logger.info(f"{path}: starts {len(rows):,} of the output layer's {len(symbols):,} rows")

    def _embedder(self, name: str) -> Embedder:
        args = self._args
        if name == "lm":
            return self._inputs.language_model(args)
        if name == "elmo":
            return self._elmo()
        if name in ("glove", "fasttext"):
            return self._word_vectors(name)
        dictionary = self._inputs.symbols(name)
        if name == "charcnn":
            table = self._table(dictionary, args.charcnn_embed_dim)
            return CharCnn(name, table, args.charcnn_filters, args.charcnn_widths)
        sizes = {"char": args.char_embed_dim, **dict.fromkeys(TAG_LAYERS, args.tag_embed_dim)}
        table = self._table(dictionary, sizes.get(name, args.word_embed_dim))
        return SymbolEmbedder(name, table)

    def _table(self, dictionary: DrsDictionary, dim: int) -> nn.Embedding:
        limit = self._args.embed_max_norm
        return EmbeddingTable(len(dictionary), dim, dictionary.pad(), self._scale, limit)

    def _elmo(self) -> Embedder:
        folder = self._inputs.path_in(self._args, "elmo")
        source = ElmoVectors(Path(folder), getattr(self._args, "elmo_shape", None))
        self._inputs.sources.setdefault(key := f"elmo {folder}", source)
        layers, dim = self._args.elmo_shape = source.shape
        return LayerMix(key, dim, layers)

    def _word_vectors(self, name: str) -> Embedder:
        dictionary = self._inputs.symbols("word")
        if self._fresh:
            table = self._pretrained(
                self._inputs.path_in(self._args, name), dictionary, lambda s: [s, s.lower()]
            )
            setattr(self._args, f"{name}_dim", table.embedding_dim)
        else:
            table = self._table(dictionary, getattr(self._args, f"{name}_dim"))
        return SymbolEmbedder("word", table)

    def _pretrained(
        self, path: str, dictionary: DrsDictionary, spellings: Callable[[str], list[str]]
    ) -> nn.Embedding:
        """A table whose rows start from the first of a symbol's spellings that the file has."""
        rows = [spellings(symbol) for symbol in dictionary.symbols[dictionary.nspecial :]]
        dim, vectors = read_word_vectors(path, {word for words in rows for word in words})
        table = self._table(dictionary, dim)
        for row, words in enumerate(rows, dictionary.nspecial):
            if found := [vectors[word] for word in words if word in vectors]:
                table.weight.data[row] = torch.from_numpy(found[0])
        logger.info(f"{path}: {len(vectors):,} vectors used for {len(rows):,} symbols")
        return table

"""From ``--sources`` to the embedders of each encoder, and the target embeddings."""

from __future__ import annotations

import logging
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import torch
from torch import nn

from fairseq_drs.data.dictionaries import DrsDictionary
from fairseq_drs.data.elmo import ElmoVectors
from fairseq_drs.data.folder import TAG_LAYERS, TARGET
from fairseq_drs.data.inputs import Inputs
from fairseq_drs.data.language_model import MIX, LanguageModel
from fairseq_drs.data.locations import portable, resolved
from fairseq_drs.data.word_vectors import read_word_vectors
from fairseq_drs.errors import DrsError
from fairseq_drs.modules import embedders

MAX_ENCODERS = 3
SOURCES = ("lm", "elmo", "word", "glove", "fasttext", "piece", "char", "charcnn", *TAG_LAYERS)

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


class EmbedderFactory:
    """Builds embedders, and records in `args` what rebuilding them from a checkpoint needs."""

    def __init__(self, args: Namespace, inputs: Inputs, scale: float) -> None:
        self._args = args
        self._inputs = inputs
        self._scale = scale
        self._fresh = not getattr(args, "from_checkpoint", False)

    def encoder_inputs(self) -> list[embedders.JoinedEmbedders]:
        return [
            embedders.JoinedEmbedders([self._embedder(name) for name in names])
            for names in parse_sources(self._args)
        ]

    def target_table(self) -> nn.Embedding:
        """With ``--target-glove``, concepts start from GloVe. Roles and operators do not."""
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

    def _embedder(self, name: str) -> embedders.Embedder:
        args = self._args
        if name == "lm":
            return self.language_model()
        if name == "elmo":
            return self._elmo()
        if name in ("glove", "fasttext"):
            return self._word_vectors(name)
        dictionary = self._inputs.symbols(name)
        if name == "charcnn":
            table = self._table(dictionary, args.charcnn_embed_dim)
            return embedders.CharCnn(name, table, args.charcnn_filters, args.charcnn_widths)
        sizes = {"char": args.char_embed_dim, **dict.fromkeys(TAG_LAYERS, args.tag_embed_dim)}
        table = self._table(dictionary, sizes.get(name, args.word_embed_dim))
        return embedders.SymbolEmbedder(name, table)

    def _table(self, dictionary: DrsDictionary, dim: int) -> nn.Embedding:
        limit = self._args.embed_max_norm
        return embedders.EmbeddingTable(len(dictionary), dim, dictionary.pad(), self._scale, limit)

    def _path(self, name: str) -> str:
        """The path in flag `name`, which from here on is stored relative to the data."""
        data, path = self._inputs.folder.path, getattr(self._args, name)
        if path is None:
            raise DrsError(f"the source {name} needs --{name} to say where its vectors are.")
        setattr(self._args, name, portable(path, data))
        return resolved(path, data)

    def language_model(self) -> embedders.Embedder:
        args = self._args
        local = Path(resolved(args.lm, self._inputs.folder.path)).is_dir()
        name = self._path("lm") if local else resolved(args.lm, self._inputs.folder.path)
        wanted = LanguageModel(name, args.lm_revision, args.lm_layers, args.lm_pieces)
        key, model = self._inputs.contextual(wanted, frozen=not args.tune_lm)
        embedder: embedders.Embedder
        if args.tune_lm:
            network = model.load_network()
            embedder = embedders.TunedEmbedder(key, model.dimensions, network, model.vectors)
        else:
            embedder = embedders.FrozenEmbedder(key, model.dimensions, model.frozen_vectors)
            if vars(args).setdefault("lm_identity", model.identity) != model.identity:
                logger.warning(
                    f"{name} is not the encoder that this model was trained with "
                    f"({model.identity}, not {args.lm_identity}), so its results may differ."
                )
        if model.layers != MIX:
            return embedder
        layers = len(model.layer_groups)
        return embedders.LayerMix(key, model.dimensions // layers, layers, embedder)

    def _elmo(self) -> embedders.Embedder:
        folder = self._path("elmo")
        source = ElmoVectors(Path(folder), getattr(self._args, "elmo_shape", None))
        self._inputs.sources.setdefault(key := f"elmo {folder}", source)
        layers, dim = self._args.elmo_shape = source.shape
        return embedders.LayerMix(key, dim, layers)

    def _word_vectors(self, name: str) -> embedders.Embedder:
        dictionary = self._inputs.symbols("word")
        if self._fresh:
            table = self._pretrained(self._path(name), dictionary, lambda s: [s, s.lower()])
            setattr(self._args, f"{name}_dim", table.embedding_dim)
        else:
            table = self._table(dictionary, getattr(self._args, f"{name}_dim"))
        return embedders.SymbolEmbedder("word", table)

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

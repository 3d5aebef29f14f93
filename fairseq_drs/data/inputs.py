"""The dictionaries and sources that the models of one run have asked a data folder for."""

from __future__ import annotations

from pathlib import Path

import torch

from fairseq_drs.data import sources
from fairseq_drs.data.dictionaries import DrsDictionary
from fairseq_drs.data.folder import SOURCE, TARGET, DataFolder
from fairseq_drs.data.language_model import LanguageModel
from fairseq_drs.data.tag_source import Tags, require_layer
from fairseq_drs.errors import DrsError


class Inputs:
    """The models of an ensemble share each source that they have in common."""

    def __init__(self, folder: DataFolder, vector_cache: Path | None, cpu: bool) -> None:
        self.folder = folder
        self.sources: dict[str, sources.Source] = {}
        self.dictionaries: dict[str, DrsDictionary] = {}
        self.device = torch.device("cuda" if torch.cuda.is_available() and not cpu else "cpu")
        self._vector_cache = vector_cache

    def dictionary(self, name: str) -> DrsDictionary:
        if name not in self.dictionaries:
            path = self.folder.dictionary_file(name)
            if name in (SOURCE, TARGET) and not path.exists():
                raise DrsError(f"{path}: no such file. Run fairseq-preprocess on this data.")
            self.dictionaries[name] = DrsDictionary.read(path)
        return self.dictionaries[name]

    def symbols(self, name: str) -> DrsDictionary:
        """Add the source `name`, which is made of symbols, and return their dictionary."""
        source: sources.Symbols
        if name == "word":
            source = sources.Symbols(self.dictionary(SOURCE))
        elif name == "char":
            source = sources.Characters(self.dictionary("char"))
        elif name == "charcnn":
            source = sources.Spellings(self.dictionary("char"))
        elif name == "piece":
            if self.folder.manifest.source_units == "word":
                raise DrsError(
                    f"{self.folder.path}: has no source subwords. Prepare it with "
                    "--source-units wordpiece or sentencepiece."
                )
            source = sources.Pieces(self.dictionary("piece"), self.folder.subwords(SOURCE))
        else:
            require_layer(self.folder, name, "train")
            source = Tags(self.dictionary(name), name, self.folder, self.device)
        self.sources.setdefault(name, source)
        return source.dictionary

    def contextual(self, model: LanguageModel, frozen: bool) -> tuple[str, LanguageModel]:
        """Add a language model as a source. Returns its key, and the copy that is shared."""
        key = f"{model}, frozen={frozen}"
        cache = self._vector_cache if frozen else None
        source = self.sources.setdefault(key, sources.ContextualVectors(model, cache, self.device))
        assert isinstance(source, sources.ContextualVectors)
        return key, source.model

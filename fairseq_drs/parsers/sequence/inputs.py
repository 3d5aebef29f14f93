"""The inputs of a run, with the dictionaries and the sources of symbols."""

from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import SOURCE, TARGET, DataFolder
from fairseq_drs.parsers.encoders.inputs import Inputs
from fairseq_drs.parsers.sequence import sources
from fairseq_drs.parsers.sequence.dictionaries import DrsDictionary
from fairseq_drs.parsers.sequence.subwords import subwords_of
from fairseq_drs.parsers.sequence.tag_source import Tags, require_layer


class SymbolInputs(Inputs):
    """A data folder's inputs, with the dictionaries that sequence models need."""

    def __init__(self, folder: DataFolder, vector_cache: Path | None, cpu: bool) -> None:
        super().__init__(folder, vector_cache, cpu)
        self.dictionaries: dict[str, DrsDictionary] = {}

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
            source = sources.CharacterSource(self.dictionary("char"))
        elif name == "charcnn":
            source = sources.SpellingSource(self.dictionary("char"))
        elif name == "piece":
            if self.folder.manifest.source_units == "word":
                raise DrsError(
                    f"{self.folder.path}: has no source subwords. Prepare it with "
                    "--source-units wordpiece or sentencepiece."
                )
            source = sources.PieceSource(self.dictionary("piece"), subwords_of(self.folder, SOURCE))
        else:
            require_layer(self.folder, name, "train")
            source = Tags(self.dictionary(name), name, self.folder, self.device)
        self.sources.setdefault(name, source)
        return source.dictionary

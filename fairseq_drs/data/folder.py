"""A data folder: what `prepare` writes, and what travels with it through binarisation."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import replacing, write_lines
from fairseq_drs.base.records import DamageError, record_of, versioned
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.corpus import files, layouts
from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.releases import Release, get_release
from fairseq_drs.text.sentences import Sentence

FORMAT_VERSION = 4
MANIFEST = "drs.json"
SOURCE, TARGET = "src", "tgt"
TAG_LAYERS = ("pos", "sem", "lem", "dep", "ccg")
TAGGER_LAYERS = ("sem", "ccg")  # Those of the PMB that a tagger can learn.
ADDED = "added"  # The suffix of the file with the labels of added documents, one a line.
COREFERENCE = "coref"  # And of that with the documents for a head for anaphora.


@dataclass(frozen=True)
class Part:
    """Consecutive documents of a split that came from one file.

    An `added` part has its labels in a file of their own, and only `drs_pointer` learns from it.
    """

    name: str
    language: str
    documents: int
    added: bool = False


@dataclass
class Split:
    """What a data folder records of one split."""

    parts: list[Part]
    shape: str  # A digest of the lines' lengths, by which a binarised split is recognised.
    tags: dict[str, str] = field(default_factory=dict)  # Each tag layer, and where it came from.

    def __len__(self) -> int:
        return sum(part.documents for part in self.parts)


@dataclass
class Manifest:
    """The content of ``drs.json``."""

    release: str
    splits: dict[str, Split]
    source_units: str = "word"
    target_units: str = "word"
    notation: str = "relative"
    tokenizer: str = "moses"
    second_release: str | None = None  # That of added DRSs in the other notation.
    coreference: int = 0  # The number of documents with it.
    format_version: int = FORMAT_VERSION


def shape_of(source_lengths: Iterable[int], target_lengths: Iterable[int]) -> str:
    """A digest of a split's lengths, which is the same before and after binarising."""
    lengths = [[int(length) for length in side] for side in (source_lengths, target_lengths)]
    return hashlib.sha256(json.dumps(lengths).encode()).hexdigest()[:16]


@dataclass
class DataFolder:
    """A folder from `prepare` or from ``fairseq-preprocess``."""

    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: Path) -> DataFolder:
        file = path / MANIFEST
        if not file.is_file():
            raise DrsError(
                f"{file}: no such file. Make the folder with `fairseq-drs prepare`, then "
                "`fairseq-preprocess --user-dir fairseq_drs --task drs_parsing`."
            )
        try:
            fields = versioned("\n".join(read_lines(file)), file, FORMAT_VERSION)
            return cls(path, record_of(Manifest, fields))
        except DamageError as error:
            raise DrsError(f"{file}: damaged ({error}). Prepare the data again.") from error

    def save_manifest(self) -> None:
        self.manifest.format_version = FORMAT_VERSION
        write_lines(self.path / MANIFEST, [json.dumps(asdict(self.manifest), indent=2)])

    @property
    def release(self) -> Release:
        return get_release(self.manifest.release, SBN if self.manifest.notation == SBN else CLAUSES)

    @property
    def releases(self) -> list[Release]:
        """The folder's release, and any second one in the other notation."""
        second = self.manifest.second_release
        other = CLAUSES if self.release.notation == SBN else SBN
        return [self.release, *([get_release(second, other)] if second else [])]

    @property
    def has_added_parts(self) -> bool:
        return any(part.added for part in self.manifest.splits["train"].parts)

    def added_labels(self) -> list[str]:
        """A line of JSON for each added document. Those come last in the training set."""
        lines = list(read_lines(self.file("train", ADDED))) if self.has_added_parts else []
        if len(lines) != sum(part.added for part in self.parts("train")):
            raise DrsError(f"{self.file('train', ADDED)}: is cut short. Prepare the data again.")
        return lines

    def coreference(self) -> list[str]:
        """A line of JSON for each document."""
        if not self.manifest.coreference:
            raise DrsError(f"{self.path}: has no coreference. Prepare it with --coreference.")
        path = self.file("train", COREFERENCE)
        if len(lines := list(read_lines(path))) != self.manifest.coreference:
            raise DrsError(f"{path}: is cut short. Prepare the data again.")
        return lines

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(part.language for part in self.manifest.splits["train"].parts))

    def parts(self, split: str) -> list[Part]:
        """The part of each document."""
        return [part for part in self.manifest.splits[split].parts for _ in range(part.documents)]

    def file(self, split: str, suffix: str) -> Path:
        return self.path / f"{split}.{suffix}"

    def dictionary_file(self, name: str) -> Path:
        return self.path / f"dict.{name}.txt"

    def write_dictionary(self, name: str, counts: Counter[str]) -> None:
        """Write symbols and their counts as a fairseq dictionary, without its special symbols."""
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        reserved = ("<s>", "<pad>", "</s>", "<unk>")
        lines = (f"{symbol} {count}" for symbol, count in ranked if symbol not in reserved)
        write_lines(self.dictionary_file(name), lines)

    def units(self, side: str) -> str:
        return self.manifest.source_units if side == SOURCE else self.manifest.target_units

    def subword_file(self, side: str) -> Path:
        return self.path / f"subwords.{side}.model"

    def tagger_file(self, layer: str) -> Path:
        return self.path / (
            "tagger.safetensors" if layer == "sem" else f"tagger.{layer}.safetensors"
        )

    def lines(self, split: str, suffix: str) -> list[str]:
        lines = list(read_lines(self.file(split, suffix)))
        self._check_count(split, suffix, len(lines))
        return lines

    def sentences(self, split: str) -> list[Sentence]:
        columns = (self.lines(split, "raw"), self.lines(split, SOURCE), self.parts(split))
        return [
            Sentence(text, words.split(), (split, index), part.language)
            for index, (text, words, part) in enumerate(zip(*columns, strict=True))
        ]

    def stream_gold(self, split: str) -> Iterator[Drs]:
        path = self.file(split, "clf")
        if self.manifest.notation == SBN:
            return layouts.read_lines(read_lines(path))
        return files.stream(path)

    def gold(self, split: str) -> list[Drs]:
        drss = list(self.stream_gold(split))
        self._check_count(split, "clf", len(drss))
        return drss

    def _check_count(self, split: str, suffix: str, count: int) -> None:
        if count != (expected := len(self.manifest.splits[split])):
            raise DrsError(
                f"{self.file(split, suffix)}: has {count:,} documents, but was prepared with "
                f"{expected:,}. Prepare the data again."
            )

    def files(self) -> list[Path]:
        """All that were prepared or binarised here. A user may keep others beside them."""
        suffixes = ("raw", SOURCE, TARGET, "clf", ADDED, COREFERENCE, *TAG_LAYERS)
        paths = [self.file(split, end) for split in self.manifest.splits for end in suffixes]
        patterns = (
            MANIFEST,
            "tagger*.safetensors",
            "dict.*.txt",
            "subwords.*.model",
            f"*.{SOURCE}-{TARGET}.*",
        )
        return paths + [path for pattern in patterns for path in self.path.glob(pattern)]

    def copy_to(self, destination: Path) -> None:
        """Copy all that training and generation need besides the binarised files."""
        if destination.resolve() == self.path.resolve():
            return
        paths = [self.subword_file(SOURCE), self.subword_file(TARGET)]
        paths += map(self.tagger_file, TAGGER_LAYERS)
        paths += [self.dictionary_file(name) for name in ("char", "piece", *TAG_LAYERS)]
        paths += [self.file("train", suffix) for suffix in (ADDED, COREFERENCE)]
        for name, split in self.manifest.splits.items():
            paths += [self.file(name, suffix) for suffix in ("raw", SOURCE, "clf", *split.tags)]
        for path in [*paths, self.path / MANIFEST]:
            if path.exists():
                with replacing(destination / path.name) as scratch:
                    shutil.copyfile(path, scratch)

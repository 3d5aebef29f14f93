"""The part of `prepare` that is about tokens: the targets, subwords and their dictionaries."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from fairseq_drs.base.outputs import write_lines
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.folder import SOURCE, TARGET, DataFolder
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.sequence.subwords import SUBWORDS, subwords_of
from fairseq_drs.parsers.sequence.target import tokens_of

SPACE = "▁"  # Stands between words in a sequence of characters.


class SequenceTokens:
    """How `prepare` writes targets for the sequence models."""

    def of(self, drs: Drs, release: Release) -> list[str]:
        return tokens_of(drs, release)

    def split_into_units(self, folder: DataFolder, splits: Iterable[str], size: int) -> None:
        _learn_vocabularies(folder, size)
        subwords = subwords_of(folder, TARGET)
        for path in (folder.file(split, TARGET) for split in splits):
            write_lines(path, (" ".join(subwords.split(line.split())) for line in read_lines(path)))


def _learn_vocabularies(folder: DataFolder, size: int) -> None:
    counts: dict[str, Counter[str]] = {SOURCE: Counter(), TARGET: Counter()}
    for side in counts:
        for line in read_lines(folder.file("train", side)):
            counts[side].update(line.split())
        SUBWORDS[folder.units(side)].train(counts[side], size, folder.subword_file(side))
    characters: Counter[str] = Counter()
    for word, count in counts[SOURCE].items():
        for character in word + SPACE:
            characters[character] += count
    folder.write_dictionary("char", characters)
    if pieces := subwords_of(folder, SOURCE).vocabulary():
        folder.write_dictionary("piece", Counter(pieces))


def preprocess_arguments(prepared: Path, splits: Iterable[str]) -> list[str]:
    """The flags with which `fairseq-preprocess` binarises a prepared folder."""
    tests = [str(prepared / split) for split in splits if split not in ("train", "dev")]
    return [
        *("--task", "drs_parsing", "-s", SOURCE, "-t", TARGET),
        *("--trainpref", str(prepared / "train"), "--validpref", str(prepared / "dev")),
        *(("--testpref", ",".join(tests)) if tests else ()),
        *("--destdir", str(prepared / "bin")),
    ]

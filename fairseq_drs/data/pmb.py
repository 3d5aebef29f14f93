"""A PMB release, laid out as its archive unpacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.corpus import files
from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.detection import detect_release
from fairseq_drs.drs.releases import Release

UNSEEN = "unseen"
_ANCHOR_CHECKS = 20
_HELD_OUT = {"dev": "dev/standard", "test": "test/standard", "long": "test/long"}


@dataclass(frozen=True)
class Pmb:
    """A release's folder. `notation` chooses between the two that release 4.0.0 has."""

    folder: Path
    notation: str | None = None

    @property
    def _sbn_root(self) -> Path | None:
        """From release 5.0.0 on, the folder that holds the languages."""
        roots = (self.folder / "split", self.folder / "seq2seq", self.folder)
        return next((root for root in roots if any(root.glob("*/dev/*.sbn"))), None)

    @property
    def _flat_suffix(self) -> str | None:
        """The files' suffix, if the folder just holds one language's gold splits."""
        suffixes = {CLAUSES: (".txt",), SBN: (".txt.sbn", ".sbn")}
        allowed = suffixes.get(self.notation or "", (*suffixes[CLAUSES], *suffixes[SBN]))
        return next((end for end in allowed if (self.folder / f"train{end}").is_file()), None)

    def file(self, language: str, part: str, split: str) -> Path:
        if suffix := self._flat_suffix:
            return self.folder / ("" if part == "gold" else part) / f"{split}{suffix}"
        if root := self._sbn_root:
            return root / language / f"{_HELD_OUT.get(split, f'{split}/{part}')}.sbn"
        return self.folder / language / part / f"{split}.txt{'.sbn' * (self.notation == SBN)}"

    def require(self, language: str, part: str, split: str) -> Path:
        if not self.folder.is_dir():
            raise DrsError(f"{self.folder}: no such folder.")
        if self._sbn_root and self.notation == CLAUSES:
            raise DrsError(f"{self.folder}: this release has only SBN, and no clauses.")
        if not (path := self.file(language, part, split)).is_file():
            found = (self._sbn_root or self.folder).glob(f"*/*/*{path.suffix}")
            present = ", ".join(sorted(str(each.relative_to(self.folder)) for each in found))
            nothing = "no DRS files: train.txt, en/gold/train.txt or split/en/train/gold.sbn"
            nothing = "no such split" if self._flat_suffix else nothing
            raise DrsError(f"{path}: no such file. {self.folder} holds {present or nothing}.")
        return path

    def training_sets(
        self, languages: Sequence[str], parts: Sequence[str]
    ) -> list[tuple[str, str]]:
        """The pairs of a training part and a language that the release has."""
        if self._flat_suffix and len(languages) > 1:
            raise DrsError(f"{self.folder}: has one training set, so --lang takes one language.")
        pairs = [(part, language) for part in dict.fromkeys(parts) for language in languages]
        present = [pair for pair in pairs if self.file(pair[1], pair[0], "train").exists()]
        for part, language in pairs:
            if not all(any(name in pair for pair in present) for name in (part, language)):
                self.require(language, part, "train")
        return present

    def held_out_splits(self, languages: Sequence[str]) -> dict[str, list[str]]:
        """The dev and test splits with their languages, and the unseen part of dev."""
        splits = {"dev": list(languages)}
        for split in ("test", "eval", "long"):
            if present := [each for each in languages if self.file(each, "gold", split).exists()]:
                splits[split] = present
        if len(languages) == 1:
            return splits
        if (root := self._sbn_root) and root.name != "seq2seq":
            splits[UNSEEN] = list(languages)
        return splits | {
            f"{split}-{each}": [each] for split, found in splits.items() for each in found
        }

    def held_out_texts(self, languages: Sequence[str]) -> Iterator[str]:
        for split in ("dev", "test", "eval", "long"):
            for path in filter(Path.exists, (self.file(each, "gold", split) for each in languages)):
                yield from (text for text, _ in documents(path))


def release_of(path: Path) -> Release:
    """The release of a file of DRSs inside a PMB folder."""
    sample = list(islice(files.stream(path), 2000))
    return detect_release(sample, name=str(Path(*path.resolve().parts[-5:])))


def documents(path: Path) -> Iterator[tuple[str, Drs]]:
    """Each DRS of a file with its text, which stands there or in the ``.raw`` file beside it."""
    if path.suffix != ".sbn" or path.suffixes[-2:] == [".txt", ".sbn"]:
        yield from _with_raw_texts(path)
        return
    for drs in files.stream(path, SBN):
        if drs.text is not None:
            yield drs.text, drs
        elif drs.clauses:
            raise DrsError(f"{path}:{drs.lines[0]}: this DRS comes without its text.")


def _with_raw_texts(path: Path) -> Iterator[tuple[str, Drs]]:
    raw = path.with_name(f"{path.name.removesuffix('.sbn')}.raw")
    if not raw.is_file():
        raise DrsError(f"{raw}: no such file. It must hold the text of {path}, a document a line.")
    texts = [text for text in read_lines(raw) if text.strip()]
    count = 0
    strays: list[int] = []
    for count, drs in enumerate(files.stream(path), 1):
        if count <= len(texts):
            fits = _anchored_in(drs, texts[count - 1])
            strays = [] if fits else [*strays, count]
            if len(strays) == min(_ANCHOR_CHECKS, max(2, len(texts))):
                raise DrsError(
                    f"{raw}: misaligned with {path}: from document {strays[0]} on, the texts lack "
                    "the words that the clauses are anchored to."
                )
            yield texts[count - 1], drs
    if count != len(texts):
        raise DrsError(
            f"{raw}: misaligned with {path}: it has {len(texts):,} texts for {count:,} DRSs."
        )


def _anchored_in(drs: Drs, text: str) -> bool:
    """Whether most words that the anchors name occur in the text. True without anchors."""
    anchors = set(drs.anchors) if drs.notation == CLAUSES else ()
    words = {anchor.split()[0].split("~")[0] for anchor in anchors if "..." in anchor}
    return 2 * sum(word in text for word in words) >= len(words)

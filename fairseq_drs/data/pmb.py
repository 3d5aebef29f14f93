"""A PMB release, laid out as its archive unpacks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fairseq_drs.drs import files
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.detection import detect_release
from fairseq_drs.drs.releases import Release
from fairseq_drs.errors import DrsError
from fairseq_drs.textfiles import read_lines

_ANCHOR_CHECKS = 20


def clause_file(pmb: Path, language: str, part: str, split: str) -> Path:
    return pmb / language / part / f"{split}.txt"


def require(pmb: Path, language: str, part: str, split: str) -> Path:
    path = clause_file(pmb, language, part, split)
    if not pmb.is_dir():
        raise DrsError(f"{pmb}: no such folder.")
    if not path.is_file():
        present = sorted(str(p.relative_to(pmb)) for p in pmb.glob("*/*/*.txt"))
        raise DrsError(
            f"{path}: no such file. {pmb} holds "
            f"{', '.join(present) or 'no clause files; a release has en/gold/train.txt'}."
        )
    return path


def held_out_splits(pmb: Path, language: str) -> list[str]:
    """Dev, which is required, and the test sets that the release has."""
    tests = (s for s in ("test", "eval") if clause_file(pmb, language, "gold", s).exists())
    return ["dev", *tests]


def release_of(path: Path) -> Release:
    """The release of a clause file inside a PMB folder."""
    sample = list(islice(files.stream(path), 2000))
    return detect_release(sample, name=str(Path(*path.resolve().parts[-4:])))


def documents(path: Path) -> Iterator[tuple[str, Drs]]:
    """Each DRS of a clause file with its line of the ``.raw`` file beside it."""
    raw = path.with_name(f"{path.name}.raw")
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
    words = {anchor.split()[0].split("~")[0] for anchor in set(drs.anchors) if "..." in anchor}
    return 2 * sum(word in text for word in words) >= len(words)

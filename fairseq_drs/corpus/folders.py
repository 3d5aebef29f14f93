"""Finding the files of a folder that has one DRS in each, as the PMB and DRASTIC ship them."""

import re
from collections import defaultdict
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import FilePath
from fairseq_drs.drs.clauses import CLAUSES, SBN

_SUFFIXES = {CLAUSES: ".clf", SBN: ".sbn"}
_NEUTRAL = (".drs", ".txt")  # Taken only where there is no file of the others.


def drs_files(folder: Path, notation: str | None) -> list[Path]:
    """A folder's files of DRSs at any depth, in order. `notation` chooses between two kinds."""
    by_suffix: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.rglob("*.*"), key=_in_natural_order):
        hidden = any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        if not hidden and path.is_file():
            by_suffix[path.suffix].append(path)
    present = [suffix for suffix in _SUFFIXES.values() if suffix in by_suffix]
    if len(present) > 1:
        if notation is None:
            raise DrsError(
                f"{folder}: has both .clf and .sbn files. Choose with --input-layout, or for gold "
                "--gold-layout: clauses for the one, and multiline for the other."
            )
        present = [_SUFFIXES[notation]]
    for suffix in (*present, *_NEUTRAL):
        if suffix in by_suffix:
            return by_suffix[suffix]
    raise DrsError(f"{folder}: this folder has no .clf, .sbn, .drs or .txt file.")


def _in_natural_order(path: Path) -> list[str | int]:
    parts = re.split("([0-9]+)", path.as_posix())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def name_in(folder: FilePath, path: Path) -> str:
    """What a file's document is called, whatever the notation: ``p00/d0004`` or ``news/17``."""
    name = path.relative_to(folder).with_suffix("").as_posix()
    return found[0] if (found := re.search(r"p\d+/d\d+", name)) else name


def possible_drs_files(folder: Path) -> list[Path]:
    """Every file of a folder that a command might read, so that no output replaces one."""
    return [path for path in folder.rglob("*.*") if path.suffix in (*_SUFFIXES.values(), *_NEUTRAL)]

"""Paths as a checkpoint holds them: relative to the data folder, so that both can move."""

from __future__ import annotations

import os
from pathlib import Path

_DATA = "{data}/"


def is_portable(path: str) -> bool:
    return path.startswith(_DATA)


def portable(path: str, data: Path) -> str:
    if is_portable(path):
        return path
    return _DATA + Path(os.path.relpath(os.path.realpath(path), data.resolve())).as_posix()


def resolved(path: str, data: Path) -> str:
    if not is_portable(path):
        return path
    return os.path.normpath(data.resolve() / path.removeprefix(_DATA))

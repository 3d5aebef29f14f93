"""Paths as a checkpoint holds them: relative to the data folder, so that both can move."""

from __future__ import annotations

import os
from pathlib import Path

_DATA = "{data}/"


def portable(path: str, data: Path) -> str:
    if path.startswith(_DATA):
        return path
    return _DATA + Path(os.path.relpath(os.path.realpath(path), data.resolve())).as_posix()


def resolved(path: str, data: Path) -> str:
    if not path.startswith(_DATA):
        return path
    return os.path.normpath(data.resolve() / path.removeprefix(_DATA))

"""Paths as a checkpoint holds them: relative to the data folder, so that both can move."""

import os
from pathlib import Path

_DATA = "{data}/"


def is_portable(path: str) -> bool:
    """Whether it is relative to the data folder."""
    return path.startswith(_DATA)


def portable(path: str, data: Path) -> str:
    """A path as a checkpoint stores it, so that it survives a move."""
    if is_portable(path):
        return path
    return _DATA + Path(os.path.relpath(os.path.realpath(path), data.resolve())).as_posix()


def resolved(path: str, data: Path) -> str:
    """The inverse of `portable`."""
    if not is_portable(path):
        return path
    return os.path.normpath(data.resolve() / path.removeprefix(_DATA))

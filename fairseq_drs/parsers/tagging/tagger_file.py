"""What a tagger's file says about itself, which can be read without importing torch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.records import DamageError, record_of, versioned

FORMAT_VERSION = 4


@dataclass(frozen=True)
class About:
    """The metadata of the file."""

    model: dict[str, Any]  # The fields of its `LanguageModel`.
    tags: Sequence[str]
    folds: int
    layer: str = "sem"
    format_version: int = FORMAT_VERSION

    @classmethod
    def read(cls, path: Path) -> About:
        with naming_damage(path), safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get("tagger", "")
            return record_of(cls, versioned(text, path, FORMAT_VERSION))


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    """Turns a failure to read a tagger into a message that names its file."""
    try:
        yield
    except (OSError, SafetensorError, DamageError) as error:
        cause = "it is not a file from `fairseq-drs tagger`" if path.exists() else "no such file"
        raise DrsError(f"{path}: cannot load this tagger: {cause}.") from error

"""What a model folder says about itself. It holds only JSON, text and safetensors: no code."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairseq_drs.drs.clauses import CLAUSES
from fairseq_drs.drs.releases import LANGUAGES
from fairseq_drs.errors import DrsError
from fairseq_drs.textfiles import FilePath, read_lines, write_lines

FORMAT_VERSION = 1
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"
ENCODER, DATA = "encoder", "data"
SHIPPED = Path(__file__).parent.parent / "pretrained"


@dataclass(frozen=True)
class Description:
    architecture: str
    release: str
    languages: list[str]
    members: int  # Of the ensemble. The names of a member's weights start with its number.
    settings: dict[str, Any]  # The model's flags, as training filled them in.
    notation: str = CLAUSES
    format_version: int = FORMAT_VERSION

    @classmethod
    def read(cls, folder: Path) -> Description:
        path = folder / DESCRIPTION
        try:
            fields = json.loads("\n".join(read_lines(path)))
            if (version := fields["format_version"]) > FORMAT_VERSION:
                raise DrsError(f"{path}: format version {version} needs a newer fairseq-drs.")
            about = cls(**fields)
            if not about.languages or not set(about.languages) <= set(LANGUAGES):
                raise ValueError("unknown languages")
            return about
        except (ValueError, KeyError, TypeError) as error:
            raise DrsError(f"{path}: damaged ({error!r}). Export the model again.") from error

    def write(self, folder: Path) -> None:
        write_lines(folder / DESCRIPTION, [json.dumps(asdict(self), ensure_ascii=False)])


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{DESCRIPTION}"))


def choose(model: FilePath | None, language: str | None) -> tuple[Path, Description, str]:
    """A model's folder and description, and the language. Either name may imply the other."""
    if model is None:
        model = "en" if language in (None, "en") else "multilingual"
    folder = _locate(model)
    about = Description.read(folder)
    if language is not None and language not in about.languages:
        known = ", ".join(about.languages)
        raise DrsError(f"the model {model} was trained on {known}, not on {language}.")
    return folder, about, language or about.languages[0]


def _locate(model: FilePath) -> Path:
    """A shipped model by its name, or else a folder."""
    if model in shipped_names():
        return SHIPPED / model
    folder = Path(model)
    if folder.is_file():
        raise DrsError(
            f"{folder}: is not a folder. `fairseq-drs export` makes one of a checkpoint."
        )
    if not (folder / DESCRIPTION).is_file():
        cause = f"has no {DESCRIPTION}" if folder.is_dir() else "no such model"
        raise DrsError(
            f"{folder}: {cause}. Name {' or '.join(shipped_names())}, or a folder from "
            "`fairseq-drs export`."
        )
    return folder

"""What a model folder says about itself. It holds only JSON, text and safetensors: no code."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import write_lines
from fairseq_drs.base.records import DamageError, record_of, versioned
from fairseq_drs.base.textfiles import FilePath, read_lines
from fairseq_drs.base.version import PACKAGE
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.releases import BY_NOTATION, Release
from fairseq_drs.parsers.migration.files import update_description
from fairseq_drs.parsers.model_folders import checksums
from fairseq_drs.parsers.model_versions import INPUT_VERSION, require_inputs
from fairseq_drs.text.word_classes import LANGUAGES

FORMAT_VERSION = 4
POINTER, SEQUENCE = "pointer", "sequence"
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"
HEAD = "anaphora.safetensors"
ENCODER, DATA, GRAPHS = "encoder", "data", "graphs"
SHIPPED = Path(PACKAGE, "pretrained")


@dataclass(frozen=True)
class Description:
    """The content of ``model.json``."""

    kind: str  # Which package runs it.
    architecture: str
    release: str
    languages: list[str]
    members: int  # Of the ensemble. The names of a member's weights start with its number.
    settings: dict[str, Any]  # The model's flags, as training filled them in.
    notation: str = CLAUSES
    second_release: str | None = None  # Which a pointer writes in the other notation.
    anaphora: dict[str, Any] | None = None  # The settings of a pointer's head for antecedents.
    graphs: dict[str, Any] | None = None  # With these, a pointer runs on a CPU without torch.
    checksums: dict[str, str] = field(default_factory=dict)  # Of the other files, by their paths.
    input_version: int = INPUT_VERSION
    format_version: int = FORMAT_VERSION

    @property
    def releases(self) -> dict[str, str]:
        """The release that it writes in each notation, the default first."""
        other = CLAUSES if self.notation == SBN else SBN
        second = {other: self.second_release} if self.second_release else {}
        return {self.notation: self.release} | second

    def writing(self, notation: str | None) -> Description:
        """A copy of the description with this notation as its default, if the model writes it."""
        if notation is None or notation not in self.releases:
            return self
        return replace(
            self, notation=notation, release=self.releases[notation], second_release=None
        )

    @classmethod
    def read(cls, folder: Path) -> Description:
        path = folder / DESCRIPTION
        with naming_damage(folder):
            fields = versioned("\n".join(read_lines(path)), path, FORMAT_VERSION)
            update_description(fields)
            about = record_of(cls, fields)
            require_inputs(about.input_version, path)
            if about.kind not in (POINTER, SEQUENCE):
                raise DamageError("its kind is unknown")
            if any(name not in BY_NOTATION.get(key, ()) for key, name in about.releases.items()):
                raise DamageError("its release and notation are unknown")
            if not about.languages or not set(about.languages) <= set(LANGUAGES):
                raise DamageError("its languages are unknown")
            if about.members < 1:
                raise DamageError("it has no members")
        return about

    def write(self, folder: Path) -> None:
        """Describe a folder whose other files are complete."""
        unused = [DESCRIPTION, *[HEAD] * (not self.anaphora)]
        files = (path for path in files_of(folder) if path.is_file() and path.name not in unused)
        about = replace(
            self, checksums=checksums.of_files(folder, files), format_version=FORMAT_VERSION
        )
        write_lines(folder / DESCRIPTION, [json.dumps(asdict(about), ensure_ascii=False)])


@contextmanager
def naming_damage(folder: Path) -> Iterator[None]:
    """Turns a `DamageError` into a message that names the folder's description."""
    try:
        yield
    except DamageError as error:
        message = f"{folder / DESCRIPTION}: damaged ({error}). Export the model again."
        raise DrsError(message) from error


def shipped_names() -> list[str]:
    """The models that come with the package."""
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{DESCRIPTION}"))


def default_model(language: str | None) -> str:
    """The shipped model that reads a language unless another is named."""
    return "en-small" if language in (None, "en") else "multilingual"


def choose(model: FilePath | None, language: str | None) -> tuple[Path, Description, str]:
    """A model's folder and description, and the language. Either name may imply the other."""
    model = default_model(language) if model is None else model
    folder = _locate(model)
    about = Description.read(folder)
    if language is not None and language not in about.languages:
        known = ", ".join(about.languages)
        raise DrsError(f"the model {model} was trained on {known}, not on {language}.")
    return folder, about, language or about.languages[0]


def require_teacher(model: FilePath | None, language: str, release: Release) -> None:
    """Refuse a model that cannot label text for this release."""
    folder, about, _ = choose(model, language)
    if about.kind != POINTER or about.releases.get(release.notation) != release.name:
        name = model or folder.name
        raise DrsError(f"--teacher {name}: is no pointer that writes PMB {release.name}.")


def open_whole(model: FilePath) -> tuple[Path, Description]:
    """A model's folder and description, after its files' checksums are verified."""
    folder, about, _ = choose(model, None)
    checksums.verify(folder, about.checksums)
    return folder, about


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
            f"{folder}: {cause}. Name {', '.join(shipped_names())}, or a folder from "
            "`fairseq-drs export`."
        )
    return folder


def files_of(folder: Path) -> list[Path]:
    """The files that `export` writes. A user may keep others there."""
    within = (path for name in (ENCODER, DATA, GRAPHS) for path in (folder / name).rglob("[!.]*"))
    return [folder / DESCRIPTION, folder / WEIGHTS, folder / HEAD, *within]

"""A recipe file. docs/recipes.md describes its sections."""

import configparser
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines

SHIPPED = Path(__file__).parent
_KEYS = {
    "recipe": {
        "seeds",
        "default",
        "silver",
        "prepare",
        "train",
        "train outside english",
        "generate",
        "anaphora",
        "export",
        "checkpoint",
        "target glove",
        "output glove",
    },
    "stage": {"parts", "parts without gold", "train", "train without silver", "continues"},
}
_LISTS = ("systems", "prepare", "groups", "published")


@dataclass(frozen=True)
class Stage:
    """One training of a system, on some parts of the release."""

    name: str
    parts: list[str]
    parts_without_gold: list[str]
    train: list[str]
    without_silver: list[str]  # More flags, where the release has no silver data.
    continues: bool  # Resumes the stage before it, where others start from its best weights.


@dataclass(frozen=True)
class System:
    """The flags that make one of a recipe's models."""

    name: str
    prepare: list[str]
    train: list[str]
    by_language: Mapping[str, list[str]]  # More flags, for a model of that one language.


@dataclass(frozen=True)
class Recipe:
    """The content of a recipe's file."""

    path: Path
    seeds: list[int]
    stages: list[Stage]
    systems: Mapping[str, System]
    groups: Mapping[str, list[str]]
    default: list[str]
    silver: list[str]  # Flags for having a teacher label text.
    outside_english: list[str]
    generate: list[str]
    anaphora: list[str]  # Flags for training the head.
    export: list[str]  # With any, the first seed becomes a model folder.
    checkpoint: str  # The name of the file of a run that later steps take.
    target_glove: bool
    output_glove: bool
    published: Mapping[tuple[str, ...], Mapping[str, float]]  # By release, language and split.

    def select(self, names: Sequence[str]) -> list[System]:
        """The systems that these names of systems or of groups stand for."""
        members = [m for name in names or self.default for m in self.groups.get(name, [name])]
        if unknown := [name for name in members if name not in self.systems]:
            raise DrsError(
                f"{self.path}: has no system or group {unknown[0]!r}. "
                f"It has {', '.join([*self.groups, *self.systems])}."
            )
        return [self.systems[name] for name in dict.fromkeys(members)]


def shipped_names() -> list[str]:
    """The recipes that come with the package."""
    return sorted(path.stem for path in SHIPPED.glob("*.ini"))


def locate(name: str) -> Path:
    """The file of a shipped recipe, or of the user's own."""
    if name in shipped_names():
        return SHIPPED / f"{name}.ini"
    if not Path(name).is_file():
        raise DrsError(
            f"{name}: neither a file nor one of the recipes {', '.join(shipped_names())}."
        )
    return Path(name)


def read_recipe(path: Path) -> Recipe:
    """Read a recipe's file. Raises a `DrsError` that names what is missing or unknown."""
    file = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=["#"])
    try:
        file.read_file(read_lines(path), str(path))
        _check_names(file)
        return _build(path, file)
    except KeyError as error:
        raise DrsError(f"{path}: lacks the section or key {error}.") from error
    except (configparser.Error, ValueError) as error:
        raise DrsError(f"{path}: {' '.join(str(error).split())}") from error


def _check_names(file: configparser.ConfigParser) -> None:
    for section in file.sections():
        kind = section.partition(" ")[0]
        if kind not in (*_KEYS, *_LISTS):
            raise ValueError(f"[{section}] is not one of {', '.join([*_KEYS, *_LISTS])}.")
        for key in file[section]:
            if kind in _KEYS and key not in _KEYS[kind]:
                raise ValueError(f"[{section}] has no key {key!r}: use {sorted(_KEYS[kind])}.")
            if kind in ("prepare", "published", "systems") and key not in file["systems"]:
                raise ValueError(f"[{section}] names {key!r}, which is not in [systems].")


def _build(path: Path, file: configparser.ConfigParser) -> Recipe:
    def words(section: str, key: str) -> list[str]:
        return shlex.split(file.get(section, key, fallback=""))

    def sections(kind: str) -> dict[str, configparser.SectionProxy]:
        return {s.partition(" ")[2]: file[s] for s in file.sections() if s.split()[0] == kind}

    stages = [
        Stage(
            name,
            stage["parts"].replace(",", " ").split(),
            stage.get("parts without gold", stage["parts"]).replace(",", " ").split(),
            words(stage.name, "train"),
            words(stage.name, "train without silver"),
            stage.getboolean("continues", False),
        )
        for name, stage in sections("stage").items()
    ]
    systems = {
        name: System(
            name,
            words("recipe", "prepare") + words("prepare", name),
            words("recipe", "train") + words("systems", name),
            {each: words(f"systems {each}", name) for each in sections("systems") if each},
        )
        for name in file["systems"]
    }
    if not stages or not systems or stages[0].continues:
        raise ValueError("needs a system, and a first [stage NAME] that does not continue.")
    if (kept := file.get("recipe", "checkpoint", fallback="best")) not in ("best", "last"):
        raise ValueError("[recipe] checkpoint is best or last.")
    return Recipe(
        path,
        [int(seed) for seed in words("recipe", "seeds") or ["1"]],
        stages,
        systems,
        {name: words("groups", name) for name in sections("groups").get("", ())},
        words("recipe", "default") or list(systems),
        words("recipe", "silver"),
        words("recipe", "train outside english"),
        words("recipe", "generate"),
        words("recipe", "anaphora"),
        words("recipe", "export"),
        f"checkpoint_{kept}.pt",
        file.getboolean("recipe", "target glove", fallback=False),
        file.getboolean("recipe", "output glove", fallback=False),
        {
            tuple(key.split()): {name: float(value) for name, value in figures.items()}
            for key, figures in sections("published").items()
        },
    )

"""From a recipe to the ordinary commands that carry it out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.overlap import usable_cores
from fairseq_drs.base.version import PACKAGE
from fairseq_drs.data import long_silver
from fairseq_drs.data.folder import TAG_LAYERS, TAGGER_LAYERS
from fairseq_drs.data.pmb import Pmb
from fairseq_drs.parsers.model_folders.description import default_model
from fairseq_drs.parsers.presets import PRESETS
from fairseq_drs.parsers.sequence.preparation import preprocess_arguments
from fairseq_drs.training.recipes.recipe import Recipe, Stage, System
from fairseq_drs.training.recipes.steps import Step

PLUGIN = ("--user-dir", PACKAGE)
_TASK = (*PLUGIN, "--task", "drs_parsing")
_BEST_FIRST = ("gold", "silver", "bronze")
_ADDED_PARTS = {
    "--second-release": "gold",
    "--drss": "labelled?,long?",
    "--trees": "trees?,foreign?",
    "--senses": "senses",
    "--names": "names",
    "--passages": "passages?",
    "--teacher": "taught",
    "--lower-case": "lowered",
}
_MOST_TEACHERS = 8  # With more processes, the one that writes their parses cannot keep up.
_FOR_TEACHER = ("--teacher", "--unlabelled")
# The same batches on any number of GPUs, and a log that a progress bar can follow.
_FOR_TRAINING = ("--share-batch", "--log-format", "simple", "--log-interval", "10")


@dataclass(frozen=True)
class Plan:
    """A recipe with the user's choices, which together give the commands to run."""

    recipe: Recipe
    systems: Sequence[System]
    seeds: Sequence[int]
    pmb: Pmb
    release: str
    languages: Sequence[str]
    output: Path
    resources: Mapping[str, Path]  # Any of glove, fasttext, elmo and tags.
    taggers: Mapping[str, Path]  # By the layer that each gives.
    splits: Sequence[str]  # The held-out splits to parse and report on.
    train_flags: Sequence[str] = ()
    generate_flags: Sequence[str] = ()
    small: bool = False
    training_text: Mapping[str, Sequence[str]] = field(default_factory=dict)  # By flag.
    export_flags: Sequence[str] = ()  # For the pointer, and not for its head.

    def steps(self) -> list[Step]:
        data = [step for system in self.systems for step in self._data_steps(system)]
        runs = [
            step
            for seed in self.seeds
            for system in self.systems
            for step in self._run_steps(system, seed)
        ]
        folders = [step for system in self.systems for step in self._folder_steps(system)]
        return list({step.name: step for step in data + runs + folders}.values())

    def parses(self, system: System, split: str, seed: int) -> Path:
        return self.output / "parses" / split / system.name / f"seed{seed}.txt"

    @property
    def reported_splits(self) -> list[str]:
        return [*self.splits, *self._long_split(self.systems[0])]

    def _long_split(self, system: System) -> list[str]:
        is_held_out = "--long-silver" in system.prepare or "--long-ids" in self.training_text
        return [long_silver.SPLIT] * is_held_out

    def absent_parts(self) -> list[str]:
        """The optional training parts that the release lacks, though the paper used them."""
        stages = self.recipe.stages if self.recipe.published else []
        optional = {part[:-1] for stage in stages for part in stage.parts if part[-1] == "?"}
        return sorted(optional - {part for stage in stages for part in self._parts(stage)})

    @property
    def makes_silver(self) -> bool:
        """Whether a teacher's parses become silver data. For a pointer, `prepare` takes them."""
        architectures = (_last_value(system.train, "--arch") for system in self.systems)
        is_taught = not self.training_text.keys().isdisjoint(_FOR_TEACHER)
        return is_taught and "drs_pointer" not in architectures

    @property
    def teacher(self) -> str:
        """The name of the model that labels text."""
        (model,) = self.training_text.get("--teacher", [default_model(self.languages[0])])
        return Path(model).name

    def _has(self, part: str) -> bool:
        return self._is_released(part) or (part == "silver" and self.makes_silver)

    def _is_released(self, part: str) -> bool:
        return any(self.pmb.file(each, part, "train").exists() for each in self.languages)

    def _parts(self, stage: Stage) -> list[str]:
        parts = stage.parts if self._has("gold") else stage.parts_without_gold
        return [part.rstrip("?") for part in parts if part[-1] != "?" or self._has(part[:-1])]

    def _trained(self, system: System, stage: Stage) -> list[str]:
        """The release's parts that the stage names, and all that are added."""
        given = {*system.prepare, *self._added_text()}
        added = (part for flag, part in _ADDED_PARTS.items() if flag in given)
        return list(dict.fromkeys([*self._parts(stage), *added]))

    def _text_flags(self, names: Iterable[str]) -> list[str]:
        given = (name for name in names if name in self.training_text)
        return [word for name in given for word in (name, *self.training_text[name])]

    def _added_text(self) -> list[str]:
        """The flags that tell `prepare` of more training text."""
        if not self.makes_silver:
            return self._text_flags(self.training_text)
        others = (name for name in self.training_text if name not in _FOR_TEACHER)
        return [*self._text_flags(others), "--silver", str(self.output / "silver")]

    def prepared(self, system: System) -> Path:
        name = "-".join(re.findall(r"\w+", " ".join(system.prepare))) or "words"
        return self.output / "data" / name

    def _flags(self, system: System, stage: Stage) -> list[str]:
        foreign = self.recipe.outside_english if list(self.languages) != ["en"] else []
        if not self.small:
            foreign = foreign + system.by_language.get(",".join(self.languages), [])
        flags = [*system.train, *foreign, *stage.train]
        flags += [*([] if self._has("silver") else stage.without_silver), *self.train_flags]
        architecture = _last_value(flags, "--arch") or ""
        if architecture not in PRESETS:
            raise DrsError(f"{self.recipe.path}: {system.name} needs an --arch of this plugin.")
        if self.small and f"{architecture}_small" in PRESETS:
            flags += ["--arch", f"{architecture}_small"]
        return flags

    def _sources(self, system: System) -> list[str]:
        flags = self._flags(system, self.recipe.stages[0])
        preset = PRESETS[_last_value(flags, "--arch") or ""]
        return re.split("[+,]", _last_value(flags, "--sources") or preset["sources"])

    def _resource(self, name: str, system: System) -> Path:
        if name not in self.resources:
            raise DrsError(f"the system {system.name} needs --{name}.")
        return self.resources[name]

    def _data_steps(self, system: System) -> Iterator[Step]:
        prepared = self.prepared(system)
        parts = list(dict.fromkeys(p for stage in self.recipe.stages for p in self._parts(stage)))
        parts.sort(key=lambda part: (*_BEST_FIRST, part).index(part))
        notation = ["--notation", self.pmb.notation] if self.pmb.notation else []
        if self.makes_silver:
            yield self._silver_step(parts, notation)
            parts = [part for part in parts if part != "silver" or self._is_released(part)]
        self.pmb.training_sets(self.languages, parts)
        yield Step(
            f"prepare-{prepared.name}",
            ["fairseq-drs", "prepare", str(self.pmb.folder), str(prepared), *notation]
            + ["--release", self.release, "--lang", ",".join(self.languages)]
            + ["--train-parts", ",".join(parts), *system.prepare, *self._added_text()],
        )
        held_out = [*self.pmb.held_out_splits(self.languages), *self._long_split(system)]
        yield Step(
            f"binarise-{prepared.name}",
            ["fairseq-preprocess", *PLUGIN, *preprocess_arguments(prepared, held_out)],
            redone=prepared / "bin",
        )
        for layer in filter(TAG_LAYERS.__contains__, self._sources(system)):
            yield Step(
                f"tags-{prepared.name}-{layer}",
                ["fairseq-drs", "tags", str(prepared / "bin"), layer, *self._tags(system, layer)],
                advice=f"The text to tag is in {prepared}, as SPLIT.raw and SPLIT.src. ",
            )

    def _silver_step(self, parts: Sequence[str], notation: Sequence[str]) -> Step:
        if "--unlabelled" not in self.training_text:
            raise DrsError("--teacher needs --unlabelled, the text that it is to label.")
        if "silver" not in parts:
            raise DrsError(f"{self.recipe.path}: no stage trains on silver data.")
        return Step(
            "silver",
            ["fairseq-drs", "silver", str(self.pmb.folder), str(self.output / "silver"), *notation]
            + ["--release", self.release, "--lang", self.languages[0], *self.recipe.silver]
            + self._text_flags([*_FOR_TEACHER, "--reserved"]),
            unrecorded=("--jobs", str(min(usable_cores(), _MOST_TEACHERS))),
        )

    def _tags(self, system: System, layer: str) -> Iterator[str]:
        if layer in self.taggers:
            yield from ("--tagger", str(self.taggers[layer]))
            return
        if layer in TAGGER_LAYERS and "tags" not in self.resources:
            raise DrsError(f"the system {system.name} needs --tagger, with one for {layer} tags.")
        if "tags" not in self.resources:
            yield from ("--parser", "en-small" if [*self.languages] == ["en"] else "multilingual")
            return
        folder = self._resource("tags", system)
        for split in (
            "train",
            *self.pmb.held_out_splits(self.languages),
            *self._long_split(system),
        ):
            lines, columns = folder / f"{split}.{layer}", folder / f"{split}.conllu"
            if not lines.exists() and columns.exists():
                lines = columns
            yield from ("--split", split, str(lines))

    def _vector_flags(self, system: System) -> Iterator[str]:
        for name in ("glove", "fasttext", "elmo"):
            if name in self._sources(system):
                yield from (f"--{name}", str(self._resource(name, system)))
        words = _last_value(system.prepare, "--target-units") in (None, "word")
        if self.recipe.target_glove and words and "glove" in self.resources and not self.small:
            yield from ("--target-glove", str(self.resources["glove"]))
        if self.recipe.output_glove and "glove" in self.resources:
            yield from ("--output-glove", str(self.resources["glove"]))

    def _run_steps(self, system: System, seed: int) -> Iterator[Step]:
        data = [str(self.prepared(system) / "bin"), *_TASK]
        data += ["--vector-cache", str(self.output / "vectors")]
        name = f"{system.name}-seed{seed}"
        start: list[str] = []
        best = None
        for stage in self.recipe.stages:
            if not stage.continues or best is None:
                start = ["--finetune-from-model", str(best)] if best else []
                best = self.output / "models" / name / stage.name / self.recipe.checkpoint
            yield Step(
                f"train-{name}-{stage.name}",
                ["fairseq-train", *data, "--train-parts", ",".join(self._trained(system, stage))]
                + ["--seed", str(seed), "--save-dir", str(best.parent), *start]
                + [*self._vector_flags(system), *self._flags(system, stage)],
                unrecorded=_FOR_TRAINING,
            )
        for split in self.reported_splits:
            yield Step(
                f"generate-{name}-{split}",
                ["fairseq-generate", *data, "--path", str(best), "--gen-subset", split]
                + ["--scoring", "drs", "--drs-output", str(self.parses(system, split, seed))]
                + ["--quiet", *self.recipe.generate, *self.generate_flags],
            )

    def _folder_steps(self, system: System) -> Iterator[Step]:
        """The first seed becomes a model folder, over whose encoder a head for anaphora learns."""
        with_head = "--coreference" in self.training_text
        if not (with_head or self.recipe.export or self.export_flags):
            return
        data, folder = str(self.prepared(system) / "bin"), str(self.output / "model" / system.name)
        stage = [stage for stage in self.recipe.stages if not stage.continues][-1]
        runs = self.output / "models"
        pointer = runs / f"{system.name}-seed{self.seeds[0]}" / stage.name / self.recipe.checkpoint
        head = runs / f"{system.name}-anaphora" / "checkpoint_last.pt"

        def exported(name: str, checkpoint: Path, *flags: str) -> Step:
            command = ["fairseq-drs", "export", str(checkpoint), "--data", data, "-o", folder]
            return Step(f"export-{name}", [*command, *self.recipe.export, *flags])

        yield exported(system.name, pointer, *self.export_flags)
        if not with_head:
            return
        yield Step(
            f"train-{head.parent.name}",
            ["fairseq-train", data, *PLUGIN, "--task", "drs_anaphora", "--arch", "drs_anaphora"]
            + ["--encoder-of", folder, "--vector-cache", str(self.output / "vectors")]
            + ["--save-dir", str(head.parent), "--no-epoch-checkpoints", *self.recipe.anaphora],
            unrecorded=_FOR_TRAINING[1:],
        )
        yield exported(head.parent.name, head)


def _last_value(flags: Sequence[str], name: str) -> str | None:
    words = [word for flag in flags for word in flag.split("=", 1)]
    values = [value for flag, value in zip(words, words[1:], strict=False) if flag == name]
    return values[-1] if values else None

"""From checkpoints to a model folder."""

import os
import re
import shutil
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from fairseq import checkpoint_utils

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import scratch_folder
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.folder import MANIFEST, SOURCE, TAGGER_LAYERS, TARGET
from fairseq_drs.data.locations import portable, resolved
from fairseq_drs.parser import Parser
from fairseq_drs.parsers.encoders import bundle
from fairseq_drs.parsers.encoders.inputs import revision_of
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.encoders.sources import ContextualVectors
from fairseq_drs.parsers.model_folders.description import (
    DATA,
    DESCRIPTION,
    ENCODER,
    POINTER,
    SEQUENCE,
    WEIGHTS,
    Description,
    files_of,
)
from fairseq_drs.parsers.model_folders.weights import write_weights
from fairseq_drs.parsers.pointer import packing
from fairseq_drs.parsers.pointer.stored import LEARNED
from fairseq_drs.parsers.pointer.training.calibrating import HeldOut
from fairseq_drs.parsers.sequence.inputs import SymbolInputs
from fairseq_drs.parsers.tagging.tagger import Tagger
from fairseq_drs.tasks.generator import is_pointer_ensemble
from fairseq_drs.tasks.parsing import open_task

_UNFLAGGED = ("_name", "sources", "lm_pieces", "glove_dim", "fasttext_dim", *LEARNED)
_TRAINING_ONLY = (
    *("elmo", "glove", "fasttext", "target_glove", "output_glove", "grow_decoder"),
    *("start_from", "student_of", "partial_weight"),
)


def export(
    checkpoints: Sequence[str],
    data: Path,
    output: Path,
    half: bool,
    held_out: HeldOut | None = None,
    int8: bool = False,
) -> None:
    """Several checkpoints, which may differ only in their weights, become an ensemble.

    A pointer's confidences are calibrated on `held_out`. The checkpoint of a
    head for anaphora is added to the model that `output` holds already.
    """
    if output.exists() and not (output / DESCRIPTION).exists():
        if output.is_file() or any(output.iterdir()):
            raise DrsError(f"{output}: exists, and is not a model folder. Name another.")
    replaced = [path.resolve() for path in (*files_of(output), output / DATA)]
    for given in (*map(Path, checkpoints), data):
        if given.resolve() in replaced:
            raise DrsError(f"{given}: is one of the inputs, and would go. Name another --output.")
    loaded = [checkpoint_utils.load_checkpoint_to_cpu(path) for path in checkpoints]
    for path, state in zip(checkpoints, loaded, strict=True):
        if getattr(state["cfg"].model, "arch", None) == "drs_anaphora":
            if len(checkpoints) > 1 or held_out:
                raise DrsError(f"{path}: is a head for anaphora. Export it alone, after its model.")
            packing.add_head(state, path, output, half)
            return
    task = open_task(data)
    models = []
    for path, state in zip(checkpoints, loaded, strict=True):
        task.load_state_dict(state["task_state"])
        models.append(task.build_model(state["cfg"].model, from_checkpoint=True))
        models[-1].load_state_dict(state["model"])
        models[-1].settings = _settings(models[-1], state["cfg"].model)
        if len(models) == 1:
            trained = state["cfg"].model
        elif differing := _differences(models[0].settings, models[-1].settings):
            raise DrsError(f"{path}: differs from {checkpoints[0]} in {', '.join(differing)}.")
    kind = POINTER if is_pointer_ensemble(models) else SEQUENCE
    if held_out and kind != POINTER:
        raise DrsError(
            "--calibrate needs drs_pointer: no other gives a confidence for each clause."
        )
    english = kind == POINTER and task.folder.languages == ["en"]
    if int8 and not english:
        raise DrsError("--int8 needs a drs_pointer for English alone.")
    for source in task.inputs.sources.values():
        source.require_raw_text()

    release, settings = task.folder.release, models[0].settings
    languages, members = task.folder.languages, len(models)
    second = task.folder.manifest.second_release if kind == POINTER else None
    about = Description(
        kind, trained.arch, release.name, languages, members, settings, release.notation, second
    )
    for model in models:
        model.antecedents = None  # It serves training alone.
    for model in models[1:]:
        model.space = None  # All members of a multilingual ensemble have the same.
    with scratch_folder(output, output) as scratch:
        folder = scratch / "new"
        folder.mkdir()
        # Adapters are small, so the hub's encoder can stay where it is.
        changed = settings["tune_lm"] and not settings.get("lm_adapters")
        is_bundled = changed or int8 or Path(resolved(settings["lm"] or "?", data)).is_dir()
        states = [model.state_dict() for model in models]
        if bundled := english and is_bundled:
            precision = bundle.INT8 if int8 else bundle.HALF if half else bundle.FULL
            source = task.inputs.sources[models[0].embedder.source]
            assert isinstance(source, ContextualVectors)
            tuned = getattr(models[0].embedder, "network", None)
            packing.bundle_encoder(folder, settings, source.model, tuned, precision)
            states = [{k: v for k, v in s.items() if not k.startswith("embedder.")} for s in states]
        else:
            _bring_encoder(settings, data, folder)
        if kind == SEQUENCE:
            _bring_data(task.inputs, folder)
        write_weights(folder / WEIGHTS, states, half)
        if bundled:
            about = packing.with_onnx(folder, about, [model.network for model in models])
        about = packing.with_head_of(trained, folder, about)
        about.write(folder)
        if held_out:
            settings["calibrations"] = _calibrations(folder, about, held_out)
            about.write(folder)
        output.mkdir(exist_ok=True)
        (output / DESCRIPTION).unlink(missing_ok=True)
        # One by one, to keep a user's own files. The description comes last.
        for new in sorted(folder.iterdir(), key=lambda path: path.name == DESCRIPTION):
            if (output / new.name).is_dir():
                os.replace(output / new.name, scratch / new.name)
            os.replace(new, output / new.name)


def _calibrations(folder: Path, about: Description, held_out: HeldOut) -> dict[str, Any]:
    def parse(texts: Sequence[str], notation: str) -> list[Drs]:
        return Parser.load(folder, notation=notation).parse(texts)

    found = held_out.calibrations(about.releases, parse)
    return {notation: asdict(each) for notation, each in found.items()}


def _settings(model: Any, args: Any) -> dict[str, Any]:
    """The model's own flags. The others are about training."""
    parser = ArgumentParser()
    model.add_args(parser)
    flags = [action.dest for action in parser._actions if action.dest != "help"]
    args.lm_revision = revision_of(args)
    settings = {name: vars(args)[name] for name in (*flags, *_UNFLAGGED) if name in args}
    settings.pop("distrust_long", None)  # Members of an ensemble may differ in it.
    return settings | {name: None for name in _TRAINING_ONLY if name in settings}


def _differences(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    names = (name for name in one | other if one.get(name) != other.get(name))
    return [name for name in names if "dropout" not in name and name != "warmup_updates"]


def _bring_encoder(settings: dict[str, Any], data: Path, folder: Path) -> None:
    if "lm" not in re.findall(r"\w+", settings["sources"]):
        settings["lm"] = None
        return
    model = LanguageModel(resolved(settings["lm"], data), settings["lm_revision"])
    if Path(model.name).is_dir():
        model.copy_to(folder / ENCODER)
        settings["lm"] = portable(str(folder / ENCODER), folder / DATA)
    else:
        settings["lm_revision"] = model.identity


def _bring_data(inputs: SymbolInputs, folder: Path) -> None:
    source = inputs.folder
    paths = [source.path / MANIFEST, source.subword_file(SOURCE), source.subword_file(TARGET)]
    paths += map(source.dictionary_file, {SOURCE, *inputs.dictionaries})
    (folder / DATA).mkdir()
    for path in filter(Path.exists, paths):
        shutil.copyfile(path, folder / DATA / path.name)
    for layer in filter(inputs.sources.__contains__, TAGGER_LAYERS):
        tagger = Tagger.load(source.tagger_file(layer))
        if Path(tagger.model.name).is_dir():
            tagger.model.copy_to(copy := folder / DATA / f"{layer}-encoder")
            tagger = replace(
                tagger, model=replace(tagger.model, name=portable(str(copy), copy.parent))
            )
        tagger.save(folder / DATA / source.tagger_file(layer).name)

"""What `export` adds to a pointer's folder: its encoder, anaphora head and ONNX files."""

import logging
import shutil
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import replacing
from fairseq_drs.data.locations import portable
from fairseq_drs.parsers.anaphora.checkpoints import verify_checkpoint
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.parsers.encoders import bundle
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.encoders.tuning import SETTINGS, Tuning
from fairseq_drs.parsers.model_folders import checksums, description
from fairseq_drs.parsers.model_folders.description import DATA, ENCODER, GRAPHS, HEAD, Description
from fairseq_drs.parsers.model_folders.weights import write_weights
from fairseq_drs.parsers.pointer.loading import encoder_of, load_head
from fairseq_drs.parsers.pointer.network.scorer import PointerNetwork
from fairseq_drs.parsers.pointer.traced import writing
from fairseq_drs.parsers.pointer.traced.runtime import OnnxRuntime
from fairseq_drs.parsers.pointer.traced.stored import OnnxFiles

_TRIAL = [["Tom", "is", "not", "afraid", "of", "pangolins", "."], ["Go", "."]]

logger = logging.getLogger(__name__)


def bundle_encoder(
    folder: Path,
    settings: dict[str, Any],
    model: LanguageModel,
    tuned: nn.Module | None,
    precision: str,
) -> None:
    """Copy the encoder into the folder, where it counts as frozen however it was trained."""
    if tuned is not None:
        model.bundle_to(folder / ENCODER, Tuning.of(settings).merged_weights(tuned), precision)
    elif bundle.is_bundle(Path(model.name)) and precision != bundle.INT8:
        model.copy_to(folder / ENCODER)
    else:
        precision = precision if precision == bundle.INT8 else bundle.FULL
        model.bundle_to(folder / ENCODER, model.load_network().state_dict(), precision)
    settings.update(lm=portable(str(folder / ENCODER), folder / DATA), lm_revision=None)
    settings.update(dict.fromkeys(SETTINGS), tune_lm=False)


def with_onnx(folder: Path, about: Description, networks: Sequence[PointerNetwork]) -> Description:
    """Write the ONNX files, and check them on other shapes, since tracing can fail."""
    model = encoder_of(folder, about)
    weights = writing.write_passes(folder, networks)
    try:
        onnx_files = OnnxFiles(
            weights | writing.write_encoder(folder, model), model.padding, model.positions
        )
        traced = OnnxRuntime(folder, about, onnx_files, exact=True).embed(_TRIAL)()
        expected = torch.cat(model.frozen_vectors(_TRIAL, torch.device("cpu")))
        np.testing.assert_allclose(np.vstack(traced), expected.float(), atol=0.02, rtol=0.02)
    except (RuntimeError, ValueError, AssertionError, DrsError) as error:
        cause = " ".join(str(error).split())[:200]
        logger.warning(f"this model will need torch. Its encoder gives no ONNX file: {cause}")
        shutil.rmtree(folder / GRAPHS)
        return about
    return replace(about, graphs=asdict(onnx_files))


def add_head(state: dict[str, Any], name: str, folder: Path, half: bool) -> None:
    """Add the anaphora head of the checkpoint `state` to the model in `folder`."""
    found = (folder / description.DESCRIPTION).is_file()
    if not found or (about := Description.read(folder)).kind != description.POINTER:
        raise DrsError(f"{folder}: is no folder of a pointer, which a head for anaphora must join.")
    # The new description would vouch for any damage. Only the old head may have some.
    checksums.verify(folder, {k: v for k, v in about.checksums.items() if k != HEAD})
    with description.naming_damage(folder):
        verify_checkpoint(state["task_state"], encoder_of(folder, about), name)
    weights = {key.removeprefix("head."): value for key, value in state["model"].items()}
    with replacing(folder / HEAD) as scratch:
        write_weights(Path(scratch), [weights], half)
    _with_head(folder, about, asdict(HeadSettings.read(vars(state["cfg"].model)))).write(folder)


def with_head_of(trained: Namespace, folder: Path, about: Description) -> Description:
    """An adapted copy of a shipped model keeps its head, if it still has the same encoder."""
    if (start := getattr(trained, "start_from", "")) not in description.shipped_names():
        return about
    origin, original = description.open_whole(start)
    if not original.anaphora:
        return about
    if trained.tune_lm or trained.lm_layers != original.settings["lm_layers"]:
        logger.warning(
            f"the head for anaphora of {start} is left out: it was trained over another encoder "
            "than this model has now. Train one with `fairseq-train --task drs_anaphora "
            "--encoder-of` this folder, or pronouns will not be resolved."
        )
        return about
    shutil.copyfile(origin / HEAD, folder / HEAD)
    return _with_head(folder, about, original.anaphora)


def _with_head(folder: Path, about: Description, settings: dict[str, Any]) -> Description:
    if onnx_files := about.graphs:
        head = load_head(folder, settings, encoder_of(folder, about).dimensions)
        onnx_files = onnx_files | {
            "weights": onnx_files["weights"] | writing.write_head(folder, head)
        }
    return replace(about, anaphora=settings, graphs=onnx_files)

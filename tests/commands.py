"""fairseq's commands, run inside the test process to spare each the cost of importing torch."""

import argparse
import contextlib
import copy
import importlib
import io
import os
import re
import subprocess
import sys
import tempfile
from unittest import mock

from examples import ROOT

from fairseq_drs.data.prepare import Preparation, prepare
from fairseq_drs.parsers.sequence.preparation import SequenceTokens, preprocess_arguments

PLUGIN = ["--user-dir", str(ROOT / "fairseq_drs")]
TASK = [*PLUGIN, "--task", "drs_parsing"]
_TINY = "--word-embed-dim 8 --char-embed-dim 8 --tag-embed-dim 4 --target-embed-dim 16"
_TINY += " --charcnn-embed-dim 4 --charcnn-filters 4 --batch-size 8 --no-epoch-checkpoints"
_TINY += " --max-target-positions 200 --log-format simple"
_COMPOSED = {}


def _remembering(compose):
    """Hydra takes seconds to compose fairseq's settings, and most tests differ in a few values."""
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from omegaconf import OmegaConf

    def remembered(name, overrides, **options):
        keys = [each.partition("=")[0] for each in overrides]
        # A key without a dot chooses a whole group of settings.
        shape = tuple(
            key if "." in key else each for key, each in zip(keys, overrides, strict=True)
        )
        if shape not in _COMPOSED:
            _COMPOSED[shape] = (overrides, compose(name, overrides=overrides, **options))
        first, stored = _COMPOSED[shape]
        settings = copy.deepcopy(stored)
        changed = [each for each, old in zip(overrides, first, strict=True) if each != old]
        for each in OverridesParser.create().parse_overrides(changed):
            OmegaConf.update(settings, each.key_or_group, each.value(), merge=False)
        return settings

    return remembered


def fairseq(command, *arguments):
    """Run ``fairseq-COMMAND``, and return what it printed."""
    import fairseq_drs.tasks  # noqa: F401

    module = importlib.import_module(f"fairseq_cli.{command}")
    # fairseq remembers the best score on its functions.
    vars(sys.modules["fairseq.checkpoint_utils"].save_checkpoint).clear()
    vars(getattr(module, "should_stop_early", lambda: None)).clear()
    argv = [f"fairseq-{command}", *map(str, arguments)]
    settings = sys.modules["fairseq.dataclass.utils"]
    with (
        mock.patch.object(sys, "argv", argv),
        mock.patch.object(settings, "compose", _remembering(settings.compose)),
        contextlib.redirect_stdout(io.StringIO()) as output,
    ):
        module.cli_main()
    return output.getvalue()


def process(command, *arguments, **options):
    """Run an installed command as a user does."""
    return subprocess.run(
        [os.path.join(os.path.dirname(sys.executable), command), *map(str, arguments)],
        **{"capture_output": True, "text": True, "cwd": ROOT, "timeout": 600, **options},
    )


def binarised(pmb, folder, **settings):
    prepared = prepare(pmb, folder, Preparation(**settings), SequenceTokens(), print).manifest
    flags = preprocess_arguments(folder, prepared.splits)
    fairseq("preprocess", *PLUGIN, *flags)
    return folder / "bin"


def on(device):
    """The flags for one process on this device."""
    return ["--distributed-world-size", 1, *["--cpu"] * (device == "cpu")]


def parsed(*arguments):
    """The settings that ``fairseq-train`` makes of its flags."""
    import fairseq_drs.tasks  # noqa: F401, isort: skip
    from fairseq import options
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    args = options.parse_args_and_arch(options.get_training_parser(), list(map(str, arguments)))
    return convert_namespace_to_omegaconf(args)


def tiny(arch):
    if arch == "drs_pointer":
        sizes = "--model-dim 32 --ffn-dim 32 --attention-heads 2 --pointer-dim 16 --lm-layers 1,2"
        sizes += " --encoder-layers 1 --decoder-layers 1 --bridge-lemmas 300 --batch-size 8"
        return ["--arch", arch, *sizes.split(), "--no-epoch-checkpoints", "--log-format", "simple"]
    if "lstm" in arch:
        sizes = "--encoder-hidden-size 8"
    else:
        sizes = "--model-dim 16 --ffn-dim 16 --attention-heads 2 --decoder-layers 1"
        sizes += " --encoder-layers 1" if "nopt" in arch or "2020" in arch else ""
    return ["--arch", arch, *_TINY.split(), *sizes.split()]


def train(data, folder, arch, *flags):
    fairseq("train", data, *TASK, *tiny(arch), "--save-dir", folder, "--max-update", 2, *flags)
    return folder / "checkpoint_last.pt"


def saved(checkpoint):
    import torch

    with torch.serialization.safe_globals([argparse.Namespace]):  # For format 1.
        return torch.load(checkpoint)


def generate(data, checkpoint, *flags):
    """The figures that ``--scoring drs`` prints for dev."""
    flags = ["--gen-subset", "valid", "--beam", 1, "--num-workers", 0, *flags]
    output = fairseq("generate", data, *TASK, "--path", checkpoint, "--scoring", "drs", *flags)
    return figures(output.splitlines()[-1])


def figures(line):
    pairs = re.findall(r"\b(precision|recall|f1|ill_formed|documents) ([\d.]+)", line)
    return {name: float(value) for name, value in pairs}


def interactive(data, checkpoint, text, *flags):
    """The block of clauses that is printed for each line."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(text.encode())
        file.flush()
        flags = ["--path", checkpoint, "--input", file.name, "--beam", 1, *flags]
        output = fairseq("interactive", data, *TASK, *flags)
    return re.findall(r"^D-\d+\t\S+\t\n(.*?)\n\n", output, re.MULTILINE | re.DOTALL)


def build(data, arch, *flags):
    """A tiny model with its settings, and the dev set."""
    import torch

    import fairseq_drs.tasks  # noqa: F401, isort: skip
    from fairseq import options, tasks
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    arguments = [str(word) for word in (data, *TASK, *tiny(arch), *flags)]
    cfg = convert_namespace_to_omegaconf(
        options.parse_args_and_arch(options.get_training_parser(), arguments)
    )
    task = tasks.setup_task(cfg.task)
    torch.manual_seed(0)
    model = task.build_model(cfg.model).eval()
    task.load_dataset("valid")
    return cfg, model, task.dataset("valid")


def batch(dataset, indices):
    return dataset.collater([dataset[index] for index in indices])

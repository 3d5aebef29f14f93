"""Every architecture and every recipe on two workers, under torch's DDP.

DDP stops at the update after one in which a weight got no gradient, so each run takes three. It
copies no buffers, so each worker must compute the same ones.
"""

import json
import os
import shlex
import subprocess
import sys

import pytest
from commands import PLUGIN, TASK, tiny
from coreference import CONLL_2012, CONLLU, GAP
from examples import ROOT
from real_text import SENSES, conllu

from fairseq_drs.parsers.presets import PRESETS
from fairseq_drs.training.recipes.recipe import shipped_names

STORED = ROOT / "tests/formats/2/folders"
BRIEF = ["--max-update", 3, "--max-epoch", 0, "--batch-size", 2]
UNSAVED = [*BRIEF, "--no-save", "--disable-validation"]
ADDED = ["gold", "labelled", "trees", "senses", "lowered", "taught"]


@pytest.fixture
def on_two_workers(device, tmp_path):
    """Runs commands by name, and returns the updates that each training reached."""

    def run(commands):
        # On a GPU the two share it, over gloo.
        place = ["--cpu"] if device == "cpu" else ["--distributed-backend", "gloo"]
        commands = {
            name: [*map(str, each), *place * (each[0] == "fairseq-train")]
            for name, each in commands.items()
        }
        (tmp_path / "commands").write_text(json.dumps(commands))
        logs, workers = [tmp_path / f"log{rank}" for rank in "01"], []
        for rank, log in enumerate(logs):
            command = [sys.executable, ROOT / "tests/worker.py", str(rank), tmp_path / "commands"]
            with log.open("w") as sink:
                # Real workers differ in the order of their sets too.
                env = os.environ | {"PYTHONHASHSEED": str(rank)}
                workers.append(
                    subprocess.Popen(command, stdout=sink, stderr=sink, cwd=tmp_path, env=env)
                )
        try:
            statuses = [worker.wait(900) for worker in workers]
        finally:
            for worker in workers:
                worker.kill()
        assert statuses == [0, 0], "\n".join(log.read_text()[-3000:] for log in logs)
        lines = logs[1].read_text().splitlines()
        return dict(json.loads(line) for line in lines if line.startswith('["'))

    return run


@pytest.fixture
def texts(sbn_pmb, tmp_path):
    """Flags that add each kind of training text."""
    contents = {"trees": conllu(), "senses": SENSES, "unlabelled": "Omar sang.\nHe left.\n"}
    contents |= {
        "a": CONLLU,
        "b": CONLL_2012,
        "c": GAP,
        "drss.sbn": "An owl.\towl.n.01\nAn elk.\telk.n.01\n",
    }
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    flags = [
        "--second-release",
        sbn_pmb,
        "--drss",
        tmp_path / "drss.sbn",
        "--teacher",
        STORED / "both",
    ]
    flags += [
        each
        for name in ("trees", "senses", "unlabelled")
        for each in (f"--{name}", tmp_path / name)
    ]
    return [*flags, "--coreference", *(tmp_path / name for name in "abc")]


def test_every_architecture(stand_ins, on_two_workers):
    from fairseq.models import ARCH_MODEL_REGISTRY

    data, inputs = stand_ins
    # The head has a task of its own, and is trained by the recipes below.
    registered = {name for name in ARCH_MODEL_REGISTRY if name.startswith("drs_")}
    others = {"drs_anaphora", "drs_anaphora_head", "drs_lstm", "drs_pointer_network"}
    assert registered - others == set(PRESETS)
    commands = {
        arch: [
            "fairseq-train",
            data,
            *TASK,
            *tiny(arch),
            *inputs[: 2 if "pointer" in arch else None],
            *UNSAVED,
        ]
        for arch in PRESETS
    }
    assert on_two_workers(commands) == dict.fromkeys(PRESETS, 3)


def test_each_part_alone_absent_and_mixed(pmb, sbn_data, texts, encoder, on_two_workers):
    steps = {
        "prepare": [
            "fairseq-drs",
            "prepare",
            pmb,
            "data",
            *texts,
            "--lower-case",
            0.2,
        ],
        "binarise": ["fairseq-preprocess", *TASK, "-s", "src", "-t", "tgt", "--destdir", "bin"]
        + ["--trainpref", "data/train", "--validpref", "data/dev"],
    }
    pointer = [*TASK, *tiny("drs_pointer"), "--lm", encoder, *UNSAVED, "--batch-size", 1]
    runs = {f"only {part}": ["--train-parts", part] for part in ADDED}
    runs["all but gold"] = ["--train-parts", ",".join(ADDED[1:])]
    # The workers then have different parts at most updates.
    mixed = ["--train-parts", "senses,trees,labelled", "--fp16-init-scale", 1]
    for flags in ("--fp16", "--bf16", "--tune-lm", "--lm-adapters 2", "--lm-lr-scale 0.5 --fp16"):
        runs[flags] = [*mixed, *flags.split()]
    trainings = {name: ["fairseq-train", "bin", *pointer, *flags] for name, flags in runs.items()}
    trainings["two languages"] = [
        "fairseq-train",
        sbn_data,
        *pointer,
        "--fp16",
        "--fp16-init-scale",
        1,
    ]
    head = ["--task", "drs_anaphora", "--arch", "drs_anaphora", "--encoder-of", STORED / "both"]
    for flags in ([], ["--fp16", "--fp16-init-scale", "1"]):
        trainings[f"head {flags}"] = [
            "fairseq-train",
            "bin",
            *PLUGIN,
            *head,
            *UNSAVED,
            "--batch-size",
            1,
            *flags,
        ]
    assert on_two_workers(steps | trainings) == dict.fromkeys(trainings, 3)


def test_every_recipe(pmb, sbn_pmb, texts, encoder, on_two_workers, cli, tmp_path):
    pointer = [*tiny("drs_pointer"), "--max-tokens", 40]
    short = ["--max-target-positions", 80]
    student = ["--student-of", STORED / "both", "--lm-layers", "1,2", "--max-tokens", 40]
    recipes = {
        "2020": ([], [*tiny("drs_lstm_bert_char_1enc"), *short]),
        "2023": ([], [*tiny("drs_transformer"), "--max-target-positions", 120]),
        "2020-cpu": ([], [*tiny("drs_lstm_bert_char_2enc"), *short]),
        "2023-cpu": ([], [*tiny("drs_transformer_8x512"), "--max-target-positions", 120]),
        "2023-gpu": ([], [*tiny("drs_transformer_nopt_8x512"), "--num-workers", 0]),
        "small": (["--system", "bert"], [*tiny("drs_lstm_bert_small"), *short]),
        "pointer": ([], pointer),
        "real-text": (texts, [*pointer, "--lm-adapters-from", 2]),
        "student": (texts, student),
        "multilingual": (["--lang", "en,de"], student),
    }
    # The systems and the stage of 2020-long are those of 2020.
    assert sorted([*recipes, "2020-long"]) == shipped_names()
    commands, expected = {}, {}
    for recipe, (flags, train) in recipes.items():
        more = f"--train-flags={shlex.join(map(str, [*train, '--lm', encoder]))}"
        release = sbn_pmb if recipe == "multilingual" else pmb
        planned = cli(
            "recipe",
            recipe,
            release,
            *flags,
            more,
            "--seeds",
            1,
            "-o",
            tmp_path / recipe,
            "--dry-run",
        )[1]
        updates = 0
        for number, line in enumerate(planned.splitlines()):
            command, name = shlex.split(line), f"{recipe} {number}"
            if command[0] == "fairseq-train":
                expected[name] = updates = updates + 3  # A stage may resume the one before it.
                command += [
                    *BRIEF,
                    "--max-update",
                    updates,
                    "--validate-interval",
                    99,
                    "--save-interval",
                    99,
                ]
            if command[0] != "fairseq-generate":
                commands[name] = command
    assert on_two_workers(commands) == expected and len(expected) == 20

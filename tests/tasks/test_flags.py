"""fairseq's own flags: each works, or is refused in a sentence."""

import errno
import io
import json
import os
import re
import shutil
from pathlib import Path
from unittest import mock

import pytest
import torch
from commands import TASK, binarised, fairseq, generate, interactive, parsed, process, saved, train
from examples import ROOT
from omegaconf import OmegaConf

import fairseq_drs.tasks  # noqa: F401
from fairseq_drs import DrsError, loads
from fairseq_drs.parsers.presets import PINNED_ENCODERS


@pytest.fixture(scope="module")
def pointer(data, encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pointer")
    return train(data, folder, "drs_pointer", "--lm", encoder, "--vector-cache", folder / "cache")


def settings(arch, flags=""):
    cfg = parsed("data", *TASK, "--arch", arch, *flags.split())
    groups = {name: group for name, group in cfg.items() if OmegaConf.is_dict(group)}
    return {f"{name}.{key}": value for name, g in groups.items() for key, value in g.items()}


@pytest.mark.parametrize(
    ("arch", "flags", "changed"),
    [
        ("drs_lstm_bert", "--weight-decay 0.1", {"optimizer.weight_decay": 0.1}),
        ("drs_pointer", "--adam-betas (0.8,0.9)", {"optimizer.adam_betas": "(0.8,0.9)"}),
        ("drs_pointer", "--optimizer adam --lr-scheduler polynomial_decay", {}),
        ("drs_pointer", "--power 2", {"lr_scheduler.power": 2}),
        ("drs_transformer_small", "--lr-scheduler inverse_sqrt --optimizer adam", {}),
        ("drs_transformer_2020", "--criterion label_smoothed_cross_entropy", {}),
        ("drs_lstm_bert", "--best-checkpoint-metric f1", {}),
        (
            "drs_lstm_bert",
            "--best-checkpoint-metric recall",
            {"checkpoint.best_checkpoint_metric": "recall"},
        ),
    ],
)
def test_a_flag_changes_only_its_own_setting(arch, flags, changed):
    usual, found = settings(arch), settings(arch, flags)
    assert {key: value for key, value in found.items() if usual[key] != value} == changed
    assert usual["checkpoint.maximize_best_checkpoint_metric"]


def test_the_pointer_keeps_its_optimiser():
    found = settings("drs_pointer", "--optimizer adam")
    assert (found["optimizer.weight_decay"], found["optimizer.adam_betas"]) == (0.05, "(0.9, 0.98)")


@pytest.mark.parametrize(
    ("workers", "expected"), [(1, (1, 48)), (4, (4, 12)), (8, (8, 6)), (5, (4, 12)), (7, (6, 8))]
)
def test_a_shared_batch_keeps_its_size_on_any_number_of_gpus(workers, expected):
    from fairseq.distributed import utils

    flags = ["--arch", "drs_lstm_bert", "--share-batch", "--distributed-world-size", workers]
    cfg = parsed("data", *TASK, *flags)
    with (
        mock.patch("torch.cuda.is_available", lambda: True),
        mock.patch("torch.cuda.device_count", lambda: workers),
        mock.patch("torch.multiprocessing.spawn") as spawn,
    ):
        utils.call_main(cfg, lambda cfg: None)
    started = spawn.call_args.kwargs["nprocs"] if spawn.called else 1
    assert (started, cfg.dataset.batch_size) == expected


def test_cpu_starts_one_worker_on_a_host_with_gpus():
    from fairseq import options

    for flags, workers in (([], 4), (["--cpu"], 1)):
        parser = options.get_training_parser()
        parser.set_defaults(distributed_world_size=4)  # As fairseq does on such a host.
        args = options.parse_args_and_arch(parser, ["d", *TASK, "-a", "drs_pointer", *flags])
        assert args.distributed_world_size == workers


def test_cpu_trains_without_touching_the_hosts_gpu(data, tmp_path):
    with (
        mock.patch("torch.cuda.is_available", lambda: True),
        mock.patch("torch.cuda._lazy_init", side_effect=AssertionError("CUDA was started")),
    ):
        last = train(data, tmp_path, "drs_lstm_word", "--cpu", "--clip-norm", 1)
        assert torch.cuda.is_available()
    assert saved(last)["optimizer_history"][-1]["num_updates"] == 2


def test_resuming_goes_on_counting_patience(data, tmp_path):
    flags = "--lr 1e-9 --max-update 99 --patience 3 --max-target-positions 70".split()
    for more, epochs in ((["--max-epoch", 3], 3), ([], 4), ([], 4)):
        last = train(data, tmp_path, "drs_lstm_word", *flags, *more)
        assert saved(last)["extra_state"]["train_iterator"]["epoch"] == epochs + 1


def test_a_resumed_pointer_keeps_its_inventory(pointer, data, encoder, tmp_path):
    state = saved(pointer)
    roles = state["model_flags"]["inventory"]["roles"]
    roles.reverse()
    torch.save(state, tmp_path / "checkpoint_last.pt")
    resumed = train(data, tmp_path, "drs_pointer", "--lm", encoder, "--max-update", 3)
    assert saved(resumed)["model_flags"]["inventory"]["roles"] == roles != sorted(roles)
    assert saved(resumed)["optimizer_history"][-1]["num_updates"] == 3


def test_a_checkpoint_of_format_1_goes_on_as_it_was_built(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/formats/1", tmp_path / "copy"))
    old = vars(saved("lstm.pt")["cfg"]["model"])
    names = ("sources", "encoder_hidden_size", "encoder_input_size", "target_embed_dim")
    flags = [word for name in names for word in (f"--{name.replace('_', '-')}", old[name])]
    flags += ["--lm", "encoder", "--finetune-from-model", "lstm.pt", "--disable-validation"]
    new = saved(train("data", Path("new"), old["arch"], *flags))["model_flags"]
    assert (new["lm_layers"], new["decoder_cells"]) == (old["lm_layers"], 2)


@pytest.fixture
def hub(encoder, tmp_path, monkeypatch):
    """An offline cache of the hub. Gives a function that adds a commit of an encoder."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))

    def add(name, commit, main):
        folder = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
        shutil.copytree(encoder, folder / "snapshots" / commit)
        if main:
            (folder / "refs").mkdir(exist_ok=True)
            (folder / "refs/main").write_text(commit)

    return add


def test_export_and_resuming_keep_the_commit_that_was_trained_on(hub, data, cli, tmp_path):
    hub("some/encoder", "a" * 40, main=True)
    checkpoint = train(data, tmp_path / "model", "drs_pointer", "--lm", "some/encoder")
    hub("some/encoder", "b" * 40, main=True)
    train(data, tmp_path / "model", "drs_pointer", "--lm", "some/encoder", "--max-update", 3)
    assert cli("export", checkpoint, "--data", data, "-o", tmp_path / "m")[0] == 0
    assert f'"lm_revision": "{"a" * 40}"' in (tmp_path / "m/model.json").read_text()


def test_training_needs_only_the_encoder_that_parse_has_cached(hub, data, tmp_path):
    for name, commit in PINNED_ENCODERS.items():
        hub(name, commit, main=False)
    assert train(data, tmp_path / "model", "drs_pointer").exists()
    for description in ROOT.glob("fairseq_drs/pretrained/*/model.json"):
        shipped = json.loads(description.read_text())["settings"]
        if not (description.parent / "encoder").is_dir():
            assert PINNED_ENCODERS[shipped["lm"]] == shipped["lm_revision"]


def test_remove_bpe_leaves_the_pointers_drss(pointer, data):
    flags = ["--path", pointer, "--gen-subset", "dev", "--batch-size", 2]
    outputs = (fairseq("generate", data, *TASK, *flags, *more) for more in ([], ["--remove-bpe"]))
    plain, removed = ([line for line in each.split("\n") if "DRS:" in line] for each in outputs)
    assert plain == removed and len(plain) == 20
    text = "He laughed.\nAnna sneezed.\n"
    found = interactive(data, pointer, text, "--remove-bpe", "sentencepiece")
    assert found == interactive(data, pointer, text) and all(map(loads, found))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--print-alignment", "--print-alignment cannot be used"),
        ("--replace-unk", "--replace-unk cannot be used"),
        ("--print-step", "--print-step cannot be used"),
        ("--bpe subword_nmt", "--bpe cannot be used"),
        ("--beam 3 --nbest 2", "has no --nbest"),
        ("--sampling", "has no --sampling"),
        ("--prefix-size 2", "has no --prefix-size"),
        ("--sampling --beam 2", "--nbest to equal --beam"),
        ("--fp16 --bf16", "only one of"),
    ],
)
def test_what_cannot_be_generated_is_refused(flags, message, pointer, data):
    with pytest.raises(DrsError, match=message):
        generate(data, pointer, *flags.split())


@pytest.mark.parametrize(
    "flags",
    [
        "--beam 3 --nbest 2 --lenpen 2 --unkpen 1 --temperature 2 --no-repeat-ngram-size 9",
        "--sampling --sampling-topk 3 --retain-dropout --remove-bpe --max-tokens 200",
        "--beam 4 --diverse-beam-groups 2 --unnormalized",
        "--prefix-size 3",
    ],
)
def test_search_flags_work_on_a_sequence_model(flags, checkpoint, data):
    assert generate(data, checkpoint, *flags.split(), "--max-len-b", 30)["documents"] == 10


def test_dropout_can_be_retained(data, tmp_path):
    path = train(data, tmp_path, "drs_lstm_word", "--dropout", 0.5, "--disable-validation")
    flags = ["--path", path, "--gen-subset", "test", "--beam", 1, "--max-len-b", 5]
    plain = fairseq("generate", data, *TASK, *flags)
    noisy = fairseq("generate", data, *TASK, *flags, "--retain-dropout")
    assert re.findall("^P-.*", plain, re.MULTILINE) != re.findall("^P-.*", noisy, re.MULTILINE)


@pytest.mark.parametrize(
    "flags",
    [
        "--optimizer sgd --momentum 0.9 --lr-scheduler reduce_lr_on_plateau --update-freq 2",
        "--lr-scheduler cosine --max-tokens 300 --keep-best-checkpoints 2 --num-workers 1",
        "--store-ema --report-accuracy --best-checkpoint-metric accuracy --valid-subset dev,test",
    ],
)
def test_training_flags_work(flags, data, tmp_path):
    last = train(data, tmp_path, "drs_lstm_word", "--max-target-positions", 70, *flags.split())
    assert saved(last)["optimizer_history"][-1]["num_updates"] == 2


def test_validate_uses_the_cache_that_training_made(pointer, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fairseq_drs.parsers.encoders.vector_cache.VectorCache._write", None)
    flags = ["--path", pointer, "--batch-size", 4, "--log-format", "simple"]
    with mock.patch("fairseq_cli.validate.reset_logging"):
        fairseq("validate", data, *TASK, *flags)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["dev.clf", "dict.tgt.txt", "valid.src-tgt.tgt.bin", None])
def test_generate_overwrites_none_of_its_inputs(name, pointer, data):
    path = data / name if name else pointer
    before = path.read_bytes()
    with pytest.raises(DrsError, match="is one of the inputs. Name another --drs-output"):
        generate(data, pointer, "--drs-output", path)
    assert path.read_bytes() == before


def test_other_commands_overwrite_no_checkpoint(pointer, data, encoder, cli, tmp_path):
    assert cli("average", pointer, pointer, "-o", pointer)[0] == 2
    start = shutil.copy(pointer, tmp_path / "checkpoint_best.pt")
    with pytest.raises(DrsError, match="Name another --save-dir"):
        train(data, tmp_path, "drs_pointer", "--lm", encoder, "--finetune-from-model", start)


def test_a_full_disk_is_named_and_leaves_no_scratch_file(data, tmp_path):
    class Full(io.FileIO):
        def write(self, content):
            if self.tell() + len(content) > 2000:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return super().write(content)

    with mock.patch("fairseq_drs.fairseq_patches.checkpoints.open", Full, create=True):
        with pytest.raises(DrsError, match="checkpoint_last.pt: cannot write it: No space left"):
            train(data, tmp_path, "drs_lstm_word", "--disable-validation")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("size", [0, 100])
@pytest.mark.parametrize("suffix", ["bin", "idx"])
def test_a_truncated_split_is_named(suffix, size, data, tmp_path):
    copy = shutil.copytree(data, tmp_path / "data")
    os.truncate(copy / f"train.src-tgt.tgt.{suffix}", size)
    with pytest.raises(DrsError, match="train.src-tgt.tgt.* Run fairseq-preprocess again"):
        train(copy, tmp_path, "drs_lstm_word")


def test_a_checkpoint_loads_safely_in_a_fresh_process(pointer, checkpoint):
    program = "import sys, torch; [torch.load(path, weights_only=True) for path in sys.argv[1:]]"
    done = process("python", "-c", program, pointer, checkpoint)
    assert done.returncode == 0, done.stderr


def test_in_order_trains_on_the_parts_as_they_are_named(pmb, tmp_path, monkeypatch):
    from fairseq_drs.tasks.parsing import DrsParsingTask

    data = binarised(pmb, tmp_path / "data", train_parts=["gold", "silver", "bronze"])
    seen, step = [], DrsParsingTask.train_step

    def watched(task, sample, *args, **kwargs):
        seen.extend(sorted(sample["id"].tolist()))
        return step(task, sample, *args, **kwargs)

    monkeypatch.setattr(DrsParsingTask, "train_step", watched)
    flags = "--in-order --train-parts bronze,silver,gold --batch-size 4 --max-update 18"
    train(data, tmp_path, "drs_lstm_word", *flags.split(), "--disable-validation")
    assert seen == [*range(32, 36), *range(24, 32), *range(24)] * 2

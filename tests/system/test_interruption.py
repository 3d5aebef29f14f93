"""A process dies at each moment at which it would put a file in place, and is run again."""

import os
import shutil

import torch
from commands import PLUGIN, process, train

from fairseq_drs.cli.main import main
from fairseq_drs.parsers.encoders import vector_cache
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.sequence.preparation import preprocess_arguments


def killed_states(action, folder, monkeypatch):
    """Copies of `folder` as a kill would leave it just before each rename, with that file cut."""
    states = []

    def watching(rename):
        def watched(source, target):
            if str(source).startswith(str(folder)):
                copy = shutil.copytree(folder, folder.with_name(f"killed{len(states)}"))
                states.append(copy)
                cut = copy / os.path.relpath(source, folder)
                cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
            rename(source, target)

        return watched

    with monkeypatch.context() as patch:
        for name in ("replace", "rename"):
            patch.setattr(os, name, watching(getattr(os, name)))
        action(folder)
    return states


def contents(folder):
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.suffix != ".lock"}


def test_preparation(pmb, tmp_path, monkeypatch):
    def prepare(folder):
        assert main(["prepare", str(pmb), str(folder), "--target-units", "wordpiece"]) == 0

    states = killed_states(prepare, tmp_path / "whole", monkeypatch)
    assert len(states) > 10
    for state in states:
        prepare(state)
        assert contents(state) == contents(tmp_path / "whole")


def test_binarisation(pmb, tmp_path):
    assert main(["prepare", str(pmb), str(tmp_path / "data")]) == 0
    flags = [*PLUGIN, *preprocess_arguments(tmp_path / "data", ["dev"])]
    dev = (tmp_path / "data/dev.tgt").rename(tmp_path / "dev.tgt")
    # Without this file it stops after writing the dictionaries, as if killed there.
    assert process("fairseq-preprocess", *flags).stderr.endswith("dev.tgt: no such file.\n")
    dev.rename(tmp_path / "data/dev.tgt")
    assert process("fairseq-preprocess", *flags).returncode == 0
    assert (tmp_path / "data/bin/valid.src-tgt.tgt.idx").exists()
    assert "dict.src.txt: exists already" in process("fairseq-preprocess", *flags).stderr


def test_caching(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(vector_cache, "SHARD_DOCUMENTS", 2)
    model = LanguageModel(str(encoder))

    def fill(folder):
        vector_cache.VectorCache(folder, model, list("abcde")).fill(range(5), torch.device("cpu"))

    states = killed_states(fill, tmp_path / "whole", monkeypatch)
    assert len(states) == 3
    for state in states:
        fill(state)
        assert contents(state) == contents(tmp_path / "whole")


def test_training(data, tmp_path, monkeypatch):
    def run(folder):
        flags = "--max-epoch 2 --max-update 99 --max-target-positions 80".split()
        return torch.load(train(data, folder, "drs_lstm_word_small", *flags))["model"]

    states = killed_states(run, tmp_path / "whole", monkeypatch)
    assert len(states) == 4  # The best and the last checkpoint of each epoch.
    for state in states:
        torch.testing.assert_close(run(state), run(tmp_path / "whole"))
        assert torch.load(state / "checkpoint_best.pt")["model"]
        assert not list(state.glob("*.partial"))

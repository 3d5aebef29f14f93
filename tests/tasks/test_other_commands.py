"""Hydra's command, TensorBoard, and what they are refused."""

import json
import shutil

import pytest
from commands import generate, process, train
from examples import ROOT

from fairseq_drs import DrsError


def hydra_train(data, folder, updates, **model):
    config = {
        "common": {"user_dir": str(ROOT / "fairseq_drs"), "cpu": True},
        "task": {"_name": "drs_parsing", "data": str(data)},
        "model": {"_name": "drs_lstm_word", "encoder_hidden_size": 8, "max_target_positions": 90},
        "criterion": {"_name": "cross_entropy"},
        "optimizer": {"_name": "adam"},
        "lr_scheduler": {"_name": "fixed"},
        "optimization": {"lr": [0.001], "max_update": updates},
        "dataset": {"batch_size": 8, "num_workers": 0, "disable_validation": True},
        "checkpoint": {"save_dir": str(folder / "model")},
        "distributed_training": {"distributed_world_size": 1},
    }
    config["model"] |= model
    (folder / "run.yaml").write_text(json.dumps(config))
    return process(
        "fairseq-hydra-train", "--config-dir", folder, "--config-name", "run", cwd=folder
    )


def test_hydra_trains_a_checkpoint_that_resumes_and_generates(data, tmp_path):
    assert hydra_train(data, tmp_path, 1).returncode == 0
    assert "Loaded checkpoint" in hydra_train(data, tmp_path, 2).stdout
    assert generate(data, tmp_path / "model/checkpoint_last.pt")["documents"] == 10
    assert (
        "model.hiden_size: drs_lstm_word has no such"
        in hydra_train(data, tmp_path, 3, hiden_size=1).stderr
    )


def test_tensorboard_gets_the_dev_f1(data, tmp_path):
    from fairseq.logging import progress_bar

    train(data, tmp_path, "drs_lstm_word", "--tensorboard-logdir", tmp_path / "board")
    progress_bar._close_writers()
    (events,) = (tmp_path / "board/valid").iterdir()
    assert b"f1" in events.read_bytes()


def test_tensorboard_without_its_extra_is_refused(data, tmp_path, monkeypatch):
    monkeypatch.setattr("fairseq_drs.tasks.flags.find_spec", lambda name: None)
    with pytest.raises(DrsError, match=r"pip install '.\[tensorboard\]'"):
        train(data, tmp_path, "drs_lstm_word", "--tensorboard-logdir", tmp_path)


def test_an_encoder_of_bytes_is_refused_with_the_way_out(data, tmp_path):
    from transformers import ByT5Tokenizer, T5Config, T5Model

    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 2}
    T5Model(T5Config(vocab_size=384, **sizes)).save_pretrained(tmp_path / "byt5")
    ByT5Tokenizer().save_pretrained(tmp_path / "byt5")
    with pytest.raises(DrsError, match="has no tokenizer .* add the source char"):
        train(data, tmp_path, "drs_lstm_bert", "--lm", tmp_path / "byt5")


def test_score_counts_the_outputs_that_generation_called_ill_formed(cli, pmb, data, tmp_path):
    checkpoint = train(data, tmp_path, "drs_lstm_word")
    found = generate(data, checkpoint, "--max-len-b", 1, "--drs-output", tmp_path / "dev.txt")
    files = tmp_path / "dev.txt", pmb / "en/gold/dev.txt"
    assert (
        len(json.loads(cli("score", *files, "--json")[1])["ill_formed"])
        == found["ill_formed"]
        == 10
    )
    assert json.loads(cli("report", *files[::-1], "--json")[1])["systems"][0]["ill_formed"] == 10


def test_a_ccg_tagger_serves_raw_text_beside_a_semantic_one(cli, data, encoder, tmp_path):
    from fairseq_drs import Parser

    data = shutil.copytree(data, tmp_path / "data")
    for layer, spell in (("sem", str.upper), ("ccg", lambda word: f"S/{len(word)}")):
        lines = (data / "train.src").read_text().splitlines()
        (tmp_path / "tags").write_text(
            "".join(" ".join(map(spell, s.split())) + "\n" for s in lines)
        )
        gold = ["--train", tmp_path / "tags", data / "train.raw", "--folds", 2]
        assert cli("tagger", tmp_path / layer, "--layer", layer, *gold, "--lm", encoder)[0] == 0
        assert cli("tags", data, layer, "--tagger", tmp_path / layer)[0] == 0
    assert "gives sem tags, not ccg" in cli("tags", data, "ccg", "--tagger", tmp_path / "sem")[2]
    assert all(tag.startswith("S/") for tag in (data / "dev.ccg").read_text().split())
    checkpoint = train(data, tmp_path, "drs_lstm_word", "--sources", "word+sem,ccg")
    assert cli("export", checkpoint, "--data", data, "-o", tmp_path / "model")[0] == 0
    assert Parser.load(tmp_path / "model").parse("He laughed.").clauses

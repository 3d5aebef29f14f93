import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from commands import saved, tiny
from coreference import CONLLU
from examples import ROOT

from fairseq_drs import Parser
from fairseq_drs.training.recipes.recipe import locate, read_recipe, shipped_names


def commands(cli, *arguments):
    status, output, messages = cli("recipe", *arguments, "--dry-run")
    assert status == 0, messages
    return [shlex.split(line) for line in output.splitlines()]


def values(commands, program, flag):
    """The value that counts, which is the last, in each command that has the flag."""
    chosen = [command for command in commands if command[0] == program and flag in command]
    return [command[len(command) - command[::-1].index(flag)] for command in chosen]


def test_a_killed_two_stage_recipe_goes_on_to_its_report(cli, pmb, encoder, tmp_path):
    # The second stage cannot move its weights, so they show where it started.
    text = cli("recipe", "2020", "--show")[1].replace("--max-epoch 50", "--max-epoch 2", 1)
    (tmp_path / "mine.ini").write_text(text.replace("--max-epoch 50", "--max-epoch 1 --lr 1e-12"))
    flags = [*tiny("drs_lstm_bert_char_1enc"), "--lm", str(encoder), "--max-target-positions", "80"]
    arguments = [
        "recipe",
        tmp_path / "mine.ini",
        pmb,
        "--seeds",
        1,
        2,
        "--output",
        tmp_path / "out",
    ]
    arguments += [f"--train-flags={shlex.join(flags)}"]
    models = tmp_path / "out/models"

    command = [Path(sys.executable).with_name("fairseq-drs"), *map(str, arguments)]
    with subprocess.Popen(command, start_new_session=True) as first:
        while first.poll() is None and not list(models.glob("*/*/checkpoint_last*")):
            time.sleep(0.005)
        os.killpg(first.pid, signal.SIGKILL)
    status, output, _ = cli(*arguments)
    assert status == 0 and "# done before: prepare-words" in output
    assert "  epoch 1: dev F1 " in output and "INFO" not in output and output.count("\n") < 40
    for stage, size in (("pretrain", 32), ("finetune", 24)):
        log = tmp_path / f"out/logs/train-bert_char_1enc-seed2-{stage}.log"
        assert str(log) in output and f"train: {size} documents" in log.read_text()
    assert "bert_char_1enc,2," in (tmp_path / "out/report-dev.csv").read_text()

    (system,) = json.loads((tmp_path / "out/report-dev.json").read_text())["systems"]
    assert (len(system["f1"]["runs"]), system["published"]) == (2, 88.1)
    assert "published F1" in (tmp_path / "out/report-dev.html").read_text()
    pretrained, finetuned, other = (
        saved(models / f"bert_char_1enc-{name}/checkpoint_best.pt")["model"]
        for name in ("seed1/pretrain", "seed1/finetune", "seed2/finetune")
    )
    torch.testing.assert_close(pretrained, finetuned)
    assert not torch.allclose(finetuned["decoder.output.weight"], other["decoder.output.weight"])

    assert "logged in" not in cli(*arguments)[1]
    status, _, messages = cli(*arguments, "--generate-flags=--beam 3")
    assert status == 2 and "finished with other flags" in messages


def test_the_2020_protocol(cli, pmb):
    planned = commands(cli, "2020", pmb, "--glove", "g.txt", "--test")
    assert values(planned, "fairseq-train", "--train-parts") == ["gold,silver", "gold"] * 5
    assert values(planned, "fairseq-train", "--seed")[::2] == list("12345")
    assert len(values(planned, "fairseq-train", "--target-glove")) == 10
    assert values(planned, "fairseq-generate", "--gen-subset") == ["dev", "test"] * 5
    assert all("--unnormalized" in each for each in planned if each[0] == "fairseq-generate")
    assert all("--share-batch" in each for each in planned if each[0] == "fairseq-train")


def test_without_silver_data_the_second_stage_is_regularised(cli, own_pmb):
    assert values(commands(cli, "2020", own_pmb), "fairseq-train", "--dropout") == []
    shutil.rmtree(own_pmb / "en/silver")
    planned = commands(cli, "2020", own_pmb, "--seeds", 1)
    assert values(planned, "fairseq-train", "--train-parts") == ["gold"] * 2
    assert values(planned, "fairseq-train", "--patience") == ["5", "0"]
    assert "there is no silver" in cli("recipe", "2020", own_pmb, "--dry-run")[2]


def test_german_has_its_own_sizes(cli, own_pmb):
    shutil.copytree(own_pmb / "en", own_pmb / "de")
    flags = ["--seeds", 1, "--system", "char", "bert_char_1enc"]
    planned = commands(cli, "2020", own_pmb, "--lang", "de", *flags)
    sizes = {"--char-embed-dim": 500, "--target-embed-dim": 500, "--batch-size": 36}
    for flag, size in (sizes | {"--encoder-hidden-size": 400}).items():
        assert values(planned, "fairseq-train", flag) == [str(size)] * 2
        assert values(commands(cli, "2020", own_pmb, *flags), "fairseq-train", flag) == []


def test_a_step_that_fails_gives_its_cause(cli, own_pmb, tmp_path):
    (own_pmb / "en/gold/train.txt.raw").unlink()
    status, _, messages = cli("recipe", "pointer", own_pmb, "--output", tmp_path / "out")
    assert status == 2 and "train.txt.raw: no such file" in messages


def test_a_language_without_gold_training_data(cli, own_pmb):
    shutil.copytree(own_pmb / "en", own_pmb / "it")
    (own_pmb / "it/gold/train.txt").unlink()
    planned = commands(cli, "2020", own_pmb, "--lang", "it", "--seeds", 1)
    assert values(planned, "fairseq-train", "--train-parts") == ["silver,bronze", "silver"]
    assert values(planned, "fairseq-train", "--lm")[0].endswith("multilingual-uncased")
    assert values(planned, "fairseq-train", "--charcnn-widths")[0] == "1,2,3,4,5"


def test_the_2023_protocol_has_one_stage_that_patience_ends(cli, pmb):
    planned = commands(cli, "2023", pmb, "--seeds", 1)
    assert values(planned, "fairseq-train", "--train-parts") == ["bronze,silver,gold"] * 2
    assert all("--in-order" in each for each in planned if each[0] == "fairseq-train")
    assert values(planned, "fairseq-train", "--max-epoch") == ["80"]
    assert values(planned, "fairseq-train", "--patience") == ["5"]
    assert len(set(values(planned, "fairseq-train", "--save-dir"))) == 1


@pytest.mark.parametrize("name", shipped_names())
def test_every_system_has_commands_that_fairseq_accepts_and_a_row_in_the_manual(name, cli, pmb):
    import fairseq_drs.tasks  # noqa: F401, isort: skip
    from fairseq import options

    systems = list(read_recipe(locate(name)).systems)
    inputs = "--glove g --fasttext f --elmo e --tags t --tagger s".split()
    planned = commands(cli, name, pmb, "--seeds", 1, *inputs, "--system", *systems)
    trained = [command[1:] for command in planned if command[0] == "fairseq-train"]
    parsed = [options.parse_args_and_arch(options.get_training_parser(), c) for c in trained]
    assert {Path(args.save_dir).parent.name for args in parsed} == {f"{s}-seed1" for s in systems}
    manual = (ROOT / "docs/recipes.md").read_text()
    assert [system for system in systems if f"`{system}`" not in manual] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("2021", "neither a file nor one of the recipes"),
        ("2020 --system bart", "has no system or group 'bart'"),
        ("2020 --system glove", "the system glove needs --glove"),
        ("2020 --system table6", "needs --tagger"),
        ("2020 --lang de", "de/gold/dev.txt: no such file"),
    ],
)
def test_what_is_missing_is_said_before_anything_runs(arguments, message, cli, pmb, tmp_path):
    name, *flags = arguments.split()
    status, _, messages = cli("recipe", name, pmb, *flags, "--output", tmp_path / "out")
    assert status == 2 and message in messages
    assert not (tmp_path / "out").exists()


def test_a_mistyped_key_in_a_recipe_is_named(cli, pmb, tmp_path):
    (tmp_path / "r.ini").write_text(locate("small").read_text().replace("seeds", "seed"))
    assert "r.ini: [recipe] has no key 'seed'" in cli("recipe", tmp_path / "r.ini", pmb)[2]


def test_added_text_is_prepared_and_trained_on(cli, pmb, tmp_path):
    planned = commands(cli, "real-text", pmb, "--seeds", 1, "--trees", tmp_path / "a.conllu")
    assert values(planned, "fairseq-drs", "--trees") == [str(tmp_path / "a.conllu")]
    parts = values(planned, "fairseq-train", "--train-parts")
    assert parts == ["gold,silver,trees?,foreign?,passages?,lowered"]


def test_a_recipe_can_export_its_last_weights_with_the_users_flags(cli, pmb, tmp_path):
    recipe = cli("recipe", "pointer", "--show")[1]
    (tmp_path / "r.ini").write_text(recipe.replace("[recipe]", "[recipe]\ncheckpoint = last"))
    planned = commands(cli, tmp_path / "r.ini", pmb, "--export-flags=--calibrate dev.txt")
    (export,) = (each for each in planned if each[1] == "export")
    assert export[2].endswith("checkpoint_last.pt") and export[-2:] == ["--calibrate", "dev.txt"]


def test_a_recipe_with_coreference_ends_in_a_model_with_a_head(cli, pmb, encoder, tmp_path):
    (corpus := tmp_path / "a.conllu").write_text(CONLLU)
    recipe = cli("recipe", "pointer", "--show")[1]
    head = "anaphora = --max-update 2 --model-dim 8 --pair-dim 8"
    (tmp_path / "r.ini").write_text(recipe.replace("[recipe]", f"[recipe]\n{head}"))
    flags = [*tiny("drs_pointer"), "--lm", str(encoder), "--max-update", "2"]
    options = ["--seeds", 1, "--output", tmp_path / "out", f"--train-flags={shlex.join(flags)}"]
    status, _, messages = cli("recipe", tmp_path / "r.ini", pmb, "--coreference", corpus, *options)
    assert status == 0, messages
    about = json.loads((tmp_path / "out/model/pointer/model.json").read_text())
    assert about["anaphora"]["pair_dim"] == 8
    assert Parser.load(tmp_path / "out/model/pointer").parse("Ann sang. She left.").clauses


def test_the_student_learns_from_its_teacher_and_ends_in_8_bits(cli, pmb, tmp_path):
    planned = commands(cli, "student", pmb, "--unlabelled", tmp_path / "a.txt")
    teachers = values(planned, "fairseq-drs", "--teacher")
    assert teachers == values(planned, "fairseq-train", "--student-of") and teachers
    assert "taught" in values(planned, "fairseq-train", "--train-parts")[0].split(",")
    assert [each[-1] for each in planned if each[1] == "export"] == ["--int8"]

"""Training, generation and interactive use, through fairseq's own commands."""

import argparse
import shutil
import unicodedata
import zipfile

import pytest
import sample_corpus
import torch
from commands import TASK, binarised, fairseq, figures, generate, interactive, process, train
from examples import ROOT

from fairseq_drs import DrsError, Parser, load, loads, score
from fairseq_drs.corpus.value import PLACEHOLDER


def test_validation_generate_and_score_agree(data, checkpoint, pmb, tmp_path):
    printed = generate(data, checkpoint, "--batch-size", 3, "--drs-output", tmp_path / "out")
    result = score(tmp_path / "out", pmb / "en/gold/dev.txt")
    assert printed["documents"] == 10 and printed["f1"] > 30
    assert printed["f1"] == round(result.f1, 2) == torch.load(checkpoint)["extra_state"]["val_loss"]
    assert (printed["precision"], printed["recall"]) == (
        round(result.precision, 2),
        round(result.recall, 2),
    )


def test_interactive_parses_raw_text_as_generate_does_in_input_order(
    data, checkpoint, pmb, tmp_path
):
    generate(data, checkpoint, "--drs-output", tmp_path / "out")
    text = "\ufeff" + unicodedata.normalize("NFD", (pmb / "en/gold/dev.txt.raw").read_text())
    blocks = interactive(
        data, checkpoint, text.replace("\n", "\r\n"), "--buffer-size", 7, "--batch-size", 3
    )
    assert loads("\n\n".join(blocks)) == load(tmp_path / "out")
    assert len(set(blocks)) > 1


def test_blank_and_overlong_lines_get_the_placeholder_and_shift_nothing(data, checkpoint, caplog):
    lines = ["", "He laughed.", "word " * 2001, "x" * 20001, "He laughed.", "so long " * 200]
    blocks = interactive(data, checkpoint, "\n".join(lines), "--buffer-size", 9, "--max-tokens", 99)
    assert [block == str(PLACEHOLDER) for block in blocks] == [
        True,
        False,
        True,
        True,
        False,
        False,
    ]
    assert blocks[1] == blocks[4]
    assert caplog.text.count("over the limit of 2,000 words") == 2


def test_long_documents_are_skipped_only_in_training(own_pmb, tmp_path, caplog):
    documents = list(sample_corpus.documents())[:3]
    long = [("word " * 2001, documents[0][1]), (documents[1][0], documents[1][1] * 30)]
    for split in ("train", "dev"):
        sample_corpus.write_split(own_pmb / f"en/gold/{split}.txt", long + documents)
    data = binarised(own_pmb, tmp_path / "data")
    checkpoint = train(data, tmp_path, "drs_lstm_word")
    assert "2 samples have invalid sizes" in caplog.text and "dev.raw:1: " in caplog.text
    flags = "--skip-invalid-size-inputs-valid-test --max-tokens 300 --drs-output".split()
    assert generate(data, checkpoint, *flags, tmp_path / "out")["documents"] == 5
    assert load(tmp_path / "out")[0] == PLACEHOLDER


def test_output_may_be_longer_than_fairseqs_200_tokens(data, tmp_path):
    checkpoint = train(data, tmp_path, "drs_lstm_word", "--max-target-positions", 260)
    flags = ["--path", checkpoint, "--gen-subset", "test", "--beam", 1, "--min-len", 250]
    lines = fairseq("generate", data, *TASK, *flags).splitlines()
    assert min(len(line.split()) for line in lines if line.startswith("P-")) > 250


def test_a_hopeless_output_is_counted_and_scores_zero(data, checkpoint):
    found = generate(data, checkpoint, "--max-len-b", 1)
    assert (found["f1"], found["ill_formed"], found["documents"]) == (0, 10, 10)


def test_patience_follows_f1(data, tmp_path):
    flags = "--lr 1e-9 --max-update 99 --patience 2 --best-checkpoint-metric f1"
    last = train(
        data, tmp_path, "drs_lstm_word", *flags.split(), "--maximize-best-checkpoint-metric"
    )
    assert torch.load(last)["extra_state"]["train_iterator"]["epoch"] == 4
    assert (tmp_path / "checkpoint_best.pt").exists()


def test_a_checkpoint_has_no_frozen_weights_or_absolute_paths(checkpoint, tmp_path_factory):
    assert not [name for name in torch.load(checkpoint)["model"] if "network" in name]
    with zipfile.ZipFile(checkpoint) as archive:
        settings = archive.read(next(n for n in archive.namelist() if n.endswith("data.pkl")))
    assert str(tmp_path_factory.getbasetemp()).encode() not in settings
    assert str(ROOT).encode() not in settings


def test_data_and_encoder_can_move(data, checkpoint, encoder, tmp_path):
    expected = generate(data, checkpoint)
    moved = shutil.copytree(data, tmp_path / "data/bin")
    with pytest.raises(DrsError, match=f"{encoder.name}: cannot load this encoder: no such folder"):
        generate(moved, checkpoint)
    assert generate(moved, checkpoint, "--model-overrides", str({"lm": str(encoder)})) == expected
    shutil.copytree(encoder, tmp_path / encoder.name)
    assert generate(moved, checkpoint, "--no-vector-cache") == expected


def test_other_dictionaries_are_refused_even_at_the_same_size(data, checkpoint, tmp_path):
    other = shutil.copytree(data, tmp_path / "data")
    first, second, *rest = (other / "dict.tgt.txt").read_text().splitlines()
    (other / "dict.tgt.txt").write_text("\n".join([second, first, *rest]))
    message = "checkpoint_last.pt: was trained with another dictionary than .*dict.tgt.txt"
    with pytest.raises(DrsError, match=message):
        generate(other, checkpoint)
    with pytest.raises(DrsError, match=message):
        train(other, tmp_path, "drs_lstm_word", "--finetune-from-model", checkpoint)


def test_unusable_checkpoints_are_named_and_safe_loading_stays_on(data, checkpoint, tmp_path):
    (tmp_path / "cut.pt").write_bytes(checkpoint.read_bytes()[:999])
    torch.save({**torch.load(checkpoint), "extra": argparse.HelpFormatter}, tmp_path / "code.pt")
    for name, cause in {"cut.pt": "damaged", "code.pt": "damaged", "none.pt": "no such"}.items():
        with pytest.raises(DrsError, match=f"{name}: .*{cause}"):
            generate(data, tmp_path / name)
    with pytest.raises(DrsError, match="another architecture"):
        train(data, tmp_path, "drs_lstm_word", "--finetune-from-model", checkpoint)


def test_an_ensemble_may_mix_architectures_and_sources(data, checkpoint, tmp_path):
    assert generate(data, f"{checkpoint}:{checkpoint}") == generate(data, checkpoint)
    other = train(
        data, tmp_path, "drs_transformer_2020", "--sources", "char", "--disable-validation"
    )
    assert generate(data, f"{other}:{checkpoint}")["f1"] > 20


def test_a_sequence_models_folder_stands_alone(checkpoint, data, cli, tmp_path):
    assert cli("export", checkpoint, "--data", data, "-o", tmp_path / "made")[0] == 0
    moved = shutil.move(tmp_path / "made", tmp_path / "moved")
    assert {path.suffix for path in moved.rglob("*.*")} <= {".json", ".txt", ".safetensors"}
    (typed,) = interactive(data, checkpoint, "Anna laughed.\n", "--beam", 5)
    assert Parser.load(moved).parse("Anna laughed.") == loads(typed)[0]


def test_averaging(cli, data, checkpoint, tmp_path):
    state = torch.load(checkpoint)
    for name, shift in (("low.pt", -1), ("high.pt", 1)):
        shifted = {key: weights + shift for key, weights in state["model"].items()}
        torch.save({**state, "model": shifted}, tmp_path / name)
    assert (
        cli("average", tmp_path / "low.pt", tmp_path / "high.pt", "-o", tmp_path / "mean.pt")[0]
        == 0
    )
    assert generate(data, tmp_path / "mean.pt") == generate(data, checkpoint)
    other = train(data, tmp_path, "drs_lstm_word", "--disable-validation")
    assert cli("average", checkpoint, other, "-o", tmp_path / "mixed.pt")[0] == 2


def test_the_installed_command_is_quiet_and_reports_without_a_traceback(data, checkpoint):
    plugin = [data, "--user-dir", "fairseq_drs", "--task", "drs_parsing", "--scoring", "drs"]
    done = process("fairseq-generate", *plugin, "--path", checkpoint, "--gen-subset", "valid")
    assert figures(done.stdout.splitlines()[-1])["documents"] == 10
    assert "DEBUG" not in done.stderr
    failed = process("fairseq-generate", *plugin, "--path", checkpoint, "--gen-subset", "other")
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "Binarised splits there: test, train, valid" in failed.stderr.splitlines()[-1]


@pytest.mark.parametrize("module", ["tasks", "models.lstm"])
def test_one_import_registers_everything_and_leaves_logging_alone(module):
    program = f"""
import logging, sys, fairseq_drs.{module}
from fairseq import models, scoring, tasks
assert sys.excepthook is sys.__excepthook__
print("drs_parsing" in tasks.TASK_REGISTRY, "drs" in scoring.SCORER_REGISTRY,
      "drs_transformer_small" in models.ARCH_MODEL_REGISTRY, logging.root.handlers,
      logging.root.level, "torchaudio" in sys.modules)
"""
    done = process("python", "-c", program)
    assert (done.stdout, done.stderr) == ("True True True [] 30 False\n", "")


def test_interactive_names_the_line_that_is_not_utf8(data, checkpoint):
    options = {"input": "He laughed.\nZoë laughed.\n", "encoding": "latin-1"}
    done = process("fairseq-interactive", data, *TASK, "--path", checkpoint, **options)
    assert "b1 REF x1\n" in done.stdout and "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith("error: <stdin>:2: this is not UTF-8")


def test_a_forgotten_task_is_named(data, checkpoint):
    with pytest.raises(DrsError, match="needs --task drs_parsing"):
        fairseq("generate", data, "--path", checkpoint)

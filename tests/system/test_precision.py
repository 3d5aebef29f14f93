"""Each kind of model in each precision, on a CPU and, with ``pytest -m gpu``, on a GPU."""

import math
from pathlib import Path

import pytest
import torch
from commands import generate, interactive, on, saved, train

from fairseq_drs import Parser

KINDS = {
    "lstm": ("drs_lstm_bert_char_1enc",),
    "two encoders": ("drs_lstm_bert_char_2enc", "--encoder-input-size", 8),
    "transformer": ("drs_transformer",),
    "2020 transformer": ("drs_transformer_2020", "--sources", "lm+charcnn,word"),
    "pointer": ("drs_pointer", "--warmup-updates", 1),
}
PRECISIONS = ["--fp16", "--bf16", "--amp", "--autocast-bf16"]


@pytest.fixture(autouse=True)
def gradients(tmp_path, monkeypatch):
    """For each trained weight, whether a step has given it a finite gradient."""
    import fairseq_drs.tasks.parsing as parsing

    monkeypatch.chdir(tmp_path)  # With relative paths, the tests share their composed settings.
    monkeypatch.setattr(parsing, "has_fast_bf16", lambda device: True)
    found, step = {}, parsing.DrsParsingTask.train_step

    def watched(task, sample, model, *args, **kwargs):
        result = step(task, sample, model, *args, **kwargs)
        assert math.isfinite(result[0].item())
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                finite = weight.grad is not None and bool(weight.grad.isfinite().all())
                found[name] = found.get(name) or finite
        return result

    monkeypatch.setattr(parsing.DrsParsingTask, "train_step", watched)
    return found


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("encoding", ["frozen", "tuned"])
@pytest.mark.parametrize("kind", KINDS)
def test_training_and_generating(kind, encoding, precision, device, data, encoder, gradients):
    arch, *flags = KINDS[kind]
    flags += ["--lm", encoder, *["--tune-lm"] * (encoding == "tuned"), *on(device), precision]
    flags += ["--fp16-init-scale", 4, "--amp-init-scale", 4, "--disable-validation"]
    checkpoint = train(data, Path("model"), arch, *flags)
    assert [name for name, given in gradients.items() if not given] == [] != list(gradients)
    assert any("embeddings" in name for name in gradients) == (encoding == "tuned")
    assert saved(checkpoint)["optimizer_history"][-1]["num_updates"] == 2
    assert generate(data, checkpoint, *on(device), precision, "--max-len-b", 6)["documents"] == 10


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_trained_model_parses_alike_in_half_precision(precision, device, data, checkpoint):
    flags = [*on(device), "--no-vector-cache"]
    exact = generate(data, checkpoint, *flags)["f1"]
    assert generate(data, checkpoint, *flags, precision)["f1"] == pytest.approx(exact, abs=6)
    assert len(interactive(data, checkpoint, "He laughed.\n", *flags, precision)) == 1


@pytest.mark.parametrize("precision", ["--fp16", "--bf16"])
def test_the_multilingual_pointer_validates_and_exports(precision, device, sbn_data, encoder, cli):
    flags = ["--lm", encoder, *on(device), precision, "--fp16-init-scale", 4]
    checkpoint = train(sbn_data, Path("model"), "drs_pointer", *flags)
    assert saved(checkpoint)["extra_state"]["val_loss"] >= 0
    assert cli("export", checkpoint, "--data", sbn_data, "-o", "folder")[0] == 0
    assert Parser.load("folder", lang="de", device=device).parse("Der Hund lacht.").clauses


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["clauses", "sbn", "lstm"])
def test_a_folder_parses_on_a_gpu_as_on_a_cpu(name):
    folder, text = Path(__file__).parent.parent / "formats/1/folders" / name, "Anna sneezed."
    on_cpu, on_gpu = (Parser.load(folder, device=each, exact=True) for each in ("cpu", "cuda"))
    assert sorted(on_gpu.parse(text).clauses) == sorted(on_cpu.parse(text).clauses)
    assert torch.cuda.max_memory_allocated() > 0

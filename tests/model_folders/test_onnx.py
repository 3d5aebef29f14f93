"""A folder's graphs against torch, and parsing in other processes."""

import json
import multiprocessing
import pickle
import shutil

import numpy as np
import pytest
import torch
from commands import PLUGIN, fairseq, process, train

from fairseq_drs import DrsError, Parser, check
from fairseq_drs.cli.main import main
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.encoders import bundle
from fairseq_drs.parsers.model_folders.description import Description
from fairseq_drs.parsers.pointer.loading import load_pointer
from fairseq_drs.parsers.pointer.traced.runtime import load_onnx
from fairseq_drs.parsers.sequence.preparation import preprocess_arguments

TEXTS = [
    "Anna opened the door.",
    "He will not carry a lamp. The girl laughed.",
    "...",
    "Zoë did not paint the box that Omar had carried from the old market to a quiet garden.",
    "Go",
]


@pytest.fixture(scope="module")
def tuned(data, encoder, tmp_path_factory):
    flags = ["--lm", encoder, "--lm-lr-scale", 0.3, "--lm-pieces", "shaped", "--lr", 0.01]
    flags += ["--warmup-updates", 1, "--max-update", 100, "--dropout", 0, "--source-dropout", 0]
    flags += ["--disable-validation", "--save-interval", 1000]
    return train(data, tmp_path_factory.mktemp("tuned"), "drs_pointer", *flags)


@pytest.fixture(scope="module")
def folder(tuned, data):
    output = tuned.parent / "model"
    assert main(list(map(str, ["export", tuned, "--data", data, "-o", output, "--int8"]))) == 0
    return output


def without_graphs(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "torch")
    fields = json.loads((copy / "model.json").read_text()) | {"graphs": None}
    (copy / "model.json").write_text(json.dumps(fields))
    return copy


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
def test_graphs_and_torch_give_the_same_parses(notation, folder, device, tmp_path):
    light = Parser.load(folder, exact=True, notation=notation).parse(TEXTS)
    options = {"exact": True, "notation": notation, "device": device}
    usual = Parser.load(without_graphs(folder, tmp_path), **options).parse(TEXTS)
    assert len(set(light)) == len(TEXTS)
    for one, other in zip(light, usual, strict=True):
        # A word's roles stand by their chances, so rounding can swap two.
        assert sorted(one.clauses) == sorted(other.clauses)
        assert sorted(one.confidences) == pytest.approx(sorted(other.confidences), abs=0.01)


def test_eight_bits_are_near_and_do_not_depend_on_the_batch(folder):
    about, sentences = Description.read(folder), [text.split() for text in TEXTS]
    quick = load_onnx(folder, about, exact=False).runtime
    exact = load_pointer(folder, about, torch.device("cpu"), torch.float32).runtime
    together = np.vstack(quick.embed(sentences)())
    alone = np.vstack([quick.embed([words])()[0] for words in sentences])
    np.testing.assert_array_equal(together, alone)
    assert 1e-4 < np.abs(together - np.vstack(exact.embed(sentences)())).max() < 0.2


def test_parsing_imports_no_torch(folder):
    program = f"""
import sys, fairseq_drs
assert fairseq_drs.Parser.load({str(folder)!r}).parse("Anna laughed.").confidence
print(sorted({{"torch", "transformers", "fairseq", "onnx"}} & sys.modules.keys()))
"""
    assert process("python", "-c", program).stdout == "[]\n"


@pytest.mark.parametrize(
    "file", ["graphs/link.onnx", "encoder/tokenizer.json", "encoder/bundled.safetensors"]
)
def test_a_damaged_file_is_named(file, folder, tmp_path):
    (shutil.copytree(folder, tmp_path / "m") / file).write_text("{")
    with pytest.raises(DrsError, match=file):
        Parser.load(tmp_path / "m")


def test_a_parser_works_in_a_pool(folder):
    parser = Parser.load(folder, notation="sbn")
    assert len(pickle.dumps(parser)) < 1000
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.map(parser.parse, TEXTS) == parser.parse(TEXTS)


def test_jobs_keep_the_order(folder, tmp_path):
    lines = [f"Anna opened {number} doors." for number in range(700)] + ["word " * 20_001]
    (path := tmp_path / "text").write_text("\n".join(lines))
    one, two = (
        process("fairseq-drs", "parse", path, "--model", folder, "--jobs", n) for n in (1, 2)
    )
    assert (two.returncode, two.stdout, two.stderr) == (1, one.stdout, one.stderr)
    assert "text:701: this line is over" in two.stderr


def test_a_bundled_model_can_be_adapted(folder, data, cli, tmp_path):
    flags = ["--task", "drs_parsing", "--arch", "drs_pointer", "--start-from", folder, "--lr", 1e-9]
    fairseq("train", data, *PLUGIN, *flags, "--save-dir", tmp_path, "--max-update", 1)
    last = tmp_path / "checkpoint_last.pt"
    assert cli("export", last, "--data", data, "-o", tmp_path / "m")[0] == 0
    assert Parser.load(tmp_path / "m").parse(TEXTS) == Parser.load(folder).parse(TEXTS)


def test_a_student_learns_from_a_teacher(folder, pmb, encoder, cli, tmp_path):
    dev = (pmb / "en/gold/dev.txt.raw").read_text().splitlines()[0]
    (text := tmp_path / "text").write_text(f"Omar opened a window. He sang.\n{dev}\n")
    data = tmp_path / "data"
    assert cli("prepare", pmb, data, "--teacher", folder, "--unlabelled", text)[0] == 0
    prepared = DataFolder.open(data)
    assert prepared.lines("train", "raw")[-2:] == ["Omar opened a window.", "He sang."]
    assert prepared.manifest.splits["train"].parts[-1].documents == 2
    fairseq("preprocess", *PLUGIN, *preprocess_arguments(data, prepared.manifest.splits))
    flags = ["--lm", encoder, "--train-parts", "taught", "--lr", 0.02, "--warmup-updates", 1]
    flags += ["--max-update", 80, "--dropout", 0, "--source-dropout", 0, "--disable-validation"]
    last = train(data / "bin", tmp_path, "drs_pointer", *flags, "--save-interval", 1000)
    assert cli("export", last, "--data", data / "bin", "-o", tmp_path / "m")[0] == 0
    student, teacher = (Parser.load(each).parse("He sang.") for each in (tmp_path / "m", folder))
    assert student == teacher and not check(student, "3.0.0")


def test_damage_that_would_load_is_refused_by_name(folder, tmp_path):
    names = Description.read(folder).checksums
    assert {*names, "model.json"} == {p.relative_to(folder).as_posix() for p in folder.rglob("*.*")}
    for number, name in enumerate(names):
        path = shutil.copytree(folder, tmp_path / str(number)) / name
        path.write_bytes((content := path.read_bytes())[:-9] + bytes(9))
        if path.read_bytes() == content:
            path.unlink()
        with pytest.raises(DrsError, match=f"{name}: (damaged|is missing)"):
            Parser.load(tmp_path / str(number))


def test_other_line_endings_and_a_users_own_files_are_no_damage(folder, tmp_path):
    for path in (copy := shutil.copytree(folder, tmp_path / "m")).rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (copy / "README.md").write_text("Mine.")
    assert Parser.load(copy).parse(TEXTS) == Parser.load(folder).parse(TEXTS)


def test_every_multiplied_matrix_stays_within_63(tmp_path):
    from transformers import AlbertConfig, AlbertModel

    sizes = {"embedding_size": 16, "hidden_size": 24, "intermediate_size": 24, "vocab_size": 30}
    network = AlbertModel(AlbertConfig(num_attention_heads=2, **sizes))
    bundle.write(tmp_path, {k: v.numpy() for k, v in network.state_dict().items()}, bundle.INT8)
    largest = {k: abs(v).max() for k, v in bundle.read(tmp_path).items() if v.dtype == np.int8}
    assert largest.pop("embeddings.word_embeddings.weight") == 127
    assert set(largest.values()) == {63} and "encoder.embedding_hidden_mapping_in.weight" in largest

import os
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from fairseq_drs import DrsError
from fairseq_drs.parsers.encoders import vector_cache
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.encoders.vector_cache import VectorCache
from fairseq_drs.parsers.encoders.word_vectors import read_word_vectors

CPU = torch.device("cpu")
LINES = ["the cat .", "", "not \u200b here", "a " * 150 + "end", "[SEP] ."]


def filled(folder, model, lines=LINES):
    cache = VectorCache(folder, model, lines)
    cache.fill(range(len(lines)), CPU)
    return cache


def shards(folder):
    return {path for path in folder.iterdir() if not path.suffix}


@pytest.mark.parametrize("pieces", ["first", "all"])
def test_the_cache_holds_the_vectors_of_each_sentence_alone(pieces, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(vector_cache, "SHARD_DOCUMENTS", 2)
    model = LanguageModel(str(encoder), pieces=pieces)
    cache = filled(tmp_path, model)
    for index, words in enumerate(map(str.split, LINES)):
        (alone,) = model.frozen_vectors([words], CPU)
        torch.testing.assert_close(cache[index], alone, atol=0.01, rtol=0)
        assert len(alone) == len(words) + 1 if pieces == "first" else len(alone) > len(words)


def test_a_word_gets_the_mean_of_its_first_piece_over_the_layers(encoder):
    from transformers import AutoModel, AutoTokenizer

    inputs = AutoTokenizer.from_pretrained(encoder)("the cat .", return_tensors="pt")
    layers = AutoModel.from_pretrained(encoder)(**inputs, output_hidden_states=True).hidden_states
    expected = (layers[0] + layers[1])[0, [1, 2, 5, 6]] / 2
    (found,) = LanguageModel(str(encoder), layers="0-1").frozen_vectors([["the", "cat", "."]], CPU)
    torch.testing.assert_close(found.float(), expected, atol=0.01, rtol=0)


def test_all_that_changes_the_vectors_changes_the_key(encoder, tmp_path, monkeypatch):
    other = shutil.copytree(encoder, tmp_path / "other")
    (other / "config.json").write_text(
        (encoder / "config.json").read_text().replace("gelu", "relu")
    )
    model, folder = LanguageModel(str(encoder)), tmp_path / "cache"
    for change in ({}, {}, {"layers": "1"}, {"pieces": "all"}, {"name": str(other)}):
        filled(folder, replace(model, **change))
    filled(folder, model, ["the cat.", *LINES[1:]])
    monkeypatch.setattr(vector_cache, "FROZEN_DTYPE", torch.bfloat16)
    filled(folder, model)
    assert len(shards(folder)) == 6


def test_only_missing_or_damaged_shards_are_computed(encoder, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(vector_cache, "SHARD_DOCUMENTS", 2)
    model = LanguageModel(str(encoder))
    filled(tmp_path, model)
    damaged, *others = shards(tmp_path)
    whole, times = damaged.read_bytes(), [path.stat().st_mtime_ns for path in others]
    damaged.write_bytes(whole[:-2])
    with caplog.at_level("INFO"):
        filled(tmp_path, model)
    assert (damaged.read_bytes(), [path.stat().st_mtime_ns for path in others]) == (whole, times)
    assert "MB. --no-vector-cache" in caplog.text


def test_an_encoder_that_cannot_load_is_named(encoder, tmp_path):
    with pytest.raises(DrsError, match="absent: cannot load this encoder: no such folder"):
        filled(tmp_path / "cache", LanguageModel(str(tmp_path / "absent")))
    with pytest.raises(DrsError, match="has no layers '1-9'"):
        filled(tmp_path / "cache", LanguageModel(str(encoder), layers="1-9"))
    broken = shutil.copytree(encoder, tmp_path / "broken")
    (broken / "model.safetensors").write_text("junk")
    with pytest.raises(DrsError, match="broken: cannot load this encoder"):
        filled(tmp_path / "cache", LanguageModel(str(broken)))


def test_loading_the_network_needs_the_tokenizer_too(encoder, tmp_path):
    partial = shutil.copytree(encoder, tmp_path / "partial", ignore=shutil.ignore_patterns("tok*"))
    with pytest.raises(DrsError, match="partial: cannot load this encoder"):
        LanguageModel(str(partial)).load_network()


@pytest.mark.parametrize(
    "text",
    ["a 1 2\nb 3 4\n", "\ufeff2 2\r\na 1 2 \r\nb 3 4 \r\n", "c 0 0\n\nb . x 9 9\na\t1\t2\nb 3 4"],
)
def test_glove_and_fasttext_files(text, tmp_path):
    (tmp_path / "f").write_bytes(text.encode())
    dim, vectors = read_word_vectors(tmp_path / "f", {"a", "b"})
    assert (dim, {word: v.tolist() for word, v in vectors.items()}) == (
        2,
        {"a": [1, 2], "b": [3, 4]},
    )


def test_a_short_vector_is_named(tmp_path):
    (tmp_path / "f").write_text("a 1 2\nc 1 2\nb 3\n")
    with pytest.raises(DrsError, match="f:3: expected a word and 2 numbers"):
        read_word_vectors(tmp_path / "f", {"b"})


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="needs Linux's /proc")
def test_reading_the_cache_does_not_keep_it_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_cache, "SHARD_DOCUMENTS", 16)
    model = SimpleNamespace(name="wide", identity="", layer_groups=[[1]], pieces="first")
    model.dimensions = 1 << 16
    model.frozen_vectors = lambda sentences, _: [torch.ones(2, 1 << 16).half() for _ in sentences]
    cache = filled(tmp_path, model, [str(number) for number in range(400)])
    before = resident_bytes()
    assert sum(cache[index].nbytes for index in range(400)) > 100e6
    assert resident_bytes() - before < 10e6

"""Each kind of model is built, trained for two steps, saved, loaded and run."""

import shlex
from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np
import pytest
from commands import binarised, generate, interactive, saved, train

from fairseq_drs import DrsError, check, load, loads
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.presets import PRESETS
from fairseq_drs.training.recipes.recipe import locate, read_recipe

LSTM, TRANSFORMER = "drs_lstm_bert", "drs_transformer_2020"
SHORT = ("--max-len-b", 12)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """With relative paths, the tests share their composed settings."""
    monkeypatch.chdir(tmp_path)


def trains_and_parses(data, arch, flags):
    checkpoint = train(data, Path("model"), arch, *flags)
    assert generate(data, checkpoint, *SHORT, "--beam", 2, "--drs-output", "out")["documents"] == 10
    assert check(load("out"), "3.0.0") == []
    return checkpoint


def distinct_presets():
    """One of each set of presets that differ only in numbers."""
    kinds = {}
    for name, preset in PRESETS.items():
        shape = [preset.get(key) for key in ("sources", "lm_pieces", "layer_style")]
        shape += [bool(preset.get(key)) for key in ("encoder_layers", "encoder_input_size")]
        if not name.endswith("_small") or name == "drs_lstm_bert_small":
            kinds.setdefault(tuple(shape), name)
    return list(kinds.values())


@pytest.mark.parametrize("arch", distinct_presets())
def test_every_architecture(arch, stand_ins):
    data, flags = stand_ins
    if arch == "drs_pointer":  # It reads nothing but a language model.
        flags = flags[:2]
    checkpoint = trains_and_parses(data, arch, flags)
    parses = interactive(data, checkpoint, "Anna saw a pangolin.\n", *SHORT)
    assert len(parses) == 1 and check(loads(parses[0]), "3.0.0") == []


def recipe_sources():
    """Each distinct combination of sources in the 2020 paper's tables."""
    kinds = set()
    for system in read_recipe(locate("2020")).systems.values():
        flags = dict(pairwise(system.train))
        preset = PRESETS[flags["--arch"]]
        arch = TRANSFORMER if flags["--arch"] == TRANSFORMER else LSTM
        sources = flags.get("--sources", preset["sources"])
        kinds.add((arch, f"--sources {sources} --lm-pieces {flags.get('--lm-pieces', 'first')}"))
    return sorted(kinds)


@pytest.mark.parametrize(
    ("arch", "extra"),
    [
        *recipe_sources(),
        (LSTM, "--tune-lm"),
        (LSTM, "--no-vector-cache --lm-pieces all --lm-layers 0-2 --autocast-bf16"),
        (LSTM, "--sources piece+pos,char+word --charcnn-widths 1,2,3,4,5"),
        (TRANSFORMER, "--sources lm+charcnn+sem,char,dep --tune-lm --lm-pieces all"),
    ],
)
def test_every_combination_of_sources(arch, extra, stand_ins):
    data, flags = stand_ins
    trains_and_parses(data, arch, flags + shlex.split(extra))


@pytest.mark.parametrize("arch", [LSTM, TRANSFORMER])
@pytest.mark.parametrize("units", ["char", "wordpiece", "sentencepiece"])
def test_subwords_on_both_sides(arch, units, pmb, tmp_path):
    source = "word" if units == "char" else units
    data = binarised(pmb, tmp_path / "data", source_units=source, target_units=units)
    flags = ["--sources", "char" if units == "char" else "piece", "--disable-validation"]
    checkpoint = trains_and_parses(data, arch, flags)
    assert len(interactive(data, checkpoint, "Ŋ 😀 <pad>\n", *SHORT)) == 1


def weights(checkpoint):
    return saved(checkpoint)["model"]


def test_glove_starts_words_and_concepts_but_not_roles(stand_ins, tmp_path):
    data, flags = stand_ins
    glove = flags[flags.index("--glove") + 1]
    extra = ["--sources", "glove", "--target-glove", glove, "--lr", 1e-9]
    saved = weights(train(data, tmp_path, LSTM, *flags, *extra))

    def started(table, side):
        symbols = [line.split()[0] for line in (data / f"dict.{side}.txt").read_text().splitlines()]
        return {
            s
            for s, row in zip(symbols, saved[table][4:], strict=True)
            if abs(row - 0.5).max() < 1e-4
        }

    assert started("encoder.inputs.0.embedders.0.table.weight", "src") == {"Anna", "door"}
    assert started("decoder.table.weight", "tgt") == {"door"}


def test_a_tuned_encoder_is_saved_and_changes(stand_ins, encoder, tmp_path):
    from safetensors.torch import load_file

    data, flags = stand_ins
    name = "encoder.layer.0.output.dense.weight"
    tuned = weights(train(data, tmp_path, LSTM, *flags, "--tune-lm"))
    before = load_file(encoder / "model.safetensors")[name]
    assert (
        0
        < (tuned[f"encoder.inputs.0.embedders.0.layered.network.{name}"] - before).abs().max()
        < 0.01
    )


@pytest.mark.parametrize(("sources", "need"), [("word+pos", "pos tags"), ("elmo", "ELMo vectors")])
def test_interactive_says_what_raw_text_cannot_give(sources, need, stand_ins, tmp_path):
    data, flags = stand_ins
    checkpoint = train(data, tmp_path, LSTM, *flags, "--sources", sources)
    with pytest.raises(DrsError, match=f"{need}, which raw text cannot give"):
        interactive(data, checkpoint, "Hi.\n")


def test_elmo_of_one_layer_trains_and_a_mismatch_names_the_sentence(data, tmp_path):
    sentences = DataFolder.open(data).sentences("train")
    with h5py.File(tmp_path / "train.hdf5", "w") as file:
        for index, sentence in enumerate(sentences):
            file[str(index)] = np.ones((len(sentence.words), 5))
    flags = ["--sources", "elmo", "--elmo", tmp_path, "--disable-validation"]
    assert train(data, tmp_path / "a", LSTM, *flags).exists()
    with h5py.File(tmp_path / "train.hdf5", "a") as file:
        del file["3"]
        file["3"] = np.ones((30, 5))
    with pytest.raises(DrsError, match=f"train.hdf5: dataset '3'.*{' '.join(sentences[3].words)}"):
        train(data, tmp_path / "b", LSTM, *flags)


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ("bert", "'bert' is not one of"),
        ("word+char", "charcnn joins characters"),
        ("word,word,word,word", "at most 3 encoders"),
        ("word+pos", "has no pos tags"),
        ("piece", "has no source subwords"),
        ("glove", "needs --glove"),
    ],
)
def test_impossible_sources_are_explained(sources, message, data, tmp_path):
    with pytest.raises(DrsError, match=message):
        train(data, tmp_path, LSTM, "--sources", sources)

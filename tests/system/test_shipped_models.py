import re
import shutil
import unicodedata
from unittest.mock import Mock

import pytest
import torch
from commands import PLUGIN, fairseq, process
from examples import GOLD, ROOT, SBN_DEV, drs

from fairseq_drs import Parser, check, convert, dumps, entails, load, loads, render, score
from fairseq_drs.data.treebanks import read_trees
from fairseq_drs.parsers.pointer.parsing import PointerParser

MODELS = ["en", "en-small", "multilingual"]
LANGUAGES = {"en": "English", "de": "German", "it": "Italian", "nl": "Dutch"}
ODD_TEXTS = [
    "“I’m sure,” she said. It’s Zoë’s café 😀!",
    "See https://example.org/a?b=c&d=%20 for 50% off, 24/7.",
    'Dwayne "The Rock" Johnson met O\'Neil.',
    "b1 REF x1 *** $NEW @0 NEGATION <1 cat.n.01 % Agent -1",
    "THE DOG BIT TOM.",
    "the dog bit tom",
    "...",
    "東京 \x1b[31m \u200b",
    "Tom saw a dog that barked. " * 280,
    "and " * 1500,
]


def test_weights_are_small():
    networks, encoders = (
        [path.stat().st_size for path in ROOT.glob(f"fairseq_drs/pretrained/{each}/*.safetensors")]
        for each in ("*", "*/encoder")
    )
    assert max(networks) <= 20e6 and max(encoders) <= 50e6 and sum(networks + encoders) < 90e6


def test_the_command_parses_an_unseen_word(shipped):
    shipped("en-small")
    done = process("fairseq-drs", "parse", input="Tom isn't afraid of pangolins.\n")
    expected = drs(
        'b1 REF x; b1 Name x "tom"; b1 male "n.02" x; b1 PRESUPPOSITION b2; b2 REF t;'
        'b2 time "n.08" t; b2 EQU t "now"; b2 NEGATION b3; b3 REF s; b3 afraid "a.01" s;'
        'b3 Time s t; b3 Experiencer s x; b3 Stimulus s y; b3 REF y; b3 pangolin "n.01" y'
    )
    assert done.stderr == "" and "% pangolins [20...29]" in done.stdout
    assert score(loads(done.stdout), expected, "3.0.0").f1 == 100


@pytest.mark.parametrize(
    ("model", "lang"), [("en", "en"), ("en-small", "en"), ("multilingual", "de")]
)
def test_real_text_is_well_formed_in_every_format(model, lang, shipped):
    parser = shipped(model, lang)
    parses = parser.parse(ODD_TEXTS)
    assert loads(dumps(parses)) == parses and check(parses, parser.release) == []
    assert check([convert(each, "sbn") for each in parses]) == []
    assert all(render(each, name) for each in parses for name in ("box", "svg", "tptp"))
    assert parser.parse(unicodedata.normalize("NFD", ODD_TEXTS[0])) == parser.parse(ODD_TEXTS[0])


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("de", "Der Hund schläft nicht."),
        ("it", "Il cane non dorme."),
        ("nl", "De hond slaapt niet."),
    ],
)
def test_concepts_are_english(lang, text, shipped):
    heads = {item[0] for item in shipped(None, lang).parse(text).clauses}
    assert heads == {"dog.n.01", "NEGATION", "sleep.v.01", "time.n.08"}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ("A poodle is barking.", "A dog is barking.", "entailment"),
        ("A dog is barking.", "A poodle is barking.", "unknown"),
        ("Nobody is sleeping.", "A man is sleeping.", "contradiction"),
    ],
)
def test_inference_from_text(premise, hypothesis, verdict, shipped):
    assert entails(*shipped("en-small").parse([premise, hypothesis])).verdict == verdict


@pytest.mark.parametrize("noun", ["beagle", "pangolin", "whale", "young cobbler"])
def test_the_subject_of_a_progressive_is_one_individual(noun, shipped):
    assert (
        len({clause[0] for clause in shipped("en-small").parse(f"A {noun} is swimming.").clauses})
        == 1
    )


def test_a_generic_subject_stays_generic(shipped):
    assert "CONDITION" in {
        clause[1] for clause in shipped("en-small").parse("A seal is a mammal.").clauses
    }


@pytest.mark.parametrize("model", ["en", "en-small"])
def test_an_adapted_model_keeps_its_head_only_over_the_same_encoder(
    model, shipped, data, cli, tmp_path
):
    text = "A man walks in the park. He whistles."
    shipped(model)
    flags = ["--task", "drs_parsing", "--arch", "drs_pointer", "--start-from", model, "--lr", 1e-9]
    flags += ["--max-update", 1, "--disable-validation", "--save-dir", tmp_path]
    fairseq("train", data, *PLUGIN, *flags)
    assert (
        cli("export", tmp_path / "checkpoint_last.pt", "--data", data, "-o", tmp_path / "m")[0] == 0
    )
    after = Parser.load(tmp_path / "m").parse(text)
    # Adapters go on being tuned, while the encoder of en-small stays as it is.
    assert bool(after.links) == (tmp_path / "m/anaphora.safetensors").exists() == (model != "en")
    assert after == Parser.load(model, anaphora=model != "en").parse(text)
    # Adapters leave the hub's encoder where it is.
    assert (tmp_path / "m/encoder").exists() == (model == "en-small")


def card_figure(model, row):
    card = (ROOT / "fairseq_drs/pretrained" / model / "README.md").read_text("utf-8")
    return pytest.approx(float(re.search(rf"\| {row} \| ([\d.]+) \|", card)[1]), abs=0.3)


@pytest.mark.parametrize("model", MODELS)
def test_a_parse_does_not_depend_on_its_batch(model, shipped):
    texts = [*ODD_TEXTS[:7], "Go.", "Nice teachers good school", "Great food and nice staff here"]
    texts += ["A man walks in the park. He whistles.", "Tom saw a dog that barked. " * 3]
    for text, together in zip(texts, shipped(model).parse(texts), strict=True):
        alone = shipped(model).parse(text)
        assert alone == together
        assert alone.confidences == pytest.approx(together.confidences, abs=1e-3)


@pytest.mark.parametrize("model", MODELS)
def test_nor_does_that_of_web_text(model, shipped, shared):
    """`scripts/benchmarks/batches.py` tries more."""
    texts = [text for _, text, _ in read_trees(shared / "corpora/ewt/dev.conllu")][-40:]
    assert shipped(model).parse(texts) == list(map(shipped(model).parse, texts))


@pytest.mark.parametrize("model", MODELS)
def test_zeros_in_shipped_weights_are_refused(model, cli, tmp_path):
    folder = shutil.copytree(ROOT / "fairseq_drs/pretrained" / model, tmp_path / "m")
    with open(folder / "weights.safetensors", "r+b") as file:
        file.seek(2_000_000)
        file.write(bytes(3_000_000))
    status, output, message = cli("entails", "A dog.", "A pet.", "--model", folder)
    assert (status, output) == (2, "") and "weights.safetensors: damaged" in message


@pytest.mark.parametrize(
    ("features", "fast"),
    [({"sse4a": True}, True), ({"amx": True}, True), ({}, False)],
    ids=["Zen", "Xeon with AMX", "Xeon without"],
)
def test_16_bits_are_no_default_and_only_used_where_faster(features, fast, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    monkeypatch.setattr(torch.cpu, "_is_amx_tile_supported", lambda: "amx" in features)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features, raising=False)
    chosen = []
    monkeypatch.setattr(
        "fairseq_drs.parsers.pointer.loading.load_pointer",
        lambda *a: chosen.append(a[-1]) or PointerParser(Mock(), Mock(), Mock()),
    )
    for options in ({}, {"bf16": True}):
        Parser.load("en", device="cpu", **options)
    assert chosen == [torch.float32, torch.bfloat16 if fast else torch.float32]


@pytest.mark.parametrize(
    ("hypothesis", "verdict"),
    [("Ann sold a car.", "entailment"), ("Ann sold a boat.", "unknown")],
)
def test_the_small_model_marks_a_verb_that_is_left_out(hypothesis, verdict, shipped):
    parses = shipped("en-small").parse(["Tom sold a car. Ann did too.", hypothesis])
    assert entails(*parses).verdict == verdict


@pytest.mark.parametrize("model", ["en", "en-small"])
def test_the_english_model_holds_its_dev_figure(model, shipped, shared):
    texts = (GOLD["3.0.0"] / "dev.txt.raw").read_text("utf-8").splitlines()
    result = score(shipped(model).parse(texts), GOLD["3.0.0"] / "dev.txt")
    assert result.f1 == card_figure(model, r"PMB 3.0.0 \(.*\)") and not result.ill_formed


@pytest.mark.parametrize("model", ["en", "en-small"])
def test_the_english_model_writes_sbn_itself(model, shipped, shared):
    shipped(model)
    gold = load(SBN_DEV["en"])
    result = score(Parser.load(model, notation="sbn").parse([each.text for each in gold]), gold)
    assert result.f1 == card_figure(model, "PMB 5.1.0, as SBN") and not result.ill_formed


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_multilingual_model_holds_its_dev_figures(lang, shipped, shared):
    gold = load(SBN_DEV[lang])
    result = score(shipped("multilingual", lang).parse([each.text for each in gold]), gold)
    expected = card_figure("multilingual", rf"{LANGUAGES[lang]} \| [\d,]+")
    assert result.f1 == expected and not result.ill_formed


def test_long_documents_are_scored_exactly(shipped, shared):
    gold = load(shared / "pmb/extra-en/long-dev.sbn")
    parses = shipped("multilingual").parse([each.text for each in gold])
    with pytest.warns(UserWarning):  # One gold DRS is ill-formed.
        result = score(parses, gold, corrected=True)
    assert not result.unproven and result.f1 == card_figure("multilingual", "long documents, F1")

"""Verdicts on texts, through the default model."""

import csv

import pytest
from examples import ROOT

from fairseq_drs import Parser, entails

WHISTLING = "A man walks in the park. He whistles."
PEDRO = "Pedro is a farmer. Pedro owns a donkey."
DONKEYS = ["If a farmer owns a donkey, he beats it.", "Every farmer who owns a donkey beats it."]


@pytest.fixture
def verdict(shipped):
    return lambda *texts: entails(*shipped("en-small").parse(texts), timeout=60).verdict


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("John almost died.", "John died.", "unknown"),
        ("Tom is a former president.", "Tom is a president.", "unknown"),
        ("Does John love Mary?", "John loves Mary.", "unknown"),
        ("Few students danced in the garden.", "Few students danced.", "unknown"),
        ("Few students sang.", "Few students sang loudly.", "entailment"),
        ("John loves Mary.", "John loves himself.", "unknown"),
        ("Tom bought a Ferrari.", "Tom did not buy a Porsche.", "unknown"),
        (WHISTLING, "A man whistles.", "entailment"),
        (WHISTLING, "A man who walks in the park whistles.", "entailment"),
    ],
)
def test_hard_pairs(premise, hypothesis, expected, verdict):
    assert verdict(premise, hypothesis) == expected


@pytest.mark.parametrize("rule", DONKEYS)
def test_a_donkey_sentence_is_about_every_farmer_and_donkey(rule, verdict):
    assert verdict(f"{rule} {PEDRO}", "Pedro beats a donkey.") == "entailment"
    assert verdict(f"{rule} Pedro is a farmer.", "Pedro beats a donkey.") == "unknown"
    assert verdict(rule, "A farmer owns a donkey.") == "unknown"


def test_the_donkey_sentences_mean_the_same(verdict):
    assert verdict(*DONKEYS) == verdict(*DONKEYS[::-1]) == "entailment"


def test_discourses_get_no_false_verdict_and_few_misses(verdict):
    with (ROOT / "scripts/discourses.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = [(verdict(row["premise"], row["hypothesis"]), row) for row in rows]
    misses = [(given, row) for given, row in found if given != row["label"]]
    assert len(misses) <= 3 and all(given == "unknown" for given, _ in misses), misses


def test_without_anaphora_the_sentences_are_only_joined(shipped):
    assert shipped("en-small").parse(WHISTLING).links
    joined = Parser.load(anaphora=False).parse([WHISTLING, "A man whistles."])
    assert not joined[0].links and entails(*joined).verdict == "unknown"


@pytest.mark.parametrize(
    ("lang", "text", "anaphor", "antecedent"),
    [
        ("en", "Mary came home. She slept.", "She", "Mary"),
        ("de", "Maria kam nach Hause. Sie schlief.", "Sie", "Maria"),
        ("nl", "Tom kwam thuis. Hij sliep.", "Hij", "Tom"),
    ],
)
def test_the_multilingual_model_resolves_too(lang, text, anaphor, antecedent, shipped):
    (link,) = shipped("multilingual", lang).parse(text).links
    assert (text[slice(*link.anaphor)], text[slice(*link.antecedent)]) == (anaphor, antecedent)

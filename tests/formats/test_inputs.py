"""A stored model is right only with the inputs that it was trained on.

These tests compare the words, sentences, candidates and features of varied texts with recorded
ones. If a change makes them differ, stored models must keep the old behaviour: raise
`INPUT_VERSION`, or add a version of the candidates or the head, and move the old one to
`migration`.
"""

import hashlib
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from fairseq_drs import Parser
from fairseq_drs.parsers.model_versions import INPUT_VERSION
from fairseq_drs.parsers.pointer.candidates import english
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.parsers.pointer.candidates.proposer import RULES, Proposer
from fairseq_drs.text.segments import segments_of
from fairseq_drs.text.sentences import BY_SENTENCE, tokenize

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "inputs.json").read_text("utf-8"))
LEMMAS = ["dog", "germany", "seven", "house"]  # What every foreign word is said to be near.


def digest(value):
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def shuffled_text(lang):
    """The recorded words of a language in seeded orders, which reach far more cases than prose."""
    words, draw = RECORDED["words"][lang].split(), random.Random(1)
    return " ".join(words + [word for _ in range(3) for word in draw.sample(words, len(words))])


def segments(lang):
    return list(segments_of(tokenize(shuffled_text(lang), lang, BY_SENTENCE), 40))


def candidates(lang, version):
    proposer = Proposer(version, Inventory((), (), (), {}, lemmas=LEMMAS))
    near = [(number, 0.9 - number / 10) for number in range(len(LEMMAS))]
    found = (proposer.propose(each, [near] * len(each.words)) for each in segments(lang))
    return digest([[(*each[:2], each.label.text, each.features) for each in row] for row in found])


def head_inputs(folder):
    """The features that a stored model's head gets for the mentions of a story."""
    pointer, calls = Parser.load(HERE / folder, exact=True)._decode.__self__, []
    run = pointer.resolver.head

    def head(vectors, **features):
        calls.append({name: values.tolist() for name, values in features.items()})
        return run(vectors=vectors, **features)

    replace(pointer, resolver=replace(pointer.resolver, head=head)).parse(
        [tokenize(RECORDED["story"], "en")]
    )
    assert calls
    return digest(calls)


def test_the_recorded_inputs_are_of_this_version():
    assert INPUT_VERSION == RECORDED["input_version"]


@pytest.mark.parametrize("lang", RECORDED["words"])
def test_words_and_sentences(lang):
    assert (
        digest([tuple(map(list, each[:3])) for each in segments(lang)])
        == RECORDED["segments"][lang]
    )


@pytest.mark.parametrize("version", RULES)
@pytest.mark.parametrize("lang", RECORDED["words"])
def test_candidates_and_their_features(lang, version):
    assert candidates(lang, version) == RECORDED["candidates"][lang][str(version)]


@pytest.mark.parametrize("folder", RECORDED["heads"])
def test_the_features_of_each_head_for_anaphora(folder):
    assert head_inputs(folder) == RECORDED["heads"][folder]


@pytest.mark.parametrize("text", RECORDED["texts"])
def test_a_text_gives_its_recorded_words_and_candidates(text):
    """A new release of the tokeniser, or of the reader of numbers, shows here."""
    expected, sentence = RECORDED["texts"][text], tokenize(text, "en")
    assert " ".join(tokenize(text, expected["lang"]).words) == expected["words"]
    for version, recorded in expected["candidates"].items():
        found = english.propose(sentence.words, sentence.spaced, RULES[int(version)])
        assert digest([tuple(each) for each in found]) == recorded

import random

import pytest
from benchmarks.sentences import measure

from fairseq_drs.text.pieces import sentence_spans

CASES = {
    "en": [
        '"Who is it?" Anna asked.',
        "The poem is in vol. 4.",
        "Yahoo! Japan grew.",
        "Anna lives in the U.K. | She is happy.",
        "The U.S. Army left.",
        "Mr. Smith met Dr. No. | They talked.",
        '"Who is it?" | Anna asked for tea.',
        '"Stop!" | The car stopped.',
        "We met at 5 p.m. | Then we left.",
        "He died in 1824. [3] [4] | His work lives on.",
        "It is clear [...] The rest is not.",
        "1. Open the door.",
        "See Fig. 2 and pp. 3-4.",
    ],
    "de": ["Tom kam am 3. Mai. | Er blieb.", "Das ist z.B. Tom.", "Prof. Weber schläft."],
    "it": ["Il sig. Rossi dorme.", "Il dott. Bianchi dorme. | Lei legge."],
    "nl": ["Dhr. Jansen slaapt.", "Ik zag mevr. Smit. | Zij sliep."],
}


def cut(text, language="en"):
    return [text[start:end] for start, end in sentence_spans(text, language)]


@pytest.mark.parametrize(
    ("language", "text"), [(language, text) for language in CASES for text in CASES[language]]
)
def test_cuts(language, text):
    assert cut(text.replace(" | ", " "), language) == text.split(" | ")


def test_a_full_stop_ends_a_sentence_without_its_space():
    sentences = ["It ended on May 9.", "The vote was Tuesday.", "Mr.Smith of example.com left."]
    assert cut("".join(sentences)) == sentences


def test_the_parser_ends_a_name_with_its_sentence(shipped):
    clauses = shipped("en-small").parse("Anna lives in the U.K. She is happy.").clauses
    assert {clause[3] for clause in clauses if clause[1] == "Name"} == {'"anna"', '"u.k."'}


def test_a_text_of_any_length_is_cut_as_its_parts_are():
    sentences = random.Random(5).choices(CASES["en"][:5], k=2000)
    assert cut(" ".join(sentences).replace(" | ", " ")) == " | ".join(sentences).split(" | ")


@pytest.mark.parametrize("text", ["and " * 4000, "x" * 12_000, ". " * 4000, "\u200b" * 6000 + "a"])
def test_no_text_is_lost(text):
    assert "".join("".join(cut(text)).split()) == "".join(text.split())


def test_a_treebanks_sentences_are_cut_exactly(shared):
    gold, predicted, exact = measure(shared / "corpora/gum/dev.conllu")
    assert exact / gold >= 0.98 and exact / predicted >= 0.97

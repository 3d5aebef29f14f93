"""The graph behind a `Drs`, and the words that it carries. The parses are model-labelled."""

import ast
import pickle
import random
from dataclasses import replace

import pytest
from examples import ROOT, anchored, random_well_formed, said

from fairseq_drs import Parser, convert, entails, loads, render
from fairseq_drs.corpus.value import drs_of
from fairseq_drs.text.words import Text, Word


def test_a_graph_is_written_as_what_it_was_read_from():
    for drs in random_well_formed(random.Random(0)):
        for each in (drs, replace(convert(drs, "sbn"))):
            assert drs_of(each.graph) == each


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
def test_a_parse_has_the_graph_that_its_clauses_give(shipped, notation):
    parser = Parser.load("en-small", notation=notation)
    drs = parser.parse("Anna did not sell her 3 cars. She said that a man wants them.")
    assert "graph" in vars(drs) and drs.links
    read = pickle.loads(pickle.dumps(drs))
    assert "graph" not in vars(read)
    assert read.graph == drs.graph and read.graph.text.words == drs.graph.text.words


def test_the_language_survives_json(shipped):
    drs = shipped("multilingual", "de").parse("Tom kam.")
    assert drs.lang == loads(render(drs, "json"))[0].graph.text.language == "de"


def test_a_word_is_read_by_the_lists_of_its_language():
    words = (Word("ging", 0, 4, "gehen", "VERB", None, "root"),)
    english, german = (Text("ging", lang, words).tokens[0] for lang in ("en", "de"))
    assert english.is_progressive and not german.is_progressive


def test_a_phrase_takes_the_determiners_of_its_language():
    parts = "Mann: man.n.01 | schläft: sleep.v.01 Agent -1 Time +1; NOW"
    for text, lang, phrase in (("Der Mann", "de", "Der Mann"), ("Er sah an Mann", "de", "Mann")):
        drs = replace(said(f"{text} schläft.", parts), lang=lang)
        assert [entity.phrase for entity in drs.entities()] == [phrase]


def test_tables_and_logic_match_no_pattern_on_text():
    """Their only patterns are for the names that formulas may have."""
    users = {
        path.name
        for package in ("logic", "meaning", "drs/drawing")
        for path in (ROOT / "fairseq_drs" / package).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Import) and node.names[0].name == "re"
    }
    assert users == {"formulas.py"}


def test_a_year_as_the_time_of_a_verb_with_a_complement_is_no_referent():
    drs = said(
        "Tom managed to win in 1471.",
        "Tom: NAME | managed: manage.v.01 Agent -1 Time 1471 Topic +1 | win: win.v.01 Agent -2",
    )
    assert entails(drs, drs).verdict == "entailment"


def test_an_unknown_name_in_a_hypothesis_is_no_individual():
    drs = anchored("A man.", 'man: b1 REF x1; b1 man "n.01" x1; b1 Name x1 "?"')
    assert entails(drs, drs).verdict == "entailment"

"""German, Italian and Dutch: their words, their trees and their genders."""

import pytest
from real_text import conllu

from fairseq_drs.data.treebanks import read_trees, with_elisions
from fairseq_drs.parsers.anaphora.agreement import genders_of
from fairseq_drs.parsers.pointer import patterns
from fairseq_drs.parsers.pointer.candidates import dictionary
from fairseq_drs.parsers.pointer.training.added import Tree
from fairseq_drs.parsers.pointer.training.trees.languages import (
    DROPS_SUBJECT,
    OPENS_CONDITION,
    REPORTS,
    in_english,
)
from fairseq_drs.parsers.pointer.training.trees.target import tree_target
from fairseq_drs.parsers.pointer.training.trees.variations import varied
from fairseq_drs.parsers.pointer.training.trees.words import MEETS
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize
from fairseq_drs.text.values import values_with_parts
from fairseq_drs.text.wordnet.translations import concepts_of


def concepts(text, word, language):
    words = text.split()
    lemmas = dictionary.lemmas_at(words, words.index(word), language)
    return {each for lemma, _ in lemmas for each in concepts_of(lemma, language)}


@pytest.mark.parametrize(
    ("language", "text", "word", "concept"),
    [
        ("de", "Die Pferde laufen", "Pferde", "horse.n.01"),
        ("de", "Das Gartenfenster ist offen", "Gartenfenster", "window.n.01"),
        ("de", "Er ruft heute an", "ruft", "call.v.24"),
        ("nl", "De schuurramen staan open", "schuurramen", "window.n.01"),
        ("nl", "Ze pakte hem op", "pakte", "nab.v.03"),
        ("it", "Voglio comprarlo", "comprarlo", "buy.v.01"),
    ],
)
def test_a_word_is_found_by_its_lemma_or_its_parts(language, text, word, concept):
    assert concept in concepts(text, word, language)


def test_a_particle_of_another_clause_and_an_unknown_word_give_nothing():
    assert "nab.v.03" not in concepts("Hij pakte het , en stond op", "pakte", "nl")
    assert concepts("Er xqzt", "xqzt", "de") == concepts("a" * 999, "a" * 999, "nl") == set()


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("dreiviertel zehn", "de", {"09:45", "21:45", "0.75"}),
        ("viertel zehn", "de", {"09:15", "21:15"}),
        ("driekwart liter", "nl", {"0.75"}),
        ("mezz' ora", "it", {"0.5"}),
        ("viertel zehn", "it", set()),
    ],
)
def test_quarters_and_halves(text, language, expected):
    found = {each.text for each in values_with_parts(text.split(), 0, language)}
    assert expected <= found and bool(found) == bool(expected)


@pytest.fixture
def trees(tmp_path):
    def read(*names):
        (tmp_path / "trees").write_text(conllu(*names), "utf-8")
        return [each[1:] for each in read_trees(tmp_path / "trees")]

    return read


def links(text, tokens):
    def word(token):
        return text[token.start : token.end]

    return {(word(t), t.relation, word(tokens[t.head])) for t in tokens if t.relation != "root"}


def test_a_varied_sentence_keeps_who_does_what(trees):
    found = dict(varied(trees("bites", "has slept"), "de"))
    hearsay = "Die Katze soll auch geschlafen haben."
    assert ("Katze", "nsubj", "geschlafen") in links(hearsay, found[hearsay])
    reporting = [n for n, t in enumerate(in_english(found[hearsay], "de")) if REPORTS in t.features]
    assert reporting == [2]
    (conditional,) = (text for text in found if text.startswith("Biss der Hund die Frau nicht, "))
    assert OPENS_CONDITION in in_english(found[conditional], "de")[0].features


def test_long_sentences_make_a_conditional_without_their_modifiers(trees):
    found = [text for text, _ in varied(trees("stayed", "stayed"), "nl") if text[:5] == "Bleef"]
    assert {text.replace("dan ", "") for text in found} == {"Bleef de man, bleef de man."}


def test_an_elided_article_is_joined_to_its_noun(trees):
    text, tokens = with_elisions(*trees("elided")[0])
    assert text == "L'uomo dorme."
    assert [text[each.start : each.end] for each in tokens] == ["L'", "uomo", "dorme", "."]
    assert with_elisions(*(whole := trees("wants")[0])) == whole


@pytest.mark.parametrize(("conceptless", "listed_will_do"), [((), False), (("frau",), True)])
def test_a_noun_must_bring_its_translation(conceptless, listed_will_do, trees):
    ((text, tokens),) = trees("bites")
    segment = Segment.whole(tokenize(text, "de"))
    target = tree_target(segment, [], None, Tree(tokens), True, conceptless)
    only_listed = patterns.LISTED_CONCEPT & ~patterns.PROPOSED_CONCEPT & ~patterns.PROPOSED_CONSTANT
    assert MEETS[target.brings[4].need][only_listed].any() == listed_will_do


def test_a_plain_sentence_is_no_report_and_no_conditional(trees):
    for _, tokens in trees("bites", "has slept"):
        features = "".join(token.features for token in in_english(tokens, "de"))
        assert REPORTS not in features and OPENS_CONDITION not in features


def test_italian_wants_as_a_verb_and_drops_its_subject(trees):
    ((text, tokens),) = trees("wants")
    tokens = in_english(tokens, "it")
    assert {("dormire", "xcomp", "vuole"), ("Non", "advmod", "vuole")} <= links(text, tokens)
    assert tokens[0].lemma == "not" and DROPS_SUBJECT in tokens[1].features


def test_a_pronoun_has_the_genders_that_it_shows():
    assert genders_of("ihn", "de") == {"masculine"}
    assert genders_of("sie", "de") == {"feminine", "plural"}
    assert genders_of("suo", "it") == genders_of("he", "en") == set()

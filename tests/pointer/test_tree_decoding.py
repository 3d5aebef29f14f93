"""The dependency tree that every parse carries."""

import json
import pickle
from itertools import product

import numpy as np
import pytest
from examples import said

from fairseq_drs import DrsError, Word, loads
from fairseq_drs.corpus.conllu import as_conllu
from fairseq_drs.corpus.formats import render
from fairseq_drs.parsers.pointer.decoding.trees import best_heads, trees_of
from fairseq_drs.parsers.pointer.training.added import Arc
from fairseq_drs.parsers.pointer.training.trees.forms import taught_form_target
from fairseq_drs.parsers.pointer.traits import TRAITS


def is_tree(heads, root):
    def reaches_root(word):
        for _ in heads:
            if (word := heads[word]) == root:
                return True
        return False

    return list(heads).count(root) == 1 and all(map(reaches_root, range(len(heads))))


def test_the_decoded_tree_is_the_best_one_with_one_root():
    random = np.random.default_rng(0)
    for count in [1, 2, 3, 4, 5] * 12:
        scores, words = random.normal(size=(count + 1, count + 1)), range(count)
        trees = (h for h in product(range(count + 1), repeat=count) if is_tree(h, count))
        best = max(trees, key=lambda heads: scores[words, heads].sum())
        assert best_heads(scores) == list(best)


@pytest.mark.parametrize(
    ("taught", "found"),
    [
        *((each, each) for each in "nsubj:pass acl:relcl nmod:poss orphan obj".split()),
        ("obj:pass", "obj"),
        ("obl:tmod", "obl"),
        ("vocative", "dep"),
    ],
)
def test_a_taught_relation_comes_back_with_any_subtype_that_it_can_have(taught, found):
    target = taught_form_target([Arc(1, taught, "NOUN"), Arc(None, "root", "VERB")])
    classes = np.pad(target.classes.clip(0), ((0, 1), (0, 0)))
    scores = [np.eye(len(known))[classes[:, n]] for n, known in enumerate(TRAITS.values())]
    heads = np.eye(3)[[*target.pointers[:, 2], 0]]
    (tree,) = trees_of(heads[None], np.hstack(scores)[None], list(TRAITS))
    assert tree == ([1, 2], [found, "root"], ["NOUN", "VERB"])


def test_a_long_sentence_of_cycles_gets_a_tree():
    scores = np.random.default_rng(1).normal(size=(201, 201))
    assert is_tree(best_heads(scores + scores.T), 200)


@pytest.mark.parametrize(
    ("model", "lang", "text", "verb"),
    [
        ("en-small", "en", "The mayor sold the park.", "sell"),
        ("multilingual", "en", "The mayor sold the park.", "sell"),
        ("multilingual", "de", "Der Bäcker verkaufte das Brot.", "verkaufen"),
        ("multilingual", "it", "Il sindaco vende il parco.", "vendere"),
        ("multilingual", "nl", "De bakker verkocht het brood.", "verkopen"),
    ],
)
def test_each_language_has_its_tree(model, lang, text, verb, shipped):
    words = shipped(model, lang).parse(text).words
    assert [word.head for word in words] == [1, 2, None, 4, 2, 2]
    assert [word.relation for word in words] == "det nsubj root det obj punct".split()
    assert (words[2].lemma, words[2].tag) == (verb, "VERB")
    assert all(text[word.start : word.end] == word.text for word in words)


def test_each_sentence_has_one_root_and_heads_count_in_the_document(shipped):
    words = shipped("en-small").parse("Tom didn't go. Ann left.").words
    assert [(word.text, word.head) for word in words if word.tag != "PUNCT"] == [
        *(("Tom", 3), ("did", 3), ("n't", 3), ("go", None), ("Ann", 6), ("left", None))
    ]


def test_the_words_survive_json_and_pickling(shipped):
    drs = shipped("en-small").parse("Ann saw Tom.")
    assert drs.words[1] == Word("saw", 4, 7, "see", "VERB", None, "root")
    assert loads(render(drs, "json"))[0].words == drs.words == pickle.loads(pickle.dumps(drs)).words


@pytest.mark.parametrize("head", [1, 0, 99, -1, "x"])
def test_words_that_are_no_tree_are_refused(head, shipped):
    record = json.loads(render(shipped("en-small").parse("Ann saw Tom."), "json"))
    record["words"][1]["head"] = head
    with pytest.raises(DrsError, match="word|head"):
        loads(json.dumps(record))


def test_a_drs_whose_parser_gave_no_tree_borrows_one():
    drs = said("Tom left.", "Tom: NAME | left: leave.v.01 Theme -1 Time +1; PAST")
    assert [word.relation for word in drs.words] == ["nsubj", "root", "punct"]
    assert loads("dog.n.01")[0].words == ()


def test_conllu_numbers_the_words_of_each_sentence(shipped):
    lines = as_conllu(shipped("en-small").parse("Tom left. Ann sang."), 7).splitlines()
    assert lines[:3] == ["# newdoc id = 7", "# sent_id = 7-1", "# text = Tom left."]
    assert lines[-3].split("\t") == [
        *"2 sang sing VERB _ _ 0 root _ SpaceAfter=No|TokenRange=14:18".split()
    ]

"""What the rules take from a relation's subtype. The trees are model-labelled."""

import pytest
from real_text import text_with_tree

from fairseq_drs.text.syntax.links import Links, Tie, possessor_of
from fairseq_drs.text.syntax.mending import mended


def tokens(tree):
    return text_with_tree(tree).tokens


@pytest.mark.parametrize(("relation", "is_passive"), [("nsubj:pass", True), ("nsubj", False)])
def test_a_headline_s_passive_has_no_auxiliary(relation, is_passive):
    subject, verb = tokens(f"mayor NOUN 2 {relation}; arrested VERB 0 root")
    assert (subject.relation, verb.is_passive) == ("nsubj", is_passive)


@pytest.mark.parametrize(("relation", "owns"), [("nmod:poss", True), ("nmod", False)])
def test_a_possessor_may_lack_its_apostrophe(relation, owns):
    owner, noun = tokens(f"Lees PROPN 2 {relation}; claim NOUN 0 root")
    assert (possessor_of(noun) is owner) == owns


@pytest.mark.parametrize(
    ("noun", "relation", "tie"),
    [
        ("way", "acl:relcl", Tie.RELATIVE),
        ("way", "acl", Tie.COMPLEMENT),
        ("allegation", "acl:relcl", Tie.COMPLEMENT),
    ],
)
def test_a_relative_clause_is_one_unless_its_noun_is_a_message(noun, relation, tie):
    tree = f"{noun} NOUN 0 root; that SCONJ 4 mark; he PRON 4 nsubj; lied VERB 1 {relation}"
    verb = tokens(tree)[-1]
    assert Links(verb.text, lambda word: "").of(verb).tie is tie


@pytest.mark.parametrize(
    ("relation", "tie"), [("advcl:relcl", Tie.RELATIVE), ("advcl", Tie.ADVERBIAL)]
)
def test_the_clause_of_a_cleft_is_a_relative_one(relation, tie):
    tree = (
        f"it PRON 3 expl; was AUX 3 cop; Tom PROPN 0 root; who PRON 5 nsubj; lied VERB 3 {relation}"
    )
    verb = tokens(tree)[-1]
    assert Links(verb.text, lambda word: "").of(verb).tie is tie


@pytest.mark.parametrize(
    ("tree", "head", "relation"),
    [
        ("ruled VERB 0 root; out ADP 3 compound:prt; raising VERB 1 xcomp", "ruled", "compound"),
        ("kept VERB 0 root; out ADV 3 advmod; raising VERB 1 xcomp", "raising", "advmod"),
        ("has VERB 0 root; yet ADV 4 advmod; to PART 4 mark; pay VERB 1 xcomp", "has", "advmod"),
        ("left VERB 0 root; yet ADV 3 advmod; paid VERB 1 conj", "paid", "advmod"),
        ("wins VERB 0 root; should AUX 4 mark; he PRON 4 nsubj; pay VERB 1 advcl", "pay", "aux"),
        ("wins VERB 0 root; if SCONJ 4 mark; he PRON 4 nsubj; pay VERB 1 advcl", "pay", "mark"),
    ],
)
def test_a_function_word_gets_a_place_that_it_can_have(tree, head, relation):
    word = mended(tokens(tree)[0].text).tokens[1]
    assert (word.head.form, word.relation) == (head, relation)

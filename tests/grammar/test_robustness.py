"""Whatever the words, the rules of grammar leave a well-formed DRS that every view can read."""

import random
from dataclasses import replace

import pytest
from real_text import text_with_tree

from fairseq_drs import Parser, check
from fairseq_drs.parsers.pointer import parsing
from fairseq_drs.text.syntax.mending import mended

WORDS = """not only no more than at most up to 12 thousands of the 5 to 7 $ £ million a third said
" " , , : . ? if unless had would have might neither nor and or respectively according to that
Tom Ann he failed accused from without because sold bought car last week in May 1998 by
who Mr Mrs Dr. Lee president his wife is exact tax""".split()
RELATIONS = "nsubj obj obl ccomp xcomp advcl acl conj cc case mark aux cop nmod parataxis".split()


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
def test_any_words_give_a_well_formed_drs(notation, shipped):
    draw, parser = random.Random(0), shipped("en-small", notation=notation)
    texts = [" ".join(draw.choices(WORDS, k=draw.randint(1, 16))) for _ in range(400)]
    for drs in parser.parse(texts):
        assert check(drs, parser.release) == [], drs.text
        assert all(event.status for event in drs.events()), drs.text


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
def test_any_tree_gives_a_well_formed_drs(notation, shipped, monkeypatch):
    draw, parser, decoded = (
        random.Random(1),
        shipped("en-small", notation=notation),
        parsing._text_of,
    )

    def with_words_above_their_heads(*arguments):
        words = list((text := decoded(*arguments)).parsed)
        for place in draw.choices(range(len(words)), k=3):
            if (head := words[place].head) is not None:
                above = words[head]
                words[place] = words[place]._replace(head=above.head, relation=above.relation)
                words[head] = above._replace(head=place, relation=draw.choice(RELATIONS))
        return replace(text, parsed=tuple(words))

    monkeypatch.setattr(parsing, "_text_of", with_words_above_their_heads)
    texts = [" ".join(draw.choices(WORDS, k=draw.randint(1, 16))) for _ in range(400)]
    for drs in parser.parse(texts):
        assert check(drs, parser.release) == [], drs.text
        assert all(event.status for event in drs.events()), drs.text


def test_a_clause_whose_only_predicate_cites_a_source_keeps_it(shipped, monkeypatch):
    text = text_with_tree("According VERB 0 root; to ADP 3 case; plan NOUN 1 obl")
    monkeypatch.setattr(parsing, "_text_of", lambda *unused: text)
    assert "accord" in str(shipped("en-small").parse(text.string))


@pytest.mark.parametrize(("verb", "head"), [("according", "fell"), ("moving", "moving")])
def test_the_source_of_according_to_hangs_from_the_clause_that_it_reports(verb, head):
    tree = f"fell VERB 0 root; {verb} VERB 1 advcl; to ADP 4 case; Reuters PROPN 2 obl"
    assert mended(text_with_tree(tree)).tokens[-1].head.form == head


def test_a_long_chain_of_clauses_is_read(shipped):
    text = "Tom left" + ", and said that Ann wanted to try to leave" * 40 + "."
    assert len(shipped("en-small").parse(text).events()) > 100


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
def test_a_sentence_keeps_a_referent_when_a_rule_removes_its_only_concept(notation, shipped):
    parser = shipped("en-small", notation=notation)
    for drs in parser.parse(["axis", "after a", "(eds.)", "Tom left. X-chromosome."]):
        assert check(drs, parser.release) == [] and not drs.is_placeholder, drs.text


def test_without_grammar_a_drs_is_the_networks_own():
    """A student learns from such DRSs, since the rules apply to its own parses in turn."""
    text = "Greta and Ivan bought a car and a van, respectively."
    own, settled = (Parser.load(grammar=each).parse(text) for each in (False, True))
    assert (str(own).count("buy"), str(settled).count("buy")) == (1, 2)


@pytest.mark.parametrize(
    ("tree", "relation"),
    [
        ("Lee PROPN 2 flat; left VERB 0 root", "nsubj"),
        ("Lee PROPN 3 flat; Ann PROPN 3 nsubj; left VERB 0 root", "flat"),
    ],
)
def test_a_name_that_hangs_flat_from_a_verb_is_its_missing_subject(tree, relation):
    assert mended(text_with_tree(tree)).tokens[0].relation == relation

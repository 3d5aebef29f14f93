"""Whatever the words, the rules of grammar leave a well-formed DRS that every view can read."""

import random

import pytest

from fairseq_drs import Parser, check

WORDS = """not only no more than at most up to 12 thousands of the 5 to 7 $ £ million a third said
" " , , : . ? if unless had would have might neither nor and or respectively according to that
Tom Ann he failed accused from without because sold bought car last week in May 1998 by
who""".split()


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
def test_any_words_give_a_well_formed_drs(notation, shipped):
    draw, parser = random.Random(0), shipped("en-small", notation=notation)
    texts = [" ".join(draw.choices(WORDS, k=draw.randint(1, 16))) for _ in range(400)]
    for drs in parser.parse(texts):
        assert check(drs, parser.release) == [], drs.text
        assert all(event.status for event in drs.events()), drs.text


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

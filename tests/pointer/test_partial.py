"""What a tree demands of a graph."""

import numpy as np
import pytest
from real_text import conllu

from fairseq_drs import loads
from fairseq_drs.data.treebanks import read_trees
from fairseq_drs.pointer.candidates import english
from fairseq_drs.pointer.candidates.proposer import LATEST_VERSION, RULES
from fairseq_drs.pointer.sbn_targets import sbn_to_graph
from fairseq_drs.pointer.training import tree_roles
from fairseq_drs.pointer.training.anchoring import Aligner, Document
from fairseq_drs.pointer.training.partial import Need, tree_target
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize


class Demands:
    def __init__(self, text, tokens):
        segment = Segment.whole(tokenize(text, "en"))
        self.words = list(segment.words)
        candidates = english.propose(segment.words, segment.spaced, RULES[LATEST_VERSION])
        self.target = tree_target(segment, candidates, None, tokens)
        self.fitting = [c for c, fits in zip(candidates, self.target.accepted, strict=True) if fits]

    def need(self, word):
        return self.target.needs[self.words.index(word)]

    def labels(self, word):
        return {each.label for each in self.fitting if each.first == self.words.index(word)}

    def holds(self, name, *words):
        return getattr(self.target, name)[tuple(map(self.words.index, words))]

    def must_link(self, word, head):
        ends = self.words.index(word), self.words.index(head)
        return any(pair[0, ends[0]] and pair[1, ends[1]] for pair in self.target.linked)

    def roles(self, word, head, among):
        ends = self.words.index(word), self.words.index(head)
        (link,) = np.flatnonzero(
            self.target.linked[:, 0, ends[0]] & self.target.linked[:, 1, ends[1]]
        )
        fits = tree_roles.allowed(among)[self.target.kinds[link], 0]
        return {role for role, fit in zip(among, fits, strict=True) if fit}


@pytest.fixture
def demands(tmp_path):
    def read(name):
        (path := tmp_path / "tree").write_text(conllu(name))
        return Demands(*next(read_trees(path)))

    return read


def test_a_relative_clause_links_its_noun_and_keeps_its_own_tense(demands):
    found = demands("relative")
    needs = [Need.NOTHING, Need.TENSED_VERB, Need.TENSE, Need.TENSELESS_VERB]
    assert list(map(found.need, ("who", "shot", "was", "killed"))) == needs
    assert found.must_link("man", "shot") and found.must_link("man", "killed")
    assert not found.holds("related", "Abraham", "killed")
    assert found.holds("other_clause", "was", "shot")
    assert not found.holds("other_clause", "was", "killed")
    assert {label.pos for label in found.labels("shot")} <= {"v", "a", ""}
    assert not found.labels("by")


def test_a_dependency_rules_out_roles(demands):
    found, among = demands("relative"), ("Agent", "Agent+Patient", "Patient", "Time")
    assert found.roles("man", "killed", among) == {"Patient", "Agent+Patient"}
    assert found.roles("soldier", "killed", among) == {"Agent", "Agent+Patient"}


def test_a_title_is_no_part_of_a_name(demands):
    found = demands("report")
    assert {label.text for label in found.labels("Chuck")} == {'"chuck~robbins"'}
    assert '"cisco~ceo~chuck~robbins"' not in {label.text for label in found.labels("Cisco")}


def test_a_negation_holds_its_verb_and_not_the_speaker(demands):
    found = demands("report")
    assert found.need("'t") == Need.BOX and found.holds("enclosed", "rise")
    assert found.holds("scope", "rise", "'t") and not found.holds("scope", "said", "'t")
    assert found.holds("reportable", "prices") and not found.holds("reportable", "Chuck")
    assert not found.holds("related", "Chuck", "rise")


def test_any_conjunct_may_carry_the_role(demands):
    found = demands("list")
    assert found.must_link("and", "fed") and found.must_link("dogs", "cats")
    assert found.holds("anaphoric", "She", "dogs") and not found.holds("related", "She", "dogs")


@pytest.mark.parametrize("treebank", ["ewt", "gum"])
def test_real_trees_demand_nothing_that_they_forbid(treebank, shared):
    for text, tokens in list(read_trees(shared / f"corpora/{treebank}/dev.conllu"))[::12]:
        target = Demands(text, tokens).target
        assert all(target.related[np.ix_(*pair)].any() for pair in target.linked), text


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Tom's dog barked.", "barked"),
        ("Tom's dog was not barking.", "was"),
        ("Did Tom's dog bark?", "Did"),
    ],
)
def test_a_tense_comes_from_the_first_auxiliary_or_else_the_verb(text, word):
    (drs,) = loads(
        'male.n.02 Name "Tom" dog.n.01 User -1 bark.v.04 Agent -1 Time +1 time.n.08 TPR now'
    )
    segment, graph = Segment.whole(tokenize(text, "en")), sbn_to_graph(drs)
    candidates = english.propose(segment.words, segment.spaced, RULES[LATEST_VERSION])
    document = Document(segment.words, candidates, graph, sbn=False)
    anchor = Aligner([document]).align(document)[document.labels.index("tense")]
    assert segment.words[anchor.word] == word

"""The words that a whole graph's nodes are given to."""

import pytest

from fairseq_drs import loads
from fairseq_drs.parsers.pointer.candidates import english
from fairseq_drs.parsers.pointer.candidates.proposer import LATEST_VERSION, RULES
from fairseq_drs.parsers.pointer.sbn_targets import sbn_to_graph
from fairseq_drs.parsers.pointer.training.anchoring import Aligner, Unaligned
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize

BARKED = 'male.n.02 Name "Tom" dog.n.01 User -1 bark.v.04 Agent -1 Time +1 time.n.08 TPR now'


def word_of(label, text, sbn):
    (drs,) = loads(sbn)
    segment, graph = Segment.whole(tokenize(text, "en")), sbn_to_graph(drs)
    candidates = english.propose(segment.words, segment.spaced, RULES[LATEST_VERSION])
    document = Unaligned(segment.words, candidates, graph, sbn=False)
    return segment.words[Aligner([document]).align(document)[document.labels.index(label)].word]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Tom's dog barked.", "barked"),
        ("Tom's dog was not barking.", "was"),
        ("Did Tom's dog bark?", "Did"),
    ],
)
def test_a_tense_comes_from_the_first_auxiliary_or_else_the_verb(text, word):
    assert word_of("tense", text, BARKED) == word


@pytest.mark.parametrize(
    ("label", "text", "sbn", "word"),
    [
        ("POSSIBILITY", "Can a dog swim?", "dog.n.01 POSSIBILITY <1 swim.v.01 Agent -1", "Can"),
        (
            "Proposition",
            "Dogs know that cats swim.",
            "dog.n.01 know.v.01 Experiencer -1 Proposition >1 CONTINUATION <0 cat.n.01 "
            "swim.v.01 Agent -1",
            "know",
        ),
        (
            '"hearer"',
            "Now feed the dog.",
            "person.n.01 EQU hearer feed.v.01 Agent -1 Recipient +1 dog.n.01",
            "feed",
        ),
    ],
)
def test_a_box_or_a_subject_comes_from_the_word_that_a_tree_gives_it_to(label, text, sbn, word):
    assert word_of(label, text, sbn) == word

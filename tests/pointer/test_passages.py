"""Passages with coreference, and their loss."""

import math

import pytest
import torch

from fairseq_drs.data.coreference import Coreferent, Coverage, MarkedMention
from fairseq_drs.parsers.pointer.training.added import as_line, from_line
from fairseq_drs.parsers.pointer.training.antecedents import AntecedentScorer
from fairseq_drs.parsers.pointer.training.passages import (
    passage_target,
    passages_of,
)
from fairseq_drs.text.sentences import tokenize


def marked(text, coverage=Coverage.ALL, **entities):
    mentions = [
        MarkedMention(start := text.index(words), start + len(words), entity)
        for entity, names in entities.items()
        for words in names
    ]
    return Coreferent(text, mentions, coverage)


def targets(document, most_words):
    return [
        passage_target(tokenize(text, "en"), from_line(as_line(passage)))
        for text, passage in passages_of(document, most_words)
    ]


STORY = marked(
    "It rained. I saw nobody. Ann Lee met Tom. She waved. Bo slept, and his cat.",
    ann=["Ann Lee", "She"],
    tom=["Tom"],
    bo=["Bo", "his"],
)


def test_a_passage_has_whole_sentences_and_an_entity_that_recurs():
    found = [text for text, _ in passages_of(STORY, 6)]
    assert found == ["Ann Lee met Tom. She waved.", "Bo slept, and his cat."]
    assert not list(passages_of(STORY, 4))


def test_a_mention_stands_at_its_last_word():
    target, _ = targets(STORY, 6)
    assert target.words.tolist() == [1, 3, 5]
    assert target.same[2].tolist() == [True, False, True]


def test_a_marked_pronoun_chooses_among_the_names_that_follow_it():
    text = "Before he left, Ann met Tom."
    (target,) = targets(marked(text, Coverage.PRONOUN, tom=["he", "Tom"], ann=["Ann"]), 20)
    assert target.words.tolist()[-1] == 1


def test_equal_scores_cost_the_log_of_each_mention_s_options():
    scorer = AntecedentScorer(4)
    torch.nn.init.zeros_(scorer.ends.bias)
    three, two = targets(STORY, 6)
    losses = [scorer(torch.zeros(len(b), 9, 4), b).item() for b in ([three], [two], [three, two])]
    assert losses[0] / losses[1] == pytest.approx(math.log(2 * 3) / math.log(2))
    assert losses[2] == pytest.approx(losses[0] + losses[1])

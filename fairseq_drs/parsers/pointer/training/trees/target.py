"""All that a sentence with a tree teaches, in one notation."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.pointer.arrays import Proposals
from fairseq_drs.parsers.pointer.candidates.candidate import Candidate
from fairseq_drs.parsers.pointer.training.added import Tree
from fairseq_drs.parsers.pointer.training.targets import FormTarget
from fairseq_drs.parsers.pointer.training.trees.forms import form_target
from fairseq_drs.parsers.pointer.training.trees.languages import in_english
from fairseq_drs.parsers.pointer.training.trees.links import Link, Links
from fairseq_drs.parsers.pointer.training.trees.nesting import Box, Nesting, Within, reaches
from fairseq_drs.parsers.pointer.training.trees.syntax import Syntax
from fairseq_drs.parsers.pointer.training.trees.words import Brings, Words
from fairseq_drs.text.segments import Segment


class TreeTarget(NamedTuple):
    """What a tree teaches. Each sequence but the links has an entry for each word."""

    proposals: Proposals
    accepted: np.ndarray  # (candidates,): whether it fits the tree.
    sbn: bool
    brings: Sequence[Brings]
    depths: Sequence[int]  # In the tree.
    verbs: np.ndarray  # Whether a time that it brings is a tense.
    pronouns: np.ndarray  # Whether it is one of the third person.
    links: Sequence[Link]
    related: np.ndarray  # (words, words): whether their nodes may have any role.
    within: Sequence[Within]
    boxes_within: dict[Box, Within]
    reaches: np.ndarray
    forms: FormTarget


def tree_target(
    segment: Segment,
    candidates: Sequence[Candidate],
    proposals: Proposals,
    tree: Tree,
    sbn: bool,
    conceptless: Collection[str],
) -> TreeTarget:
    """The target of a tree. `conceptless` are the words that the PMB gives no concept."""
    if segment.language != "en":
        tree = tree._replace(tokens=in_english(tree.tokens, segment.language))
    syntax = Syntax(tree, segment)
    nesting = Nesting(syntax, sbn)
    words, links = Words(syntax, nesting, conceptless), Links(syntax, nesting, sbn)
    return TreeTarget(
        proposals,
        words.accepted(candidates),
        sbn,
        words.brings,
        [len(path) for path in syntax.paths],
        np.array([token.tag in ("VERB", "AUX") for token in syntax.tokens]),
        np.array([t.tag == "PRON" and "Person=3" in t.features for t in syntax.tokens]),
        links.all,
        links.related,
        nesting.of_words,
        nesting.of_boxes,
        reaches(syntax),
        form_target(syntax),
    )

"""What a sentence with senses teaches, and the words to which the PMB gives no concept."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from fairseq_drs.data.senses import MarkedSense
from fairseq_drs.parsers.pointer import patterns
from fairseq_drs.parsers.pointer.arrays import Proposals, pad
from fairseq_drs.parsers.pointer.candidates.candidate import Candidate
from fairseq_drs.parsers.pointer.candidates.inventory import NONE
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.parsers.pointer.network.scorer import WordScores, pattern_totals
from fairseq_drs.parsers.pointer.runtime import IMPOSSIBLE
from fairseq_drs.parsers.pointer.training.examples import Example
from fairseq_drs.text.segments import Segment

# A word is conceptless if the gold has it so at least this often, and in this share of its uses.
_LEAST_USES, _LEAST_SHARE = 3, 0.25


class SenseTarget(NamedTuple):
    """A sentence in one notation."""

    proposals: Proposals
    accepted: np.ndarray  # (candidates,): whether it is its word's sense.
    sbn: bool
    due: np.ndarray  # (words,): whether it must bring its sense.


def conceptless_words(gold: Iterable[Example]) -> frozenset[str]:
    """The words that get no concept, such as "not" and "maybe", and in clauses the units."""
    uses, bare = Counter[str](), Counter[str]()
    for example in gold:
        brought = (example.candidates[n] for _, n in example.anchors if n is not None)
        concepts = (each for each in brought if each.label.kind == Kind.CONCEPT)
        covered = {word for each in concepts for word in range(each.first, each.last + 1)}
        for place, word in enumerate(example.sentence.words):
            # Any word can be part of a name, but in German every noun has a capital.
            if not place or word.islower() or example.sentence.language == "de":
                uses[word.lower()] += 1
                bare[word.lower()] += place not in covered
    return frozenset(w for w, n in bare.items() if n >= max(_LEAST_USES, _LEAST_SHARE * uses[w]))


def sense_target(
    segment: Segment,
    candidates: Sequence[Candidate],
    proposals: Proposals,
    senses: Sequence[MarkedSense],
    sbn: bool,
    conceptless: Collection[str],
) -> SenseTarget:
    """The target of a sentence with senses. It leaves names, numbers and units open."""
    wanted, words = set(senses), segment.words
    accepted = [(segment.spans[each.first][0], each.label.text) in wanted for each in candidates]
    values = [each for each in candidates if each.features[0].startswith("reading")]
    valued = {word for each in values for word in range(each.first, each.last + 1 + (not sbn))}
    due = np.zeros(len(words), bool)
    for (first, last, _, _), right in zip(candidates, accepted, strict=True):
        if right and first not in valued and words[first][:1].islower():
            due[first] = last > first or words[first] not in conceptless
    return SenseTarget(proposals, np.array(accepted, bool), sbn, due)


def sense_loss(read: WordScores, accepted: Tensor, targets: Sequence[SenseTarget]) -> Tensor:
    """The loss of choosing among a word's concepts, and of bringing one."""
    right = accepted[:, :, Kind.CONCEPT, NONE + 1 :]
    words = right.any(2)
    chances = read.proposed[:, :, Kind.CONCEPT, NONE + 1 :][words].float().log_softmax(1)
    loss = -chances.masked_fill(~right[words], IMPOSSIBLE).logsumexp(1).sum()
    due = words.new_tensor(pad([each.due for each in targets], False, words.size(1)))
    totals = pattern_totals(read.proposed[due], read.listed[due], read.patterns[due]).log_softmax(1)
    return loss - totals[:, words.new_tensor(patterns.PROPOSED_CONCEPT)].logsumexp(1).sum()

"""What a sentence with senses or names teaches, and the words to which the PMB gives no concept."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from fairseq_drs.parsers.pointer.arrays import Proposals, pad
from fairseq_drs.parsers.pointer.candidates.candidate import Candidate
from fairseq_drs.parsers.pointer.candidates.inventory import NONE, Inventory
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.parsers.pointer.network.scorer import WordScores
from fairseq_drs.parsers.pointer.runtime import IMPOSSIBLE
from fairseq_drs.parsers.pointer.training.added import Senses
from fairseq_drs.parsers.pointer.training.examples import Example
from fairseq_drs.parsers.pointer.training.trees.word_slots import WordSlots
from fairseq_drs.parsers.pointer.training.trees.words import Brings, Need
from fairseq_drs.text.segments import Segment

# A word is conceptless if the gold has it so at least this often, and in this share of its uses.
_LEAST_USES, _LEAST_SHARE = 3, 0.25


class SenseTarget(NamedTuple):
    """A sentence in one notation."""

    proposals: Proposals
    accepted: np.ndarray  # (candidates,): whether it is its word's sense or name.
    sbn: bool
    brings: Sequence[Brings]  # For each word.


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
    marks: Senses,
    sbn: bool,
    conceptless: Collection[str],
) -> SenseTarget:
    """The target of a sentence with senses or names. It leaves numbers and units open."""
    wanted, words, spans = set(marks.senses), segment.words, segment.spans
    kinds = {(name.start, name.end): name.kind for name in marks.names}
    values = [each for each in candidates if each.features[0].startswith("reading")]
    valued = {word for each in values for word in range(each.first, each.last + 1 + (not sbn))}
    accepted, brings = np.zeros(len(candidates), bool), [Brings()] * len(words)
    for number, (first, last, label, features) in enumerate(candidates):
        if "name" in features and (kind := kinds.get((spans[first][0], spans[last][1]))):
            accepted[number] = True
            rest = [Brings(Need.NOTHING)] * (last - first)
            brings[first : last + 1] = Brings(Need.NAME, bearer=kind), *rest
        elif (spans[first][0], label.text) in wanted:
            accepted[number] = True
            is_plain = first not in valued and words[first][:1].islower()
            if is_plain and (last > first or words[first] not in conceptless):
                brings[first] = Brings(Need.OWN_CONCEPT)
    return SenseTarget(proposals, accepted, sbn, brings)


def sense_loss(
    read: WordScores, accepted: Tensor, targets: Sequence[SenseTarget], inventory: Inventory
) -> Tensor:
    """The loss of bringing what is due. Any other word with a sense only chooses its concept."""
    needs = [np.array([each.need != Need.FREE for each in target.brings]) for target in targets]
    due = accepted.new_tensor(pad(needs, False, accepted.size(1)))
    right = accepted[:, :, Kind.CONCEPT, NONE + 1 :]
    words = right.any(2) & ~due
    chances = read.proposed[:, :, Kind.CONCEPT, NONE + 1 :][words].float().log_softmax(1)
    loss = -chances.masked_fill(~right[words], IMPOSSIBLE).logsumexp(1).sum()
    if brings := [each for target in targets for each in target.brings if each.need != Need.FREE]:
        losses = WordSlots(read, accepted, due, inventory).losses(brings)
        loss = loss + losses[losses < -IMPOSSIBLE / 2].sum()  # The inventory may lack a kind.
    return loss

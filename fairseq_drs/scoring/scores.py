"""The score of a corpus."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from fairseq_drs.base.overlap import helped, started, usable_cores
from fairseq_drs.corpus.checking import describe, problem_of
from fairseq_drs.corpus.corpus import Corpus, Documents, read_against
from fairseq_drs.scoring.alignment import Alignment, Side, align, side
from fairseq_drs.scoring.breakdown import counts_by_kind
from fairseq_drs.scoring.counts import Counts, Total
from fairseq_drs.scoring.matcher import MAX_SEARCHED_FACTS
from fairseq_drs.scoring.rules import Rules, signature

_FEW_LARGE = 4  # So few pairs are not worth a thread.


@dataclass(frozen=True)
class Score(Total):
    """The summed counts of a corpus, and its `precision`, `recall` and `f1`.

    For clauses, those three follow from the sums. For SBN, each is the mean over documents.

    Attributes:
        documents: The counts of each document.
        ill_formed: The numbers, from 1, of the ill-formed predictions. A placeholder is one,
            since it stands for an output that could not be repaired.
        unproven: For each document whose search ran out of budget, its number and the most
            clauses that could match. Its `matched` is then a lower bound.
        release: The PMB release whose rules were used.
        signature: The version, and every setting that affects the score.
    """

    ill_formed: tuple[int, ...] = ()
    unproven: Mapping[int, int] = field(default_factory=dict, hash=False)
    release: str = ""
    signature: str = ""
    _alignments: Sequence[Alignment] = field(default=(), repr=False, compare=False)

    @cached_property
    def by_kind(self) -> Mapping[str, Counts]:
        """Operators, roles, concepts, nouns, verbs, adjectives, adverbs and events.

        SBN also has names and boxes. These figures always follow from summed counts.
        """
        return counts_by_kind(self._alignments)


def score(
    predicted: Documents,
    gold: Documents,
    release: str | None = None,
    *,
    corrected: bool = False,
    score_ill_formed: bool = False,
    count_repeats: bool = False,
) -> Score:
    """Score predicted DRSs against gold ones: clauses as Counter does, and SBN with Smatch.

    An ill-formed DRS matches nothing. In `gold` it also gets a warning.

    Args:
        predicted: A DRS, several, or the path of a file or a folder.
        gold: The same, with as many DRSs.
        release: Such as ``"3.0.0"`` or ``"5.1.0"``. By default it is told from `gold`.
        corrected: Score SBN without the accidents of the reference scorer.
        score_ill_formed: Score what can be read of an ill-formed DRS, such as one with a new role.
        count_repeats: Multiply SBN's repeated constants as the reference scorer does. F1 can then
            pass 100.

    Raises:
        DrsError: A file cannot be read, the two differ in length or notation, or the release is
            unknown or ambiguous.
    """
    (system,), reference = read_against([predicted], gold)
    found = reference.release(release, [system])
    rules = Rules.usual(found, corrected, score_ill_formed, count_repeats)
    alignments = align_all(system, sides(reference, rules), rules)
    for message in faults_of((each.gold for each in alignments), reference):
        warnings.warn(message, stacklevel=2)
    return summarise(alignments, rules)


def sides(corpus: Corpus, rules: Rules) -> list[Side]:
    """Each DRS, ready to be aligned."""
    return [side(drs, rules) for drs in corpus.drss]


def align_all(predicted: Corpus, gold: Sequence[Side], rules: Rules) -> list[Alignment]:
    """Each prediction with its gold. The solver frees Python's lock, so large pairs share cores."""
    calls = [partial(align, *pair) for pair in zip(sides(predicted, rules), gold, strict=False)]
    large = [len(each.scored.facts) > MAX_SEARCHED_FACTS for each in gold]
    with helped((usable_cores() - 1) * (sum(large) > _FEW_LARGE)):
        waiting = [
            started(call) if is_large else call
            for call, is_large in zip(calls, large, strict=False)
        ]
        return [result() for result in waiting]


def faults_of(documents: Iterable[Side], corpus: Corpus) -> list[str]:
    """A message for each ill-formed document."""
    return [
        describe(problem_of(number, each.drs, each.fault), corpus)
        for number, each in enumerate(documents, 1)
        if each.fault
    ]


def gold_warnings(documents: Sequence[Side], gold: Corpus, rules: Rules) -> list[str]:
    """Warnings about ill-formed gold, for the commands that have ``--score-ill-formed``."""
    faults = faults_of(documents, gold)
    advice = "ill-formed gold DRSs score zero. --score-ill-formed scores them as they are."
    return faults + [advice] * (bool(faults) and not rules.score_ill_formed)


def summarise(alignments: Sequence[Alignment], rules: Rules) -> Score:
    """The score of a corpus."""
    documents = tuple(each.counts for each in alignments)
    numbered = list(enumerate(alignments, 1))
    return Score(
        sum(counts.matched for counts in documents),
        sum(counts.predicted for counts in documents),
        sum(counts.gold for counts in documents),
        documents,
        tuple(number for number, each in numbered if each.predicted.is_failure),
        {n: a.match.upper_bound for n, a in numbered if a.match.gap},
        rules.release.name,
        signature(rules),
        alignments,
        _averaged=rules.smatch,
    )

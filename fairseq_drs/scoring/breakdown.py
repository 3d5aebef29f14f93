"""Scores for parts of the clauses, as in Table 10 of van Noord et al. (2020)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from fairseq_drs.drs.clauses import Clause, Drs, is_concept
from fairseq_drs.scoring.alignment import Alignment, align, rescored
from fairseq_drs.scoring.clause_facts import Rules, is_role
from fairseq_drs.scoring.counts import Counts

_KINDS = {
    "operators": "O",
    "roles": "R",
    "concepts": "nvar",
    "nouns": "n",
    "verbs": "v",
    "adjectives": "a",
    "adverbs": "r",
    "events": "va",
}


def _counts_by(
    group: Callable[[Clause], str], alignments: Iterable[Alignment]
) -> dict[str, Counts]:
    matched, predicted, gold = Counter[str](), Counter[str](), Counter[str]()
    for each in alignments:
        ours, theirs = (list(map(group, side.scored.clauses)) for side in each[:2])
        matched.update([ours[i] for i, j in each.match.pairs if ours[i] == theirs[j]])
        predicted.update(ours)
        gold.update(theirs)
    totals = {key: Counts(matched[key], predicted[key], gold[key]) for key in predicted + gold}
    return defaultdict(Counts, totals)


def _kind(clause: Clause) -> str:
    if is_concept(clause):
        return clause[2][1]
    return "R" if is_role(clause) else "O"


def counts_by_kind(alignments: Iterable[Alignment]) -> dict[str, Counts]:
    counts = _counts_by(_kind, alignments)
    return {kind: sum((counts[key] for key in keys), Counts()) for kind, keys in _KINDS.items()}


def with_perfect_senses(alignments: Iterable[Alignment], rules: Rules) -> Counts:
    """The counts when word senses are ignored."""
    rules = rules._replace(ignore_senses=True)
    again = (align(rescored(a.predicted, rules), rescored(a.gold, rules)) for a in alignments)
    return sum((each.counts for each in again), Counts())


def commonest_senses(train: Iterable[Drs]) -> dict[str, str]:
    counts = Counter(c[1:3] for drs in train for c in drs.clauses if is_concept(c))
    return {lemma: sense for (lemma, sense), _ in reversed(counts.most_common())}


def of_infrequent_senses(alignments: Sequence[Alignment], commonest: dict[str, str]) -> Counts:
    """The counts of concepts whose lemma has another sense as its commonest in training."""

    def group(clause: Clause) -> str:
        rare = is_concept(clause) and commonest.get(clause[1], clause[2]) != clause[2]
        return "infrequent" if rare else "other"

    return _counts_by(group, alignments)["infrequent"]

"""Scores for parts of the clauses, as in Table 10 of van Noord et al. (2020)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import SBN, Clause, is_concept
from fairseq_drs.drs.sbn.tokens import CONCEPT, SEPARATORS
from fairseq_drs.scoring.alignment import Alignment, align, rescored
from fairseq_drs.scoring.clause_facts import is_role
from fairseq_drs.scoring.counts import Counts, Total
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.scoring.sbn_facts import BOX, INSTANCE, MEMBER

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
_SBN_KINDS = {**_KINDS, "concepts": "nvarx", "names": "N", "boxes": "B"}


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


def _triple_kind(triple: Clause) -> str:
    _, label, value = triple
    if label == INSTANCE and value != BOX:
        return value.split(".")[-2]
    if label in (INSTANCE, MEMBER) or label in SEPARATORS:
        return "B"
    return "N" if label == "Name" else "O" if label.isupper() else "R"


def counts_by_kind(alignments: Sequence[Alignment]) -> dict[str, Counts]:
    """The counts of operators, roles, concepts and their like."""
    sbn = bool(alignments) and alignments[0].gold.drs.notation == SBN
    counts = _counts_by(_triple_kind if sbn else _kind, alignments)
    kinds = _SBN_KINDS if sbn else _KINDS
    return {kind: sum((counts[key] for key in keys), Counts()) for kind, keys in kinds.items()}


def sense_of(clause: Clause) -> tuple[str, str] | None:
    """The lemma and the sense, like ``n.01``, of a concept's clause, triple or SBN item."""
    if is_concept(clause):
        return clause[1], clause[2][1:-1]
    if found := CONCEPT.match(clause[2] if clause[1:-1] == (INSTANCE,) else clause[0]):
        lemma, pos, number = found[0].rsplit(".", 2)
        return lemma, f"{pos}.{number}"
    return None


def with_perfect_senses(alignments: Iterable[Alignment], rules: Rules) -> Counts:
    """The counts when word senses are ignored."""
    rules = rules._replace(ignore_senses=True)
    again = (align(rescored(a.predicted, rules), rescored(a.gold, rules)) for a in alignments)
    return Total.of((each.counts for each in again), rules.smatch)


def commonest_senses(train: Iterable[Drs]) -> dict[str, str]:
    """The sense that each lemma has most often."""
    counts = Counter(sense for drs in train for c in drs.clauses if (sense := sense_of(c)))
    return {lemma: sense for (lemma, sense), _ in reversed(counts.most_common())}


def of_infrequent_senses(alignments: Sequence[Alignment], commonest: dict[str, str]) -> Counts:
    """The counts of concepts whose lemma has another sense as its commonest in training."""

    def group(clause: Clause) -> str:
        lemma, sense = sense_of(clause) or ("", "")
        rare = commonest.get(lemma, sense) != sense
        return "infrequent" if rare else "other"

    return _counts_by(group, alignments)["infrequent"]


def counts_by_label(alignments: Iterable[Alignment]) -> dict[str, Counts]:
    """For clauses: the counts of each operator, role and lemma, the commonest in gold first."""
    matched, predicted, gold = Counter[str](), Counter[str](), Counter[str]()
    for ours, theirs, match in alignments:
        labels = [_labels(each.scored.clauses) for each in (ours, theirs)]
        # A synonym or an inverted role that matches counts under the gold clause's label.
        for index, gold_index in match.pairs:
            labels[0][index] = labels[1][gold_index]
            matched[labels[0][index]] += 1
        predicted.update(labels[0])
        gold.update(labels[1])
    ranked = sorted(gold | predicted, key=lambda label: (-gold[label], label))
    return {label: Counts(matched[label], predicted[label], gold[label]) for label in ranked}


def _labels(clauses: Sequence[Clause]) -> list[str]:
    return [clause[min(1, len(clause) - 1)] for clause in clauses]

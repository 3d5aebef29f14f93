"""A score as JSON values, in brief or with the detail of the 2020 paper's Table 10."""

from collections.abc import Sequence
from typing import Any

from fairseq_drs.scoring import breakdown
from fairseq_drs.scoring.alignment import Alignment
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.scoring.scores import Score

Json = dict[str, Any]


def counts_json(counts: Counts) -> Json:
    """The three counts."""
    return {"matched": counts.matched, "predicted": counts.predicted, "gold": counts.gold}


def figures_json(counts: Counts) -> Json:
    """Precision, recall and F1, with their counts."""
    figures = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {**figures, **counts_json(counts)}


def is_perfect(counts: Counts) -> bool:
    """Whether all was matched on both sides."""
    return counts.matched >= counts.predicted == counts.gold > 0


def score_json(score: Score) -> Json:
    """What ``score --json`` prints."""
    return {
        **figures_json(score),
        "ill_formed": list(score.ill_formed),
        "release": score.release,
        "signature": score.signature,
        "unproven": [
            {"document": number, "matched": score.documents[number - 1].matched, "at_most": bound}
            for number, bound in score.unproven.items()
        ],
        "by_kind": {kind: figures_json(counts) for kind, counts in score.by_kind.items()},
        "perfect": sum(map(is_perfect, score.documents)),
        "zero": sum(counts.matched == 0 for counts in score.documents),
        "documents": list(map(counts_json, score.documents)),
    }


def sense_figures(
    alignments: Sequence[Alignment], rules: Rules, commonest: dict[str, str] | None
) -> dict[str, Counts]:
    """The counts with perfect senses, and those of infrequent ones if `commonest` is given."""
    figures = {"perfect_sense": breakdown.with_perfect_senses(alignments, rules)}
    if commonest is not None:
        figures["infrequent_sense"] = breakdown.of_infrequent_senses(alignments, commonest)
    return figures


def budget_warnings(score: Score) -> list[str]:
    """One for each document whose match is not proven best."""
    return [
        f"DRS {number} ran out of its work budget: at least {score.documents[number - 1].matched} "
        f"and at most {bound} clauses match. The score uses the lower bound."
        for number, bound in score.unproven.items()
    ]

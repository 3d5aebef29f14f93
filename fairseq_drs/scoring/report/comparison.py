"""All the figures of a report, as JSON values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import FilePath
from fairseq_drs.corpus import files
from fairseq_drs.corpus.corpus import read_against
from fairseq_drs.scoring import details
from fairseq_drs.scoring.alignment import Alignment
from fairseq_drs.scoring.breakdown import commonest_senses
from fairseq_drs.scoring.counts import Total
from fairseq_drs.scoring.details import Json
from fairseq_drs.scoring.differences import confusions, differences
from fairseq_drs.scoring.report import subsets
from fairseq_drs.scoring.report.boxes import boxes
from fairseq_drs.scoring.report.statistics import (
    SIGNIFICANCE_LEVEL,
    randomisation_test,
    slope,
    spread,
)
from fairseq_drs.scoring.rules import Rules, signature
from fairseq_drs.scoring.scores import Score, align_all, gold_warnings, sides, summarise

_FIGURES = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Options:
    """The flags of ``report``."""

    release: str | None = None
    text: FilePath | None = None
    tags: FilePath | None = None
    train: FilePath | None = None
    trials: int = 1000
    seed: int = 1
    examples: int = 10
    published: Mapping[str, float] = field(default_factory=dict)
    corrected: bool = False
    count_repeats: bool = False
    score_ill_formed: bool = False
    layout: str | None = None
    gold_layout: str | None = None
    ignore_senses: bool = False
    notes: Sequence[str] = ()  # What a reader of the figures has to know.


@dataclass
class _System:
    name: str
    files: list[str]
    runs: list[list[Alignment]]
    scores: list[Score]

    def __post_init__(self) -> None:
        self.by_document = list(zip(*(score.documents for score in self.scores), strict=True))
        self.mean_f1 = [fmean(counts.f1 for counts in runs) for runs in self.by_document]

    def f1_on(self, documents: Sequence[int]) -> float | None:
        totals = (Total.of((s.documents[i] for i in documents), s._averaged) for s in self.scores)
        return fmean(total.f1 for total in totals) if documents else None

    def example(self, document: int) -> Json:
        """A document's mean F1, with the clauses of the run that is nearest to that mean."""
        mean = self.mean_f1[document]
        gaps = [abs(counts.f1 - mean) for counts in self.by_document[document]]
        run = gaps.index(min(gaps))
        alignment = self.runs[run][document]
        fault = alignment.predicted.fault
        return {
            "system": self.name,
            "f1": mean,
            "run": run + 1,
            "fault": fault.reason if fault else None,
            "boxes": partial(boxes, alignment),
            **differences(alignment)._asdict(),
        }


def as_data(report: Any) -> Any:
    """A report without the functions that draw its examples."""
    if isinstance(report, dict):
        return {key: as_data(value) for key, value in report.items() if not callable(value)}
    return list(map(as_data, report)) if isinstance(report, list) else report


def compare(runs: Mapping[str, Sequence[FilePath]], gold_file: FilePath, options: Options) -> Json:
    """Compare systems, each with the files of its runs."""
    every_run = [path for paths in runs.values() for path in paths]
    corpora, gold = read_against(every_run, gold_file, options.layout, options.gold_layout)
    release = gold.release(options.release, corpora)
    rules = Rules.usual(release, options.corrected, options.score_ill_formed, options.count_repeats)
    if options.ignore_senses and rules.smatch:
        raise DrsError("--ignore-senses is for clauses, and these DRSs are in SBN.")
    rules = rules._replace(ignore_senses=options.ignore_senses)
    texts = subsets.texts_of(gold, options.text)
    lengths = subsets.lengths_of(texts or [])
    phenomena = subsets.by_phenomenon(options.tags, gold) if options.tags else {}
    commonest = commonest_senses(files.stream(options.train)) if options.train else None
    references = sides(gold, rules)
    systems = []
    for name, paths in runs.items():
        runs_read, corpora = corpora[: len(paths)], corpora[len(paths) :]
        aligned = [align_all(corpus, references, rules) for corpus in runs_read]
        scores = [summarise(run, rules) for run in aligned]
        systems.append(_System(name, [corpus.name for corpus in runs_read], aligned, scores))

    def examples(shown: Sequence[_System], ranks: Iterable[object]) -> list[Json]:
        ranked = sorted(zip(ranks, range(len(references)), strict=True))[: options.examples]
        return [
            {
                "document": index + 1,
                "text": texts[index] if texts else None,
                "outputs": [system.example(index) for system in shown],
            }
            for _, index in ranked
        ]

    def extremes(system: _System) -> Json:
        # Among equals, the largest DRS says most.
        sizes = [-counts.gold for counts in system.scores[0].documents]
        return {
            "best": examples([system], zip((-f for f in system.mean_f1), sizes, strict=True)),
            "worst": examples([system], zip(system.mean_f1, sizes, strict=True)),
        }

    def pair(first: _System, second: _System) -> Json:
        p = randomisation_test(first.scores, second.scores, options.trials, options.seed)
        gaps = [-abs(a - b) for a, b in zip(first.mean_f1, second.mean_f1, strict=True)]
        return {
            "systems": [first.name, second.name],
            "difference": fmean(s.f1 for s in second.scores) - fmean(s.f1 for s in first.scores),
            "p": p,
            "significant": p < SIGNIFICANCE_LEVEL,
            "slope": slope(lengths, np.subtract(second.mean_f1, first.mean_f1)),
            "most_different": [
                each for each in examples([first, second], gaps) if gaps[each["document"] - 1]
            ],
        }

    return {
        "gold": gold.name,
        "documents": len(references),
        "release": rules.release.name,
        "signature": signature(rules),
        "trials": options.trials,
        "seed": options.seed,
        "notes": list(options.notes),
        "warnings": gold_warnings(references, gold, rules) + _run_warnings(systems),
        "systems": [
            {
                **_summary(system, rules, commonest, options),
                "slope": slope(lengths, system.mean_f1),
                **extremes(system),
            }
            for system in systems
        ],
        "comparisons": [pair(*two) for two in combinations(systems, 2)],
        "phenomena": _grouped(phenomena, systems),
        "lengths": _grouped(subsets.by_length(lengths) if texts else {}, systems),
    }


def _summary(
    system: _System, rules: Rules, commonest: dict[str, str] | None, options: Options
) -> Json:
    scores = system.scores
    parts = [
        {**score.by_kind, **details.sense_figures(run, rules, commonest)}
        for score, run in zip(scores, system.runs, strict=True)
    ]
    perfect = [list(map(details.is_perfect, runs)) for runs in system.by_document]
    zero = [[counts.matched == 0 for counts in runs] for runs in system.by_document]
    confused = confusions(alignment for run in system.runs for alignment in run)
    return {
        "name": system.name,
        "files": system.files,
        "published": options.published.get(system.name),
        **{name: spread([getattr(score, name) for score in scores]) for name in _FIGURES},
        "by_kind": {
            kind: {name: fmean(getattr(run[kind], name) for run in parts) for name in _FIGURES}
            for kind in parts[0]
        },
        "ill_formed": fmean(len(score.ill_formed) for score in scores),
        "perfect": sum(map(fmean, perfect)),
        "perfect_in_all_runs": sum(map(all, perfect)),
        "zero": sum(map(fmean, zero)),
        "zero_in_all_runs": sum(map(all, zero)),
        "same_in_all_runs": sum(len({c.f1 for c in runs}) == 1 for runs in system.by_document),
        "confusions": {
            kind: [
                {"gold": gold, "predicted": predicted, "count": count / len(scores)}
                for (gold, predicted), count in counts.most_common(options.examples)
            ]
            for kind, counts in confused.items()
        },
    }


def _grouped(groups: Mapping[str, Sequence[int]], systems: Sequence[_System]) -> list[Json]:
    return [
        {"name": name, "documents": len(group), "f1": {s.name: s.f1_on(group) for s in systems}}
        for name, group in groups.items()
    ]


def _run_warnings(systems: Sequence[_System]) -> list[str]:
    return [
        f"{file}: {warning}"
        for system in systems
        for file, run, score in zip(system.files, system.runs, system.scores, strict=True)
        for warning in details.budget_warnings(score)
    ]

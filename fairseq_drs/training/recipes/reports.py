"""The reports that a recipe ends with."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairseq_drs.base.outputs import write_lines
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.data import long_silver
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.scoring.details import Json
from fairseq_drs.scoring.report import page
from fairseq_drs.scoring.report.comparison import Options, as_data, compare
from fairseq_drs.scoring.report.tables import as_csv, as_latex
from fairseq_drs.training.recipes.plan import Plan

_TOGETHER = ("dev", "test")  # Figure 4 and Table 7 of the 2020 paper are on both at once.


def write_reports(plan: Plan) -> Iterator[tuple[Path, Json]]:
    """Write a report on each split in four formats, and yield its page and its content."""
    groups = [[split] for split in plan.reported_splits]
    if set(_TOGETHER) <= set(plan.reported_splits):
        groups.append(list(_TOGETHER))
    for splits in groups:
        report, path = _compare(plan, splits), plan.output / f"report-{'+'.join(splits)}.html"
        write_lines(path, [page.render(report)])
        write_lines(path.with_suffix(".json"), [json.dumps(as_data(report))])
        write_lines(path.with_suffix(".csv"), [as_csv(report)])
        write_lines(path.with_suffix(".tex"), [as_latex(report)])
        yield path, report


def _compare(plan: Plan, splits: Sequence[str]) -> Json:
    name = "+".join(splits)

    def joined(paths: Sequence[Path], file: str) -> Path:
        if len(paths) == 1:
            return paths[0]
        path = plan.output / "parses" / name / file
        write_lines(path, (line for part in paths for line in read_lines(part)))
        return path

    runs = {
        system.name: [
            joined(
                [plan.parses(system, split, seed) for split in splits],
                f"{system.name}/seed{seed}.txt",
            )
            for seed in plan.seeds
        ]
        for system in plan.systems
    }
    folders = [DataFolder.open(plan.prepared(system) / "bin") for system in plan.systems]
    tagged = [f for f in folders if all("sem" in f.manifest.splits[s].tags for s in splits)]

    def prepared(folder: DataFolder, suffix: str) -> Path:
        return joined([folder.file(split, suffix) for split in splits], f"gold.{suffix}")

    options = Options(
        plan.release,
        text=prepared(folders[0], "raw"),
        tags=prepared(tagged[0], "sem") if tagged else None,
        published=plan.recipe.published.get((plan.release, ",".join(plan.languages), name), {}),
        ignore_senses=name == long_silver.SPLIT and folders[0].release.notation != SBN,
        notes=[f"The silver data is model-labelled, by {plan.teacher}."] * plan.makes_silver,
    )
    return compare(runs, prepared(folders[0], "clf"), options)

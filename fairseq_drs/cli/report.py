"""Compare systems, each with one or more runs, in one HTML page or as JSON."""

import json
import os
from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import check_output, write_lines
from fairseq_drs.base.textfiles import STANDARD_STREAM, read_lines
from fairseq_drs.cli import flags
from fairseq_drs.cli.terminal import note, table, warn
from fairseq_drs.corpus import files
from fairseq_drs.corpus.folders import possible_drs_files
from fairseq_drs.scoring.details import Json
from fairseq_drs.scoring.report import page
from fairseq_drs.scoring.report.comparison import Options, as_data, compare
from fairseq_drs.scoring.report.tables import as_csv, as_latex

DEFAULT_PAGE = "report.html"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="the gold DRSs")
    add(
        "paths",
        nargs="*",
        metavar="SYSTEM",
        help="a file of DRSs, or a folder of .txt or .sbn runs",
    )
    add(
        "--system",
        action="append",
        default=[],
        nargs="+",
        metavar=("NAME", "RUN"),
        help="a system's name, then its runs (files or folders); may be repeated",
    )
    flags.add_release(parser, "told from GOLD")
    add("--text", metavar="FILE", help="the sentences, one a line (default: GOLD.raw)")
    add("--tags", metavar="FILE", help="semantic tags: a sentence a line, CoNLL or CoNLL-U")
    flags.add_train(parser)
    add("-o", "--output", metavar="FILE", help=f"the page (default: {DEFAULT_PAGE}, unless --json)")
    add("--csv", metavar="FILE", help="also write the main table as CSV")
    add("--latex", metavar="FILE", help="also write the main table as LaTeX")
    add("--ignore-senses", action="store_true", help="take any sense of a lemma as right")
    flags.add_smatch_rules(parser)
    flags.add_score_ill_formed(parser)
    flags.add_input_layout(parser, with_gold=True)
    flags.add_json(parser)
    for name, minimum, purpose in (
        ("trials", 1, "trials of the randomisation test"),
        ("seed", 0, "seed of the randomisation test"),
        ("examples", 1, "documents and confusions in each list"),
    ):
        add(
            f"--{name}",
            type=flags.at_least(minimum),
            default=getattr(Options, name),
            metavar="N",
            help=f"{purpose} (default: %(default)s)",
        )


def run(args: Namespace) -> None:
    systems = _systems(args)
    output = args.output or (None if args.json else DEFAULT_PAGE)
    outputs = {"--output": output, "--csv": args.csv, "--latex": args.latex}
    _protect(outputs, [args.gold, f"{args.gold}.raw", args.text, args.tags, args.train], systems)
    options = Options(
        args.release,
        args.text,
        args.tags,
        args.train,
        args.trials,
        args.seed,
        args.examples,
        corrected=args.corrected,
        count_repeats=args.count_repeats,
        score_ill_formed=args.score_ill_formed,
        layout=args.input_layout,
        gold_layout=args.gold_layout,
        ignore_senses=args.ignore_senses,
    )
    report = compare(systems, args.gold, options)
    warn(report["warnings"])
    for path, form in zip(outputs.values(), (page.render, as_csv, as_latex), strict=True):
        if path:
            write_lines(path, [form(report)])
    if args.json:
        print(json.dumps(as_data(report)))
    elif STANDARD_STREAM not in outputs.values():
        print_summary(report)
        note(f"Wrote {', '.join(filter(None, outputs.values()))}")


def _protect(
    outputs: dict[str, str | None], inputs: list[str | None], systems: dict[str, list[str]]
) -> None:
    named = [os.path.realpath(path) for path in outputs.values() if path]
    if len(set(named)) < len(named):
        raise DrsError(f"{', '.join(outputs)} each need a file of their own.")
    paths = [path for path in (*inputs, *sum(systems.values(), [])) if path]
    within = [f for path in paths if os.path.isdir(path) for f in possible_drs_files(Path(path))]
    for flag, output in outputs.items():
        check_output(output, [*paths, *within], flag)


def print_summary(report: Json) -> None:
    """A report's main table and its significance tests."""
    print(table(page.score_rows(report)))
    if report["comparisons"]:
        print("\n" + table(page.significance_rows(report), text_columns=2))
    print("", *report["notes"], f"PMB {report['release']}", report["signature"], sep="\n")


def _systems(args: Namespace) -> dict[str, list[str]]:
    stems = [Path(path).name if os.path.isdir(path) else Path(path).stem for path in args.paths]
    given = [
        [stem if stem and stems.count(stem) == 1 else path, path]
        for stem, path in zip(stems, args.paths, strict=True)
    ]
    systems: dict[str, list[str]] = {}
    for name, *paths in given + args.system:
        if not paths:
            raise DrsError(f"--system {name}: give a name, and then at least one run.")
        while name in systems:
            name += " (again)"
        systems[name] = [run for path in paths for run in _runs(path, args.gold)]
    if not systems:
        raise DrsError("name at least one system: a file of DRSs, or a folder of runs.")
    return systems


def _runs(path: str, gold: str) -> list[str]:
    """A folder holds several runs, or else one run with a DRS in each file."""
    if not os.path.isdir(path):
        return [path]
    runs = sorted(str(run) for end in ("txt", "sbn") for run in Path(path).glob(f"[!.]*.{end}"))
    if not runs or (gold != STANDARD_STREAM and _has_one_drs(runs[0]) and not _has_one_drs(gold)):
        return [path]
    return runs


def _has_one_drs(path: str) -> bool:
    if os.path.isdir(path):
        return False
    drss = files.parse(read_lines(path), path, count=1)
    return len(list(islice(files.without_last_blanks(drss), 2))) == 1

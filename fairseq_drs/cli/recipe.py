"""Train a recipe's systems with the ordinary fairseq commands, parse, and write a report.

Run again with the same flags, it goes on where it stopped.
"""

import math
import shlex
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.base.version import PACKAGE
from fairseq_drs.cli import flags
from fairseq_drs.cli.report import print_summary
from fairseq_drs.cli.terminal import note
from fairseq_drs.data import pmb
from fairseq_drs.data.download import archive_name, download
from fairseq_drs.drs.releases import RELEASE_NAMES
from fairseq_drs.parsers.tagging.tagger_file import About
from fairseq_drs.training.recipes.plan import Plan
from fairseq_drs.training.recipes.recipe import Recipe, locate, read_recipe, shipped_names
from fairseq_drs.training.recipes.reports import write_reports
from fairseq_drs.training.recipes.steps import run_step

_RESOURCES = {
    "glove": ("FILE", "GloVe vectors"),
    "fasttext": ("FILE", "fastText vectors"),
    "elmo": ("FOLDER", "ELMo vectors, as SPLIT.hdf5"),
    "tags": ("FOLDER", "tags, as SPLIT.LAYER or SPLIT.conllu"),
}
_UNFINISHED = 3  # The exit status when --minutes are over.


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", metavar="RECIPE", help=f"{', '.join(shipped_names())}, or a file of your own")
    add("pmb", nargs="?", metavar="PMB", help="an unpacked release, or a release to download")
    flags.add_release(parser, "told from the DRSs")
    flags.add_languages(parser)
    flags.add_notation(parser)
    add(
        "--system", nargs="+", action="extend", default=[], metavar="NAME", help="systems or groups"
    )
    add("--seeds", nargs="+", type=flags.at_least(0), metavar="N", help="instead of the recipe's")
    add("-o", "--output", type=Path, metavar="FOLDER", help="default: runs/RECIPE-RELEASE-LANG")
    for name, (kind, content) in _RESOURCES.items():
        add(f"--{name}", type=Path, metavar=kind, help=content)
    add(
        "--tagger",
        type=Path,
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="taggers from `fairseq-drs tagger`, for sem or ccg tags",
    )
    flags.add_training_text(parser)
    flags.add_long_ids(parser)
    add("--test", action="store_true", help="also parse the test sets, and report on them")
    add("--small", action="store_true", help="use each architecture's _small twin")
    for command in ("train", "generate"):
        add(
            f"--{command}-flags",
            type=shlex.split,
            default=[],
            metavar="FLAGS",
            help=f"more for fairseq-{command}, as in --{command}-flags='--fp16'",
        )
    add(
        "--export-flags",
        type=shlex.split,
        default=[],
        metavar="FLAGS",
        help="more for the export of a pointer, as in --export-flags='--calibrate dev.sbn'",
    )
    add("--minutes", type=_minutes, help="stop after this long; the same command then goes on")
    add("-v", "--verbose", action="store_true", help="show fairseq's log, and keep no file of it")
    add("--dry-run", action="store_true", help="print the commands, and run none")
    add("--show", action="store_true", help="print the recipe's file, to read or to copy")


def _minutes(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number above 0")


def run(args: Namespace) -> int:
    deadline = time.monotonic() + 60 * (args.minutes or math.inf)
    path = locate(args.recipe)
    if args.show:
        print("\n".join(read_lines(path)))
        return 0
    plan = _plan(read_recipe(path), args)
    steps = plan.steps()
    if plan.recipe.target_glove and not args.glove:
        note("warning: without --glove, target concepts start at random, unlike in the paper.")
    elif plan.recipe.output_glove and not args.glove:
        note("warning: without --glove, the output layer starts at random, and learns more slowly.")
    for part in plan.absent_parts():
        note(f"warning: there is no {part} training data, so this recipe trains without it.")
    if args.dry_run:
        print("\n".join(map(str, steps)))
        return 0
    places = [plan.output, plan.pmb.folder, Path(PACKAGE)]
    for step in steps:
        if not run_step(step, plan.output, places, args.verbose, deadline):
            note(f"The time is over, in {step.name}. Run the same command again to go on.")
            return _UNFINISHED
    for page, report in write_reports(plan):
        print(f"\n{page.stem.removeprefix('report-')}: {page}")
        print_summary(report)
    return 0


def _training_text(args: Namespace) -> Iterator[tuple[str, list[str]]]:
    if model := args.teacher:
        yield "--teacher", [str(Path(model).resolve()) if Path(model).is_dir() else model]
    for name in (
        "reserved",
        "second_release",
        "drss",
        "trees",
        "labels",
        "senses",
        "names",
        "coreference",
        "unlabelled",
        "long_ids",
    ):
        if given := vars(args)[name]:
            paths = given if isinstance(given, list) else [given]
            yield f"--{name.replace('_', '-')}", [str(path.resolve()) for path in paths]


def _layer_of(tagger: Path, dry_run: bool) -> str:
    """A dry run may name a tagger that is not trained yet, which is taken for a semantic one."""
    return "sem" if dry_run and not tagger.exists() else About.read(tagger).layer


def _plan(recipe: Recipe, args: Namespace) -> Plan:
    systems = recipe.select(args.system)
    given = args.pmb or args.release
    if given is None:
        raise DrsError("name the PMB: an unpacked release, or the number of one to download.")
    folder, release = Path(given), args.release
    if given in RELEASE_NAMES and not folder.is_dir():
        folder, release = Path(archive_name(given)), given
        if not folder.exists():
            if args.dry_run:
                raise DrsError(f"{folder}: no such folder. Run `fairseq-drs download {given}`.")
            print(f"$ fairseq-drs download {given}", flush=True)
            download(given, folder)
    source = pmb.Pmb(folder.resolve(), args.notation)
    release = release or pmb.release_of(source.require(args.lang[0], "gold", "dev")).name
    output = args.output or Path("runs", f"{recipe.path.stem}-{release}-{'-'.join(args.lang)}")
    resources = {name: vars(args)[name].resolve() for name in _RESOURCES if vars(args)[name]}
    if args.test:
        source.require(args.lang[0], "gold", "test")
    held_out = source.held_out_splits(args.lang)
    return Plan(
        recipe,
        systems,
        list(dict.fromkeys(args.seeds or recipe.seeds)),
        source,
        release,
        args.lang,
        output.resolve(),
        resources,
        {_layer_of(path, args.dry_run): path.resolve() for path in args.tagger},
        [split for split in held_out if args.test or split.startswith(("dev", pmb.UNSEEN))],
        args.train_flags,
        args.generate_flags,
        args.small,
        dict(_training_text(args)),
        args.export_flags,
    )

"""Score with the flags and the output of Counter, so that its scripts need only a new name."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from concurrent.futures import ProcessPoolExecutor

from fairseq_drs.cli.flags import add_release, at_least
from fairseq_drs.cli.terminal import counts_table, note, side_by_side, warn
from fairseq_drs.drs.corpus import Corpus, read_against
from fairseq_drs.drs.releases import releases_named_in
from fairseq_drs.errors import DrsError
from fairseq_drs.scoring.alignment import Alignment, align
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.details import budget_warnings
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.scoring.scores import faults_of, sides, summarise
from fairseq_drs.textfiles import write_lines


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-f1", required=True, metavar="PRED", help="the predicted DRSs")
    add("-f2", required=True, metavar="GOLD", help="the gold DRSs")
    add("-g", default="", metavar="FILE", help="a signature file, whose name selects the release")
    add_release(parser, "from -g, or else told from GOLD")
    add(
        "-ill",
        choices=("error", "dummy", "score"),
        default="error",
        help="an ill-formed DRS stops the run (default), scores zero, or is scored as it is",
    )
    add("-dse", action="store_true", help="ignore word senses")
    add("-dr", action="store_true", help="ignore role names")
    add("-dc", action="store_true", help="ignore concepts")
    add("-ic", action="store_true", help="count every REF clause")
    add("-m", type=at_least(0), default=0, metavar="N", help="skip DRSs of over N scored clauses")
    add("-ms", action="store_true", help="print each document's score")
    add("-ms_file", metavar="FILE", help="write each document's F-score, one a line")
    add("-prin", action="store_true", help="add scores by kind, and a single DRS's clauses")
    add("-sig", type=at_least(0), default=4, metavar="N", help="digits to print (default: 4)")
    add("-p", type=at_least(1), default=1, metavar="N", help="processes to match with")
    for flag in ("-r", "-s", "-runs"):
        add(flag, metavar="ANY", help="accepted, but an exact search does not need it")


def run(args: Namespace) -> None:
    (predicted,), gold = read_against([args.f1], args.f2)
    named = releases_named_in(os.path.basename(args.g)) or releases_named_in(args.g)
    given = args.release or (named[0].name if len(named) == 1 else None)
    release = gold.release(given, [predicted])
    if given is None:
        note(f"PMB {release.name}, told from the gold file")
    rules = Rules(release, args.ill == "score", args.dse, args.dr, args.dc, args.ic)
    documents = _align(predicted, gold, rules, args)
    score = summarise(list(documents.values()), rules)
    warn(budget_warnings(score))
    if args.ms_file:
        write_lines(args.ms_file, (_fraction(counts.f1, args) for counts in score.documents))
    for number, alignment in documents.items():
        if args.ms:
            print(f"## DRS {number} ##", _summary(alignment.counts, args), sep="\n\n", end="\n\n")
        if args.prin and (args.ms or len(documents) == 1):
            print(side_by_side(alignment), end="\n\n")
    if args.prin:
        print(counts_table(dict(score.by_kind)), end="\n\n")
    print(f"## All {len(documents)} DRSs ##", _summary(score, args), sep="\n\n")


def _align(predicted: Corpus, gold: Corpus, rules: Rules, args: Namespace) -> dict[int, Alignment]:
    if rules.smatch:
        raise DrsError(f"{gold.name}: Counter scores clauses. For SBN, use `fairseq-drs score`.")
    ours, theirs = sides(predicted, rules), sides(gold, rules)
    faults = faults_of(ours, predicted.name) + faults_of(theirs, gold.name)
    if faults and args.ill == "error":
        raise DrsError(f"{faults[0]} Use -ill dummy to score ill-formed DRSs zero.")
    warn(faults)
    pairs = {
        number: pair
        for number, pair in enumerate(zip(ours, theirs, strict=True), 1)
        if not args.m or max(len(each.scored.facts) for each in pair) <= args.m
    }
    if not pairs:
        raise DrsError(f"-m {args.m} skips every DRS.")
    if args.p == 1:
        return {number: align(*pair) for number, pair in pairs.items()}
    with ProcessPoolExecutor(min(args.p, os.cpu_count() or 1)) as pool:
        chunk = 1 + len(pairs) // (8 * args.p)
        aligned = pool.map(align, *zip(*pairs.values(), strict=True), chunksize=chunk)
        return dict(zip(pairs, aligned, strict=True))


def _fraction(percentage: float, args: Namespace) -> str:
    return f"{percentage / 100:.{args.sig}f}"


def _summary(counts: Counts, args: Namespace) -> str:
    return (
        f"Clauses prod : {counts.predicted}\n"
        f"Clauses gold : {counts.gold}\n"
        f"Matching clauses: {counts.matched}\n\n"
        f"Precision: {_fraction(counts.precision, args)}\n"
        f"Recall   : {_fraction(counts.recall, args)}\n"
        f"F-score  : {_fraction(counts.f1, args)}"
    )

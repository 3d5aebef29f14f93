"""Score with the flags and the output of Counter, so that its scripts need only a new name."""

import os
import pickle
from argparse import ArgumentParser, Namespace
from concurrent.futures import ProcessPoolExecutor

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.markup import tag
from fairseq_drs.base.outputs import check_output, replacing, write_lines
from fairseq_drs.base.overlap import usable_cores
from fairseq_drs.cli.flags import add_release, at_least
from fairseq_drs.cli.terminal import counts_table, note, side_by_side, warn
from fairseq_drs.corpus.corpus import Corpus, read_against
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import releases_named_in
from fairseq_drs.scoring.alignment import Alignment, align, side
from fairseq_drs.scoring.baseline import baseline_drs
from fairseq_drs.scoring.breakdown import counts_by_label
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.details import budget_warnings, counts_json
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.scoring.scores import Score, faults_of, sides, summarise

_SWITCHES = (
    ("-dse", "--default_sense", "ignore word senses"),
    ("-dr", "--default_role", "ignore role names"),
    ("-dc", "--default_concept", "ignore concepts"),
    ("-ic", "--include_ref", "count every REF clause"),
    ("-b", "--baseline", "PRED is one DRS, which is scored against each gold one"),
    ("-ms", "--ms", "print each document's score"),
    ("-al", "--all_idv", "write matched, predicted and gold counts to -ms_file"),
    ("-prin", "--prin", "add scores by kind, and a single DRS's clauses"),
    ("-nm", "--no_mapping", "leave the variable mapping out of -prin"),
    ("-pa", "--partial", "accepted, with a warning: there is no partial matching"),
)
_NUMBERS = (
    ("-m", "--max_clauses", 0, "skip DRSs of over N scored clauses"),
    ("-sig", "--significant", 4, "digits to print (default: 4)"),
    ("-p", "--parallel", 1, "processes to match with"),
    ("-ds", "--detailed_stats", 0, "print the scores of each label that occurs N times or more"),
)
_SEARCH = (("-r", "--restarts"), ("-s", "--smart"), ("-runs", "--runs"), ("-mem", "--mem_limit"))


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-f1", required=True, metavar="PRED", help="the predicted DRSs")
    add("-f2", required=True, metavar="GOLD", help="the gold DRSs")
    add("-g", "--signature", default="", metavar="FILE", help="its name selects the release")
    add_release(parser, "from -g, or else told from GOLD")
    add(
        "-ill",
        "--ill",
        choices=("error", "dummy", "spar", "score"),
        default="error",
        help="an ill-formed DRS stops the run (default), scores zero, is replaced by the baseline "
        "DRS, or is scored as it is",
    )
    for short, long, explanation in _SWITCHES:
        add(short, long, dest=short[1:], action="store_true", help=explanation)
    for short, long, default, explanation in _NUMBERS:
        kind = at_least(1 if short == "-p" else 0)
        add(short, long, dest=short[1:], type=kind, default=default, metavar="N", help=explanation)
    add("-ms_file", "--ms_file", metavar="FILE", help="write each document's F-score, one a line")
    add("-st", "--stats", metavar="FILE", help="write the counts of each label, as a pickle")
    add("-coda", "--codalab", metavar="PREFIX", help="write the score to PREFIX.txt and .html")
    for flags in _SEARCH:
        add(*flags, metavar="ANY", help="accepted, but an exact search does not need it")


def run(args: Namespace) -> None:
    predicted, gold = _read(args)
    pages = [f"{args.codalab}.{end}" for end in ("txt", "html") if args.codalab]
    inputs = [args.f1, args.f2, args.signature, *predicted.paths, *gold.paths]
    outputs = [("-ms_file", args.ms_file), ("-st", args.stats), *(("-coda", p) for p in pages)]
    for flag, output in outputs:
        check_output(output, inputs, flag)
    if args.pa:
        warn(["-pa has no effect: clauses match whole or not at all."])
    named = releases_named_in(os.path.basename(args.signature)) or releases_named_in(args.signature)
    given = args.release or (named[0].name if len(named) == 1 else None)
    release = gold.release(given, [predicted])
    if given is None:
        note(f"PMB {release.name}, told from the gold file")
    rules = Rules(release, args.ill == "score", args.dse, args.dr, args.dc, args.ic)
    documents = _align(predicted, gold, rules, args)
    score = summarise(list(documents.values()), rules)
    warn(budget_warnings(score))
    by_label = counts_by_label(documents.values()) if args.ds or args.stats else {}
    _write_files(score, by_label, pages, args)
    for number, alignment in documents.items():
        if args.ms:
            print(f"## DRS {number} ##", _summary(alignment.counts, args), sep="\n\n", end="\n\n")
        if args.prin and (args.ms or len(documents) == 1):
            print(side_by_side(alignment, with_mapping=not args.nm), end="\n\n")
    if args.prin:
        print(counts_table(dict(score.by_kind)), end="\n\n")
    if args.ds:
        common = {k: c for k, c in by_label.items() if max(c.predicted, c.gold) >= args.ds}
        print(counts_table(common), end="\n\n")
    print(f"## All {len(documents)} DRSs ##", _summary(score, args), sep="\n\n")


def _read(args: Namespace) -> tuple[Corpus, Corpus]:
    if not args.b:
        (predicted,), gold = read_against([args.f1], args.f2)
        return predicted, gold
    baseline, gold = Corpus.of(args.f1, args.f1), Corpus.of(args.f2, args.f2)
    if len(baseline.drss) != 1:
        raise DrsError(f"{baseline.name}: -b needs one DRS, but this has {len(baseline.drss):,}.")
    return Corpus(baseline.name, [baseline.drss[0]] * len(gold.drss)), gold


def _write_files(
    score: Score, by_label: dict[str, Counts], pages: list[str], args: Namespace
) -> None:
    if args.ms_file:
        lines = (
            f"{c.matched} {c.predicted} {c.gold}" if args.al else _fraction(c.f1, args)
            for c in score.documents
        )
        write_lines(args.ms_file, lines)
    if args.stats:
        with replacing(args.stats) as scratch, open(scratch, "wb") as file:
            pickle.dump({label: counts_json(each) for label, each in by_label.items()}, file)
    if pages:
        write_lines(pages[0], [f"f-score: {_fraction(score.f1, args)}"])
        write_lines(pages[1], ["<!doctype html>", tag("pre", _summary(score, args))])


def _align(predicted: Corpus, gold: Corpus, rules: Rules, args: Namespace) -> dict[int, Alignment]:
    for corpus in (gold, predicted):
        if corpus.notation == SBN:
            advice = "For SBN, use `fairseq-drs score`."
            raise DrsError(f"{corpus.name}: Counter scores clauses. {advice}")
    ours, theirs = sides(predicted, rules), sides(gold, rules)
    faults = faults_of(ours, predicted) + faults_of(theirs, gold)
    if faults and args.ill == "error":
        raise DrsError(f"{faults[0]} Use -ill dummy to score ill-formed DRSs zero.")
    warn(faults)
    if args.ill == "spar":
        baseline = side(baseline_drs(rules.release), rules)
        ours, theirs = ([baseline if s.fault else s for s in each] for each in (ours, theirs))
    pairs = {
        number: pair
        for number, pair in enumerate(zip(ours, theirs, strict=True), 1)
        if not args.m or max(len(each.scored.facts) for each in pair) <= args.m
    }
    if not pairs:
        raise DrsError(f"-m {args.m} skips every DRS.")
    if args.p == 1:
        return {number: align(*pair) for number, pair in pairs.items()}
    with ProcessPoolExecutor(min(args.p, usable_cores())) as pool:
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

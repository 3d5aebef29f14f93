"""Score predicted DRSs against gold ones: Counter's figure or Smatch, from an exact search."""

import json
from argparse import ArgumentParser, Namespace

from fairseq_drs.base.errors import DrsError
from fairseq_drs.cli import flags
from fairseq_drs.cli.memory import long_lived
from fairseq_drs.cli.terminal import counts_table, side_by_side, warn
from fairseq_drs.corpus import files
from fairseq_drs.corpus.corpus import read_against
from fairseq_drs.scoring import details
from fairseq_drs.scoring.alignment import Alignment, align, side
from fairseq_drs.scoring.breakdown import commonest_senses
from fairseq_drs.scoring.differences import differences
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.scoring.scores import Score, align_all, gold_warnings, sides, summarise

_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("predicted", metavar="PRED", help="clauses or SBN, a folder, or - for standard input")
    add("gold", metavar="GOLD", help="the gold DRSs")
    flags.add_release(parser, "told from GOLD")
    flags.add_smatch_rules(parser)
    flags.add_score_ill_formed(parser)
    flags.add_input_layout(parser, with_gold=True)
    flags.add_json(parser)
    add("--detail", action="store_true", help="add scores by kind, and with perfect senses")
    flags.add_train(parser)
    add("--document", type=flags.at_least(1), metavar="N", help="show DRS N, clause by clause")


@long_lived()
def run(args: Namespace) -> None:
    layouts = args.input_layout, args.gold_layout
    (predicted,), gold = read_against([args.predicted], args.gold, *layouts)
    release = gold.release(args.release, [predicted])
    rules = Rules.usual(release, args.corrected, args.score_ill_formed, args.count_repeats)
    if args.document:
        if args.document > len(gold.drss):
            raise DrsError(f"--document {args.document}: {gold.name} has {len(gold.drss)} DRSs.")
        pair = (side(corpus.drss[args.document - 1], rules) for corpus in (predicted, gold))
        _show_document(align(*pair), rules, args)
        return
    commonest = commonest_senses(files.stream(args.train)) if args.train else None
    references = sides(gold, rules)
    warn(gold_warnings(references, gold, rules))
    alignments = align_all(predicted, references, rules)
    score = summarise(alignments, rules)
    warn(details.budget_warnings(score))
    totals, extra = {"all": score}, {}
    if rules.corrected:
        totals = {"corrected": score}
    elif rules.smatch:  # The two differ widely on long text, so neither stands alone.
        other = Rules.usual(release, True, args.score_ill_formed)
        corrected = summarise(align_all(predicted, sides(gold, other), other), other)
        warn(f"in the corrected score, {each}" for each in details.budget_warnings(corrected))
        totals = {"reference": score, "corrected": corrected}
        extra["corrected"] = details.figures_json(corrected)
    detailed = args.detail or args.train
    senses = details.sense_figures(alignments, rules, commonest) if detailed else {}
    if args.json:
        extra |= {name: details.figures_json(counts) for name, counts in senses.items()}
        print(json.dumps({**details.score_json(score), **extra}))
        return
    print(counts_table({**totals, **(score.by_kind if detailed else {}), **senses}))
    _print_footer(score, args)


def _print_footer(score: Score, args: Namespace) -> None:
    perfect = sum(map(details.is_perfect, score.documents))
    zero = sum(counts.matched == 0 for counts in score.documents)
    listed = ", ".join(map(str, score.ill_formed[:_LISTED]))
    listed += ", ..." if len(score.ill_formed) > _LISTED else ""
    print(
        f"\n{len(score.documents)} documents: {perfect} perfect, {zero} zero, "
        f"{len(score.ill_formed)} ill-formed{f' ({listed})' if listed else ''}"
    )
    if score._averaged:
        print(
            "The reference score compares with published ones. The corrected one suits long text."
        )
        print("Their precision, recall and F1 are means over documents.")
    print(f"PMB {score.release}{'' if args.release else ', told from the gold file'}")
    print(score.signature)


def _show_document(alignment: Alignment, rules: Rules, args: Namespace) -> None:
    score = summarise([alignment], rules)
    found = differences(alignment)
    if args.json:
        shown = {
            "document": args.document,
            **details.figures_json(score),
            "at_most": alignment.match.upper_bound,
            "signature": score.signature,
            "mapping": found.mapping,
            "matched_clauses": found.matched,
            "only_predicted": found.only_predicted,
            "only_gold": found.only_gold,
        }
        print(json.dumps(shown))
        return
    print(side_by_side(alignment), counts_table({f"DRS {args.document}": score}), sep="\n\n")
    if score.unproven:
        print(f"The work budget ran out: at most {alignment.match.upper_bound} clauses match.")
    print(score.signature)

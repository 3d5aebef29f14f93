"""Train a tagger on gold semantic tags or CCG categories, and the raw text that they belong to."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_drs.base.outputs import check_output
from fairseq_drs.cli.flags import add_language, at_least
from fairseq_drs.data.folder import TAGGER_LAYERS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("output", type=Path, metavar="OUTPUT", help="the tagger file to write")
    pair = ("TAGS", "RAW")
    add("--train", nargs=2, metavar=pair, required=True, help="gold tags, and the text's lines")
    add("--dev", nargs=2, metavar=pair, help="the same, to measure accuracy on")
    add("--layer", choices=TAGGER_LAYERS, default="sem", help="the tags to learn (default: sem)")
    add_language(parser)
    add("--lm", default="google-bert/bert-base-cased", help="the encoder (default: %(default)s)")
    add("--folds", type=at_least(2), default=5, help="folds of cross-validation (default: 5)")


def run(args: Namespace) -> None:
    check_output(args.output, [*args.train, *(args.dev or ()), *Path(args.lm).glob("*")], "OUTPUT")
    from fairseq_drs.parsers.tagging.training import TaggedText, accuracy, train_tagger

    train = TaggedText.read(args.train[0], args.train[1], args.lang, args.layer)
    dev = TaggedText.read(args.dev[0], args.dev[1], args.lang, args.layer) if args.dev else None
    tagger = train_tagger(train, args.lm, args.folds)
    tagger.save(args.output)
    if dev:
        right, total = accuracy(tagger, dev)
        print(f"dev accuracy: {100 * right / total:.2f}% ({right:,} of {total:,} tokens)")

"""Add a layer of tags to a prepared or binarised folder, from files, a tagger or a parser."""

from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

from fairseq_drs.data.folder import TAG_LAYERS, DataFolder
from fairseq_drs.parser import Parser
from fairseq_drs.parsers.tagging.layers import import_tags, tag_from_trees


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the data folder")
    parser.add_argument("layer", choices=TAG_LAYERS, help="which tags these are")
    origin = parser.add_mutually_exclusive_group(required=True)
    origin.add_argument(
        "--split",
        nargs=2,
        action="append",
        metavar=("SPLIT", "FILE"),
        help="a split's tags: a line for each line of SPLIT.src, CoNLL-U, or the PMB's CoNLL",
    )
    origin.add_argument("--tagger", type=Path, metavar="FILE", help="from `fairseq-drs tagger`")
    origin.add_argument(
        "--parser", metavar="MODEL", help="a model whose trees give pos, lem or dep, like en-small"
    )


def run(args: Namespace) -> None:
    folder = DataFolder.open(args.data)
    if args.split:
        import_tags(folder, args.layer, dict(args.split))
    elif args.parser:
        parser = cache(lambda lang: Parser.load(args.parser, lang=lang, anaphora=False))
        tag_from_trees(folder, args.layer, lambda texts, lang: parser(lang).parse(texts))
    else:
        from fairseq_drs.parsers.tagging.training import tag_folder

        tag_folder(folder, args.layer, args.tagger)
    tagged = [name for name, split in folder.manifest.splits.items() if args.layer in split.tags]
    print(f"{args.data} has {args.layer} tags for {', '.join(tagged)}.")

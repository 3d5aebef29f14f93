"""Tokenise a PMB release and write its DRSs as sequences, for fairseq-preprocess."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from fairseq_drs.base.version import PACKAGE
from fairseq_drs.cli.flags import (
    add_languages,
    add_long_ids,
    add_notation,
    add_release,
    add_training_text,
    at_least,
)
from fairseq_drs.cli.terminal import note
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.prepare import Preparation, prepare
from fairseq_drs.drs.releases import Release
from fairseq_drs.parser import Parser
from fairseq_drs.parsers.model_folders.description import choose, require_teacher
from fairseq_drs.parsers.pointer.training.additions import RealText
from fairseq_drs.parsers.pointer.training.teaching import Teacher
from fairseq_drs.parsers.sequence.preparation import SequenceTokens, preprocess_arguments
from fairseq_drs.parsers.sequence.subwords import SUBWORDS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pmb", type=Path, metavar="PMB", help="the unpacked release")
    add("output", type=Path, metavar="OUTPUT", help="the folder to write")
    add_release(parser, "told from the DRSs")
    add_languages(parser)
    add_notation(parser)
    add("--train-parts", default="gold", help="such as gold,silver,bronze (default: gold)")
    add("--silver", type=Path, metavar="FOLDER", help="more silver data, from `fairseq-drs silver`")
    add("--long-silver", action="store_true", help="hold out 128 long silver documents, as a split")
    add_long_ids(parser)
    add(
        "--target-units",
        choices=SUBWORDS,
        default="word",
        help="what a model writes; drs_transformer wants wordpiece (default: word)",
    )
    add(
        "--source-units",
        choices=[units for units in SUBWORDS if units != "char"],
        default="word",
        help="subwords to learn for the source 'piece' (default: none but words)",
    )
    add(
        "--vocab-size",
        type=at_least(1),
        default=Preparation.vocabulary_size,
        help="the most subwords to learn for a side (default: %(default)s)",
    )
    add_training_text(parser)
    add = parser.add_argument_group("derived text, for drs_pointer").add_argument
    add(
        "--passages",
        type=at_least(0),
        default=0,
        metavar="WORDS",
        help="cut --coreference into passages of at most so many words, for a tuned encoder",
    )
    add(
        "--lower-case",
        type=_share,
        default=0.0,
        metavar="SHARE",
        help="copy this share of the gold sentences and trees in lower case",
    )


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def _teacher(model: str) -> Teacher:
    choose(model, "en")  # A missing model is reported before any work is done.

    def parse(texts: Sequence[str], release: Release) -> Iterable[Drs]:
        require_teacher(model, "en", release)
        # The student's parses get the rules of grammar too, and twice "unless" is "if".
        parser = Parser.load(
            model, lang="en", notation=release.notation, anaphora=False, bf16=True, grammar=False
        )
        yield from tqdm(parser.stream(texts), "teacher", len(texts), disable=None)

    return parse


def run(args: Namespace) -> None:
    settings = Preparation(
        args.release,
        args.lang,
        args.train_parts.split(","),
        args.source_units,
        args.target_units,
        args.vocab_size,
        args.notation,
        args.reserved,
        args.silver,
        args.long_silver or bool(args.long_ids),
        args.long_ids,
    )
    files = (args.second_release, args.drss, args.trees, args.labels, args.senses, args.names)
    texts = (args.coreference, args.unlabelled)
    teacher = _teacher(args.teacher) if args.teacher else None
    amounts = (args.lower_case, args.passages)
    additions = RealText(note, *files, *texts, teacher, *amounts)
    folder = prepare(args.pmb, args.output, settings, SequenceTokens(), note, additions)
    flags = preprocess_arguments(args.output.absolute(), folder.manifest.splits)
    print(f"Binarise it with:\n  fairseq-preprocess {shlex.join(['--user-dir', PACKAGE, *flags])}")

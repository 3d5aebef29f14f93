"""Have a model label plain text, as silver data for `prepare --silver`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import check_output
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.cli import flags
from fairseq_drs.cli.jobs import parsing
from fairseq_drs.data import pmb, silver
from fairseq_drs.data.reserved import key_of, read_keys
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parser import CHUNK_TEXTS, Origin
from fairseq_drs.parsers.model_folders.description import require_teacher
from fairseq_drs.text.pieces import Piece


def add_arguments(parser: ArgumentParser) -> None:
    add, count = parser.add_argument, flags.at_least(1)
    add("pmb", type=Path, metavar="PMB", help="the release; its gold texts are left out")
    add("output", type=Path, metavar="OUTPUT", help="the folder to write")
    add(
        "--unlabelled",
        type=Path,
        action="extend",
        nargs="+",
        required=True,
        metavar="FILE",
        help="plain text, a document a line",
    )
    add("--teacher", metavar="MODEL", help="the model that labels it (default: the one for --lang)")
    flags.add_release(parser, "told from the DRSs")
    flags.add_language(parser)
    flags.add_notation(parser)
    flags.add_reserved(parser)
    add("--longest", type=count, metavar="WORDS", help="leave out longer texts")
    add("--times", type=count, metavar="N", help="take only enough texts to have each word N times")
    add("--jobs", type=count, default=1, metavar="N", help="processes that parse (default: 1)")


def run(args: Namespace) -> None:
    source = pmb.Pmb(args.pmb, args.notation)
    dev = source.require(args.lang, "gold", "dev")
    notation = SBN if dev.suffix == ".sbn" else CLAUSES
    release = get_release(args.release, notation) if args.release else pmb.release_of(dev)
    require_teacher(args.teacher, args.lang, release)
    train = source.file(args.lang, "gold", "train")
    inputs = [*args.unlabelled, *args.pmb.rglob("train.txt*")]
    for name in ("train.txt", "train.txt.sbn", "train.txt.raw"):
        check_output(args.output / name, inputs, "OUTPUT")

    gold = [text for text, _ in pmb.documents(train)] if train.exists() else []
    barred = set(map(key_of, [*gold, *source.held_out_texts([args.lang])]))
    barred |= read_keys(args.reserved) if args.reserved else set()
    lines = (line for path in args.unlabelled for line in read_lines(path))
    texts = silver.new_texts(lines, barred, args.longest)
    if args.times:
        texts = silver.covering(texts, gold, args.times)
    if not texts:
        raise DrsError(f"{args.unlabelled[0]}: has no new text to label.")

    origin = Origin(args.teacher, args.lang, None, False, notation, anaphora=True)
    starts = range(0, len(texts), CHUNK_TEXTS)
    chunks = ([Piece(text) for text in texts[start : start + CHUNK_TEXTS]] for start in starts)
    with parsing(origin, chunks, args.jobs) as parsed:
        parses = (drs for chunk in parsed for drs in chunk.parses)
        kept = silver.examples(tqdm(parses, "teacher", len(texts), mininterval=1), release)
        count = silver.write(kept, args.output, notation)
    if not count:
        raise DrsError("none of the teacher's parses covers its text, so there is no silver data.")
    print(f"{args.output} has {count:,} model-labelled DRSs, of {len(texts):,} texts.")

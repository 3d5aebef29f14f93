"""Parse one document a line into one DRS for each line that is not blank.

The exit status is 1 if a document was over the limit on length, and so got the placeholder DRS.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain

from tqdm import tqdm

from fairseq_drs.cli import flags
from fairseq_drs.cli.hints import Hints
from fairseq_drs.cli.jobs import parsing
from fairseq_drs.cli.streaming import Chunks
from fairseq_drs.cli.terminal import note
from fairseq_drs.corpus.value import labelled
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.errors import DrsError
from fairseq_drs.formats import FORMATS, PENMAN, Writer
from fairseq_drs.model_folders.description import choose, files_of
from fairseq_drs.outputs import check_output, writing
from fairseq_drs.parser import CHUNK_TEXTS, Origin, limit_of
from fairseq_drs.text.documents import Piece, pieces_of
from fairseq_drs.text.sentences import Limit
from fairseq_drs.text.spans import Place
from fairseq_drs.textfiles import STANDARD_STREAM, display_name, read_lines


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input")
    add("--format", choices=FORMATS, default=CLAUSES, help="default: clauses")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")
    add("--paragraphs", action="store_true", help="a document runs until a blank line")
    add("--sentences", action="store_true", help="write a DRS for each sentence")
    add("--jobs", type=flags.at_least(1), default=1, metavar="N", help="parse in N processes")
    flags.add_plain(parser)
    flags.add_sbn_style(parser)
    flags.add_model(parser)
    flags.add_output(parser)


def run(args: Namespace) -> int:
    folder, about, language = choose(args.model, args.lang)
    check_output(args.output, [args.file, *files_of(folder)])
    # torch keeps a CPU kernel for each shape of batch, which a long file would grow by 200 MB.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "16")
    regular = os.path.isfile(sys.stdin.fileno() if args.file == STANDARD_STREAM else args.file)
    typed = args.file == STANDARD_STREAM and sys.stdin.isatty()
    hints = Hints(display_name(args.file), language, wrapping=not (typed or args.paragraphs))
    chunks = iter(Chunks(_pieces(args, language, limit_of(about), hints), CHUNK_TEXTS, not regular))
    # A file that cannot be read is reported before the wait for the model.
    first = [] if args.file == STANDARD_STREAM else [next(chunks, [])]
    wanted = SBN if args.format == PENMAN else args.format
    notation = wanted if wanted in about.releases and not args.old_sbn else None
    origin = Origin(
        args.model, args.lang, args.device, args.exact, notation, args.anaphora, args.bf16
    )
    unit = "sentence" if args.sentences else "paragraph" if args.paragraphs else "line"
    status = 0
    with (
        parsing(origin, chain(first, chunks), args.jobs) as parsed,
        writing(args.output) as output,
        tqdm(unit=f" {unit}s", disable=typed or None, leave=False) as bar,
    ):
        writer = Writer(output, args.format, args.layout, args.old_sbn, plain=args.plain)
        for chunk, parses, refused in parsed:
            with bar.external_write_mode():
                for index, ((_, place), drs) in enumerate(zip(chunk, parses, strict=True)):
                    placed = args.paragraphs or args.sentences
                    drs = labelled(drs, place=place if placed else None, input_line=place.line)
                    problem = None
                    try:
                        writer.write(drs)
                    except DrsError as error:
                        problem = str(error)
                        writer.skip(drs)
                    if index in refused:
                        problem = f"this {unit} is {limit_of(about)}, and gets the placeholder DRS."
                    if problem:
                        note(f"error: {display_name(args.file)}:{place.line}: {problem}")
                        status = 1
                output.flush()
                hints.show()
            bar.update(len(chunk))
        writer.finish()
    hints.show()
    return status


def _pieces(args: Namespace, language: str, limit: Limit, hints: Hints) -> Iterator[Piece]:
    # Only sentences can make use of a line that is over the limit.
    longest = None if args.sentences else limit.characters
    lines = hints.watched(read_lines(args.file, longest, cut=True))
    if args.paragraphs or args.sentences:
        return pieces_of(lines, language, args.paragraphs, args.sentences, limit, hints.doubt)
    return (Piece(line, Place(n, 0, n, len(line))) for n, line in lines if line.strip())

"""Write DRSs in the other notation, as drawings, or as logic.

The exit status is 1 if a DRS could not be written. It is reported, and its place is kept.
"""

from argparse import ArgumentParser, Namespace

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import check_output, writing
from fairseq_drs.base.textfiles import STANDARD_STREAM
from fairseq_drs.cli import flags
from fairseq_drs.cli.terminal import note
from fairseq_drs.corpus.checking import describe, problems_in
from fairseq_drs.corpus.corpus import Corpus
from fairseq_drs.corpus.formats import FORMATS, PENMAN, Writer
from fairseq_drs.drs.clauses import CLAUSES, SBN


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input")
    add("--to", required=True, choices=FORMATS, help="what to write")
    flags.add_input_layout(parser)
    flags.add_plain(parser)
    flags.add_sbn_style(parser)
    flags.add_release(parser, "told from FILE")
    flags.add_output(parser)


def run(args: Namespace) -> int:
    usual = SBN if args.to in (SBN, PENMAN) and not args.old_sbn else CLAUSES
    corpus = Corpus.of(args.file, args.file, layout=args.input_layout, in_json=usual)
    check_output(args.output, [args.file, *corpus.paths])
    problems = {each.document: each for each in problems_in(corpus, corpus.release(args.release))}
    if args.to == corpus.notation:  # A change of layout loses nothing, even of a damaged DRS.
        problems = {}
    status = 0
    with writing(args.output) as output:
        writer = Writer(output, args.to, args.layout, args.old_sbn, plain=args.plain)
        for number, drs in enumerate(corpus.drss, 1):
            try:
                if number in problems and not drs.is_placeholder:
                    message = describe(problems[number], corpus)
                else:
                    writer.write(drs)
                    continue
            except DrsError as error:
                message = f"{corpus.file_of(number)}:{drs.lines[0]}: {error} (DRS {number})"
            note(f"error: {message}")
            writer.skip(drs)
            status = 1
        writer.finish()
    return status

"""Parse one document a line into one DRS for each line that is not blank.

The exit status is 1 if a line was over the limit on length, and so got the placeholder DRS.
"""

from __future__ import annotations

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from itertools import chain

from tqdm import tqdm

from fairseq_drs.cli import flags
from fairseq_drs.cli.memory import long_lived
from fairseq_drs.cli.streaming import Chunks
from fairseq_drs.cli.terminal import note
from fairseq_drs.conversion.notations import in_notation
from fairseq_drs.drs.clauses import CLAUSES, SBN, Drs
from fairseq_drs.errors import DrsError
from fairseq_drs.formats import FORMATS, Writer
from fairseq_drs.model_folders.description import choose, files_of
from fairseq_drs.parser import CHUNK_TEXTS, Parser
from fairseq_drs.text.sentences import LIMIT
from fairseq_drs.textfiles import STANDARD_STREAM, display_name, protect_inputs, read_lines, writing


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input")
    add("--format", "--to", choices=(*FORMATS, "json"), default=CLAUSES, help="default: clauses")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")
    flags.add_sbn_style(parser)
    flags.add_model(parser)
    flags.add_output(parser)


def run(args: Namespace) -> int:
    folder = choose(args.model, args.lang)[0]
    protect_inputs(args.output, [args.file, *files_of(folder)])
    # torch keeps a CPU kernel for each shape of batch, which a long file would grow by 200 MB.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "16")
    regular = os.path.isfile(sys.stdin.fileno() if args.file == STANDARD_STREAM else args.file)
    numbered = enumerate(read_lines(args.file), 1)
    chunks = iter(Chunks((each for each in numbered if each[1].strip()), CHUNK_TEXTS, not regular))
    # A file that cannot be read is reported before the wait for the model.
    first = [] if args.file == STANDARD_STREAM else [next(chunks, [])]
    with long_lived():
        parser = Parser.load(args.model, lang=args.lang, device=args.device, exact=args.exact)
    typed = args.file == STANDARD_STREAM and sys.stdin.isatty()
    status = 0
    with (
        writing(args.output) as output,
        tqdm(unit=" lines", disable=typed or None, leave=False) as bar,
    ):
        writer = Writer(output, args.format, args.layout, args.old_sbn)
        for chunk in chain(first, chunks):
            refused: dict[int, DrsError] = {}
            parses = list(parser.stream([line for _, line in chunk], on_error=refused.__setitem__))
            with bar.external_write_mode():
                for index, ((number, _), drs) in enumerate(zip(chunk, parses, strict=True)):
                    problem = None
                    try:
                        if args.format == "json":
                            output.write(_as_json(number, drs))
                        else:
                            writer.write(drs)
                    except DrsError as error:
                        problem = str(error)
                        writer.skip(drs)
                    if index in refused:
                        problem = f"this line is {LIMIT}, and gets the placeholder DRS."
                    if problem:
                        note(f"error: {display_name(args.file)}:{number}: {problem}")
                        status = 1
                output.flush()
            bar.update(len(chunk))
        writer.finish()
    return status


def _as_json(line: int, drs: Drs) -> str:
    clauses = in_notation(drs, CLAUSES)
    fields = {
        "line": line,
        "text": drs.text,
        "clauses": [" ".join(clause) for clause in clauses.clauses],
        "spans": clauses.spans,
        "confidence": round(drs.confidence or 0, 3),
        **({"sbn": str(drs)} if drs.notation == SBN else {}),
    }
    return f"{json.dumps(fields)}\n"

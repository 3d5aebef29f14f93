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

from fairseq_drs.cli.streaming import Chunks
from fairseq_drs.cli.terminal import note
from fairseq_drs.data.sentences import LIMIT
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.files import dumps
from fairseq_drs.model_folders.description import locate
from fairseq_drs.parser import CHUNK_TEXTS, Parser
from fairseq_drs.textfiles import STANDARD_STREAM, display_name, read_lines, writing


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input")
    add("--model", default="en", help="a shipped model, or a model folder (default: en)")
    add("--format", choices=("clauses", "json"), default="clauses", help="default: clauses")
    add("-o", "--output", default=STANDARD_STREAM, metavar="FILE", help="default: standard output")
    add("--device", help="such as cpu or cuda:1 (default: a GPU, if there is one)")
    add("--exact", action="store_true", help="compute in 32 bits, even where 16 are faster")


def run(args: Namespace) -> int:
    locate(args.model)
    regular = os.path.isfile(sys.stdin.fileno() if args.file == STANDARD_STREAM else args.file)
    numbered = enumerate(read_lines(args.file), 1)
    chunks = iter(Chunks((each for each in numbered if each[1].strip()), CHUNK_TEXTS, not regular))
    # A file that cannot be read is reported before the wait for the model.
    first = [] if args.file == STANDARD_STREAM else [next(chunks, [])]
    parser = Parser.load(args.model, device=args.device, exact=args.exact)
    typed = args.file == STANDARD_STREAM and sys.stdin.isatty()
    status = 0
    with (
        writing(args.output) as output,
        tqdm(unit=" lines", disable=typed or None, leave=False) as bar,
    ):
        for chunk in chain(first, chunks):
            sentences = [parser._read(line) for _, line in chunk]
            parses = parser._parse(sentences)
            with bar.external_write_mode():
                for (number, _), sentence, drs in zip(chunk, sentences, parses, strict=True):
                    if sentence.too_long:
                        place, status = f"{display_name(args.file)}:{number}", 1
                        message = f"{place}: this line is {LIMIT}, and gets the placeholder DRS."
                        note(f"error: {message}")
                    output.write(_as_json(number, drs) if args.format == "json" else dumps(drs))
                output.flush()
            bar.update(len(chunk))
    return status


def _as_json(line: int, drs: Drs) -> str:
    fields = {
        "line": line,
        "text": drs.text,
        "clauses": [" ".join(clause) for clause in drs.clauses],
        "spans": drs.spans,
        "confidence": round(drs.confidence or 0, 3),
    }
    return f"{json.dumps(fields)}\n"

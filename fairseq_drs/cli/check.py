"""List each ill-formed DRS with its line and reason. Exits 1 if there is one."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from fairseq_drs.cli import flags
from fairseq_drs.corpus.checking import describe, problems_in
from fairseq_drs.corpus.corpus import Corpus
from fairseq_drs.drs.drawing.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="clauses or SBN, a folder, or - for standard input"
    )
    flags.add_release(parser, "told from FILE")
    flags.add_input_layout(parser)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    corpus = Corpus.of(args.file, args.file, layout=args.input_layout)
    release = corpus.release(args.release)
    problems = problems_in(corpus, release)
    if args.json:
        result = {
            "ill_formed": [problem.document for problem in problems],
            "problems": list(map(asdict, problems)),
            "checked": len(corpus.drss),
            "release": release.name,
        }
        print(json.dumps(result))
    else:
        for problem in problems:
            print(printable(describe(problem, corpus)))
        print(f"{len(problems)} of {len(corpus.drss)} DRSs are ill-formed in PMB {release.name}.")
    return 1 if problems else 0

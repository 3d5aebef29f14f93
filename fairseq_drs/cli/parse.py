"""Parse lines of text, the records of a table, pages or the turns of a transcript.

The exit status is 1 if a record was bad, or a document was over the limit on length.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import check_output, writing
from fairseq_drs.base.textfiles import STANDARD_STREAM
from fairseq_drs.cli import flags, sources
from fairseq_drs.cli.hints import Hints
from fairseq_drs.cli.jobs import Parsed, parsing
from fairseq_drs.cli.streaming import Chunks
from fairseq_drs.cli.terminal import note
from fairseq_drs.corpus.database import SQLITE, Database, opened
from fairseq_drs.corpus.formats import FORMATS, PENMAN, Writer
from fairseq_drs.corpus.value import placed
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.parser import CHUNK_TEXTS, Origin, limit_of, settings_of, weight_of
from fairseq_drs.parsers.model_folders.description import choose, files_of
from fairseq_drs.text.document import Document
from fairseq_drs.text.pieces import pieces_of
from fairseq_drs.text.reading.files import TEXT
from fairseq_drs.text.sentences import Limit

# Characters. Workers get chunks of about 2,000 words, so that a few articles already occupy all.
_SHORT_WITH_JOBS = 50


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    sources.add_arguments(parser)
    add("--format", choices=(*FORMATS, SQLITE), default=CLAUSES, help="default: clauses")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")
    add("--jobs", type=flags.at_least(1), default=1, metavar="N", help="parse in N processes")
    flags.add_plain(parser)
    flags.add_sbn_style(parser)
    flags.add_model(parser)
    flags.add_output(parser)


def run(args: Namespace) -> int:
    folder, about, language = choose(args.model, args.lang)
    (paths, several), limit = sources.paths_of(args), limit_of(about)
    check_output(args.output, [*paths, *files_of(folder)])
    # torch keeps a CPU kernel for each shape of batch, which a long file would grow by 200 MB.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "16")
    piped = STANDARD_STREAM in paths
    regular = all(os.path.isfile(sys.stdin.fileno() if p == STANDARD_STREAM else p) for p in paths)
    typed = piped and sys.stdin.isatty()
    hints = Hints(language, wrapping=not (typed or args.paragraphs or args.transcript))
    reader = sources.reader_of(args, paths, language, limit.characters, hints)
    wanted = SBN if args.format == PENMAN else args.format
    notation = wanted if wanted in about.releases and not args.old_sbn else None
    origin = Origin(
        args.model, args.lang, args.device, args.exact, notation, args.anaphora, args.bf16
    )
    by_line = (reader.kind_of(p) == TEXT and not reader.is_whole(paths[p]) for p in paths)
    lines = not args.transcript and all(by_line)
    unit = "line" if lines else "document"
    unit = "sentence" if args.sentences else "paragraph" if args.paragraphs else unit
    empty = reader.labelled(Document(""), reader.labels(paths, several))
    documents = hints.documents(reader.of_files(paths, several))
    with ExitStack() as stack:
        database = stack.enter_context(_database(args, origin)) if args.format == SQLITE else None
        documents = database.missing(documents) if database else documents
        pieces = pieces_of(documents, language, args.paragraphs, args.sentences)
        weight = partial(weight_of, short=_SHORT_WITH_JOBS) if args.jobs > 1 else weight_of
        chunks = iter(Chunks(pieces, CHUNK_TEXTS, not regular, weight))
        # A file that cannot be read is reported before the wait for the model.
        first = [] if piped else [next(chunks, [])]
        parsed = stack.enter_context(parsing(origin, chain(first, chunks), args.jobs))
        writer = database or stack.enter_context(_writer(args, empty.fields))
        bar = stack.enter_context(tqdm(unit=f" {unit}s", disable=typed or None, leave=False))
        for each in parsed:
            with bar.external_write_mode():
                problems = list(_write(each, writer, unit, limit))
                writer.flush()
            for problem in problems:
                hints.error(problem)
            hints.judge()
            bar.update(len(each.chunk))
    return int(hints.failed)


@contextmanager
def _database(args: Namespace, origin: Origin) -> Iterator[Database]:
    flags = "text_field keep date_field speaker_field date_order transcript whole".split()
    settings = settings_of(origin, args.paragraphs, args.sentences)
    with opened(args.output, settings | {name: getattr(args, name) for name in flags}) as database:
        try:
            yield database
        except (KeyboardInterrupt, SystemExit, DrsError):
            if database.count:
                note(f"{args.output} has the documents so far. Run this again to finish it.")
            raise
        added, unchanged, removed = database.finish()
    if unchanged or removed:
        counts = f"{added:,} added, {unchanged:,} unchanged, {removed:,} outdated and removed"
        note(f"{args.output}: of its documents, {counts}.")


@contextmanager
def _writer(args: Namespace, fields: Mapping[str, Any]) -> Iterator[Writer]:
    """If the run stops, what is written so far is finished and stays under its scratch name."""
    writer = None

    def keeps(scratch: Path) -> bool:
        if count := writer.count if writer else 0:
            note(f"The run stopped early. Its {count:,} parses so far are in {scratch}")
        return count > 0

    with writing(args.output, keeps) as output:
        style = args.format, args.layout, args.old_sbn
        writer = Writer(output, *style, plain=args.plain, fields=fields)
        try:
            yield writer
        except BaseException:
            if writer.count:
                writer.finish()
            raise
        writer.finish()


def _write(parsed: Parsed, writer: Writer | Database, unit: str, limit: Limit) -> Iterable[str]:
    """Yields what went wrong."""
    for index, (piece, drs) in enumerate(zip(parsed.chunk, parsed.parses, strict=True)):
        drs, problem = placed(drs, piece), None
        try:
            writer.write(drs)
        except DrsError as error:
            problem = str(error)
            writer.skip(drs)
        if index in parsed.refused:
            advice = " --sentences lifts that." * (unit != "sentence")
            problem = f"this {unit} is {limit}, and gets the placeholder DRS.{advice}"
        if problem and piece.document:
            yield f"{piece.document.file}:{(piece.place or piece.document).line}: {problem}"

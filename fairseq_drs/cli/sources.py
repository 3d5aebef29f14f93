"""The flags that say what `parse` reads."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import suppress

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import STANDARD_STREAM
from fairseq_drs.cli.hints import Hints
from fairseq_drs.cli.terminal import note
from fairseq_drs.text.reading import files
from fairseq_drs.text.reading.fields import Fields
from fairseq_drs.text.reading.reader import Reader, encoding_of
from fairseq_drs.text.written_dates import ORDERS, date_of


def add_arguments(parser: ArgumentParser) -> None:
    explanation = "files or folders (default: standard input)"
    parser.add_argument("files", nargs="*", metavar="FILE", help=explanation)
    add = parser.add_argument_group("what is read").add_argument
    add("--input-format", choices=files.KINDS, help="default: by each file's suffix, or else text")
    add("--encoding", help="such as windows-1252 or utf-16 (default: UTF-8, or a page's own)")
    add("--sheet", metavar="NAME", help="of a workbook (default: the one with the fields)")
    add("--text-field", metavar="NAME", help="a record's field with the text (default: text)")
    explanation = "fields to put into every row or JSON object"
    add("--keep", nargs="+", action="extend", default=[], metavar="NAME", help=explanation)
    add("--date", help='the documents\' date, from which "yesterday" is counted')
    add("--date-field", metavar="NAME", help="a record's field with that date")
    add("--date-order", choices=ORDERS, help="whether 05/03/2019 starts with its day or its month")
    add("--transcript", action="store_true", help='a document is a turn, like "Anna: ..."')
    add("--speaker-field", metavar="NAME", help='a record\'s field that says who "I" is')
    add("--paragraphs", action="store_true", help="a document runs until a blank line")
    explanation = "a text file is one document, as it is in a folder"
    add("--whole", action="store_const", const=True, help=explanation)
    explanation = "each line of a text file is a document, even in a folder"
    add("--lines", dest="whole", action="store_const", const=False, help=explanation)
    add("--sentences", action="store_true", help="write a DRS for each sentence")


def paths_of(args: Namespace) -> tuple[dict[str, bool], bool]:
    """The files to read, as `files_of` gives them, and whether each row names its own."""
    given = args.files or [STANDARD_STREAM]
    if stray := [name for name in args.keep if not args.files and os.path.isfile(name)]:
        raise DrsError(f"--keep took the file {stray[0]} for a field. Name the file before it.")
    paths, left = files.files_of(given, args.input_format is not None)
    if left:
        others = f", as are {len(left) - 1} more" * (len(left) > 1)
        note(f"hint: {left[0]}: this is left out for its suffix{others}.")
    several = len(given) > 1 or os.path.isdir(given[0])
    return {path: paths[path] for path in paths if not _is_standard_output(path)}, several


def _is_standard_output(path: str) -> bool:
    """As after ``parse folder > folder/events.csv``."""
    with suppress(OSError, ValueError):
        return os.path.isfile(path) and os.path.samestat(
            os.stat(path), os.stat(sys.stdout.fileno())
        )
    return False


def reader_of(
    args: Namespace, paths: Iterable[str], language: str, longest: int, hints: Hints
) -> Reader:
    """The reader that the flags describe. Fields for a plain file raise a `DrsError`."""
    names = args.text_field, args.keep, args.date_field, args.speaker_field
    usual_date, encoding = date_of(args.date, args.date_order), encoding_of(args.encoding)
    fields = Fields(*names, args.date_order, usual_date, encoding)
    reader = Reader(
        fields,
        hints.error,
        hints.doubt,
        kind=args.input_format,
        transcript=args.transcript,
        paragraphs=args.paragraphs,
        whole=args.whole,
        sheet=args.sheet,
        language=language,
        longest=None if args.sentences else longest,  # Sentences can use a longer one.
        watch=hints.lines,
    )
    plain = all(reader.kind_of(each) not in (None, *files.WITH_FIELDS) for each in paths)
    if plain and (fields.text or fields.wanted[1:]):
        raise DrsError("only tables and JSON have fields. For one of those, give --input-format.")
    return reader

"""Files of DRSs. A clause file has one clause a line, and a blank line between DRSs."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import writing
from fairseq_drs.base.textfiles import FilePath, clean_lines, display_name, read_lines
from fairseq_drs.corpus import json_lines, layouts
from fairseq_drs.corpus.folders import drs_files
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs, require_drs
from fairseq_drs.drs.clauses import CLAUSES, SBN, Clause, is_concept
from fairseq_drs.drs.releases import ALL_OPERATORS
from fairseq_drs.drs.sbn.tokens import CONCEPT, SEPARATORS
from fairseq_drs.text.spans import one_line

MAX_CLAUSES = 200_000
INPUT_LAYOUTS = (CLAUSES, *layouts.LAYOUTS, layouts.CSV, json_lines.JSON)
_SAMPLE_LINES = 400  # From which a file's notation and layout are told.


def load(file: FilePath | TextIO, layout: str | None = None) -> list[Drs]:
    """Read clauses or SBN from a path, ``"-"`` for standard input, or an open text file.

    A damaged DRS is returned as it stands; `check` says what is wrong with it.

    Args:
        layout: ``"clauses"``, ``"csv"``, ``"json"`` for that of ``parse``, or a layout of `dumps`.
            By default the content tells.

    Raises:
        DrsError: The file is unreadable, not UTF-8, empty, in neither notation or in no clear
            layout, or one of its DRSs has over 200,000 clauses.
    """
    if isinstance(file, str) or hasattr(file, "__fspath__"):
        if os.path.isdir(file):
            return [drs for _, drs in read_folder(file, layout)]
        lines, name = read_lines(file), display_name(file)
    else:
        name = str(getattr(file, "name", "<file>"))
        lines = clean_lines(file, name)
    return list(without_last_blanks(parse(lines, name, layout=layout)))


def loads(text: str, layout: str | None = None) -> list[Drs]:
    """Read the DRSs in a string, as `load` does from a file."""
    lines = clean_lines(io.StringIO(text, newline=None), "<string>")
    return list(without_last_blanks(parse(lines, "<string>", layout=layout)))


def read_folder(
    folder: FilePath, layout: str | None = None, usual: str | None = None
) -> list[tuple[Path, Drs]]:
    """A folder with one DRS in each file. Where it has both notations, `usual` chooses."""
    notation = (CLAUSES if layout == CLAUSES else SBN) if layout else usual
    found: dict[Path, Drs | None] = {}
    for path in drs_files(Path(folder), notation):
        lines = list(read_lines(path))
        filled = any(line.strip()[:1] not in ("", "%") for line in lines)
        read = parse(lines, str(path), notation or CLAUSES, 1, layout) if filled else ()
        drss = [drs for drs in read if not is_blank_line(drs)]
        if len(drss) > 1:
            raise DrsError(f"{path}: has {len(drss):,} DRSs, but a folder's files have one each.")
        found[path] = drss[0] if drss else None
    notation = next((drs.notation for drs in found.values() if drs), notation or CLAUSES)
    for path, drs in found.items():
        if drs and drs.notation != notation:
            raise DrsError(f"{path}: is in another notation than the files before it.")
    # An empty file is an ill-formed DRS, so that the others keep their places.
    return [(path, drs or Drs((), lines=(1,), notation=notation)) for path, drs in found.items()]


def stream(path: FilePath, usual: str = CLAUSES) -> Iterator[Drs]:
    """Like `load`, one DRS at a time."""
    if os.path.isdir(path):
        return (drs for _, drs in read_folder(path))
    return without_last_blanks(parse(read_lines(path), display_name(path), usual))


def dumps(drss: Drs | Iterable[Drs], layout: str | None = None) -> str:
    """Write DRSs as the text of a file, with their comments and anchors.

    Args:
        layout: For SBN: ``"line"``, ``"seq2seq"``, ``"split"`` or ``"multiline"``. By default
            the one that keeps the DRSs' ids, texts and comments.
    """
    drss = [drss] if isinstance(drss, Drs) else list(drss)
    for drs in drss:
        require_drs(drs)
    if layout not in (None, *layouts.LAYOUTS):
        raise DrsError(f"{layout!r} is not a layout. Use one of {', '.join(layouts.LAYOUTS)}.")
    if len({drs.notation for drs in drss}) > 1:
        raise DrsError("one file cannot hold both clauses and SBN.")
    needed = (layouts.layout_needed_by(drs) for drs in drss if drs.notation == SBN)
    layout = layout or max(needed, key=layouts.LAYOUTS.index, default="line")
    return "".join(formatted(drs, layout, number) for number, drs in enumerate(drss, 1))


def dump(drss: Drs | Iterable[Drs], file: FilePath | TextIO, layout: str | None = None) -> None:
    """Write DRSs to a path, which appears only when complete, or to an open text file."""
    if isinstance(file, str) or hasattr(file, "__fspath__"):
        with writing(file) as opened:
            opened.write(dumps(drss, layout))
    else:
        file.write(dumps(drss, layout))


def formatted(drs: Drs, layout: str, number: int) -> str:
    """The text of a file's DRS with this number. Clauses have only one layout."""
    if drs.notation == SBN and layout != "multiline":
        return layouts.on_one_line(drs, layout, number)
    # A DRS without clauses would vanish from the file, and shift all that follow it.
    if not drs.clauses:
        if drs.notation != SBN:
            raise DrsError("a DRS without clauses cannot be written to a clause file.")
        drs = replace(drs, clauses=PLACEHOLDERS[SBN].clauses)
    lines = [" ".join(clause) for clause in drs.clauses]
    if any(drs.anchors):
        width = max(map(len, lines))
        lines = [
            f"{line:{width}}  % {anchor}" if anchor else line
            for line, anchor in zip(lines, drs.anchors, strict=True)
        ]
    comments = drs.comments
    if drs.text and (header := f"%%% {one_line(drs.text)}".rstrip()) not in comments:
        comments += (header,)
    return "\n".join((*comments, *lines, "\n"))


def is_blank_line(drs: Drs) -> bool:
    """Whether a DRS was read from an empty line of an SBN file."""
    return not drs.clauses and drs.text is None


def without_last_blanks(drss: Iterable[Drs]) -> Iterator[Drs]:
    """Drop the empty DRSs at the end of a file, unless its gold file has that many."""
    blanks: list[Drs] = []
    for drs in drss:
        blanks.append(drs)
        if not is_blank_line(drs):
            yield from blanks
            blanks = []


def parse(
    lines: Iterable[str],
    name: str,
    usual: str = CLAUSES,
    count: int = 0,
    layout: str | None = None,
    flag: str = "--input-layout",
    in_json: str | None = None,
) -> Iterator[Drs]:
    """The DRSs in clean lines. The `usual` notation and an expected `count` settle doubts.

    `in_json` is the notation to take from JSON that has both, if not the usual one.
    """
    if layout not in (None, *INPUT_LAYOUTS):
        raise DrsError(f"{layout!r} is not a layout. Use one of {', '.join(INPUT_LAYOUTS)}.")
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    lines = chain(sample, lines)
    layout = (layout if sample else CLAUSES) or _layout_of(sample, usual, count)
    if layout is None:
        raise DrsError(
            f"{name}: each line could be a DRS, or each block of lines. Say which, with "
            f"{flag} line or {flag} multiline."
        )
    if layout == CLAUSES:
        return _clause_file(lines, name)
    if layout == json_lines.JSON:
        drss: Iterable[Drs] = json_lines.read(lines, name, in_json or usual)
    elif layout == "multiline":
        drss = map(layouts.from_block, _blocks(lines, layouts.without_comment))
    else:
        readers = {"split": layouts.read_split, layouts.CSV: layouts.read_csv}
        drss = readers.get(layout, layouts.read_lines)(lines)
    return (_within_limit(drs, name) for drs in drss)


def _layout_of(sample: Sequence[str], usual: str, count: int) -> str | None:
    if next(filter(None, map(str.strip, sample)), "").startswith('{"'):
        return json_lines.JSON
    rows = [line.partition(" %")[0].split() for line in sample if line.lstrip()[:1] != "%"]
    clauses = sum(_resembles_clause(tuple(row)) for row in rows if not resembles_sbn(row))
    sbns = sum(map(resembles_sbn, rows))
    if sbns < clauses or (sbns == clauses and usual == CLAUSES):
        return CLAUSES
    return layouts.layout_of(sample, count) if sbns else "line"


def _within_limit(drs: Drs, name: str) -> Drs:
    if len(drs.clauses) > MAX_CLAUSES:
        raise DrsError(
            f"{name}:{drs.lines[0]}: this DRS is over the limit of {MAX_CLAUSES:,} clauses. "
            "Are the blank lines between DRSs missing?"
        )
    return drs


def _clause_file(lines: Iterable[str], name: str) -> Iterator[Drs]:
    first = None
    seen_clauses = False
    for drs in _blocks(lines):
        first = first or drs
        seen_clauses = seen_clauses or 2 * sum(map(_resembles_clause, drs.clauses)) >= len(
            drs.clauses
        )
        if len(drs.clauses) > MAX_CLAUSES and not seen_clauses:
            break
        yield _within_limit(drs, name)
    if first is None:
        raise DrsError(f"{name}: the file is empty: it holds no DRS.")
    if not seen_clauses:
        raise DrsError(
            f"{name}:{first.lines[0]}: this looks like raw text, not clauses or SBN: "
            f"{' '.join(first.clauses[0])[:60]!r}. A clause looks like 'b1 REF x1'."
        )


def _without_comment(line: str) -> tuple[str, str]:
    return line.partition(" %")[::2]


def _blocks(
    lines: Iterable[str], split: Callable[[str], tuple[str, str]] = _without_comment
) -> Iterator[Drs]:
    """Group lines into DRSs. One that passes the limit is yielded at once."""
    clauses: list[Clause] = []
    comments: list[str] = []
    anchors: list[str] = []
    numbers: list[int] = []
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if line[:1] == "%":
            comments.append(line)
            continue
        if line:
            clause, anchor = split(line.replace("\t", " ").replace("\xa0", " "))
            clauses.append(tuple(clause.split()))
            anchors.append(anchor.lstrip())
            numbers.append(number)
        if (not line and clauses) or len(clauses) > MAX_CLAUSES:
            yield Drs(tuple(clauses), tuple(comments), tuple(anchors), tuple(numbers))
            clauses, comments, anchors, numbers = [], [], [], []
    if clauses:
        yield Drs(tuple(clauses), tuple(comments), tuple(anchors), tuple(numbers))


def _resembles_clause(clause: Clause) -> bool:
    return 2 <= len(clause) <= 5 and (
        clause[1] in ALL_OPERATORS
        or is_concept(clause)
        or (clause[0][0] == "b" and clause[0][1:].isdigit())
    )


def resembles_sbn(tokens: Sequence[str]) -> bool:
    """Whether a line's tokens have a concept of SBN, or start with a separator."""
    if not tokens or tokens[0] in SEPARATORS or tokens[-1] == str(PLACEHOLDERS[SBN]):
        return bool(tokens)
    # A whole token in quotes is a constant, but a spreadsheet opens a quote before a cell's first.
    bare = (token for token in tokens if not token[0] == token[-1] == '"')
    return any(len(token) < 200 and CONCEPT.match(token) for token in bare)

"""Clause files: one clause a line, and a blank line between DRSs."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from fairseq_drs.drs.clauses import Clause, Drs, is_concept
from fairseq_drs.drs.releases import ALL_OPERATORS
from fairseq_drs.errors import DrsError
from fairseq_drs.textfiles import FilePath, clean_lines, display_name, read_lines, writing

MAX_CLAUSES = 5000


def load(file: FilePath | TextIO) -> list[Drs]:
    """Read the DRSs of a clause file: a path, ``"-"`` for standard input, or an open text file.

    A damaged DRS is returned as it stands; `check` says what is wrong with it.

    Raises:
        DrsError: The file is unreadable, not UTF-8, empty or not clauses, or one of its DRSs
            has over 5,000 clauses.
    """
    if isinstance(file, str) or hasattr(file, "__fspath__"):
        return list(stream(file))
    name = str(getattr(file, "name", "<file>"))
    return list(_parse(clean_lines(file, name), name))


def loads(text: str) -> list[Drs]:
    """Read the DRSs in a string, as `load` does from a file."""
    return list(_parse(clean_lines(io.StringIO(text, newline=None), "<string>"), "<string>"))


def stream(path: FilePath) -> Iterator[Drs]:
    """Like `load`, one DRS at a time."""
    return _parse(read_lines(path), display_name(path))


def dumps(drss: Drs | Iterable[Drs]) -> str:
    """Write DRSs as the text of a clause file, with their comments and anchors."""
    return "".join(map(_format, [drss] if isinstance(drss, Drs) else drss))


def dump(drss: Drs | Iterable[Drs], file: FilePath | TextIO) -> None:
    """Write DRSs to a path, which appears only when complete, or to an open text file."""
    if isinstance(file, str) or hasattr(file, "__fspath__"):
        with writing(file) as opened:
            opened.write(dumps(drss))
    else:
        file.write(dumps(drss))


def _format(drs: Drs) -> str:
    # A DRS without clauses would vanish from the file, and shift all that follow it.
    if not drs.clauses:
        raise DrsError("a DRS without clauses cannot be written to a clause file.")
    lines = [" ".join(clause) for clause in drs.clauses]
    if any(drs.anchors):
        width = max(map(len, lines))
        lines = [
            f"{line:{width}}  % {anchor}" if anchor else line
            for line, anchor in zip(lines, drs.anchors, strict=True)
        ]
    return "\n".join((*drs.comments, *lines, "\n"))


def _parse(lines: Iterable[str], name: str) -> Iterator[Drs]:
    first = None
    seen_clauses = False
    for drs in _blocks(lines):
        first = first or drs
        seen_clauses = seen_clauses or _mostly_clauses(drs.clauses)
        if len(drs.clauses) > MAX_CLAUSES:
            if not seen_clauses:
                break
            raise DrsError(
                f"{name}:{drs.lines[0]}: this DRS is over the limit of {MAX_CLAUSES:,} clauses. "
                "Are the blank lines between DRSs missing?"
            )
        yield drs
    if first is None:
        raise DrsError(f"{name}: the file is empty: it holds no DRS.")
    if not seen_clauses:
        raise DrsError(
            f"{name}:{first.lines[0]}: this looks like raw text, not clauses: "
            f"{' '.join(first.clauses[0])[:60]!r}. A clause looks like 'b1 REF x1'."
        )


def _blocks(lines: Iterable[str]) -> Iterator[Drs]:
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
            clause, _, anchor = line.replace("\t", " ").replace("\xa0", " ").partition(" %")
            clauses.append(tuple(clause.split()))
            anchors.append(anchor.lstrip())
            numbers.append(number)
        if (not line and clauses) or len(clauses) > MAX_CLAUSES:
            yield Drs(tuple(clauses), tuple(comments), tuple(anchors), tuple(numbers))
            clauses, comments, anchors, numbers = [], [], [], []
    if clauses:
        yield Drs(tuple(clauses), tuple(comments), tuple(anchors), tuple(numbers))


def _mostly_clauses(clauses: Sequence[Clause]) -> bool:
    resembling = sum(
        2 <= len(clause) <= 5
        and (clause[1] in ALL_OPERATORS or is_concept(clause) or _is_box_name(clause[0]))
        for clause in clauses
    )
    return 2 * resembling >= len(clauses)


def _is_box_name(word: str) -> bool:
    return word[0] == "b" and word[1:].isdigit()

"""The layouts of an SBN file.

``line`` has one DRS a line, and ``seq2seq`` the same after its text and a tab. ``split`` has an id,
a text and a DRS, each on a line. ``multiline`` has an item a line, as a clause file has a clause.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fairseq_drs.drs.clauses import SBN, Drs, one_line
from fairseq_drs.drs.sbn.tokens import is_head, items_of
from fairseq_drs.textfiles import unquoted

LAYOUTS = ("line", "seq2seq", "split", "multiline")
_ID = re.compile(r"p\d+/d\d+")
_COMMENT = re.compile(r"(?:^|\s)%(?:\s|$)")
_HEADER = "%%% "


def layout_of(sample: Sequence[str], count: int) -> str:
    """The layout of a file that starts with these lines. ``seq2seq`` is read as ``line`` is.

    Lines of one item each are a DRS each only if there are `count` of them.
    """
    lines = [line.strip() for line in sample if line.strip()]
    if not lines or _ID.fullmatch(lines[0]):
        return "split" if lines else "line"
    content = [_COMMENT.split(line)[0].split() for line in lines if line[0] != "%"]
    if lines[0].startswith("%%%") or len(content) < len(lines) / 2:
        return "multiline"
    after_text = any("\t" in line and not is_head(line.split()[0]) for line in lines)
    several = sum(sum(map(is_head, tokens)) > 1 for tokens in content)
    return (
        "line" if after_text or 20 * several > len(content) or len(sample) == count else "multiline"
    )


def _on_line(number: int, sbn: str) -> Drs:
    items = items_of(sbn.split())
    return Drs(tuple(items), lines=(number,) * max(len(items), 1), notation=SBN)


def read_lines(lines: Iterable[str]) -> Iterator[Drs]:
    """An empty line is an empty DRS, also at the end."""
    for number, line in enumerate(lines, 1):
        *before, sbn = line.split("\t")
        if not sbn.strip() and before and any(map(is_head, before[-1].split())):
            sbn = before.pop()  # A tab at the end of the line.
        text = " ".join(before).strip()
        if sbn.startswith('"'):  # No SBN starts so, unless a spreadsheet has saved it.
            sbn, text = unquoted(sbn), unquoted(text)
        yield replace(_on_line(number, sbn), text=text or None)


def read_split(lines: Iterable[str]) -> Iterator[Drs]:
    """Each id starts a document, so one with no DRS shifts no other."""
    record: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if _ID.fullmatch(line) and len(record) != 1:
            if record:
                yield _record(record)
            record = [(number, line)]
        elif record and (line or len(record) == 1):
            record.append((number, line))
    if record:
        yield _record(record)


def _record(record: Sequence[tuple[int, str]]) -> Drs:
    drs = _on_line(record[:3][-1][0], " ".join(line for _, line in record[2:]))
    text = record[1][1] if record[1:] else ""
    return replace(drs, comments=(_HEADER + record[0][1],), text=text)


def from_block(block: Drs) -> Drs:
    """The SBN in a block of lines that was read as clauses are."""
    found = [
        (item, anchor, number)
        for fields, anchor, number in zip(block.clauses, block.anchors, block.lines, strict=True)
        for item in items_of(fields)
    ]
    items, anchors, numbers = zip(*found, strict=True)
    return Drs(items, block.comments, anchors, numbers, notation=SBN)


def id_of(drs: Drs) -> str | None:
    """The PMB's name for the document, such as ``p00/d0004``, if a comment gives it."""
    return next((found[0] for line in drs.comments if (found := _ID.search(line))), None)


def layout_needed_by(drs: Drs) -> str:
    """The layout that keeps all that this DRS carries."""
    if any(drs.anchors) or (drs.comments and drs.comments != (f"{_HEADER}{id_of(drs)}",)):
        return "multiline"
    return "split" if drs.comments else "line" if drs.text is None else "seq2seq"


def on_one_line(drs: Drs, layout: str, number: int) -> str:
    """A DRS in any layout but ``multiline``. Without an id, its `number` makes one."""
    text = one_line(drs.text or "").strip()
    if layout == "split":
        return f"{id_of(drs) or f'p00/d{number:04}'}\n{text}\n{drs}\n\n"
    return f"{text}\t{drs}\n" if layout == "seq2seq" else f"{drs}\n"

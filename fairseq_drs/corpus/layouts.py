"""The layouts of an SBN file.

``line`` has one DRS a line, and ``seq2seq`` the same after its text and a tab. ``split`` has an id,
a text and a DRS, each on a line. ``multiline`` has an item a line, as a clause file has a clause.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby

from fairseq_drs.base.textfiles import unquoted
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.sbn.tokens import is_head, items_of
from fairseq_drs.text.spans import one_line

LAYOUTS = ("line", "seq2seq", "split", "multiline")
CSV = "csv"  # An id, a comma and the DRS, as UD-Boxer writes. It is only read.
_ID = re.compile(r"p\d+/d\d+")
# A comma between digits belongs to a lemma, as in 1,000.n.01.
_ID_AND_COMMA = re.compile(r"\s*(?!\d+,\d)([^\s,]+),(.*)")
_COMMENT = re.compile(r"(?:^|\s)%(?:\s|$)")
_INDEX = re.compile(r"[-+<>]\d+")
_HEADER = "%%% "


def layout_of(sample: Sequence[str], count: int) -> str | None:
    """The layout of a file that starts with these lines; None if it could have two.

    `count` is how many DRSs are expected, or 0. ``seq2seq`` is read as ``line`` is.
    """
    lines = [line.strip() for line in sample if line.strip()]
    if not lines:
        return "line"
    if _ID.fullmatch(lines[0]) or _starts_with_record(sample):
        return "split"
    if all(map(_has_id, lines)) and (len(lines) > 1 or "/" in lines[0].partition(",")[0]):
        return CSV
    content = [_COMMENT.split(line)[0].split() for line in lines if line[0] != "%"]
    if lines[0].startswith("%%%") or len(content) < len(lines) / 2:
        return "multiline"
    after_text = any("\t" in line and not is_head(line.split()[0]) for line in lines)
    several = sum(sum(map(is_head, tokens)) > 1 for tokens in content)
    if after_text or 20 * several > len(content) or len(sample) == count:
        return "line"
    if any(_INDEX.fullmatch(token) for tokens in content for token in tokens):
        return "multiline"  # An index on a line of one item points to another line.
    return _layout_without_indices(sample, count)


def _layout_without_indices(sample: Sequence[str], count: int) -> str | None:
    """Each line could be a DRS, and so could each block of lines."""
    filled = [bool(line.strip()) for line in sample]
    blocks = [len(list(run)) for has_text, run in groupby(filled) if has_text]
    commented = any(without_comment(line)[1] or line.lstrip()[:1] == "%" for line in sample)
    if commented or (len(blocks) == count and sum(blocks) > count):
        return "multiline"
    if all(filled) or sum(blocks) == count:
        return "line"
    return "multiline" if max(blocks) == 1 else None


def _starts_with_record(sample: Sequence[str]) -> bool:
    lines = [line.split() for line in dropwhile(lambda line: not line.strip(), sample)][:4]
    if len(lines) < 3 or any(lines[3:]) or lines[0][0].startswith("%") or not lines[2]:
        return False
    return not any(map(_starts_drs, lines[0] + lines[1][:1])) and _starts_drs(lines[2][0])


def _starts_drs(token: str) -> bool:
    return is_head(token) or token == str(PLACEHOLDERS[SBN])


def _has_id(line: str) -> bool:
    found = _ID_AND_COMMA.match(line)
    if not found or "\t" in line or is_head(found[1]):
        return False
    return "/" in found[1] or not found[2] or _starts_drs(found[2].split()[0])


def without_comment(line: str) -> tuple[str, str]:
    """A line of ``multiline`` as its item and its comment. A name may hold a ``%``."""
    for mark in re.finditer(r"\s%", line):
        if line.count('"', 0, mark.start()) % 2 == 0:
            return line[: mark.start()], line[mark.end() :]
    return line, ""


def _on_line(number: int, sbn: str) -> Drs:
    items = items_of(sbn.split())
    return Drs(tuple(items), lines=(number,) * max(len(items), 1), notation=SBN)


def read_lines(lines: Iterable[str]) -> Iterator[Drs]:
    """Read one SBN from each line. An empty line is an empty DRS, also at the end."""
    for number, line in enumerate(lines, 1):
        *before, sbn = line.split("\t")
        if not sbn.strip() and before and any(map(is_head, before[-1].split())):
            sbn = before.pop()  # A tab at the end of the line.
        text = " ".join(before).strip()
        if sbn.startswith('"'):  # No SBN starts so, unless a spreadsheet has saved it.
            sbn, text = unquoted(sbn), unquoted(text)
        yield replace(_on_line(number, sbn), text=text or None)


def read_csv(lines: Iterable[str]) -> Iterator[Drs]:
    """Each line has an id, a comma and a DRS."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            name, _, sbn = line.partition(",")
            drs = _on_line(number, unquoted(sbn))
            yield replace(drs, comments=(_HEADER + unquoted(name),))


def read_split(lines: Iterable[str]) -> Iterator[Drs]:
    """Read a split file of the PMB. Each id starts a document, even one without a DRS."""
    record: list[tuple[int, str]] = []
    after_blank = True
    for number, line in enumerate(lines, 1):
        line = line.strip()
        first = line and after_blank and not any(map(_starts_drs, line.split()))
        # After an id with an empty text, a damaged SBN is not the next id.
        is_id = _ID.fullmatch(line) or (first and (len(record) != 2 or record[1][1]))
        if is_id and len(record) != 1:
            if record:
                yield _record(record)
            record = [(number, line)]
        elif record and (line or len(record) == 1):
            record.append((number, line))
        after_blank = not line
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
    """The document's name, such as the PMB's ``p00/d0004``, if a comment gives it."""
    if found := next((found for line in drs.comments if (found := _ID.search(line))), None):
        return found[0]
    # The layouts with ids keep one as a lone header. Elsewhere that is the text.
    if drs.notation == SBN and len(drs.comments) == 1 and not drs.anchors:
        name = drs.comments[0].removeprefix(_HEADER)
        return name if name not in (drs.comments[0], one_line(drs.text or "").strip()) else None
    return None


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

"""Documents with coreference, from CoNLL-U, CoNLL-2012 or GAP's table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import groupby, takewhile
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.data.treebanks import TreebankWord, blocks_of, tree_of
from fairseq_drs.text.sentences import joined
from fairseq_drs.text.word_classes import FUNCTION_WORDS

_GAP_COLUMNS = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref".split()
_ENTITY_HEADER = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)")
_PART = re.compile(r"(.*)\[(\d+)/(\d+)\]")
_HEADS = ("NOUN", "PROPN", "PRON", "NUM", "VERB", "ADJ")  # Parts of speech, the likeliest first.
_AFTER_A_HEAD = frozenset(
    "of in on at with from to for by who whom whose which that where and or".split()
)


class Coverage(str, Enum):
    """What it means that a word is no mention."""

    ALL = "all"  # It refers to nothing earlier.
    SOME = "some"  # It may, but not to anything that has a mention.
    PRONOUN = "pronoun"  # Nothing. Only the antecedents of the pronouns with a mention are known.


class MarkedMention(NamedTuple):
    """A mention in a corpus, with the span of its head word or of its whole name."""

    start: int
    end: int
    entity: str


class Coreferent(NamedTuple):
    """A document with its marked mentions."""

    text: str
    mentions: Sequence[MarkedMention]
    coverage: Coverage
    language: str = "en"


class _Bracket(NamedTuple):
    entity: str
    opens: bool
    closes: bool
    part: int
    parts: int


def read_coreference(path: Path) -> Iterator[Coreferent]:
    """The documents of a file in any of the three formats, which its first line tells apart."""
    first = next((line for line in read_lines(path) if line.strip()), "")
    if first.startswith("#begin document"):
        return _conll_2012(path)
    return _gap(path) if first.startswith("ID\tText") else _conllu(path)


def _brackets(marks: str, field: int | None) -> Iterator[_Bracket]:
    """`field` is the id's place among a mention's fields. Else it is the first with a digit."""
    for opens, content, closes in _BRACKET.findall(marks):
        fields = content.split("-")
        if field is None:
            name = next((each for each in fields if any(map(str.isdigit, each))), fields[0])
        else:
            name = (
                fields[field] if field < len(fields) else fields[0]
            )  # An end may be the id alone.
        part = _PART.fullmatch(name)
        entity, number, count = part.groups() if part else (name, 1, 1)
        yield _Bracket(entity, bool(opens), bool(closes), int(number), int(count))


def _mentions(
    marks: Sequence[tuple[int, str]], path: Path, field: int | None = 0
) -> Iterator[tuple[list[int], str]]:
    """The rows of each mention, and its entity. Each row has its line, and marks like ``(3``.

    A discontinuous mention comes in parts, such as ``(3[1/2]``, and is given once.
    """
    opened: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    earlier: dict[str, list[int]] = defaultdict(list)
    for place, (number, text) in enumerate(marks):
        for entity, opens, closes, part, parts in _brackets(text, field):
            starts = opened[entity, part, parts]
            if opens:
                starts.append(place)
            if closes and not starts:
                raise DrsError(
                    f"{path}:{number}: the mention {entity[:20]!r} ends, but never began."
                )
            if closes and part < parts:
                earlier[entity] += range(starts.pop(), place + 1)
            elif closes:
                before = earlier.pop(entity, []) if parts > 1 else []
                yield [*before, *range(starts.pop(), place + 1)], entity


def _conllu(path: Path) -> Iterator[Coreferent]:
    text, mentions, field = "", list[MarkedMention](), None
    for block in blocks_of(path):
        if any(line.startswith("# newdoc") for _, line in block) and text:
            yield Coreferent(text.rstrip(), mentions, Coverage.ALL)
            text, mentions = "", []
        for number, line in block:
            if header := _ENTITY_HEADER.match(line):
                field = _id_field(header[1].split("-"), f"{path}:{number}")
        sentence, tokens = tree_of(block, path)
        rows = [(n, line) for n, line in block if re.match(r"\d+(\.\d+)?\t", line)]
        marks = [(n, "".join(re.findall(r"[\t|]Entity=([^|\s]*)", line))) for n, line in rows]
        # An empty node, such as 8.1, is no word, but a mention may start or end there.
        real = (place for place, (_, line) in enumerate(rows) if "." not in line.split("\t")[0])
        words = {place: word for word, place in enumerate(real)}
        for places, entity in _mentions(marks, path, field):
            if present := [words[place] for place in places if place in words]:
                start, end = _head_in_tree(tokens, present)
                mentions.append(MarkedMention(len(text) + start, len(text) + end, entity))
        text += f"{sentence} " if sentence else ""
    if text.strip():
        yield Coreferent(text.rstrip(), mentions, Coverage.ALL)


def _id_field(fields: Sequence[str], place: str) -> int:
    for number, name in enumerate(fields):
        if name in ("eid", "GRP"):
            return number
    raise DrsError(f"{place}: global.Entity names no field eid or GRP, which says who is meant.")


def _head_in_tree(tokens: Sequence[TreebankWord], places: Sequence[int]) -> tuple[int, int]:
    """A mention that is no subtree has several roots. A noun is then its head before any other."""
    roots = [n for n in places if tokens[n].head not in places]
    head = min(roots, key=lambda n: (*_HEADS, tokens[n].tag).index(tokens[n].tag))
    name = [
        tokens[n]
        for n in places
        if n == head
        or (tokens[n].head == head and tokens[n].relation.startswith(("flat", "compound")))
        and tokens[n].tag == tokens[head].tag == "PROPN"
    ]
    return name[0].start, name[-1].end


def _conll_2012(path: Path) -> Iterator[Coreferent]:
    """Such corpora leave out whole kinds of things, or all that is mentioned once."""
    documents: list[list[tuple[int, str, str]]] = []
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith("#begin document"):
            documents.append([])
        elif line.strip() and not line.startswith("#end document"):
            columns = line.rstrip("\r\n").split("\t") if "\t" in line else line.split()
            if len(columns) < 5 or not columns[3].strip():
                raise DrsError(
                    f"{path}:{number}: CoNLL-2012 has a word in its fourth column, "
                    "and mentions in its last."
                )
            documents[-1].append((number, columns[3], columns[-1]))
    for rows in filter(None, documents):
        words = [word for _, word, _ in rows]
        text, spans = joined(words)
        marks = [(n, re.sub(r"^[-_]$", "", each)) for n, _, each in rows]
        heads = ((_head(words, places), entity) for places, entity in _mentions(marks, path))
        mentions = [
            MarkedMention(spans[head[0]][0], spans[head[-1]][1], entity) for head, entity in heads
        ]
        yield Coreferent(text, mentions, Coverage.SOME)


def _head(words: Sequence[str], places: Sequence[int]) -> Sequence[int]:
    """Without a tree: the last word before any modifier that follows, with the rest of its name."""

    def goes_on(place: int) -> bool:
        word = words[place]
        return place == places[0] or (
            word not in _AFTER_A_HEAD and (word[0].isalnum() or word in ("'s", "-"))
        )

    core = list(takewhile(goes_on, places))
    core = core[:-1] if len(core) > 1 and words[core[-1]] == "'s" else core
    named, run = next(
        groupby(
            reversed(core),
            lambda n: words[n][0].isupper() and words[n].lower() not in FUNCTION_WORDS["en"],
        )
    )
    return sorted(run) if named else core[-1:]


def _gap(path: Path) -> Iterator[Coreferent]:
    rows = (
        (number, line.split("\t"))
        for number, line in enumerate(read_lines(path), 1)
        if line.strip()
    )
    next(rows)
    for number, columns in rows:
        row = dict(zip(_GAP_COLUMNS, columns, strict=False))
        mentions = []
        for name in ("Pronoun", "A", "B"):
            offset = row.get(f"{name}-offset", "")
            if (
                len(row) < len(_GAP_COLUMNS)
                or not offset.isdecimal()
                or not row["Text"].startswith(row[name], int(offset))
            ):
                raise DrsError(f"{path}:{number}: {name} does not stand at its offset in the text.")
            entity = "Pronoun" if row.get(f"{name}-coref", "").upper() == "TRUE" else name
            mentions.append(MarkedMention(int(offset), int(offset) + len(row[name]), entity))
        yield Coreferent(row["Text"], mentions, Coverage.PRONOUN)

"""Dependency trees from CoNLL-U, with each word's place in the sentence's text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines

ROOT = -1
_LONGEST = 500  # Sentences in a document.
_COLUMNS = 10
ConlluRow = tuple[int, list[str]]  # A line's number and its columns.


class TreebankWord(NamedTuple):
    """A word of a dependency tree, with its place in the text."""

    start: int
    end: int
    lemma: str
    tag: str  # The universal part of speech.
    features: str
    head: int  # A token's place from 0, or ROOT.
    relation: str
    enhanced: Sequence[tuple[int, str]]  # Heads with their relations.


def blocks_of(path: Path) -> Iterator[list[tuple[int, str]]]:
    """The numbered lines of each stretch between blank ones."""
    numbered = enumerate(read_lines(path), 1)
    for filled, lines in groupby(numbered, lambda each: bool(each[1].strip())):
        if filled:
            yield list(lines)


def read_trees(path: Path) -> Iterator[tuple[str, str, list[TreebankWord]]]:
    """The ``sent_id``, the text and the tokens of each sentence in a CoNLL-U file."""
    for block in blocks_of(path):
        names = (re.fullmatch(r"#\s*sent_id\s*=(.*)", line) for _, line in block)
        text, tokens = tree_of(block, path)
        if tokens:
            yield next((name[1].strip() for name in names if name), ""), text, tokens


def read_documents(path: Path) -> Iterator[str]:
    """The text from each ``# newdoc`` to the next, in parts if it is very long."""
    sentences: list[str] = []
    for block in blocks_of(path):
        if any(line.startswith("# newdoc") for _, line in block) or len(sentences) == _LONGEST:
            yield from [" ".join(sentences)] * bool(sentences)
            sentences = []
        sentences += filter(None, [tree_of(block, path)[0]])
    yield from [" ".join(sentences)] * bool(sentences)


def tree_of(block: Sequence[tuple[int, str]], path: Path) -> tuple[str, list[TreebankWord]]:
    """The text and the tokens of one sentence's numbered lines."""
    rows = [(number, line.rstrip().split("\t")) for number, line in block if line[0] != "#"]
    for number, columns in rows:
        if len(columns) != _COLUMNS or not re.fullmatch(r"\d+([-.]\d+)?", columns[0]):
            raise DrsError(f"{path}:{number}: CoNLL-U has an id and nine more columns here.")
    text, spans = _text_of(rows)
    return text, _tokens([row for row in rows if row[1][0].isdecimal()], spans, path)


def with_elisions(text: str, tokens: Sequence[TreebankWord]) -> tuple[str, list[TreebankWord]]:
    """Some Italian treebanks write "l' uomo", which no text does."""
    gaps = {
        one.end
        for one, other in pairwise(tokens)
        if other.start == one.end + 1
        and text[other.start].isalpha()
        and re.search(r"[^\W\d]['’]$", text[one.start : one.end])
    }

    def moved(place: int) -> int:
        return place - sum(gap < place for gap in gaps)

    joined = "".join(letter for place, letter in enumerate(text) if place not in gaps)
    return joined, [each._replace(start=moved(each.start), end=moved(each.end)) for each in tokens]


def _text_of(rows: Sequence[ConlluRow]) -> tuple[str, list[tuple[int, int]]]:
    """The words of a contraction share its span, unless they spell it between them."""
    text, spans = "", []
    joined, last, cursor = (0, 0), 0, 0
    for _, (name, form, *_, miscellany) in rows:
        if "." in name:
            continue
        if name.isdecimal() and int(name) <= last:
            spelled = text.startswith(form, cursor, joined[1])
            spans.append((cursor, cursor + len(form)) if spelled else joined)
            cursor += len(form) * spelled
            continue
        span = len(text), len(text) + len(form)
        text += form + " " * ("SpaceAfter=No" not in miscellany)
        if "-" in name:
            joined, last, cursor = span, int(name.partition("-")[2]), span[0]
        else:
            spans.append(span)
    return text.rstrip(), spans


def _tokens(
    words: Sequence[ConlluRow], spans: Sequence[tuple[int, int]], path: Path
) -> list[TreebankWord]:
    places = {columns[0]: place for place, (_, columns) in enumerate(words)}
    tokens = []
    for (number, columns), span in zip(words, spans, strict=True):
        _, _, lemma, tag, _, features, head, relation, enhanced, _ = columns
        if head != "0" and head not in places:
            raise DrsError(f"{path}:{number}: the head {head[:20]!r} is no word of this sentence.")
        links = (link.partition(":") for link in enhanced.split("|"))
        heads = [(places[other], name) for other, _, name in links if other in places]
        tokens.append(
            TreebankWord(*span, lemma, tag, features, places.get(head, ROOT), relation, heads)
        )
    for place, (number, _) in enumerate(words):
        for _ in tokens:
            place = place if place == ROOT else tokens[place].head
        if place != ROOT:
            raise DrsError(f"{path}:{number}: the heads form a cycle.")
    return tokens

"""Files with a tag for each token: one sentence a line, CoNLL-U, or the PMB's CoNLL layers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import FilePath, display_name, read_lines

_CONLLU_WIDTH, _PMB_WIDTH = 10, 6
_PMB_COLUMNS = {"lem": 1, "sem": 2, "ccg": 3}
_NEW_DOCUMENT = "# newdoc"
_EMPTY_TOKEN = "ø"  # The PMB's stand-in for a missing determiner.


class Tagged(NamedTuple):
    """A sentence's tags, with their tokens if the file gives those."""

    line: int
    tags: list[str]
    tokens: list[str] | None = None  # A file of lines has only the tags.


def read_tags(path: FilePath, layer: str) -> list[Tagged]:
    """The tags of one layer, for each sentence."""
    name = display_name(path)
    lines = list(enumerate(read_lines(path), 1))
    rows = [line.rstrip().split("\t") for _, line in lines if line.strip() and line[0] != "#"]
    if not rows:
        raise DrsError(f"{name}: the file is empty: it holds no tags.")
    width = len(rows[0])
    in_columns = (width == _CONLLU_WIDTH and rows[0][0][:1] == "1") or (
        width == _PMB_WIDTH and rows[0][-1].startswith("[")
    )
    if not in_columns:
        return [Tagged(number, line.split()) for number, line in lines if line.strip()]
    sentences = []
    for block in _blocks(lines, width, name):
        if width == _CONLLU_WIDTH:
            pairs = list(_conllu_pairs(block, layer, name))
        elif layer in _PMB_COLUMNS:
            pairs = [(r[0], r[_PMB_COLUMNS[layer]]) for _, r in block if r[0] != _EMPTY_TOKEN]
        else:
            raise DrsError(f"{name}: the PMB's layers have {', '.join(_PMB_COLUMNS)}, not {layer}.")
        tags = ["~".join(tag.split()) or "_" for _, tag in pairs]
        sentences.append(Tagged(block[0][0], tags, [token for token, _ in pairs]))
    return sentences


def _blocks(
    lines: Sequence[tuple[int, str]], width: int, name: str
) -> Iterator[list[tuple[int, list[str]]]]:
    """The rows of each document if ``# newdoc`` marks them, or else of each sentence."""
    marked = sum(line.startswith(_NEW_DOCUMENT) for _, line in lines) > 1
    block: list[tuple[int, list[str]]] = []
    for number, line in lines:
        row = line.rstrip().split("\t")
        if len(row) == width:
            block.append((number, row))
        elif line.strip() and line[0] != "#":
            raise DrsError(f"{name}:{number}: expected {width} columns with tabs between them.")
        elif block and (line.startswith(_NEW_DOCUMENT) if marked else not line.strip()):
            yield block
            block = []
    if block:
        yield block


def _conllu_pairs(
    block: Sequence[tuple[int, list[str]]], layer: str, name: str
) -> Iterator[tuple[str, str]]:
    """Each surface token and its tag. A contraction such as ``zum`` takes its first word's."""
    contraction, covered = None, 0
    for number, (position, form, lemma, upos, xpos, _, _, relation, _, misc) in block:
        first, dash, last = position.partition("-")
        if position == "1" and contraction is None:
            covered = 0
        if dash and last.isdecimal():
            contraction, covered = form, int(last)
        elif first.isdecimal() and (contraction or int(first) > covered):
            extra = dict(item.partition("=")[::2] for item in misc.split("|"))
            tags = {key.lower(): value for key, value in extra.items()}
            tags |= {"lem": lemma, "pos": upos if xpos == "_" else xpos, "dep": relation}
            if layer not in tags:
                raise DrsError(f"{name}:{number}: the last column lacks {layer.upper()}=TAG.")
            yield contraction or form, tags[layer]
            contraction = None

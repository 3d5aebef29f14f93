"""Text whose names are tagged with their kinds, in the columns of CoNLL 2003.

A line has a token first and its tag last, such as ``B-PER``, ``I-location`` or ``O``. A blank
line ends a sentence.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.treebanks import blocks_of
from fairseq_drs.text.sentences import joined

# By a corpus's own classes. MISC is left out, as it has both films and adjectives like "Dutch".
KINDS = {
    **dict.fromkeys(("per", "person"), "person"),
    **dict.fromkeys(("org", "corporation", "group"), "organisation"),
    **dict.fromkeys(("loc", "gpe", "location"), "place"),
    **dict.fromkeys(("product", "creative-work", "work_of_art"), "other"),
}


class MarkedName(NamedTuple):
    """A name's span in the text, and the kind of its bearer."""

    start: int
    end: int
    kind: str


def _tagged_spans(tags: Sequence[str]) -> Iterator[tuple[range, str]]:
    """The tokens and the class of each name. A name may begin with ``I-``, as in CoNLL 2003."""
    starts = [
        place
        for place, tag in enumerate(tags)
        if not place or not tag.startswith("I-") or tag[2:] != tags[place - 1][2:]
    ]
    for first, stop in zip(starts, [*starts[1:], len(tags)], strict=True):
        yield range(first, stop), tags[first][2:].lower()


def read_names(path: Path) -> Iterator[tuple[str, list[MarkedName]]]:
    """Each sentence that has a name of a known kind."""
    for block in blocks_of(path):
        rows = [line.split() for _, line in block]
        for (number, _), row in zip(block, rows, strict=True):
            if len(row) < 2 or not (row[-1] == "O" or row[-1].startswith(("B-", "I-"))):
                raise DrsError(f"{path}:{number}: a line has a token and a tag such as B-PER or O.")
        text, spans = joined([row[0] for row in rows])
        names = [
            MarkedName(spans[tokens[0]][0], spans[tokens[-1]][1], KINDS[kind])
            for tokens, kind in _tagged_spans([row[-1] for row in rows])
            if kind in KINDS
        ]
        if names:
            yield text, names

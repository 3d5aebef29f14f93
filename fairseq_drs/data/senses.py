"""Text with WordNet 3.0 senses, a token a line: its form, lemma, tag, sense number and synset.

The synset is like ``01009240-v``. A token without a sense has ``_`` in the last two columns.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.data.treebanks import blocks_of
from fairseq_drs.errors import DrsError
from fairseq_drs.text.sentences import joined
from fairseq_drs.wordnet import lexicon

_COLUMNS = 5


class Sense(NamedTuple):
    start: int  # Of its first word, in the text.
    concept: str


def read_senses(path: Path) -> Iterator[tuple[str, list[Sense]]]:
    """Sentences that have no sense are left out."""
    for block in blocks_of(path):
        rows = []
        for number, line in block:
            if not line.startswith("# "):
                rows.append(line.rstrip().split("\t"))
                if len(rows[-1]) != _COLUMNS or not rows[-1][0].strip():
                    raise DrsError(
                        f"{path}:{number}: a token has five columns: its form, lemma, tag, "
                        "sense number and synset."
                    )
        text, spans = joined([row[0].replace("_", " ") for row in rows])
        concepts = (_concept(row[1].lower(), row[3], row[4]) for row in rows)
        senses = [Sense(span[0], each) for span, each in zip(spans, concepts, strict=True) if each]
        if senses:
            yield text, senses


def _concept(lemma: str, number: str, synset: str) -> str | None:
    pos = synset[-1:].replace("s", "a")
    if re.fullmatch(r"\d\d?", number) and pos in lexicon.PARTS_OF_SPEECH:
        return f"{lemma}.{pos}.{int(number):02}" if lexicon.has(lemma, pos) else None
    return None

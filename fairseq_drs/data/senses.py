"""Text with WordNet 3.0 senses: SemCor as it is released, or a table.

The table has a token a line: its form, lemma, tag, sense number and synset, which is like
``01009240-v``. A token without a sense has ``_`` in the last two columns. As in SemCor, a name has
the tag ``NNP`` and the lemma ``person``, ``group`` or ``location``.
"""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.data.names import KINDS, MarkedName
from fairseq_drs.data.treebanks import blocks_of
from fairseq_drs.text.sentences import joined
from fairseq_drs.text.wordnet import lexicon

_COLUMNS = 5
_KINDS_OF_SYNSET = dict(zip("12345", "nvars", strict=True))  # As a sense key numbers them.


class MarkedSense(NamedTuple):
    """A concept that a corpus gives for a word."""

    start: int  # Of its first word, in the text.
    concept: str


class _Token(NamedTuple):
    form: str
    concept: str | None
    kind: str | None  # Of a name.


def read_senses(path: Path) -> Iterator[tuple[str, list[MarkedSense], list[MarkedName]]]:
    """From a file, or from a folder of SemCor's. Sentences that have no sense are left out."""
    files = sorted(filter(Path.is_file, path.rglob("br-*"))) if path.is_dir() else [path]
    if not files:
        raise DrsError(f"{path}: this folder has none of SemCor's files, such as br-a01.")
    for file in files:
        first = next((line for line in read_lines(file) if line.strip()), "")
        tagged = first.lstrip().startswith("<") and "\t" not in first.strip()
        for tokens in _SemCor(file).sentences if tagged else _table(file):
            text, spans = joined([token.form.replace("_", " ") for token in tokens])
            places = list(zip(spans, tokens, strict=True))
            senses = [MarkedSense(span[0], each.concept) for span, each in places if each.concept]
            if senses:
                yield text, senses, [MarkedName(*span, e.kind) for span, e in places if e.kind]


def _table(path: Path) -> Iterator[list[_Token]]:
    for block in blocks_of(path):
        tokens = []
        for number, line in block:
            if not line.startswith("# "):
                row = line.rstrip().split("\t")
                if len(row) != _COLUMNS or not row[0].strip():
                    raise DrsError(
                        f"{path}:{number}: a token has five columns: its form, lemma, tag, "
                        "sense number and synset."
                    )
                concept = _concept(row[1], row[3], row[4][-1:])
                tokens.append(_Token(row[0], concept, _kind(*row[:3])))
        yield tokens


class _SemCor(HTMLParser):
    """Reads its SGML, whose values have no quotes, and NLTK's XML of it."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.sentences: list[list[_Token]] = []
        self._word: dict[str, str | None] | None = None
        self.feed("\n".join(read_lines(path)))
        self.close()
        if not self.sentences:
            raise DrsError(f"{path}:1: this markup is not SemCor's, which has <s> and <wf>.")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "s":
            self.sentences.append([])
        self._word = dict(attrs) if tag in ("wf", "punc") else None

    def handle_data(self, data: str) -> None:
        if self._word is not None and self.sentences and data.strip():
            # A word that people could not decide on has several senses, with ; between them.
            lemma, number, key = (self._word.get(n) or "" for n in ("lemma", "wnsn", "lexsn"))
            concept = _concept(lemma, number, _KINDS_OF_SYNSET.get(key[:1], ""))
            kind = _kind(data.strip(), lemma, self._word.get("pos"))
            self.sentences[-1].append(_Token(data.strip(), concept, kind))
        self._word = None


def _kind(form: str, lemma: str, tag: str | None) -> str | None:
    """SemCor's names of people include titles, so those that begin with a noun are left out."""
    first, *rest = form.lower().split("_")
    titled = lemma == "person" and rest and (first.endswith(".") or lexicon.has(first, "n"))
    return KINDS.get(lemma) if tag == "NNP" and not titled else None


def _concept(lemma: str, number: str, pos: str) -> str | None:
    lemma, pos = lemma.lower(), pos.replace("s", "a")
    if re.fullmatch(r"0?[1-9]|[1-9]\d", number) and pos in tuple(lexicon.PARTS_OF_SPEECH):
        return f"{lemma}.{pos}.{int(number):02}" if lexicon.has(lemma, pos) else None
    return None

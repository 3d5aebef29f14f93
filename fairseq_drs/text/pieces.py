"""From documents to the texts that get a DRS each: whole ones, paragraphs or sentences."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairseq_drs.base.textfiles import MOST_COMPOSED, is_blank
from fairseq_drs.text.boundaries import sentence_places
from fairseq_drs.text.characters import Plain
from fairseq_drs.text.document import Document
from fairseq_drs.text.sentences import BLANK_LINE, BY_SENTENCE, tokenize
from fairseq_drs.text.spans import Place, Span

_WINDOW = 5000  # Characters that are cut into sentences at a time.
_GAP = re.compile(r"\s{20,}")


class Piece(NamedTuple):
    """A text that gets one DRS. `offset` is where it starts in its document's composed text."""

    text: str
    document: Document | None = None
    offset: int = 0
    place: Place | None = None


def whole(document: Document) -> Piece:
    """A document as one piece. One that is far over the limit is not normalised first."""
    usable = len(document.text) <= MOST_COMPOSED * BY_SENTENCE.characters
    return Piece(document.composed.text if usable else document.text, document)


def pieces_of(
    documents: Iterable[Document], language: str, paragraphs: bool, sentences: bool
) -> Iterator[Piece]:
    """Only a paragraph or a sentence has a place."""
    for document in documents:
        if not (paragraphs or sentences):
            yield whole(document)
            continue
        text = document.composed.text
        for start, end in sentence_spans(text, language) if sentences else _paragraph_spans(text):
            yield Piece(text[start:end], document, start, document.place(start, end))


def _paragraph_spans(text: str) -> Iterator[Span]:
    ends = [*(gap.end() for gap in BLANK_LINE.finditer(text)), len(text)]
    for start, end in zip([0, *ends], ends, strict=False):
        yield from _trimmed(text, start, end) if not is_blank(text[start:end]) else ()


def sentence_spans(text: str, language: str) -> Iterator[Span]:
    """Where each sentence stands, in a text of any length."""
    for start, end in _paragraph_spans(text):
        # A long gap could fill a window, and part a mark from the word that follows it.
        stretch = text[start:end]
        squeezed = Plain(stretch).edited((*gap.span(), " ") for gap in _GAP.finditer(stretch))
        for first, last in map(squeezed.origin, _windowed_spans(squeezed.text, language)):
            yield start + first, start + last


def _windowed_spans(text: str, language: str) -> Iterator[Span]:
    start = cursor = 0  # Of the sentence under way, and of the words that are still to read.
    while cursor < len(text):
        limit = cursor + _WINDOW
        if limit < len(text):
            limit = max(text.rfind(" ", cursor + _WINDOW // 2, limit), 0) or limit
        window = tokenize(text[cursor:limit], language)
        spans = window.spans
        found = list(sentence_places(window.words, window.spaced, language))
        # What follows the window may undo a cut that is near its end.
        sure = [each for each in found[1:] if limit >= len(text) or each.start < len(spans) - 8]
        for places in sure:
            following = cursor + spans[places.start][0]
            yield from _trimmed(text, start, following)
            start = following
        if limit >= len(text):
            break
        cursor = start if sure else cursor + (spans[-16][0] if len(spans) > 32 else limit - cursor)
    yield from _trimmed(text, start, len(text))


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    if stretch := text[start:end].strip():
        first = text.index(stretch, start)
        yield first, first + len(stretch)

"""The JSON that `parse` writes: an object on each line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.records import DamageError, record_of
from fairseq_drs.corpus.value import Drs, with_text
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.graph import Link
from fairseq_drs.drs.sbn.tokens import items_of
from fairseq_drs.text.document import Document, with_fields
from fairseq_drs.text.spans import Place, Span
from fairseq_drs.text.word_classes import LANGUAGES
from fairseq_drs.text.words import Text, Word
from fairseq_drs.text.written_dates import date_of

JSON = "json"


@dataclass(frozen=True)
class _Link:
    anaphor: list[int]
    antecedent: list[int]
    confidence: float


@dataclass(frozen=True)
class _Form:
    span: list[int]
    phrase: list[int]
    happened: float | None = None
    mood: str | None = None
    aspect: str | None = None
    voice: str | None = None
    definite: bool | None = None
    plural: bool | None = None
    tag: str | None = None
    gender: str | None = None


@dataclass(frozen=True)
class _Record:
    clauses: list[str]
    text: str | None = None
    spans: Sequence[list[int] | None] = ()
    confidence: float | None = None
    confidences: Sequence[float] = ()
    uncovered: Sequence[list[int]] = ()
    links: Sequence[_Link] = ()
    forms: Sequence[_Form] = ()
    words: Sequence[Word] = ()
    sbn: str | None = None
    lang: str | None = None
    line: int | None = None
    start: int | None = None
    end_line: int | None = None
    end: int | None = None
    document: int | None = None
    offset: int = 0
    dated: str | None = None
    spoken_by: str | None = None


_OWN_KEYS = dict.fromkeys(_Record.__annotations__)


def as_line(drs: Drs, clauses: Drs, line: int) -> str:
    """A DRS as a line of JSON. `line` is its line number, if it has no place of its own."""
    about = drs.document or Document("")
    line = about.line or line
    part = {"document": line, "offset": drs.offset}
    known = {"dated": about.date, "spoken_by": about.speaker}
    fields = {
        **(drs.place._asdict() | part if drs.place else {"line": line}),
        **{key: value for key, value in known.items() if value},
        "text": drs.text,
        "lang": drs.lang,
        "clauses": [" ".join(clause) for clause in clauses.clauses],
        "spans": clauses.spans or [None] * len(clauses.clauses),
        "confidence": None if drs.confidence is None else round(drs.confidence, 3),
        "confidences": [round(each, 3) for each in clauses.confidences],
        "uncovered": drs.uncovered,
        "links": [each._asdict() | {"confidence": round(each.confidence, 3)} for each in drs.links],
        "forms": [{k: v for k, v in e._asdict().items() if v is not None} for e in drs.forms],
        **({"words": [word._asdict() for word in drs.own_words]} if drs.own_words else {}),
        **({"sbn": str(drs)} if drs.notation == SBN else {}),
    }
    kept = with_fields(_OWN_KEYS, about.fields).items()
    fields |= {key: value for key, value in kept if key not in _OWN_KEYS}
    return f"{json.dumps(fields, default=str)}\n"


def read(lines: Iterable[str], name: str, usual: str) -> Iterator[Drs]:
    """Read DRSs from lines of JSON. A line with both notations gives the `usual` one."""
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                fields = json.loads(line)
                if isinstance(fields, dict) and not isinstance(fields.get("words", []), list):
                    fields["document_words"] = fields.pop("words")  # A field that 0.2.0 kept.
                record = record_of(_Record, fields, "the line")
                drs = replace(_drs(record, usual), document=_document(record, fields))
                yield replace(drs, lines=(number,) * max(len(drs.clauses), 1))
        except (json.JSONDecodeError, RecursionError, DamageError) as error:
            cause = error if isinstance(error, DamageError) else "it is not one JSON object"
            raise DrsError(
                f"{name}:{number}: this is no line of `parse --format json`: {cause}."
            ) from error


def _document(record: _Record, fields: dict[str, Any]) -> Document | None:
    """Its text is not stored."""
    kept = {key: value for key, value in fields.items() if key not in _OWN_KEYS}
    try:
        date, line = date_of(record.dated), record.document or record.line
    except DrsError as error:
        raise DamageError("its dated is no date") from error
    file = kept["file"] if isinstance(kept.get("file"), str) else None
    return Document("", kept, date, record.spoken_by, line, file) if line else None


def _drs(record: _Record, usual: str) -> Drs:
    def span(ends: Sequence[int]) -> Span:
        if len(ends) != 2 or not 0 <= ends[0] <= ends[1] <= len(record.text or ""):
            raise DamageError("a span is not within the text")
        return ends[0], ends[1]

    if any(
        len(each) not in (0, len(record.clauses)) for each in (record.spans, record.confidences)
    ):
        raise DamageError("it has more or fewer spans or confidences than clauses")
    if not all(map(str.split, record.clauses)):
        raise DamageError("a clause is empty")
    if record.lang not in (None, *LANGUAGES):
        raise DamageError("its lang is unknown")
    ends: Any = (record.line, record.start, record.end_line, record.end)
    drs = Drs(
        tuple(tuple(clause.split()) for clause in record.clauses),
        spans=tuple(None if each is None else span(each) for each in record.spans),
        confidence=record.confidence,
        confidences=tuple(record.confidences),
        uncovered=tuple(map(span, record.uncovered)),
        links=tuple(Link(span(e.anaphor), span(e.antecedent), e.confidence) for e in record.links),
        forms=tuple(Form(span(e.span), span(e.phrase), *astuple(e)[2:]) for e in record.forms),
        own_words=_words(record) or None,
        place=None if None in ends else Place(*ends),
        offset=record.offset,
    )
    if usual == SBN and record.sbn:
        items = tuple(items_of(record.sbn.split()))
        drs = replace(drs, clauses=items, notation=SBN, spans=(), confidences=())
    return drs if record.text is None else with_text(drs, record.text, record.lang)


def _words(record: _Record) -> tuple[Word, ...]:
    """They must stand in the order of the text, and each sentence's must make one tree."""
    words = tuple(record.words)
    starts = [0, *(word.start for word in words), len(record.text or "")]
    if starts != sorted(starts) or any(not w.start <= w.end <= starts[-1] for w in words):
        raise DamageError("its words are not in the order of the text")
    if any(word.head is not None and not 0 <= word.head < len(words) for word in words):
        raise DamageError("a word's head is no word")
    sentences = Text("", "en", words).sentences
    if [word.place for sentence in sentences for word in sentence] != list(range(len(words))):
        raise DamageError("its words do not make a tree for each sentence")
    return words

"""The spaCy component ``fairseq_drs``, which spaCy finds through an entry point.

A `Doc` holds its DRS as a line of JSON, so that it can be saved and sent between processes.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from fairseq_drs.corpus import json_lines
from fairseq_drs.corpus.formats import render
from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import CLAUSES
from fairseq_drs.meaning.values import Entity, Event
from fairseq_drs.parser import CHUNK_TEXTS, Parser
from fairseq_drs.text.document import Document

NAME, EVENTS, ENTITIES = "fairseq_drs", "events", "entities"


class Component:
    """Sets ``doc._.drs``, and the groups ``doc.spans["events"]`` and ``doc.spans["entities"]``."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = CHUNK_TEXTS) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            documents = [Document(doc.text, date=doc._.drs_date) for doc in batch]
            for doc, drs in zip(batch, self._parser.stream(documents), strict=True):
                _annotate(doc, drs)
                yield doc


@Language.factory(
    NAME, default_config={"model": None, "anaphora": True}, assigns=["doc._.drs", "doc.spans"]
)
def make(nlp: Language, name: str, model: str | None, anaphora: bool) -> Component:
    """The pipeline's language chooses the model, unless its config names one."""
    language = None if nlp.lang == "xx" else nlp.lang
    return Component(Parser.load(model, lang=language, notation=CLAUSES, anaphora=anaphora))


def _annotate(doc: Doc, drs: Drs) -> None:
    composed = Document(doc.text).composed

    def span(start: int, end: int, label: str, name: str) -> Span | None:
        start, end = composed.origin((start, end))
        return doc.char_span(start, end, label, alignment_mode="expand", span_id=name)

    doc.user_data[NAME] = render(drs, json_lines.JSON)
    events = (span(e.start or 0, e.end, e.status, e.id) for e in drs.events() if e.end)
    mentions = (span(*m[1:], e.concept, e.id) for e in drs.entities() for m in e.mentions)
    for key, spans in ((EVENTS, events), (ENTITIES, mentions)):
        doc.spans[key] = sorted((each for each in spans if each), key=lambda each: each.start)


@lru_cache(maxsize=8)
def _read(line: str) -> Drs:
    return next(json_lines.read([line], "<doc>", CLAUSES))


@lru_cache(maxsize=8)
def _by_id(line: str, kind: str) -> dict[str, Any]:
    values: list[Event] | list[Entity] = getattr(_read(line), kind)()
    return {each.id: each for each in values}


def _getter(kind: str) -> Any:
    return lambda span: (
        _by_id(span.doc.user_data[NAME], kind).get(span.id_) if NAME in span.doc.user_data else None
    )


def _drs_of(doc: Doc) -> Drs | None:
    return _read(doc.user_data[NAME]) if NAME in doc.user_data else None


Doc.set_extension("drs", getter=_drs_of, force=True)
Doc.set_extension("drs_date", default=None, force=True)
Span.set_extension("drs_event", getter=_getter(EVENTS), force=True)
Span.set_extension("drs_entity", getter=_getter(ENTITIES), force=True)

"""A page for reading a document beside its meaning. It needs no other file and no network."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_drs.base.markup import Markup, join, tag
from fairseq_drs.drs.drawing import svg
from fairseq_drs.drs.graph import Graph
from fairseq_drs.meaning.entities import entities_of
from fairseq_drs.meaning.events import events_of
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.textbook import Textbook
from fairseq_drs.meaning.values import Entity, Event
from fairseq_drs.text.document import Document
from fairseq_drs.text.spans import Span

_SURE = 0.7  # Below this confidence, a participant is marked as doubtful.
_LONGEST_LABEL = 200  # Characters of a field or a phrase that are shown.


class _Mark(NamedTuple):
    start: int
    end: int
    attributes: dict[str, Any]


@cache
def _file(suffix: str) -> Markup:
    return Markup(Path(__file__).with_suffix(suffix).read_text("utf-8"))


def opening() -> str:
    """The page's head and legend. Its security policy lets only its own script run."""
    digest = base64.b64encode(hashlib.sha256(_file(".js").encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = tag(
        "head",
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
        tag("title", "Who did what"),
        tag("style", _file(".css")),
        tag("script", _file(".js")),
    )
    legend = tag(
        "p",
        tag("span", "entity", class_="mention"),
        tag("span", "event", class_="verb"),
        tag("span", "not asserted", class_="verb unasserted"),
        tag("span", "doubtful", class_="doubtful"),
        tag("span", "not understood", class_="uncovered"),
        "Choose an entity to see its mentions and events.",
        class_="legend",
    )
    return f'<!doctype html>\n<html lang="en">{head}<body>{legend}\n'


def closing() -> str:
    """All after the last document."""
    return f"{tag('aside', id='chosen', hidden='', aria_live='polite')}</body></html>\n"


def framed(document: str) -> str:
    """The page in a sandboxed frame, so that it cannot touch a notebook's styles or data."""
    style = "width: 100%; height: 32rem; border: 0; resize: vertical; background: #fff"
    page = opening() + document + closing()
    return tag("iframe", srcdoc=page, sandbox="allow-scripts", style=style, title="Who did what")


def article(graph: Graph | None, document: Document | None) -> str:
    """One document. `graph` is one of clauses, or None for a text that got no parse."""
    about = document or Document("")
    labels = {"line": about.line, **about.fields, "dated": about.date}
    heading = (
        tag("span", tag("small", name), " ", _short(str(value)))
        for name, value in labels.items()
        if value not in (None, "")
    )
    body = _Article(graph, about).parts() if graph else [tag("p", "This text has no parse.")]
    return f"{tag('article', tag('h2', *heading), *body)}\n"


class _Article:
    def __init__(self, graph: Graph, about: Document) -> None:
        self._graph, self._text = graph, graph.text
        self._entities = entities_of(graph, about.speaker)
        self._events = events_of(graph, about.date, about.speaker)
        self._numbers = {each.id: number for number, each in enumerate(self._entities)}

    def parts(self) -> Iterator[Markup]:
        text, textbook = self._text, Textbook(Facts(self._graph))
        main = (e for e in self._entities if e.name or e.mentions[1:] or not text.string)
        yield tag("nav", *map(self._button, main))
        events, marks = defaultdict(list), defaultdict(list)
        for event in self._events:
            events[text.word_at(event.start or 0).sentence].append(event)
        for mark in self._marks():
            marks[text.word_at(mark.start).sentence].append(mark)
        spans = [(words[0].span[0], words[-1].span[1]) for words in text.sentences]
        boxes = textbook.parts()
        if not textbook.facts.is_worded:
            spans, boxes = [(0, len(text.string))], {0: textbook.facts.reading.top}
        for number, span in enumerate(spans):
            words = [tag("p", self._marked(span, marks[number]), lang=text.language, dir="auto")]
            if number in boxes:
                picture = svg.draw([[[textbook.frame(boxes[number])]]])
                words.append(tag("details", tag("summary", "boxes"), picture))
            yield tag("section", tag("div", *words), tag("ul", *map(self._event, events[number])))

    def _marks(self) -> Iterator[_Mark]:
        for number, entity in enumerate(self._entities):
            attributes = {
                "class_": "mention",
                "data_entity": number,
                "title": _short(entity.phrase),
            }
            yield from (_Mark(each.start, each.end, attributes) for each in entity.mentions)
        for event in self._events:
            if event.start is not None and event.end is not None:
                title = f"{event.concept}, {event.status}"
                yield _Mark(event.start, event.end, {"class_": _verb(event), "title": title})
        for span in self._graph.uncovered:
            yield _Mark(*span, {"class_": "uncovered", "title": "not understood"})

    def _marked(self, span: Span, marks: Iterable[_Mark]) -> Markup:
        """A mark that reaches past the one around it is cut short there."""
        string, cursor = self._text.string, span[0]
        opened: list[tuple[_Mark, list[str]]] = [(_Mark(*span, {}), [])]

        def close() -> int:
            mark, children = opened.pop()
            opened[-1][1].append(
                tag("span", *children, string[cursor : mark.end], **mark.attributes)
            )
            return mark.end

        for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
            while opened[1:] and opened[-1][0].end <= mark.start:
                cursor = close()
            if cursor <= mark.start < span[1]:
                opened[-1][1].append(string[cursor : mark.start])
                opened.append((mark._replace(end=min(mark.end, opened[-1][0].end)), []))
                cursor = mark.start
        while opened[1:]:
            cursor = close()
        return join([*opened[0][1], string[cursor : span[1]]])

    def _event(self, event: Event) -> Markup:
        status = event.status + ", negated" * (event.negated and event.status != "negated")
        status += f" ({event.source})" if event.source else ""
        parts = [tag("b", event.word, class_=_verb(event), title=event.concept)]
        parts += [tag("span", _short(status), class_="status")] * (event.status != "asserted")
        for role, members in event.participants.items():
            for member, chance in zip(members, event.confidences[role], strict=True):
                parts.append(_labelled(role, [self._button(member)], chance))
        for name, value in (("when", event.date or event.time), ("where", event.place)):
            parts += [_labelled(name, [_short(value)])] if value else []
        return tag("li", *(join([part, " "]) for part in parts))

    def _button(self, entity: Entity) -> Markup:
        """A clause that fills a role is no entity to choose."""
        if entity.id not in self._numbers:
            return tag("i", _short(entity.phrase))
        number = self._numbers[entity.id]
        return tag("button", _short(entity.phrase), data_entity=number, title=entity.concept)


def _verb(event: Event) -> str:
    return "verb" if event.status == "asserted" else "verb unasserted"


def _labelled(name: str, content: Sequence[str], chance: float | None = None) -> Markup:
    if chance is None:
        return tag("span", tag("small", name), " ", *content, class_="part")
    doubt = [" ", tag("small", f"{chance:.0%}")] * (chance < _SURE)
    kind, title = "part doubtful" if doubt else "part", f"confidence {chance:.0%}"
    return tag("span", tag("small", name), " ", *content, *doubt, class_=kind, title=title)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}…"

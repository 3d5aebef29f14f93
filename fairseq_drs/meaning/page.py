"""A page for exploring a corpus. It needs no other file and no network.

Each article is written as JSON, as it comes. The page's script shows only what is asked for, and
only ever as text.
"""

import base64
import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from fairseq_drs.base.markup import Markup, tag
from fairseq_drs.drs.drawing import svg
from fairseq_drs.meaning.analysis import Analysis
from fairseq_drs.meaning.names import Bearer, Names
from fairseq_drs.meaning.textbook import Textbook
from fairseq_drs.meaning.values import Event
from fairseq_drs.text.document import Document
from fairseq_drs.text.spans import Span

_LONGEST_LABEL = 200  # Characters of a field or a phrase that are shown.
_UNCOVERED = -1  # In place of an event's number, for words that were not understood.


@cache
def _file(suffix: str) -> Markup:
    return Markup(Path(__file__).with_suffix(suffix).read_text("utf-8"))


class Page:
    """Gives the text of a page in order: its opening, each article, and its closing."""

    def __init__(self) -> None:
        self._bearers: list[dict[int, Bearer]] = []  # For each article, by the entity's number.

    def opening(self) -> str:
        """All before the first article. Its security policy lets only its own script run."""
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
        return f'<!doctype html>\n<html lang="en">{head}<body>{_file(".html")}'

    def article(self, analysis: Analysis | None, document: Document | None) -> str:
        """One document. `analysis` is None for a text that got no parse."""
        about = document or Document("")
        labels = {"line": about.line, **about.fields}.items()
        shown = [(name, _short(str(value))) for name, value in labels if value not in (None, "")]
        content, pictures = _Article(analysis).parts() if analysis else ({}, [])
        entities = enumerate(analysis.entities if analysis else ())
        self._bearers.append(
            {
                number: Bearer(
                    e.name, e.kind, e.concept, e.spellings, e.titles, len(e.mentions) or 1
                )
                for number, e in entities
                if e.name
            }
        )
        # The pictures would be nine tenths of the page, and few of them are ever opened.
        packed = base64.b64encode(zlib.compress(json.dumps(pictures).encode())).decode()
        article = _data("article", {"labels": shown, "date": about.date, **content})
        return f"{article}{_data('boxes', packed)}"

    def closing(self) -> str:
        """The names of the whole corpus, each with its entities in each article."""
        names, members = Names([*each.values()] for each in self._bearers), defaultdict(list)
        for article, bearers in enumerate(self._bearers):
            for entity, name in zip(bearers, names.join([*bearers.values()]), strict=True):
                members[name.number if name else None].append((article, entity))
        fields = ("name", "kind", "spellings", "titles", "documents", "mentions")
        listed = [
            {key: getattr(each, key) for key in fields} | {"members": members[each.number]}
            for each in names.all
        ]
        return f"{_data('names', listed)}</body></html>\n"


def framed(analysis: Analysis | None, document: Document | None) -> str:
    """A page in a sandboxed frame, so that it cannot touch a notebook's styles or data."""
    style, page = "width: 100%; height: 32rem; border: 0; resize: vertical", Page()
    whole = page.opening() + page.article(analysis, document) + page.closing()
    return tag("iframe", srcdoc=whole, sandbox="allow-scripts", style=style, title="Who did what")


def _data(kind: str, value: Any) -> str:
    """Without a literal "<", no text can end the element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    escaped = Markup(text.replace("<", "\\u003c"))
    return f"{tag('script', escaped, type='application/json', class_=kind)}\n"


class _Article:
    """An article's entities, events and quotes refer to each other, and to sentences, by number."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._text = analysis, analysis.facts.text
        self._numbers = {each.id: number for number, each in enumerate(analysis.entities)}

    def parts(self) -> tuple[dict[str, Any], list[str | None]]:
        """Its data, and the picture of each sentence's boxes."""
        analysis, textbook = self._analysis, Textbook(self._analysis.facts)
        spans, boxes = analysis.sentences, textbook.parts()
        if not analysis.facts.is_worded:
            spans, boxes = [(0, len(self._text.string))], {0: analysis.facts.reading.top}
        marks = defaultdict(list)
        for mark in self._marks():
            marks[self._sentence(mark[0])].append(mark)
        quotes = [
            (
                self._sentence(q.start),
                q.speaker and self._numbers.get(q.speaker.id),
                q.text,
                q.direct,
            )
            for q in analysis.quotes
        ]
        content = {
            "lang": self._text.language,
            "sentences": [self._segments(span, marks[n]) for n, span in enumerate(spans)],
            "entities": [(_short(each.phrase), each.concept) for each in analysis.entities],
            "events": list(map(self._event, analysis.events)),
            "quotes": quotes,
        }
        frames = (textbook.frame(boxes[n]) if n in boxes else None for n in range(len(spans)))
        return content, [frame and svg.draw([[[frame]]]) for frame in frames]

    def _sentence(self, offset: int | None) -> int:
        return self._text.word_at(offset or 0).sentence

    def _marks(self) -> Iterator[tuple[int, int, bool, int]]:
        """Each span with whether it is an entity's, and the number of that entity or event."""
        for number, entity in enumerate(self._analysis.entities):
            yield from ((each.start, each.end, True, number) for each in entity.mentions)
        for number, event in enumerate(self._analysis.events):
            if event.start is not None and event.end is not None:
                yield event.start, event.end, False, number
        yield from (
            (*span, False, _UNCOVERED) for span in self._analysis.facts.reading.graph.uncovered
        )

    def _segments(self, span: Span, marks: list[tuple[int, int, bool, int]]) -> list[Any]:
        """A sentence in stretches, each with its entities from the outermost in, and its event."""
        marks.sort(key=lambda mark: (mark[0], -mark[1]))
        cuts = {*span, *(cut for mark in marks for cut in mark[:2] if span[0] < cut < span[1])}
        segments = []
        for start, end in pairwise(sorted(cuts)):
            over = [mark[2:] for mark in marks if mark[0] <= start and end <= mark[1]]
            entities = [number for is_entity, number in over if is_entity]
            events = [number for is_entity, number in over if not is_entity]
            segments.append([self._text.shown((start, end)), *[entities, *events[:1]] * bool(over)])
        return segments

    def _event(self, event: Event) -> dict[str, Any]:
        sides, numbers = event.sides(), self._numbers
        fields = {
            **{name: getattr(event, name) for name in "word concept status negated date".split()},
            **{name: _short(getattr(event, name) or "") for name in ("source", "time", "place")},
            "future": event.tense == "future",
            "sources": [numbers[each.id] for each in event.sources if each.id in numbers],
            "places": [numbers[each.id] for each in event.places if each.id in numbers],
        }
        parts = [
            (role, sides.get(role), numbers.get(member.id), _short(member.phrase), chance)
            for role, members in event.participants.items()
            for member, chance in zip(members, event.confidences[role], strict=True)
        ]
        known = {name: value for name, value in fields.items() if value}
        return {"sentence": self._sentence(event.start), "parts": parts, **known}


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}…"

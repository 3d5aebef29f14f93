"""The form of each word that brought a node."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fairseq_drs.drs.forms import Form
from fairseq_drs.parsers.pointer.traits import GENDER, HAPPENED, OF_FORMS, columns_of
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span

Fields = list[list[Any]]  # For each word of a sentence, those of its `Form` after the spans.
_OF_EVENTS, _OF_NOUNS = ("mood", "aspect", "voice"), ("definite", "plural")
# The articles that show a singular noun's gender, whatever its case.
_SHOWN: dict[str, dict[str, Any]] = {
    "de": dict.fromkeys("den einen keinen diesen jeden".split(), "masculine")
    | dict.fromkeys("die eine einer keine diese jede".split(), "feminine")
    | {"das": "neuter"},
    "nl": {"de": "common", "deze": "common", "het": "neuter", "dit": "neuter"},
}


def fields_of(scores: np.ndarray, traits: Sequence[str]) -> list[Fields]:
    """From the scores (batch, words + 1, classes) of a model with these traits."""
    by_trait = {name: scores[..., columns] for name, columns in columns_of(tuple(traits)).items()}
    values = (
        _together(by_trait, _OF_EVENTS)
        | _together(by_trait, _OF_NOUNS)
        | _together(by_trait, ["tag"])
    )
    values |= _together(by_trait, [GENDER]) if GENDER in by_trait else {}
    if HAPPENED in by_trait:
        odds = np.diff(by_trait[HAPPENED])[..., 0].astype(float)
        chances = np.exp(-np.logaddexp(0, -odds)).round(3)
        values[HAPPENED] = np.where(values["mood"].astype(bool), chances, np.array(None))
    absent = np.full(scores.shape[:2], None)
    rows: list[Fields] = np.stack([values.get(n, absent) for n in Form._fields[2:]], 2).tolist()
    return rows


def _together(scores: Mapping[str, np.ndarray], names: Sequence[str]) -> dict[str, np.ndarray]:
    """A word has all of these traits or none, so doubt between two values leaves no gap."""
    odds = sum(np.logaddexp.reduce(scores[n][..., 1:], 2) - scores[n][..., 0] for n in names)
    return {
        name: np.array(OF_FORMS[name], object)[(scores[name][..., 1:].argmax(2) + 1) * (odds > 0)]
        for name in names
    }


def forms_of(
    nodes: Iterable[Span | None], segment: Segment, fields: Fields, phrases: np.ndarray
) -> Iterator[Form]:
    """The forms of these nodes. `phrases` has the first and last word of each word's phrase."""
    words, shown = segment.spans, _SHOWN.get(segment.language)
    starts, bounds = [start for start, _ in words], phrases.tolist()
    widths = [last - first for first, last in bounds]
    for span in dict.fromkeys(filter(None, nodes)):
        first, stop = bisect_right(starts, span[0]) - 1, bisect_left(starts, span[1])
        # Of a node's several words, the head has the widest phrase.
        head = first if stop <= first + 1 else max(range(first, stop), key=widths.__getitem__)
        phrase = min(words[bounds[head][0]][0], span[0]), max(words[bounds[head][1]][1], span[1])
        form = Form(span, phrase, *fields[head])
        if shown and form.tag == "NOUN" and form.gender and form.plural is False:
            article = segment.words[bounds[head][0]].lower()
            form = form._replace(gender=shown.get(article, form.gender))
        yield form

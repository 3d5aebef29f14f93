"""The form of each word that brought a node."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fairseq_drs.drs.forms import Form
from fairseq_drs.pointer.traits import GENDER, HAPPENED, OF_FORMS, columns_of
from fairseq_drs.text.spans import Span

Fields = list[dict[str, Any]]  # For each word of a sentence.
_OF_EVENTS, _OF_NOUNS = ("mood", "aspect", "voice"), ("definite", "plural")


def fields_of(scores: np.ndarray, traits: Sequence[str]) -> list[Fields]:
    """From the scores (batch, words + 1, classes) of a model with these traits."""
    own = {name: scores[..., columns] for name, columns in columns_of(tuple(traits)).items()}
    values = _together(own, _OF_EVENTS) | _together(own, _OF_NOUNS) | _together(own, ["tag"])
    values |= _together(own, [GENDER]) if GENDER in own else {}
    if HAPPENED in own:
        odds = np.diff(own[HAPPENED])[..., 0].astype(float)
        chances = np.exp(-np.logaddexp(0, -odds)).round(3)
        values[HAPPENED] = np.where(values["mood"].astype(bool), chances, np.array(None))
    rows = np.stack(list(values.values()), 2).tolist()
    return [[dict(zip(values, word, strict=True)) for word in sentence] for sentence in rows]


def _together(scores: Mapping[str, np.ndarray], names: Sequence[str]) -> dict[str, np.ndarray]:
    """A word has all of these traits or none, so doubt between two values leaves no gap."""
    odds = sum(np.logaddexp.reduce(scores[n][..., 1:], 2) - scores[n][..., 0] for n in names)
    return {
        name: np.array(OF_FORMS[name], object)[(scores[name][..., 1:].argmax(2) + 1) * (odds > 0)]
        for name in names
    }


def forms_of(
    nodes: Iterable[Span | None], words: Sequence[Span], fields: Fields, phrases: np.ndarray
) -> Iterator[Form]:
    """`phrases` is (words + 1, 2): the first and the last word of each one's phrase."""
    firsts, lasts = ({span[side]: word for word, span in enumerate(words)} for side in (0, 1))
    bounds = phrases.tolist()
    for span in dict.fromkeys(filter(None, nodes)):
        # Of a node's several words, the head has the widest phrase.
        own = range(firsts[span[0]], lasts[span[1]] + 1)
        head = max(own, key=lambda word: bounds[word][1] - bounds[word][0])
        first, last = min(bounds[head][0], own[0]), max(bounds[head][1], own[-1])
        yield Form(span, (words[first][0], words[last][1]), **fields[head])

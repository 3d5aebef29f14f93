"""The pairs of words that may refer to one thing, with their features. Their number is linear."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.text.pronouns import PRONOUNS, Agreement, Form, Pronoun, is_definite, may_refer
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span

_WINDOW = 70  # The earlier words among which a pronoun looks.
_REPEATS = 6  # The earlier uses of its own form among which any other word looks.
_NO_PRONOUN = Pronoun(Form.NOUN, Agreement.OPEN)
_STEPS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 21, 32, 48, 100, 300])
FEATURE_VALUES = 16  # Each feature is a number below this.
WORD_FEATURES, PAIR_FEATURES = 9, 6


class ReferringWord(NamedTuple):
    """A content word or a pronoun."""

    segment: int
    place: int  # In its segment.
    span: Span
    text: str  # In lower case.
    pronoun: Pronoun | None
    definite: bool
    language: str
    sentence_start: int


class Pairs(NamedTuple):
    """Each anaphor's antecedents are consecutive, the earliest first."""

    words: np.ndarray  # (words,): those that any pair has, as places in `Referring.words`.
    word_features: np.ndarray  # (words, WORD_FEATURES)
    anaphors: np.ndarray  # (anaphors,): places in `words`.
    owners: np.ndarray  # (pairs,): places in `anaphors`.
    antecedents: np.ndarray  # (pairs,): places in `words`.
    pair_features: np.ndarray  # (pairs, PAIR_FEATURES)


class Referring:
    """The words of a document that may refer. `options` has those that each may go back to."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.words: list[ReferringWord] = []
        self.options: list[Sequence[int]] = []
        uses: dict[str, list[int]] = defaultdict(list)
        numbers: dict[str, int] = {"": 0}
        rows = []
        quoted = False
        for number, (words, spans, spaced, language) in enumerate(segments):
            first = len(self.words)
            # Capitalised neighbours tell "John Smith" from "Mary Smith".
            names = [numbers.setdefault(w, len(numbers)) if w[0].isupper() else 0 for w in words]
            for place, word in enumerate(words):
                if word == '"':
                    quoted = spaced[place] or not place or words[place - 1] in "(["
                if not may_refer(lower := word.lower(), language):
                    continue
                pronoun, earlier, here = PRONOUNS[language].get(lower), uses[lower], len(self.words)
                definite = is_definite(words, place, language)
                known = pronoun, definite, language, spans[0][0]
                self.words.append(ReferringWord(number, place, spans[place], lower, *known))
                self.options.append(
                    range(max(here - _WINDOW, 0), here) if pronoun else earlier[-_REPEATS:]
                )
                shape = 2 * word[0].isupper() + (place == 0)
                features = (shape, definite, quoted, place, here - first, len(earlier), number)
                neighbours = names[place - 1] if place else 0, sum(names[place + 1 : place + 2])
                form = numbers.setdefault(f" {lower}", len(numbers))
                rows.append((*(pronoun or _NO_PRONOUN), *features, *neighbours, form))
                earlier.append(here)
        self._table = np.array(rows, np.int64).reshape(-1, WORD_FEATURES + 3)

    def pairs(self, anaphors: Sequence[int]) -> Pairs:
        """Each of these words must have an option."""
        options = [self.options[each] for each in anaphors]
        owners = np.repeat(np.arange(len(anaphors)), list(map(len, options)))
        later, earlier = np.array(anaphors)[owners], np.concatenate(options)
        words, places = np.unique(np.concatenate([anaphors, earlier]), return_inverse=True)
        word_features = self._table[words, :WORD_FEATURES].copy()
        word_features[:, -4:] = _STEPS.searchsorted(word_features[:, -4:])
        *_, sentence, before, after, form = self._table[later].T
        *_, other_sentence, other_before, other_after, other_form = self._table[earlier].T
        rank = np.cumsum(list(map(len, options)))[owners] - np.arange(len(owners))
        features = (
            _STEPS.searchsorted(sentence - other_sentence),
            _STEPS.searchsorted(later - earlier),
            _STEPS.searchsorted(rank),
            form == other_form,
            _compared(before, other_before),
            _compared(after, other_after),
        )
        anaphor_places, antecedents = np.split(places, [len(anaphors)])
        return Pairs(
            words, word_features, anaphor_places, owners, antecedents, np.stack(features, 1)
        )


def _compared(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Which of the two are there, and whether they are equal."""
    cases: np.ndarray = (one > 0) + 2 * (other > 0) + 4 * (one == other)
    return cases

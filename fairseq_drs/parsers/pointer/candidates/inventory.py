"""The labels that `drs_pointer` can write without a candidate, and the slots for them."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from fairseq_drs.drs.concepts import names_concept
from fairseq_drs.parsers.pointer.candidates.candidate import NOTHING_HELD_OUT, Candidate, magnitude
from fairseq_drs.parsers.pointer.labels import CONSTANT, MAIN, SOMETHING, Kind, Label
from fairseq_drs.parsers.pointer.target_graph import SAME

# A word has these slots, each for one node or none. Candidates fill the first two,
# and labels of the inventory the others.
SLOTS = (Kind.CONCEPT, Kind.CONSTANT, *(kind for kind in Kind for _ in range(2)))
CANDIDATE_SLOTS = 2
NONE, ROOT = 0, 1  # Places in `Inventory.labels`.
_MIN_LABEL_COUNT = 2
_MIN_FEATURE_COUNT = 8
_MOST_FEATURES = 12_000
_REMEMBERED = 1 << 14  # Candidates whose features stay numbered.


@dataclass(frozen=True)
class Inventory:
    """A model's labels, roles and features, as checkpoints and model folders store them."""

    labels: Sequence[str]  # Of nodes that no word proposes, the commonest first.
    roles: Sequence[str]  # Of edges.
    features: Sequence[str]  # Of candidates.
    senses: dict[str, int]  # How often each was the right candidate in training.
    # For languages besides English: weighted labels of words, and the lemmas of the `LemmaSpace`.
    glossary: dict[str, dict[str, int]] = field(default_factory=dict)
    lemmas: Sequence[str] = ()
    # For a model of both notations: each one's labels that only the other has.
    unwritten: dict[str, list[str]] = field(default_factory=dict)
    traits: Sequence[str] = ()  # Those of `TRAITS` that its training data had labels for.

    def completed(
        self,
        labels: Counter[str],
        roles: Iterable[str],
        sentences: Iterable[tuple[Sequence[Candidate], Counter[str]]],
    ) -> Inventory:
        """The inventory with features from each training sentence's candidates and gold labels."""
        kept = list(dict.fromkeys(["", MAIN.text, *_worth_listing(labels), SOMETHING.text]))
        # Features are counted on wrong candidates too. If only those of right ones were kept,
        # having a known feature would give the answer away in training.
        seen: Counter[str] = Counter()
        for candidates, held_out in sentences:
            counted = (self._counted_features(each.label, held_out) for each in candidates)
            seen.update(set[str]().union(*counted, *(each.features for each in candidates)))
        common = [f for f, n in seen.items() if n >= _MIN_FEATURE_COUNT or "under" not in f]
        common.sort(key=lambda f: ("under" in f, -seen[f], f))
        features = sorted(common[:_MOST_FEATURES])
        return replace(self, labels=kept, roles=sorted({*roles, SAME}), features=features)

    def extended(self, labels: Counter[str], roles: Iterable[str]) -> Inventory:
        """This inventory and what new data adds. The old labels and roles keep their numbers."""
        return replace(
            self,
            labels=list(dict.fromkeys([*self.labels, *_worth_listing(labels)])),
            roles=list(dict.fromkeys([*self.roles, *sorted(roles)])),
        )

    def after(self, teacher: Inventory) -> Inventory:
        """This inventory, numbered as a teacher's, with what only it has at the end.

        Of the features that name a synset, the teacher's are enough.
        """

        def joined(old: Iterable[str], new: Iterable[str]) -> list[str]:
            return list(dict.fromkeys([*old, *new]))

        return replace(
            self,
            labels=joined(teacher.labels, self.labels),
            roles=joined(teacher.roles, self.roles),
            features=joined(teacher.features, (f for f in self.features if "under" not in f)),
            traits=joined(teacher.traits, self.traits),
            unwritten=teacher.unwritten,
        )

    @cached_property
    def label_numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def _lemma_counts(self) -> Counter[tuple[str, str]]:
        return _by_lemma(self.senses)

    @cached_property
    def _feature_numbers(self) -> dict[str, bytes]:
        return {
            name: number.to_bytes(4, sys.byteorder) for number, name in enumerate(self.features)
        }

    def numbered(self, candidates: Sequence[Candidate], held_out: Counter[str]) -> list[bytes]:
        """The feature numbers of each candidate, without what `held_out` itself contributed."""
        lemmas = {Label.of(sense).name for sense in held_out}
        return [
            self._numbered(label, features, held_out)
            if label.name in lemmas
            else self._remembered(label, features)
            for _, _, label, features in candidates
        ]

    @cached_property
    def _remembered(self) -> Callable[[Label, tuple[str, ...]], bytes]:
        return lru_cache(_REMEMBERED)(self.number)

    def _numbered(self, label: Label, features: tuple[str, ...], held_out: Counter[str]) -> bytes:
        return self.numbers_of(features + self._counted_features(label, held_out))

    def number(self, label: Label, features: tuple[str, ...]) -> bytes:
        """The features of one candidate, with nothing held out."""
        return self.numbers_of(features + self._counted_features(label, NOTHING_HELD_OUT.senses))

    def numbers_of(self, features: tuple[str, ...]) -> bytes:
        """The numbers of a candidate's features, to which a concept adds those of its sense."""
        return b"".join(filter(None, map(self._feature_numbers.get, features)))

    def _counted_features(self, label: Label, held_out: Counter[str]) -> tuple[str, ...]:
        if label.kind == CONSTANT:
            return ()
        lemma = label.name, label.pos
        right, total = self.senses.get(label.text, 0), self._lemma_counts.get(lemma, 0)
        if held_out and total:
            right = max(right - held_out[label.text], 0)
            total = max(total - _by_lemma(held_out)[lemma], 0)
        return _features_of_counts(right, total)


def _worth_listing(labels: Counter[str]) -> list[str]:
    return [
        label
        for label, count in sorted(labels.items(), key=lambda item: (-item[1], item[0]))
        if count >= _MIN_LABEL_COUNT or Label.of(label).kind == Kind.BOX
    ]


@lru_cache(maxsize=1 << 12)
def _features_of_counts(right: int, total: int) -> tuple[str, ...]:
    share = -(-4 * right // total) if total else 0
    return (
        f"seen {min(magnitude(right), 6)}",
        f"seen in {share} quarters of {min(magnitude(total), 4)}",
    )


def _by_lemma(senses: dict[str, int]) -> Counter[tuple[str, str]]:
    """The counts of each lemma with its part of speech."""
    lemmas: Counter[tuple[str, str]] = Counter()
    for sense, count in senses.items():
        lemma, pos, _ = sense.rsplit(".", 2) if names_concept(sense) else (sense, "", "")
        lemmas[lemma, pos] += count
    return lemmas

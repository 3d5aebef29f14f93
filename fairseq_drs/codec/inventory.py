"""What `drs_pointer` can write besides a sentence's candidates, and the slots in which it does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from fairseq_drs.codec.candidates import Candidate, magnitude
from fairseq_drs.codec.graph import MAIN, SAME, Kind, kind_of

# A word has these slots, each for one node or none. Its own candidates fill the first two.
SLOTS = (Kind.CONCEPT, Kind.CONSTANT, *(kind for kind in Kind for _ in range(2)))
OWN_SLOTS = 2
NONE, ROOT = 0, 1  # Places in `Inventory.labels`.
SOMETHING = "entity.n.01"
_MIN_LABEL_COUNT = 2
_MIN_FEATURE_COUNT = 8
_MOST_FEATURES = 12_000


@dataclass(frozen=True)
class Inventory:
    """Plain data, as checkpoints and model folders store it."""

    labels: Sequence[str]  # Of nodes that no word proposes, the commonest first.
    roles: Sequence[str]  # Of edges.
    features: Sequence[str]  # Of candidates.
    senses: dict[str, int]  # How often each was the right candidate in training.
    # For languages besides English: weighted labels of words, and the lemmas of the `LemmaSpace`.
    glossary: dict[str, dict[str, int]] = field(default_factory=dict)
    lemmas: Sequence[str] = ()

    def completed(
        self,
        labels: Counter[str],
        roles: Iterable[str],
        sentences: Iterable[tuple[Sequence[Candidate], Counter[str]]],
    ) -> Inventory:
        """`sentences` has the candidates of each training sentence, and the right ones' labels."""
        kept = [
            label
            for label, count in sorted(labels.items(), key=lambda item: (-item[1], item[0]))
            if count >= _MIN_LABEL_COUNT or kind_of(label) == Kind.BOX
        ]
        kept = list(dict.fromkeys(["", MAIN, *kept, SOMETHING]))
        # Counting wrong candidates too keeps a feature's mere presence from marking the right one.
        seen: Counter[str] = Counter()
        for candidates, own in sentences:
            seen.update({f for each in candidates for f in self._features_of(each, own)})
        common = [f for f, n in seen.items() if n >= _MIN_FEATURE_COUNT or "under" not in f]
        common.sort(key=lambda f: ("under" in f, -seen[f], f))
        features = sorted(common[:_MOST_FEATURES])
        return replace(self, labels=kept, roles=sorted({*roles, SAME}), features=features)

    @cached_property
    def label_numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def _feature_numbers(self) -> dict[str, int]:
        return {feature: number for number, feature in enumerate(self.features)}

    @cached_property
    def _lemma_counts(self) -> Counter[str]:
        return _by_lemma(self.senses)

    def feature_numbers(self, candidate: Candidate, own: Counter[str]) -> list[int]:
        """`own` has a training sentence's senses, which must not count as seen in that sentence."""
        numbers = self._feature_numbers
        return [numbers[f] for f in self._features_of(candidate, own) if f in numbers]

    def _features_of(self, candidate: Candidate, own: Counter[str]) -> Sequence[str]:
        label = candidate.label
        if label[0] == '"':
            return candidate.features
        right, total = self.senses.get(label, 0), self._lemma_counts.get(label[:-3], 0)
        if own and total:
            right, total = max(right - own[label], 0), max(total - _by_lemma(own)[label[:-3]], 0)
        share = -(-4 * right // total) if total else 0
        return (
            *candidate.features,
            f"seen {min(magnitude(right), 6)}",
            f"seen in {share} quarters of {min(magnitude(total), 4)}",
        )


def _by_lemma(senses: dict[str, int]) -> Counter[str]:
    lemmas: Counter[str] = Counter()
    for sense, count in senses.items():
        lemmas[sense[:-3]] += count
    return lemmas

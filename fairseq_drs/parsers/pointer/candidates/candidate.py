"""A node that some words may bring, with the features by which the network judges it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from fairseq_drs.parsers.pointer.labels import Label

Proposal = tuple[Label, tuple[str, ...]]  # A label and its features.


class Candidate(NamedTuple):
    """`first` and `last` are places of words."""

    first: int
    last: int
    label: Label
    features: tuple[str, ...]


class CandidateRules(NamedTuple):
    """The parts of proposing that have changed between versions. `proposer` has today's."""

    # The values that start at a word: the last word, the kind and the constant of each.
    values_at: Callable[[Sequence[str], int, str], Iterable[tuple[int, str, str]]]
    unit_signs: frozenset[str]  # The signs, like %, that propose their word.
    # Readers of English values in several parts, as "per cent" or "a day and a half".
    split_values: tuple[Callable[[Sequence[str], int], Iterable[tuple[int, Proposal]]], ...]
    respellings: Callable[[str], list[tuple[str, str]]]  # Of a foreign word that is in digits.
    is_translated: Callable[[tuple[str, ...]], bool]  # Whether a translation's constant counts.
    # What a foreign word is looked up by in its wordnet, and the concept of a word like "laut".
    lemma_of: Callable[[str, str], str]
    lemmas_at: Callable[[Sequence[str], int, str], list[tuple[str, str]]]
    reporting: Callable[[str, str], str | None]


class HeldOut(NamedTuple):
    """What a training sentence itself added to the inventory.

    It is subtracted again when that sentence's candidates are made. Otherwise each training word
    would look known, and the network would never learn to handle a new one.
    """

    senses: Counter[str]
    glosses: Mapping[str, Counter[str]]


NOTHING_HELD_OUT = HeldOut(Counter(), {})


def magnitude(count: float) -> int:
    """A count on a scale of doublings, as features name it."""
    return int(count).bit_length()

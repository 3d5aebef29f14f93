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
    """What differs between the versions of the candidates."""

    values_at: Callable[[Sequence[str], int, str], Iterable[tuple[int, str, str]]]
    unit_signs: bool = True  # Whether a sign like % proposes its word.
    translates_values: bool = False  # Whether a word also proposes its translations' values.
    split_values: bool = False  # Whether "per cent" is a unit, and "a day and a half" has 1.5.
    wordnets: bool = False  # Whether other languages have lemmas, and their wordnets' concepts.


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

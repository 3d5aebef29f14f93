"""WordNet 3.0's lemmas and senses, from which a parser takes its concepts.

The file has three sections. A synset's line, whose place is its number, has the fields of `Synset`.
A lemma's line is like ``dog.n 10815:42 54021``: the synset and count of each sense. An irregular
form's line is like ``geese.n goose``.
"""

from __future__ import annotations

import gzip
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

LEXICON = Path(__file__).parent / "data" / "lexicon.txt.gz"
PARTS_OF_SPEECH = "nvar"
# Endings of inflected forms, each with the ending of the lemma.
_ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh oes:o men:man ies:y",
    "v": "s: ies:y es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _ENDINGS.items()}


class Synset(NamedTuple):
    topic: int  # The lexicographer file, such as noun.animal.
    proper: bool
    parent: int | None  # The first hypernym, or the head of an adjective's cluster.
    frames: list[str]  # A verb's sentence frames.
    names: list[str]  # What an adjective pertains to, if that is a name.
    other_parents: list[int]


class Sense(NamedTuple):
    synset: int
    uses: int  # In the tagged texts that WordNet counted.


@cache
def _sections() -> tuple[list[str], dict[str, str], dict[str, str]]:
    synsets, *tables = gzip.decompress(LEXICON.read_bytes()).decode("ascii").split("\n\n")
    senses, irregular = (dict(line.split(" ", 1) for line in t.split("\n")) for t in tables)
    return synsets.split("\n"), senses, irregular


def describe(synset: int) -> Synset:
    topic, proper, parent, *lists = _sections()[0][synset].split(" ")
    frames, names, others = ([item for item in text.split(",") if item] for text in lists)
    first = int(parent) if parent else None
    return Synset(int(topic), proper == "1", first, frames, names, list(map(int, others)))


def lineage(synset: int) -> Iterator[int]:
    """A synset, then its ancestors."""
    seen: set[int] = set()
    current: int | None = synset
    while current is not None and current not in seen:  # WordNet 3.0 has a loop among its verbs.
        seen.add(current)
        yield current
        current = describe(current).parent


def hypernyms(synset: int) -> set[int]:
    """A synset and its ancestors, also by way of second parents."""
    found: set[int] = set()
    waiting = [synset]
    while waiting:
        for each in set(lineage(waiting.pop())) - found:
            found.add(each)
            waiting += describe(each).other_parents
    return found


def lemmas() -> list[str]:
    return list(dict.fromkeys(key.rpartition(".")[0] for key in _sections()[1]))


def has(lemma: str, pos: str) -> bool:
    return f"{lemma}.{pos}" in _sections()[1]


def senses(lemma: str, pos: str) -> list[Sense]:
    """A lemma's senses, from number 1 on."""
    found = (sense.partition(":") for sense in _sections()[1].get(f"{lemma}.{pos}", "").split())
    return [Sense(int(synset), int(uses or 0)) for synset, _, uses in found]


@lru_cache(maxsize=256)
def stems(word: str, pos: str) -> Mapping[str, str]:
    """What a lower-case word may be a form of, in WordNet or not, each with the ending it lost."""
    found = {word: ""}
    for lemma in _sections()[2].get(f"{word}.{pos}", "").split():
        found.setdefault(lemma, "irregular")
    for ending, replacement in _RULES[pos]:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            found.setdefault(word[: -len(ending)] + replacement, f"{ending}:{replacement}")
    return found

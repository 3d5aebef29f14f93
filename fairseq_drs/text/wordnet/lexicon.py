"""WordNet 3.0's lemmas and senses, from which a parser takes its concepts.

The file has three sections. A synset's line, whose place is its number, has the fields of `Synset`.
A lemma's line is like ``dog.n 10815:42 54021``: the synset and count of each sense. An irregular
form's line is like ``geese.n goose``.
"""

import gzip
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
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
GROUP, PERSON = 14, 18  # Two of the topics of nouns.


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


class _Sections(NamedTuple):
    """Tuples of strings, which Python's cycle collector need not walk as it would lists."""

    synsets: tuple[str, ...]
    lemmas: tuple[str, ...]  # Sorted lines. To search them is quicker than to build a dictionary.
    irregular: dict[str, str]


@cache
def _sections() -> _Sections:
    text = gzip.decompress(LEXICON.read_bytes()).decode("ascii")
    synsets, lemmas, irregular = (tuple(section.split("\n")) for section in text.split("\n\n"))
    return _Sections(synsets, lemmas, dict(line.split(" ", 1) for line in irregular))


def load() -> None:
    """Read the file now, and not at its first use."""
    _sections()


def _line_from(beginning: str, within: range | None = None) -> str:
    """The first lemma's line that begins so, or nothing."""
    lines = _sections().lemmas
    low, high = (within.start, within.stop) if within else (0, len(lines))
    line = lines[bisect_left(lines, beginning, low, high - 1)]
    return line if line.startswith(beginning) else ""


@lru_cache(maxsize=1 << 8)
def lines_from(beginning: str) -> range:
    """The range of the lemmas with this beginning, within which a search is quick."""
    lines = _sections().lemmas
    first = bisect_left(lines, beginning)
    if first == len(lines) or not lines[first].startswith(beginning):
        return range(0)
    return range(first, bisect_left(lines, beginning + "\x7f", first))


def fields(synset: int) -> list[str]:
    """A synset's fields, as the file has them."""
    return _sections().synsets[synset].split(" ")


def describe(synset: int) -> Synset:
    """A synset's topic, parents, names and verb frames."""
    topic, proper, parent, *lists = fields(synset)
    frames, names, others = [text.split(",") if text else [] for text in lists]
    first = int(parent) if parent else None
    return Synset(int(topic), proper == "1", first, frames, names, list(map(int, others)))


def lineage(synset: int) -> Iterator[int]:
    """A synset, then its ancestors."""
    seen: set[int] = set()
    current: int | None = synset
    synsets = _sections().synsets
    while current is not None and current not in seen:  # WordNet 3.0 has a loop among its verbs.
        seen.add(current)
        yield current
        parent = synsets[current].split(" ", 3)[2]
        current = int(parent) if parent else None


def topic(synset: int) -> int:
    """A synset's lexicographer file, such as that of animals."""
    return int(_sections().synsets[synset].partition(" ")[0])


def hypernyms(synset: int) -> set[int]:
    """A synset and its ancestors, also by way of second parents."""
    found, waiting = {synset}, [synset]
    while waiting:
        _, _, parent, _, _, others = fields(waiting.pop())
        for above in map(int, filter(None, (parent, *others.split(",")))):
            if above not in found:
                found.add(above)
                waiting.append(above)
    return found


def lemmas(beginning: str = "") -> list[str]:
    """The lemmas with this beginning, in order."""
    places = lines_from(beginning)
    lines = _sections().lemmas[places.start : places.stop]
    return list(dict.fromkeys(line.rpartition(".")[0] for line in lines))


def begins_lemma(beginning: str, within: range | None = None) -> bool:
    """Whether any lemma starts so."""
    return bool(_line_from(beginning, within))


def has(lemma: str, pos: str) -> bool:
    """Whether WordNet has the lemma with this part of speech."""
    return bool(_line_from(f"{lemma}.{pos} "))


@lru_cache(maxsize=1 << 8)
def senses(lemma: str, pos: str) -> Sequence[Sense]:
    """A lemma's senses, from number 1 on."""
    if not (line := _line_from(f"{lemma}.{pos} ")):
        return ()
    found = [sense.partition(":") for sense in line.split()[1:]]
    return tuple([Sense(int(synset), int(uses or 0)) for synset, _, uses in found])


@lru_cache(maxsize=1 << 12)
def stems(word: str, pos: str) -> Mapping[str, str]:
    """The possible stems of a lower-case word, in WordNet or not, each with its ending."""
    found = {word: ""}
    for lemma in _sections().irregular.get(f"{word}.{pos}", "").split():
        found.setdefault(lemma, "irregular")
    for ending, replacement in _RULES[pos]:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            found.setdefault(word[: -len(ending)] + replacement, f"{ending}:{replacement}")
    return found

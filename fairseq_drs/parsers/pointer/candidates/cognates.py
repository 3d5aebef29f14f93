"""The WordNet lemmas that a German, Italian or Dutch word resembles in spelling."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from os.path import commonprefix

from fairseq_drs.text.wordnet import lexicon

_ALIKE = str.maketrans("kzyjqw", "ctiicv", "h")
_DOUBLED = re.compile(r"(.)\1")
_PREFIX = 4
_MOST = 2
SIMILAR = 0.75


def _skeleton(word: str) -> str:
    """A word without the letters in which these languages' spellings of a root differ."""
    plain = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
    return _DOUBLED.sub(r"\1", plain.replace("ph", "f").replace("ct", "t").translate(_ALIKE))


@lru_cache(maxsize=1 << 13)
def similarity(word: str, lemma: str) -> float:
    """From 0 to 1: the share of the two that their common beginning takes."""
    both = [_skeleton(word), _skeleton(lemma)]
    return 2 * len(commonprefix(both)) / max(sum(map(len, both)), 1)


@cache
def _by_prefix() -> dict[str, list[str]]:
    table = defaultdict(list)
    for lemma in filter(str.isalpha, lexicon.lemmas()):
        table[_skeleton(lemma)[:_PREFIX]].append(lemma)
    return table


@lru_cache(maxsize=1 << 11)
def cognates(word: str) -> list[str]:
    """The English lemmas that are spelled much like this word."""
    skeleton = _skeleton(word)
    start = skeleton[: max(_PREFIX, len(skeleton) * 3 // 5)]
    close = (
        lemma
        for lemma in _by_prefix().get(skeleton[:_PREFIX], ())
        if abs(len(lemma) - len(word)) < 5 and _skeleton(lemma).startswith(start)
    )
    ranked = sorted(close, key=lambda lemma: (lemma != word, -similarity(word, lemma)))
    return [lemma for lemma in ranked[:_MOST] if similarity(word, lemma) >= SIMILAR]

"""The concepts of German, Italian and Dutch lemmas, from the wordnets of those languages.

The file has sorted lines like ``de:hund dog.n.01 cad.n.01``, with the likeliest concept first.
"""

import gzip
from bisect import bisect_left
from functools import cache
from pathlib import Path

TRANSLATIONS = Path(__file__).parent / "data" / "translations.txt.gz"


def key_of(lemma: str, language: str) -> str:
    return f"{language}:{lemma.casefold()}"


@cache
def _lines() -> tuple[str, ...]:
    return tuple(gzip.decompress(TRANSLATIONS.read_bytes()).decode().split("\n"))


def concepts_of(lemma: str, language: str) -> list[str]:
    """Such as ``dog.n.01``."""
    lines, start = _lines(), f"{key_of(lemma, language)} "
    line = lines[bisect_left(lines, start, hi=len(lines) - 1)]
    return line.split()[1:] if line.startswith(start) else []

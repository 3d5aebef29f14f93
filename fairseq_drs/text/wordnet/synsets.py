"""WordNet 3.0 synsets, so that synonyms score as one concept."""

import os
from bisect import bisect_right
from functools import cache

# Sorted lines such as ``auto.n.01 car.n.01``. A sense that names its own synset has no line.
TABLE = os.path.join(os.path.dirname(__file__), "data", "synsets.txt")
_BLOCK_BYTES = 4096


@cache
def _table() -> tuple[bytes, list[bytes], list[int]]:
    """The table, with the first line of each block and its place. Parsing it all is too slow."""
    with open(TABLE, "rb") as file:
        text = b"\n" + file.read().replace(b"\r", b"")
    starts = [text.rfind(b"\n", 0, end) for end in range(1, len(text), _BLOCK_BYTES)]
    firsts = [text[start : text.find(b"\n", start + 1)] for start in starts]
    return text, firsts, [*starts, len(text)]


def synset(sense: str) -> str:
    """The synset of a sense like ``auto.n.01``, named by its first lemma. Others stay as is."""
    text, firsts, starts = _table()
    key = f"\n{sense} ".encode()
    block = bisect_right(firsts, key + b"~") - 1
    found = text.find(key, starts[block], starts[block + 1]) if block >= 0 else -1
    if found < 0:
        return sense
    return text[found + len(key) : text.find(b"\n", found + 1)].decode()

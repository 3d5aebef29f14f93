"""WordNet 3.0's antonyms, verb entailments and derivations, between the synsets of `lexicon`.

The file has a line like ``! 1021 1033`` for each: the relation's sign, a synset and its relatives.
"""

import gzip
from functools import cache
from pathlib import Path

RELATIONS = Path(__file__).parent / "data" / "relations.txt.gz"
ANTONYM, ENTAILS, CAUSES, DERIVED, PERTAINS = "!", "*", ">", "+", "\\"
SIGNS = (ANTONYM, ENTAILS, CAUSES, DERIVED, PERTAINS)


@cache
def _table() -> dict[tuple[str, str], str]:
    rows = (
        line.split(" ", 2) for line in gzip.decompress(RELATIONS.read_bytes()).decode().split("\n")
    )
    return {(sign, synset): relatives for sign, synset, relatives in rows}


def relatives(synset: int, sign: str) -> set[int]:
    """The synsets that WordNet's pointer with this sign leads to."""
    return set(map(int, _table().get((sign, str(synset)), "").split()))

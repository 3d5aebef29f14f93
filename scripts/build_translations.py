"""Rebuild the table of German, Italian and Dutch lemmas, from the Open Multilingual Wordnet."""

import argparse
import gzip
from bisect import bisect_left
from collections import Counter, defaultdict
from pathlib import Path

from build_synsets import PARTS_OF_SPEECH, entries

from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.text.wordnet.translations import TRANSLATIONS, key_of

LANGUAGES = {"deu:lemma": "de", "ita:lemma": "it", "nld:lemma": "nl"}
MOST = 6  # Concepts of a lemma.
SLACK = 40  # Bytes by which Debian's copy of WordNet moves a synset. No synset's line is as short.
_SENSE_KEY_TYPES = dict(zip("12345", "nvara", strict=True))


def concepts_of(wordnet: Path) -> dict[str, list[tuple[int, str, int]]]:
    """By part of speech: each synset's offset, the concept of its commonest lemma, and its uses."""
    first = {
        (pos, int(row[0])): row[4].partition("(")[0].lower()
        for part, pos in PARTS_OF_SPEECH.items()
        for row in entries(wordnet / f"data.{part}")
    }
    senses = defaultdict(list)
    for key, offset, number, count in entries(wordnet / "index.sense"):
        lemma, _, rest = key.partition("%")
        synset = _SENSE_KEY_TYPES[rest[0]], int(offset)
        concept = f"{lemma}.{synset[0]}.{int(number):02}"
        senses[synset].append((int(count), lemma == first[synset], concept))
    found = defaultdict(list)
    for (pos, place), own in sorted(senses.items()):
        found[pos].append((place, max(own)[2], sum(count for count, *_ in own)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder with index.sense and data.noun")
    parser.add_argument("tables", type=Path, nargs="+", help="such as wn-data-ita.tab")
    parser.add_argument("--output", type=Path, default=TRANSLATIONS, help="the file to write")
    args = parser.parse_args()
    concepts = concepts_of(args.wordnet)
    sources: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    for line in (line for table in args.tables for line in read_lines(table)):
        synset, kind, lemma, *_ = *line.split("\t"), "", ""
        if kind in LANGUAGES and lemma.replace("-", "").isalpha():
            own, offset = concepts[synset[-1].replace("s", "a")], int(synset[:-2])
            place, concept, uses = own[bisect_left(own, (offset - SLACK,), hi=len(own) - 1)]
            if abs(place - offset) <= SLACK:
                sources[key_of(lemma, LANGUAGES[kind])][concept, uses] += 1
    lines = []
    for key, found in sources.items():
        ranked = sorted(found, key=lambda each: (-found[each], -each[1], each))
        lines.append(" ".join([key, *(concept for concept, _ in ranked[:MOST])]))
    args.output.write_bytes(gzip.compress("\n".join(sorted(lines)).encode(), mtime=0))


if __name__ == "__main__":
    main()

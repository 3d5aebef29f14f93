"""Rebuild the shipped tables from WordNet 3.0's database. Their readers give their formats."""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from build_synsets import PARTS_OF_SPEECH, entries

from fairseq_drs.text.wordnet.lexicon import LEXICON
from fairseq_drs.text.wordnet.relations import RELATIONS, SIGNS

Key = tuple[str, str]  # A part of speech, and an offset in its data file.
_SENSE_KEY_TYPES = dict(zip("12345", "nvara", strict=True))
_PARENTS = ("@", "@i")
_SATELLITE, _SIMILAR, _PERTAINS = "s", "&", "\\"


def lemmas_of(row: list[str]) -> list[str]:
    return [word.partition("(")[0] for word in row[4 : 4 + 2 * int(row[3], 16) : 2]]


def synset_lines(rows: dict[Key, list[str]], numbers: dict[Key, int]) -> Iterator[str]:
    for row in rows.values():
        start = 5 + 2 * int(row[3], 16)
        end = start + 4 * int(row[start - 1])
        pointers = [(row[i], (row[i + 2], row[i + 1])) for i in range(start, end, 4)]
        upward = (_SIMILAR,) if row[2] == _SATELLITE else _PARENTS
        parent, *others = [str(numbers[key]) for sign, key in pointers if sign in upward] or [""]
        frames = sorted({int(n) for n in row[end + 2 : row.index("|") : 3]})
        pertains = (
            lemmas_of(rows["n", row[i + 1]])[max(int(row[i + 3][2:], 16) - 1, 0)]
            for i in range(start, end, 4)
            if (row[i], row[i + 2]) == (_PERTAINS, "n")
        )
        names = dict.fromkeys(name for name in pertains if name[0].isupper())
        proper = int(lemmas_of(row)[0][0].isupper())
        fields = (int(row[1]), proper, parent, ",".join(map(str, frames)), ",".join(names).lower())
        yield " ".join(map(str, (*fields, ",".join(others))))


def relation_lines(rows: dict[Key, list[str]], numbers: dict[Key, int]) -> Iterator[str]:
    for key, row in rows.items():
        start = 5 + 2 * int(row[3], 16)
        pointers = range(start, start + 4 * int(row[start - 1]), 4)
        for sign in SIGNS:
            if found := {numbers[row[i + 2], row[i + 1]] for i in pointers if row[i] == sign}:
                yield " ".join(map(str, (sign, numbers[key], *sorted(found))))


def sense_lines(wordnet: Path, numbers: dict[Key, int]) -> Iterator[str]:
    senses = defaultdict(list)
    for key, offset, number, count in entries(wordnet / "index.sense"):
        lemma, _, rest = key.partition("%")
        pos = _SENSE_KEY_TYPES[rest[0]]
        senses[f"{lemma}.{pos}"].append((int(number), f"{numbers[pos, offset]}:{count}"))
    for name, found in sorted(senses.items()):
        yield " ".join([name, *(sense.removesuffix(":0") for _, sense in sorted(found))])


def irregular_lines(wordnet: Path) -> Iterator[str]:
    for part, pos in PARTS_OF_SPEECH.items():
        lemmas: dict[str, list[str]] = defaultdict(list)
        for form, *found in entries(wordnet / f"{part}.exc"):
            lemmas[form] += found
        yield from (" ".join([f"{form}.{pos}", *found]) for form, found in lemmas.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder with index.sense and data.noun")
    parser.add_argument("--output", type=Path, default=LEXICON, help="the file to write")
    args = parser.parse_args()
    rows = {
        (pos, row[0]): row
        for part, pos in PARTS_OF_SPEECH.items()
        for row in entries(args.wordnet / f"data.{part}")
    }
    numbers = {key: number for number, key in enumerate(rows)}
    sections = (
        synset_lines(rows, numbers),
        sense_lines(args.wordnet, numbers),
        irregular_lines(args.wordnet),
    )
    text = "\n\n".join("\n".join(lines) for lines in sections)
    args.output.write_bytes(gzip.compress(text.encode("ascii"), mtime=0))
    relations = "\n".join(relation_lines(rows, numbers)).encode("ascii")
    args.output.with_name(RELATIONS.name).write_bytes(gzip.compress(relations, mtime=0))


if __name__ == "__main__":
    main()

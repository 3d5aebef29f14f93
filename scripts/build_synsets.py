"""Rebuild the shipped synset table and its licence from WordNet 3.0's database files."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from fairseq_drs.text.wordnet.synsets import TABLE

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}


def entries(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text("ascii").splitlines() if line[0] != " ")


def synonyms(wordnet: Path, part: str, pos: str) -> Iterator[str]:
    offsets = {row[0]: row[-int(row[2]) :] for row in entries(wordnet / f"index.{part}")}
    # An adjective's lemma may carry a marker of position, as in "galore(ip)".
    heads = {row[0]: row[4].lower().partition("(")[0] for row in entries(wordnet / f"data.{part}")}
    for lemma, senses in offsets.items():
        for number, offset in enumerate(senses, 1):
            if (head := heads[offset]) != lemma:
                head_number = offsets[head].index(offset) + 1
                yield f"{lemma}.{pos}.{number:02} {head}.{pos}.{head_number:02}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder with index.noun and data.noun")
    parser.add_argument("--output", type=Path, default=Path(TABLE).parent, help="where to write")
    args = parser.parse_args()
    rows = [row for item in PARTS_OF_SPEECH.items() for row in synonyms(args.wordnet, *item)]
    (args.output / "synsets.txt").write_text("\n".join(sorted(rows)) + "\n", "ascii")
    # Each database file opens with the licence, in indented and numbered lines.
    index = (args.wordnet / "index.noun").read_text("ascii").splitlines()
    licence = [line.strip().partition(" ")[2] for line in index if line[0] == " "]
    (args.output / "LICENSE").write_text("\n".join(licence) + "\n", "ascii")


if __name__ == "__main__":
    main()

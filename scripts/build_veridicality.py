"""Rebuild the shipped table of verbs from MegaVeridicality's normalised ratings."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from fairseq_drs.logic import signatures

FRAMES = {
    "NP Ved that S": signatures.CLAUSE,
    "NP was Ved that S": signatures.PASSIVE_CLAUSE,
    "NP Ved NP to VP": signatures.OBJECT_VERB,
    "NP was Ved to VP": signatures.PASSIVE_VERB,
}
CREDIT = (
    "# Means of MegaVeridicality 2.1 (White, Rudinger, Rawlins and Van Durme 2018), CC BY-SA 4.0."
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, help="with verb, frame and veridicalitynorm")
    parser.add_argument("--output", type=Path, default=signatures.TABLE)
    args = parser.parse_args()
    ratings = defaultdict(list)
    with args.ratings.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if frame := FRAMES.get(row["frame"].partition("[")[0]):
                ratings[row["verb"], frame].append(float(row["veridicalitynorm"]))
    lines = [f"{verb}\t{frame}\t{fmean(own):.2f}" for (verb, frame), own in sorted(ratings.items())]
    args.output.write_text("\n".join([CREDIT, *lines, ""]), "utf-8")


if __name__ == "__main__":
    main()

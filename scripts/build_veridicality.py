"""Rebuild the shipped table of verbs from the votes of MegaVeridicality."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

from fairseq_drs.text.syntax.signatures import TABLE, Frame

FRAMES = {
    "NP Ved that S": Frame.THAT,
    "NP was Ved that S": Frame.PASSIVE_THAT,
    "NP Ved to VP": Frame.TO,
    "NP Ved NP to VP": Frame.OBJECT_TO,
    "NP was Ved to VP": Frame.PASSIVE_TO,
}
LEAST_ACCEPTABLE = 4.0  # Out of 7. Votes on a sentence that people reject say little.
HEADER = """\
# From MegaVeridicality 2.1 (White, Rudinger, Rawlins and Van Durme 2018), CC BY-SA 4.0.
# A verb, its frame, and the shares of yes and no when it is affirmed and when it is negated."""


def shares(row: dict[str, str]) -> list[str]:
    total = sum(int(row[answer]) for answer in ("yes", "maybe", "no"))
    return [f"{int(row[answer]) / total:.2g}" for answer in ("yes", "no")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    columns = "verb, frame, polarity, yes, maybe, no and acceptability"
    parser.add_argument("votes", type=Path, help=f"a table with the columns {columns}")
    parser.add_argument("--output", type=Path, default=TABLE)
    args = parser.parse_args()
    with args.votes.open(encoding="utf-8", newline="") as file:
        rows = {
            (row["verb"], row["frame"], row["polarity"]): row
            for row in csv.DictReader(file, delimiter="\t")
        }
    # An infinitive was rated with an event and with a state. The more natural of the two counts.
    variants = defaultdict(list)
    for (verb, name, polarity), row in rows.items():
        frame, acceptability = FRAMES.get(name.partition("[")[0]), float(row["acceptability"])
        if frame and polarity == "positive" and acceptability >= LEAST_ACCEPTABLE:
            votes = shares(row) + shares(rows[verb, name, "negative"])
            variants[verb, frame.value].append((acceptability, votes))
    lines = ["\t".join([*key, *max(found)[1]]) for key, found in sorted(variants.items())]
    args.output.write_text("\n".join([HEADER, *lines, ""]), "utf-8")


if __name__ == "__main__":
    main()

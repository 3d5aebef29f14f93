"""The accuracy of `entails` on labelled pairs, and the precision of its verdicts."""

from __future__ import annotations

import argparse
import csv
from collections import Counter
from pathlib import Path

from fairseq_drs import Parser, entails
from fairseq_drs.base.textfiles import read_lines


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("pairs", type=Path, help="a table with premise, hypothesis and label")
    arguments.add_argument("--model")
    arguments.add_argument("--errors", action="store_true", help="print each wrong verdict")
    args = arguments.parse_args()
    rows = list(csv.DictReader(read_lines(args.pairs), delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = list(dict.fromkeys(row[side] for row in rows for side in ("premise", "hypothesis")))
    parses = dict(zip(texts, Parser.load(args.model).parse(texts), strict=True))
    counts: Counter[tuple[str, bool]] = Counter()
    for row in rows:
        found = entails(parses[row["premise"]], parses[row["hypothesis"]])
        counts[found.verdict, right := found.verdict == row["label"]] += 1
        if args.errors and not right:
            print(
                row["label"],
                found.verdict,
                found.reason,
                row["premise"],
                row["hypothesis"],
                sep="\t",
            )
    decided = {key: count for key, count in counts.items() if key[0] != "unknown"}
    accuracy, precision = (
        100 * sum(count for (_, right), count in each.items() if right) / max(sum(each.values()), 1)
        for each in (counts, decided)
    )
    verdicts = sum(decided.values())
    print(f"accuracy {accuracy:.1f} of {len(rows)}, precision {precision:.1f} of {verdicts}")


if __name__ == "__main__":
    main()

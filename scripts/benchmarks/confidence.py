"""How many of a model's clauses are right, at each level of its confidence."""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np

from fairseq_drs import Parser
from fairseq_drs.data import pmb
from fairseq_drs.drs.releases import get_release
from fairseq_drs.scoring.verdicts import verdicts


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gold", type=Path, metavar="GOLD", help="DRSs with their texts")
    arguments.add_argument("--model")
    args = arguments.parse_args()
    texts, golds = zip(*pmb.documents(args.gold), strict=True)
    parser = Parser.load(args.model, notation=golds[0].notation)
    release = get_release(parser.release, parser.notation)
    chances, right = np.array(
        [
            (drs.confidences[place], verdict)
            for drs, gold in zip(parser.parse(texts), golds, strict=True)
            for place, verdict in verdicts(drs, gold, release).items()
        ]
    ).T
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        if (among := (low < chances) & (chances <= high)).any():
            print(f"{low} to {high}: {among.mean():.1%} of all, {right[among].mean():.1%} right")


if __name__ == "__main__":
    main()

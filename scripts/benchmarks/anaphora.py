"""A model's links on GAP's passages, and the time and memory that a long document takes."""

from __future__ import annotations

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from fairseq_drs import Drs, Parser, check
from fairseq_drs.base.textfiles import read_lines


def chain_of(drs: Drs, start: int) -> set[tuple[int, int]]:
    """The spans that links join with the word at this offset."""
    pairs = [{link.anaphor, link.antecedent} for link in drs.links]
    chain = {span for pair in pairs for span in pair if span[0] == start}
    while more := {span for pair in pairs if pair & chain for span in pair} - chain:
        chain |= more
    return chain


def gap(path: Path, model: str | None) -> None:
    rows = list(csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE))
    right, counts = 0, Counter[tuple[bool, bool]]()
    for row, drs in zip(rows, Parser.load(model).stream([r["Text"] for r in rows]), strict=True):
        chain, answers = chain_of(drs, int(row["Pronoun-offset"])), []
        for name in "AB":
            start = int(row[f"{name}-offset"])
            linked = any(first < start + len(row[name]) and start < last for first, last in chain)
            answers.append((linked, row[f"{name}-coref"] == "TRUE"))
        counts.update(answers)
        right += all(linked == wanted for linked, wanted in answers)
    found = counts[True, True]
    precision, recall = (100 * found / (found + counts[e]) for e in ((True, False), (False, True)))
    print(f"both names right in {100 * right / len(rows):.1f}% of {len(rows)} passages")
    print(f"precision {precision:.1f}, recall {recall:.1f}")


def document(words: Sequence[str], flags: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        text, output = Path(folder, "text"), Path(folder, "drs")
        text.write_text(" ".join(words), "utf-8")
        program = Path(sys.executable).with_name("fairseq-drs")
        start = time.perf_counter()
        process = subprocess.Popen([program, "parse", text, "--output", output, *flags])
        _, status, usage = os.wait4(process.pid, 0)
        took = time.perf_counter() - start
        if status:
            sys.exit("fairseq-drs parse failed.")
        faults = len(check(output))
    print(f"{len(words):,} words: {took:.1f} s, {usage.ru_maxrss >> 10:,} MB, {faults} ill-formed")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--gap", type=Path, help="one of GAP's tables")
    arguments.add_argument("--text", type=Path, help="running text of 20,000 words or more")
    arguments.add_argument("--model")
    args = arguments.parse_args()
    for count in (2000, 20_000) if args.text else ():
        words = " ".join(read_lines(args.text)).split()[:count]
        document(words, ["--model", args.model] if args.model else [])
    if args.gap:
        gap(args.gap, args.model)


if __name__ == "__main__":
    main()

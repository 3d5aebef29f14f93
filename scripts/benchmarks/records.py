"""The peak memory of a whole run from a CSV to the events table, for ten times the records."""

from __future__ import annotations

import argparse
import csv
import os
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from fairseq_drs.base.textfiles import read_lines


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text", type=Path, help="running text, with a sentence on each line")
    arguments.add_argument("--records", type=int, default=1000, help="in the shorter run")
    arguments.add_argument("--sentences", type=int, default=2, help="in a record")
    args = arguments.parse_args()
    lines = cycle(filter(None, read_lines(args.text)))
    for count in (args.records, 10 * args.records):
        with tempfile.TemporaryDirectory() as folder:
            texts = [" ".join(islice(lines, args.sentences)) for _ in range(count)]
            with open(table := f"{folder}/records.csv", "w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
            command = [sys.executable, "-m", "fairseq_drs", "parse", table, "--keep", "id"]
            command += ["--format", "events", "--output", f"{folder}/events.csv"]
            start = time.perf_counter()
            *_, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
        words, seconds = sum(len(text.split()) for text in texts), time.perf_counter() - start
        print(f"{count} records, {words} words: {seconds:.0f} s, {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()

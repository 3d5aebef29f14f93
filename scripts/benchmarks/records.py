"""The time and the peak memory of whole runs from a CSV, for ten times the records."""

import argparse
import csv
import os
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from fairseq_drs.base.textfiles import read_lines


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text", type=Path, help="running text, with a sentence on each line")
    arguments.add_argument("--records", type=int, nargs="+", default=[1000, 10000])
    arguments.add_argument("--sentences", type=int, default=2, help="in a record")
    arguments.add_argument("--format", nargs="+", default=["events", "sqlite"])
    args = arguments.parse_args()
    lines = cycle(filter(None, read_lines(args.text)))
    for count in args.records:
        with tempfile.TemporaryDirectory() as folder:
            texts = [" ".join(islice(lines, args.sentences)) for _ in range(count)]
            with open(table := f"{folder}/records.csv", "w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
            words = sum(len(text.split()) for text in texts)
            for name in args.format:
                command = [sys.executable, "-m", "fairseq_drs", "parse", table, "--keep", "id"]
                command += ["--format", name, "--output", f"{folder}/{name}"]
                *_, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
                seconds, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
                size = f"{count} records, {words} words"
                print(f"{name}, {size}: {seconds:.1f} core-seconds, {memory:.0f} MB", flush=True)


if __name__ == "__main__":
    main()

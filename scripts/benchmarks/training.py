"""Time `fairseq-train` here and in another checkout, with the same data, batches and flags.

Any further arguments go to `fairseq-train`. The first updates, which warm up, are not counted.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from fairseq_drs.base.version import PACKAGE

WARM_UP = 2


def documents_a_second(checkout: Path, data: Path, updates: int, flags: Sequence[str]) -> float:
    command = [sys.executable, "-m", "fairseq_cli.train", str(data.resolve())]
    command += ["--user-dir", "fairseq_drs", "--task", "drs_parsing", *flags]
    command += ["--max-update", str(WARM_UP + updates), "--no-save", "--disable-validation"]
    command += ["--log-format", "json", "--log-interval", "1"]
    logged = []
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=checkout, text=True, **pipes) as run:  # type: ignore[call-overload]
        for line in run.stdout:
            if found := re.search(r"train_inner\W+({.*})", line):
                logged.append((time.perf_counter(), float(json.loads(found[1])["bsz"])))
    if run.returncode:
        sys.exit(f"fairseq-train failed in {checkout}: {line}")
    return sum(size for _, size in logged[WARM_UP:]) / (logged[-1][0] - logged[WARM_UP - 1][0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path, help="a binarised folder that both checkouts can open")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--updates", type=int, default=10)
    args, flags = parser.parse_known_args()
    ours = documents_a_second(Path(PACKAGE).parent, args.data, args.updates, flags)
    print(f"this checkout: {ours:.1f} documents a second", flush=True)
    if args.against:
        theirs = documents_a_second(args.against, args.data, args.updates, flags)
        print(f"{args.against}: {theirs:.1f}. This one is {ours / theirs:.2f} times as fast.")


if __name__ == "__main__":
    main()

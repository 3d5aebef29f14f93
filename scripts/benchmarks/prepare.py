"""Time `fairseq-drs prepare` and `fairseq-preprocess` on a release's gold data, repeated."""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fairseq_drs
from fairseq_drs.data import pmb
from fairseq_drs.parsers.sequence.preparation import preprocess_arguments


def measure(program: str, *arguments: str | Path) -> None:
    start = time.perf_counter()
    command = [Path(sys.executable).with_name(program), *arguments]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{program} failed.")
    print(
        f"{program}: {time.perf_counter() - start:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s "
        f"of processor time, {usage.ru_maxrss / 1024:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pmb", type=Path, help="an unpacked release")
    parser.add_argument("--documents", type=int, default=250_000)
    parser.add_argument("--target-units", default="wordpiece")
    args = parser.parse_args()
    original = args.pmb / "en" / "gold"
    with tempfile.TemporaryDirectory() as scratch:
        gold, output = Path(scratch, "en", "gold"), Path(scratch, "data")
        gold.mkdir(parents=True)
        for name in ("dev.txt", "dev.txt.raw"):
            shutil.copyfile(original / name, gold / name)
        documents = [(t, fairseq_drs.dumps(d)) for t, d in pmb.documents(original / "train.txt")]
        with (
            open(gold / "train.txt.raw", "w", encoding="utf-8") as texts,
            open(gold / "train.txt", "w", encoding="utf-8") as drss,
        ):
            for text, drs in itertools.islice(itertools.cycle(documents), args.documents):
                print(text, file=texts)
                drss.write(drs)
        measure("fairseq-drs", "prepare", scratch, output, "--target-units", args.target_units)
        flags = preprocess_arguments(output, ["dev"])
        measure("fairseq-preprocess", "--user-dir", Path(fairseq_drs.__file__).parent, *flags)


if __name__ == "__main__":
    main()

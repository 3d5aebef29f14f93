"""Time the whole `fairseq-drs score` process. Clauses are also timed ten times over, and joined."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import fairseq_drs
from fairseq_drs import Drs


def joined(drss: Sequence[Drs]) -> Drs:
    """Several DRSs of PMB 3.0.0 or later as one, each continuing the one before."""
    clauses = [
        tuple(f if i == 1 or f[0] == '"' else f"{f}_{number}" for i, f in enumerate(clause))
        for number, drs in enumerate(drss)
        for clause in drs.clauses
    ]
    firsts = [f"{drs.clauses[0][0]}_{number}" for number, drs in enumerate(drss)]
    clauses += [(a, "CONTINUATION", b) for a, b in zip(firsts, firsts[1:], strict=False)]
    return Drs(tuple(clauses))


def measure(name: str, files: Sequence[Path], repeats: int, checkout: Path | None = None) -> float:
    command = [sys.executable, "-m", "fairseq_drs", "score", "--json"]
    command += (str(path.resolve()) for path in files)
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        output = subprocess.run(command, capture_output=True, check=True, cwd=checkout).stdout
        seconds.append(time.perf_counter() - start)
    result, median = json.loads(output), statistics.median(seconds)
    print(
        f"{name}: {median:.3f} s for {len(result['documents'])} documents, F1 {result['f1']:.2f}, "
        f"{len(result['ill_formed'])} ill-formed, {len(result['unproven'])} not proven best"
    )
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2, type=Path, metavar="FILE", help="predicted, then gold")
    parser.add_argument("--repeats", type=int, default=5, help="the median of these is shown")
    parser.add_argument("--against", type=Path, help="another checkout, to time on that file")
    args = parser.parse_args()
    once = measure("one file", args.files, args.repeats)
    if args.against:
        measure(str(args.against), args.files, args.repeats, args.against)
    if fairseq_drs.load(args.files[1])[0].notation == "sbn":
        return
    with tempfile.TemporaryDirectory() as scratch:
        copies, long = ([Path(scratch, f"{kind}{i}.txt") for i in (0, 1)] for kind in "cl")
        for path, copy, joins in zip(args.files, copies, long, strict=True):
            copy.write_text((path.read_text("utf-8") + "\n\n") * 10, "utf-8")
            drss = fairseq_drs.load(path)[:500]
            fairseq_drs.dump((joined(drss[i : i + 10]) for i in range(0, len(drss), 10)), joins)
        print(f"  which is {measure('ten copies', copies, args.repeats) / once:.1f} times as long")
        measure("joined in tens", long, min(3, args.repeats))


if __name__ == "__main__":
    main()

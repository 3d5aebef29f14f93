"""The time that `entails` takes for claims against 2,000 words, beside that of parsing those."""

import argparse
import statistics
import time
from itertools import accumulate
from pathlib import Path

from fairseq_drs import Parser, entails
from fairseq_drs.base.textfiles import read_lines

WORDS, CLAIMS = 2000, 20


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text", type=Path, help="running text, with a sentence on each line")
    arguments.add_argument("--model")
    args = arguments.parse_args()
    lines, parser = list(read_lines(args.text)), Parser.load(args.model)
    counts = accumulate(len(line.split()) for line in lines)
    sentences = [line for line, count in zip(lines, counts, strict=True) if count <= WORDS]
    claims = parser.parse(sentences[:: max(len(sentences) // CLAIMS, 1)])
    start = time.perf_counter()
    premise = parser.parse(" ".join(sentences))
    print(f"parsing: {time.perf_counter() - start:.2f} s")
    times, found = [], 0
    for claim in claims:
        start = time.perf_counter()
        found += entails(premise, claim).verdict == "entailment"
        times.append(time.perf_counter() - start)
    print(f"a claim: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")
    print(f"of {len(claims)} of its own sentences, {found} follow")


if __name__ == "__main__":
    main()

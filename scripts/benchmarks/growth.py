"""How each output's time and size grow, from a document of 2,000 words to one of 20,000."""

import argparse
import time
import timeit
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from fairseq_drs import Drs, Parser, render
from fairseq_drs.corpus.formats import DRAWINGS, FORMATS
from fairseq_drs.data.treebanks import read_documents
from fairseq_drs.drs.syntax import syntax_of

LEAST_SECONDS = 0.5  # What takes a millisecond is tried more often, since its time is mostly noise.
VIEWS: dict[str, Callable[[Drs], object]] = {
    "events()": Drs.events,
    "entities()": Drs.entities,
    **{name: partial(render, format=name) for name in FORMATS},
    **{f"{name} --plain": partial(render, format=name, plain=True) for name in DRAWINGS},
}


def measure(view: Callable[[Drs], object], drs: Drs, repeats: int) -> tuple[float, int]:
    """The least seconds, and the characters. Each try starts from the clauses, as for a file."""
    results: deque[object] = deque(maxlen=1)
    timer = timeit.Timer(
        lambda: results.append(view(replace(drs))), syntax_of.cache_clear, time.process_time
    )
    tries = timer.repeat(repeats, number=1)
    while sum(tries) < LEAST_SECONDS:
        tries.append(timer.timeit(number=1))
    return min(tries), len(results[0]) if isinstance(results[0], str) else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="CoNLL-U of 20,000 words or more")
    parser.add_argument("--model", default="en-small")
    parser.add_argument("--notation", choices=("clauses", "sbn"))
    parser.add_argument("--repeats", type=int, default=2)
    args = parser.parse_args()
    words = " ".join(read_documents(args.treebank)).split()
    model = Parser.load(args.model, notation=args.notation)
    short, long = (model.parse(" ".join(words[:count])) for count in (2000, 20_000))
    print(f"{len(short.clauses):,} and {len(long.clauses):,} clauses")
    for name, view in VIEWS.items():
        (before, small), (after, large) = (measure(view, d, args.repeats) for d in (short, long))
        size = f"; {large:,} characters, {large / small:.1f} times" if small else ""
        print(f"{name}: {after:.2f} s, {after / before:.1f} times{size}", flush=True)


if __name__ == "__main__":
    main()

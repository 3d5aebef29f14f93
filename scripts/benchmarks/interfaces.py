"""Time each way into the default model on the same articles, against `Parser.parse` alone."""

import argparse
import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import spacy

from fairseq_drs import Parser, render
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.corpus.formats import FORMATS

SENTENCES = 12  # In an article.


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def as_process(articles: list[str], *flags: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "articles.txt")).write_text("\n".join(articles), "utf-8")
        command = [sys.executable, "-m", "fairseq_drs", "parse", str(path), *flags]
        return seconds(lambda: subprocess.run([*command, "-o", f"{folder}/out"], check=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="sentences, one a line")
    parser.add_argument("--articles", type=int, default=40, help="for the whole processes")
    args = parser.parse_args()
    lines = read_lines(args.text)
    articles = [" ".join(islice(lines, SENTENCES)) for _ in range(args.articles)]
    print(f"{sum(len(each.split()) for each in articles):,} words in all")
    for jobs in ("1", "2"):
        took = as_process(articles, "--format", "events", "--jobs", jobs)
        print(f"parse --format events --jobs {jobs}: {took:.1f} s")
    model, nlp, few = Parser.load(), spacy.blank("en"), articles[:3]
    nlp.add_pipe("fairseq_drs")
    list(nlp.pipe(few))
    model.parse(few)
    parsing = min(seconds(lambda: model.parse(few)) for _ in range(3))
    print(f"the spaCy component adds {seconds(lambda: list(nlp.pipe(few))) / parsing - 1:.0%}")
    for name in FORMATS:
        render(model.parse("Tom is here."), name)
        parses = model.parse(few)  # Each format starts without the others' analyses.
        took = seconds(lambda: [render(drs, name) for drs in parses])  # noqa: B023
        print(f"--format {name} adds {took / parsing:.0%}", flush=True)


if __name__ == "__main__":
    main()

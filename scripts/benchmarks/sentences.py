"""How many sentences of a treebank are cut exactly, when its paragraphs are given as text."""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.text.pieces import sentence_spans

_PUNCTUATED = re.compile(r"[.?!…][\"'”’»)\]]*$")


class Cuts(NamedTuple):
    gold: int
    predicted: int
    exact: int


def paragraphs_of(path: Path) -> Iterator[list[str]]:
    sentences: list[str] = []
    for line in read_lines(path):
        if line.startswith(("# newpar", "# newdoc")) and sentences:
            yield sentences
            sentences = []
        elif line.startswith("# text = "):
            sentences.append(line.removeprefix("# text = "))
    yield sentences


def measure(path: Path, language: str = "en", show: bool = False) -> Cuts:
    """Only sentences that end in punctuation count, on either side."""
    totals = Counter[str]()
    for sentences in paragraphs_of(path):
        text = " ".join(sentences)
        ends = accumulate(len(sentence) + 1 for sentence in sentences)
        spans = [(end - len(each) - 1, end - 1) for each, end in zip(sentences, ends, strict=True)]
        gold, predicted = (
            {span for span in each if _PUNCTUATED.search(text[slice(*span)])}
            for each in (spans, sentence_spans(text, language))
        )
        totals.update(gold=len(gold), predicted=len(predicted), exact=len(gold & predicted))
        for start, end in sorted(gold - predicted) if show else ():
            print(f"{text[max(0, start - 25) : start]}[[{text[start:end]}]]{text[end : end + 25]}")
    return Cuts(**totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, metavar="CONLLU")
    parser.add_argument("--show", action="store_true", help="list the sentences that are missed")
    args = parser.parse_args()
    gold, predicted, exact = measure(args.treebank, show=args.show)
    print(f"{exact} of {gold}: recall {exact / gold:.1%}, precision {exact / predicted:.1%}")


if __name__ == "__main__":
    main()

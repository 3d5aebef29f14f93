"""Count the sentences of a treebank whose DRS differs between alone and in a batch."""

import argparse
from pathlib import Path
from random import Random

from fairseq_drs import Parser
from fairseq_drs.data.treebanks import read_trees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="CoNLL-U")
    parser.add_argument("--model", nargs="+", default=["en", "en-small", "multilingual"])
    parser.add_argument("--sentences", type=int, default=400, help="how many to draw")
    args = parser.parse_args()
    texts = Random(1).sample([text for _, text, _ in read_trees(args.treebank)], args.sentences)
    for name in args.model:
        model = Parser.load(name)
        pairs = list(zip(model.parse(texts), map(model.parse, texts), strict=True))
        differing = sum(together != alone for together, alone in pairs)
        gap = max(abs((a.confidence or 0) - (b.confidence or 0)) for a, b in pairs)
        print(f"{name}: {differing} of {len(texts)} differ; confidences by at most {gap:.1e}")


if __name__ == "__main__":
    main()

"""The accuracy of a model's dependency trees, against a treebank's sentences given as text."""

import argparse
from collections import Counter
from pathlib import Path

from fairseq_drs import Parser
from fairseq_drs.data.treebanks import ROOT, read_trees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="in CoNLL-U")
    parser.add_argument("--model", default="en-small")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--sentences", type=int, help="only this many, evenly spread")
    args = parser.parse_args()
    trees = list(read_trees(args.treebank))
    trees = trees[:: max(len(trees) // (args.sentences or len(trees)), 1)][: args.sentences]
    model, right = Parser.load(args.model, lang=args.lang, anaphora=False), Counter[str]()
    for drs, (*_, gold) in zip(model.parse([text for _, text, _ in trees]), trees, strict=True):
        # A word that we tokenise otherwise counts as wrong. Punctuation does not count.
        ours = {(word.start, word.end): word for word in drs.words}
        for word in (each for each in gold if each.tag != "PUNCT"):
            right["words"] += 1
            if found := ours.get((word.start, word.end)):
                head = None if found.head is None else drs.words[found.head].start
                has_head = head == (None if word.head == ROOT else gold[word.head].start)
                right["heads"] += has_head
                relations = {each.relation.partition(":")[0] for each in (found, word)}
                right["relations"] += has_head and len(relations) == 1
                right["tags"] += found.tag == word.tag
                right["lemmas"] += found.lemma.lower() == word.lemma.lower()
    words = right.pop("words")
    print(
        f"{words} words:", ", ".join(f"{name} {100 * n / words:.1f}" for name, n in right.items())
    )


if __name__ == "__main__":
    main()

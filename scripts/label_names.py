"""Write a table of a treebank's names with their kinds, as a public tagger labels them.

The tagger knows names by their capitals, so it reads each proper noun of the tree with one.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import transformers

from fairseq_drs.base.outputs import write_lines
from fairseq_drs.data.names import KINDS
from fairseq_drs.data.treebanks import TreebankWord, read_trees

_BATCH = 16


def as_read(text: str, word: TreebankWord) -> str:
    """A word as the tagger reads it. A long one in capitals is no abbreviation."""
    form = text[word.start : word.end]
    if word.tag != "PROPN":
        return form or word.lemma
    return form.capitalize() if form.islower() or (form.isupper() and len(form) > 5) else form


def names_of(tags: Sequence[str], words: Sequence[TreebankWord]) -> Iterator[tuple[list[int], str]]:
    """The words and the kind of each name, from tags like ``B-PER``.

    A name has a proper noun, and its words hang together in the tree. A proper noun that is in
    no name, as that of a file or a day is, has the kind ``other``.
    """
    starts = [
        place
        for place, tag in enumerate(tags)
        if not place or not tag.startswith("I-") or tags[place - 1] == "O"
    ]
    for first, stop in zip(starts, [*starts[1:], len(tags)], strict=True):
        span = range(first, stop)
        proper = [place for place in span if words[place].tag == "PROPN"]
        tops = [p for p in span if words[p].head not in span and words[p].tag != "PUNCT"]
        if proper and len(tops) == 1:
            yield list(span), KINDS.get(tags[proper[-1]][2:].lower(), "other")


def rows(treebank: Path, tagger: str) -> Iterator[str]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(tagger)
    model = transformers.AutoModelForTokenClassification.from_pretrained(tagger)
    model.requires_grad_(False)
    trees = [tree for tree in read_trees(treebank) if any(w.tag == "PROPN" for w in tree[2])]
    trees.sort(key=lambda tree: len(tree[2]))
    yield "sent_id\ttokens\tkind"
    for _, numbered in groupby(enumerate(trees), lambda each: each[0] // _BATCH):
        batch = [tree for _, tree in numbered]
        forms = [[as_read(text, word) for word in words] for _, text, words in batch]
        pieces = tokenizer(
            forms, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        best = model(**pieces).logits.argmax(2).tolist()
        for row, (name, _, words) in enumerate(batch):
            spans = (pieces.word_to_tokens(row, place) for place in range(len(words)))
            tags = [model.config.id2label[best[row][each.start]] if each else "O" for each in spans]
            for places, kind in names_of(tags, words):
                yield f"{name}\t{','.join(str(place + 1) for place in places)}\t{kind}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, help="an English treebank in CoNLL-U")
    parser.add_argument("output", type=Path)
    parser.add_argument("--tagger", default="dslim/bert-base-NER", help="with CoNLL 2003's tags")
    args = parser.parse_args()
    write_lines(args.output, rows(args.trees, args.tagger))


if __name__ == "__main__":
    main()

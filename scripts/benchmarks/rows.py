"""How many rows of the events table are right, by their confidence, against a table of arguments.

A row is right if its participant has the head of an argument of its verb, and a role that fits.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fairseq_drs import Drs, Parser
from fairseq_drs.parsers.pointer.training.added import Tree
from fairseq_drs.parsers.pointer.training.additions import labelled_trees
from fairseq_drs.parsers.pointer.training.trees import roles
from fairseq_drs.parsers.pointer.training.trees.syntax import Syntax
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize


def judged(drs: Drs, tree: Tree) -> Iterator[tuple[float, bool]]:
    text = drs.text or ""
    segment = Segment.whole(tokenize(text, "en").readable)
    syntax, verbs = Syntax(tree, segment), {span[0]: n for n, span in enumerate(segment.spans)}
    for event in drs.events():
        arguments = syntax.frames.get(verbs.get(event.start or 0, -1))
        for role, members in event.participants.items() if arguments is not None else ():
            for member, chance in zip(members, event.confidences[role], strict=True):
                start = text.find(member.phrase)
                spans = [m[1:] for m in member.mentions] or [(start, start + len(member.phrase))]
                fitting = (
                    roles.of_argument(syntax, each)
                    for each in arguments or ()
                    if any(first <= segment.spans[each.head][0] < last for first, last in spans)
                )
                yield chance or 0, any(each == roles.ONWARD or role in each for each in fitting)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("trees", type=Path, help="a treebank, as CoNLL-U")
    arguments.add_argument("labels", type=Path, help="the table of its verbs' arguments")
    arguments.add_argument("--model")
    args = arguments.parse_args()
    ((_, trees),) = labelled_trees([args.trees], [args.labels])
    texts, framed = zip(*((text, tree) for text, tree in trees if tree.arguments), strict=True)
    parses = Parser.load(args.model).parse(texts)
    rows = [row for each in zip(parses, framed, strict=True) for row in judged(*each)]
    chances, right = np.array(rows).T
    for name, among in (("over 0.9", chances > 0.9), ("the rest", chances <= 0.9)):
        print(f"{name}: {among.sum()} rows, {right[among].mean():.1%} right")


if __name__ == "__main__":
    main()

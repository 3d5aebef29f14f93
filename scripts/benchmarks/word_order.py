"""How often a transitive verb's subject and object get their roles the right way round.

It takes each active verb of a treebank whose subject and object are nouns, names or pronouns.
The two are right if the subject is the doer and the object is not, and else swapped or neither.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairseq_drs import Drs, Parser
from fairseq_drs.data.treebanks import TreebankWord, read_trees

DOERS = {"Agent", "Causer", "Pivot"}


def verdict(subject: set[str], object: set[str]) -> str:
    """Who likes and who pleases are both subjects, so a tree cannot judge those two roles."""
    if subject | object == {"Experiencer", "Stimulus"}:
        return "not judged"
    one, other = (bool(each & DOERS) * 2 or "Experiencer" in each for each in (subject, object))
    if not subject or not object or one == other:
        return "neither"
    return "right" if one > other else "swapped"


def refers(token: TreebankWord) -> bool:
    """A relative or reflexive pronoun may have no node."""
    empty = "Rel" in token.features or "Reflex" in token.features
    return token.tag in ("NOUN", "PROPN", "PRON") and not empty


def judged(drs: Drs, tokens: Sequence[TreebankWord]) -> Iterator[tuple[str, str]]:
    def roles(verb: TreebankWord, noun: TreebankWord) -> set[str]:
        return {
            role
            for event in events
            if (event.start or 0) <= verb.start < (event.end or 0)
            for role, members in event.participants.items()
            if any(m.start <= noun.start < m.end for each in members for m in each.mentions)
        }

    events = drs.events()
    for place, verb in enumerate(tokens):
        own = {e.relation: e for e in tokens if e.head == place and refers(e)}
        if verb.tag == "VERB" and {"nsubj", "obj"} <= own.keys():
            order = "object first" if own["obj"].start < own["nsubj"].start else "subject first"
            yield order, verdict(roles(verb, own["nsubj"]), roles(verb, own["obj"]))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("trees", type=Path, help="a treebank, as CoNLL-U")
    arguments.add_argument("--lang", default="de")
    arguments.add_argument("--model")
    args = arguments.parse_args()
    trees = [each for each in read_trees(args.trees) if any(t.relation == "obj" for t in each[2])]
    parses = Parser.load(args.model, lang=args.lang).parse([text for _, text, _ in trees])
    pairs = zip(parses, (tokens for *_, tokens in trees), strict=True)
    counts = Counter(each for pair in pairs for each in judged(*pair))
    for order in ("subject first", "object first"):
        own = {name: counts[order, name] for name in ("right", "swapped", "neither")}
        print(f"{order}, of {sum(own.values())}:", ", ".join(f"{n} {k}" for k, n in own.items()))


if __name__ == "__main__":
    main()

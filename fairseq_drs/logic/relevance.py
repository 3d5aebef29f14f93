"""The sentences of a long premise that bear on a claim. To leave the others out is always sound."""

import math
from collections import Counter, defaultdict

from fairseq_drs.logic import knowledge
from fairseq_drs.logic.index import VAGUE, Index

_KEPT = 6  # Sentences, beside two for each of the claim's.


def focus(premise: Index, claim: Index) -> None:
    """Keep the premise's sentences that share the claim's rarest words or entities."""
    count = _KEPT + 2 * len(claim.sentences)
    if len(premise.sentences) <= count or not premise.is_worded:
        return
    wanted = {word for name in claim.concepts for word in _words(claim, name)}
    concepts = {
        each
        for index in (premise, claim)
        for sense_words in index.concepts.values()
        for each in sense_words
    }
    implied = defaultdict(set)
    for one, other, _ in knowledge.implications(concepts):
        implied[one.lemma].add(other.lemma)
    found: dict[int, set[str]] = defaultdict(set)
    for name in premise.concepts:
        sense_words = {
            each for word in _words(premise, name) for each in (word, *implied[word])
        } & wanted
        for start, _ in premise.spans[name]:
            found[premise.sentence_at(start)] |= sense_words
    uses = Counter(word for words in found.values() for word in words)
    worth = {
        n: sum(1 / math.sqrt(uses[word]) for word in sorted(words)) for n, words in found.items()
    }
    kept = set(sorted(worth, key=lambda number: -worth[number])[:count])
    premise.sentences = [words for words in premise.sentences if words[0].sentence in kept]

    def is_kept(name: str) -> bool:
        return any(premise.sentence_at(start) in kept for start, _ in premise.spans[name])

    top, names = premise.reading.top, set(filter(is_kept, premise.live()))
    top.atoms = [atom for atom in top.atoms if names.issuperset(atom.referents)]
    top.complexes = [
        each
        for each in top.complexes
        if any(not names.isdisjoint(s.referents) for inner in each.scopes for s in inner.walk())
    ]
    premise.rewrite(lambda atom: [atom])


def _words(index: Index, name: str) -> set[str]:
    names = (word for each in index.targets(name, "Name") for word in each[1:-1].lower().split("~"))
    return {*names, *(each.lemma for each in index.concepts[name] if str(each) not in VAGUE)}

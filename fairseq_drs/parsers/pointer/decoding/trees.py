"""From the network's scores for heads, relations and tags to the words of a sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.pointer.traits import SUBTYPE, SUBTYPES, TRAITS, columns_of
from fairseq_drs.text.lemmas import lemma_of
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.words import Word

_TAGS = np.array(TRAITS["tag"][1:])
# The network has one class for all of the rarer relations.
_RELATIONS = np.array([name or "dep" for name in TRAITS["relation"]])
# (relations, subtypes): the whole name of each pair, which is empty if there is no such pair.
_SUBTYPED = np.array(
    [
        [relation, *(f"{relation}:{name}" * (relation in SUBTYPES[name]) for name in SUBTYPES)]
        for relation in _RELATIONS.tolist()
    ],
    object,
)
_SUBTYPED[_SUBTYPED == "dep:orphan"] = "orphan"
_PENALTY = 1e6  # For each root, so that the best tree has only one (Stanojević and Cohen 2021).


class Tree(NamedTuple):
    """One sentence's tree. The root has the number of words as its head."""

    heads: list[int]
    relations: list[str]
    tags: list[str]


def trees_of(head_scores: np.ndarray, scores: np.ndarray, traits: Sequence[str]) -> list[Tree]:
    """Scores (batch, words + 1, words + 1) for heads and (batch, words + 1, classes) for traits."""
    columns = columns_of(tuple(traits))
    tags = _TAGS[scores[:, :-1, columns["tag"]][..., 1:].argmax(2)].tolist()
    relations = np.where(_RELATIONS == "root", -np.inf, scores[:, :-1, columns["relation"]])
    best, subtypes = relations.argmax(2), 0
    if SUBTYPE in columns:
        possible = _SUBTYPED.astype(bool)[best]
        subtypes = np.where(possible, scores[:, :-1, columns[SUBTYPE]], -np.inf).argmax(2)
    trees = list(map(Tree, map(best_heads, head_scores), _SUBTYPED[best, subtypes].tolist(), tags))
    for tree in trees:
        tree.relations[tree.heads.index(len(tree.heads))] = "root"
    return trees


def best_heads(scores: np.ndarray) -> list[int]:
    """The heads of the best tree with one root. The last column scores each word as the root."""
    end = len(scores) - 1
    heads: list[int] = scores[:end].argmax(1).tolist()
    if heads.count(end) == 1 and not _cycle(heads):
        return heads
    scores = scores.astype(float)
    np.fill_diagonal(scores, -np.inf)
    # The penalty puts every word in some cycle, so the search is far quicker without it.
    if heads.count(end) <= 1 and (heads := _chu_liu_edmonds(scores)).count(end) == 1:
        return heads
    scores[:, end] -= _PENALTY
    return _chu_liu_edmonds(scores)


def _cycle(heads: Sequence[int]) -> list[int]:
    """The words of some cycle, if there is one."""
    visitors = [-1] * len(heads)
    for start in range(len(heads)):
        path, word = [], start
        while word < len(heads) and visitors[word] < 0:
            visitors[word] = start
            path.append(word)
            word = heads[word]
        if word < len(heads) and visitors[word] == start:
            return path[path.index(word) :]
    return []


def _chu_liu_edmonds(scores: np.ndarray) -> list[int]:
    """Contracts a cycle of best heads into the first node of a smaller problem, and solves that."""
    heads = scores[:-1].argmax(1)
    if not (cycle := _cycle(heads.tolist())):
        return list(heads.tolist())
    rest = np.delete(np.arange(len(scores)), cycle)
    leaving = scores[cycle][:, rest] - scores[cycle, heads[cycle]][:, None]
    entering = scores[:, cycle][rest]
    smaller = np.full((len(rest) + 1,) * 2, -np.inf)
    smaller[0, 1:], smaller[1:, 0] = leaving.max(0), entering.max(1)
    smaller[1:, 1:] = scores[np.ix_(rest, rest)]
    outside, *others = _chu_liu_edmonds(smaller)
    for row, head in enumerate(others):
        heads[rest[row]] = rest[head - 1] if head else cycle[entering[row].argmax()]
    heads[cycle[leaving[:, outside - 1].argmax()]] = rest[outside - 1]
    return list(heads.tolist())


def words_of(text: str, segment: Segment, tree: Tree, first: int) -> Iterator[Word]:
    """A sentence's words with their tree. `first` is the index of its first in the document."""
    forms, spans = list(segment.words), list(segment.spans)
    for place, form in enumerate(forms[1:] if segment.language == "en" else (), 1):
        # Our tokeniser gives "didn" and "'t", where Universal Dependencies has "did" and "n't".
        start, cut = spans[place - 1]
        if form.lower() == "'t" and cut - start > 1 and text[cut - 1] in "nN":
            forms[place - 1 : place + 1] = forms[place - 1][:-1], "n't"
            spans[place - 1 : place + 1] = (start, cut - 1), (cut - 1, spans[place][1])
    for form, (start, end), head, relation, tag in zip(forms, spans, *tree, strict=True):
        lemma = text[start:end] if tag == "PROPN" else lemma_of(form, tag, segment.language)
        above = first + head if head < len(forms) else None
        yield Word(text[start:end], start, end, lemma, tag, above, relation)

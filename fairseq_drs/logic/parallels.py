"""One reading for two sentences of one structure, such as a sentence and its denial.

A parser may link the same words differently in each, and then nothing would follow.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, product
from typing import NamedTuple

from fairseq_drs.drs.clauses import Span
from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.likeness import PREPOSITION
from fairseq_drs.logic.scopes import Atom

_WORD = re.compile(r"\w+(?:-\w+)*?(?=n['’]t\b)|n['’]t\b|['’]?\w+(?:-\w+)*|[,;:]")
_LIGHT = frozenset("a an the some no not n't n’t do does did".split())
_BE = frozenset("is are was were".split())
_LONGEST = 60  # In words.
_MOST_PAIRS = 400  # Of sentences.


class _Word(NamedTuple):
    text: str
    span: Span
    referents: list[str]  # Those whose concepts start at it, but for times.


def share_readings(premise: Index, hypothesis: Index) -> None:
    """The hypothesis takes the premise's concepts and roles for the words that they share."""
    there = any(index.text.lower().startswith("there ") for index in (premise, hypothesis))
    done: set[Span] = set()
    pairs = product(_sentences(premise, there), _sentences(hypothesis, there))
    for theirs, ours in islice(pairs, _MOST_PAIRS):
        if ours[0].span not in done and (aligned := _aligned(premise, theirs, hypothesis, ours)):
            done.add(ours[0].span)
            _take_over(premise, hypothesis, aligned)


def _sentences(index: Index, there: bool) -> Iterator[list[_Word]]:
    """Beside "there is a man singing", the "is" of "a man is singing" does not count."""
    starting = defaultdict(list)
    for name in index.concepts:
        if not index.is_a(name, TIME):
            for start, _ in index.spans[name]:
                starting[start].append(name)
    for start, end in index.sentences:
        found = [
            _Word(word[0].lower(), word.span(), starting[word.start()])
            for word in _WORD.finditer(index.text, start, end)
            if word[0].lower() not in _LIGHT or starting[word.start()]
        ]
        if len(found) > 2 and found[0].text == "there" and found[1].text in _BE:
            found = found[2:]
        words = [
            word
            for word, following in zip(found, [*found[1:], *found[-1:]], strict=True)
            if not (there and word.text in _BE and following.text.endswith("ing"))
        ]
        if 1 < len(words) <= _LONGEST:
            yield words


def _aligned(
    premise: Index, theirs: list[_Word], hypothesis: Index, ours: list[_Word]
) -> list[tuple[_Word, _Word]]:
    """Nothing, unless they differ only in modifiers, in one word, or in a last phrase."""

    def kinds(index: Index, words: list[_Word]) -> list[set[str]]:
        return [set(map(index.pos, word.referents)) for word in words]

    found: list[tuple[_Word, _Word]] = []
    replaced = 0
    matcher = SequenceMatcher(None, [w.text for w in theirs], [w.text for w in ours], False)
    for change, a, b, c, d in matcher.get_opcodes():
        one, other = kinds(premise, theirs[a:b]), kinds(hypothesis, ours[c:d])
        added = theirs[a:b] + ours[c:d]
        last = change != "replace" and (b, d) == (len(theirs), len(ours))
        swapped = one == other and len(one) == 1 and one[0] and not replaced
        # "Is eaten" and "is eating" have other roles.
        if change == "equal" or (swapped and len({w.text.endswith("ing") for w in added}) == 1):
            replaced += change != "equal"
            found += zip(theirs[a:b], ours[c:d], strict=True)
        elif not all(each and each <= {"a", "r"} for each in one + other):
            if not (last and PREPOSITION.fullmatch(added[0].text)):
                return []
    return found if len(found) > 1 + replaced else []


def _take_over(premise: Index, hypothesis: Index, aligned: list[tuple[_Word, _Word]]) -> None:
    ends = {one.span[1]: other.span[1] for one, other in aligned if one.text == other.text}
    counterparts: dict[str, str] = {}
    changes: dict[Atom, list[Atom]] = {}
    for theirs, ours in aligned:
        for one, other in _paired(premise, theirs, hypothesis, ours):
            counterparts.setdefault(one, other)
            # A concept like "climb_up" has more words, which both must have.
            end, spans = ends.get(premise.spans[one][0][1]), hypothesis.spans[other]
            whole = spans[0][0] == ours.span[0] and spans[0][1] in ends.values()
            single = len(premise.concepts[one]) == len(hypothesis.concepts[other]) == 1
            if theirs.text == ours.text and end and whole and single:
                spans[0] = spans[0][0], max(end, ours.span[1])
                own = Atom(str(hypothesis.concept(other)), (other,))
                changes[own] = [own._replace(label=str(premise.concept(one)))]
    wanted = _links(premise, counterparts)
    had = _links(hypothesis, {name: name for name in counterparts.values()})
    for pair, atoms in had.items():
        changes |= {atom: wanted.get(pair, []) for atom in atoms}
    hypothesis.add(
        atom
        for pair in wanted
        if pair not in had and hypothesis.are_in_reach(pair)
        for atom in wanted[pair]
    )
    hypothesis.rewrite(lambda atom: changes.get(atom, [atom]))


def _paired(
    premise: Index, theirs: _Word, hypothesis: Index, ours: _Word
) -> Iterator[tuple[str, str]]:
    if len(theirs.referents) == len(ours.referents) == 1:
        yield theirs.referents[0], ours.referents[0]
        return
    for one, other in product(theirs.referents, ours.referents):
        if premise.lemma(one) == hypothesis.lemma(other):
            yield one, other


def _links(index: Index, names: dict[str, str]) -> dict[frozenset[str], list[Atom]]:
    """The roles among these referents, under their new names. An identity may be denied."""
    found = defaultdict(list)
    for name, new in names.items():
        for role, other in index.roles(name):
            if other in names and role not in ("EQU", "NEQ"):
                found[frozenset((new, names[other]))].append(Atom(role, (new, names[other])))
    return found

"""One reading for two sentences of one structure, such as a sentence and its denial.

A parser may link the same words differently in each, and then nothing would follow.
"""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, product
from typing import NamedTuple

from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_lists import WordClass as Is
from fairseq_drs.text.words import Word

_LONGEST = 60  # In words.
_MOST_PAIRS = 400  # Of sentences.


class _Said(NamedTuple):
    word: Word
    referents: list[str]  # Those whose concepts start at it, but for times.


def share_readings(premise: Index, hypothesis: Index) -> None:
    """The hypothesis takes the premise's concepts and roles for the words that they share."""
    there = any(index.text.word_at(0).is_a(Is.THERE) for index in (premise, hypothesis))
    done: set[Span] = set()
    pairs = product(_sentences(premise, there), _sentences(hypothesis, there))
    for theirs, ours in islice(pairs, _MOST_PAIRS):
        if ours[0].word.span not in done and (
            aligned := _aligned(premise, theirs, hypothesis, ours)
        ):
            done.add(ours[0].word.span)
            _take_over(premise, hypothesis, aligned)


def _sentences(index: Index, there: bool) -> Iterator[list[_Said]]:
    """Beside "there is a man singing", the "is" of "a man is singing" does not count."""
    starting = defaultdict(list)
    for name in index.concepts:
        if not index.is_a(name, TIME):
            for start, _ in index.spans[name]:
                starting[start].append(name)
    for sentence in index.text.sentences:
        words = [word for word in sentence if not word.is_mark or word.form in tuple(",;:")]
        words = [word for word in words if not word.is_a(Is.LIGHT) or starting[word.span[0]]]
        if len(words) > 2 and words[0].is_a(Is.THERE) and words[1].is_a(Is.FINITE_BE):
            words = words[2:]
        found = [
            _Said(word, starting[word.span[0]])
            for word, following in zip(words, [*words[1:], *words[-1:]], strict=True)
            if not (there and word.is_a(Is.FINITE_BE) and following.is_progressive)
        ]
        if 1 < len(found) <= _LONGEST:
            yield found


def _aligned(
    premise: Index, theirs: list[_Said], hypothesis: Index, ours: list[_Said]
) -> list[tuple[_Said, _Said]]:
    """Nothing, unless they differ only in modifiers, in one word, or in a last phrase."""

    def kinds(index: Index, words: list[_Said]) -> list[set[str]]:
        return [set(map(index.pos, word.referents)) for word in words]

    found: list[tuple[_Said, _Said]] = []
    replaced = 0
    matcher = SequenceMatcher(
        None, [w.word.form for w in theirs], [w.word.form for w in ours], False
    )
    for change, a, b, c, d in matcher.get_opcodes():
        one, other = kinds(premise, theirs[a:b]), kinds(hypothesis, ours[c:d])
        added = theirs[a:b] + ours[c:d]
        last = change != "replace" and (b, d) == (len(theirs), len(ours))
        swapped = one == other and len(one) == 1 and one[0] and not replaced
        swapped = swapped and premise.text.lists(Is.PROGRESSIVE_ENDING)
        # "Is eaten" and "is eating" have other roles.
        if change == "equal" or (swapped and len({w.word.is_progressive for w in added}) == 1):
            replaced += change != "equal"
            found += zip(theirs[a:b], ours[c:d], strict=True)
        elif not all(each and each <= {"a", "r"} for each in one + other):
            if not (last and added[0].word.is_a(Is.PREPOSITION)):
                return []
    return found if len(found) > 1 + replaced else []


def _take_over(premise: Index, hypothesis: Index, aligned: list[tuple[_Said, _Said]]) -> None:
    ends = {a.word.span[1]: b.word.span[1] for a, b in aligned if a.word.form == b.word.form}
    counterparts: dict[str, str] = {}
    changes: dict[Atom, list[Atom]] = {}
    for theirs, ours in aligned:
        for one, other in _paired(premise, theirs, hypothesis, ours):
            counterparts.setdefault(one, other)
            # A concept like "climb_up" has more words, which both must have.
            end, spans = ends.get(premise.spans[one][0][1]), hypothesis.spans[other]
            whole = spans[0][0] == ours.word.span[0] and spans[0][1] in ends.values()
            single = len(premise.concepts[one]) == len(hypothesis.concepts[other]) == 1
            if theirs.word.form == ours.word.form and end and whole and single:
                spans[0] = spans[0][0], max(end, ours.word.span[1])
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
    premise: Index, theirs: _Said, hypothesis: Index, ours: _Said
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

"""The referents that a premise and a hypothesis have in common."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import takewhile

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.word_lists import WordClass as Is


def definite_subjects(index: Index) -> dict[str, str]:
    """Each sentence's first referent with the rest of its phrase, if that starts with "the"."""
    tenses = sorted(
        start for n in index.concepts if index.is_a(n, TIME) for start, _ in index.spans[n]
    )
    nouns = sorted(
        (start, index.sources(name, "Role")[:1] or [name])
        for name in index.concepts
        if index.pos(name) == "n"
        for start, _ in index.spans[name]
    )
    found = {}
    for words in index.text.sentences:
        start, place = words[0].span[1], bisect_left(tenses, words[0].span[1])
        if not words[0].is_a(Is.DEFINITE_ARTICLE) or place == len(tenses):
            continue
        before = index.text.words_in(start, end := tenses[place])
        phrase = list(takewhile(lambda word: not word.is_a(Is.FINITE_BE, Is.AUXILIARY), before))
        # The head is what the predicate is about.
        for _, (name,) in nouns[bisect_left(nouns, (start,)) : bisect_left(nouns, (end,))]:
            if any((index.start(each) or 0) >= end for each in index.neighbours(name)):
                if phrase and end < words[-1].span[1] and not phrase[-1].is_a(Is.RELATIVE, Is.AND):
                    found[name] = " ".join(word.form for word in phrase)
                break
    return found


def shared(sides: Sequence[Index], subjects: Sequence[Mapping[str, str]]) -> list[dict[str, str]]:
    """For each of the two, constants for the referents that must be one and the same.

    A name always means one individual, and so does a description that is repeated. The hypothesis'
    "the man" is also the premise's "a tall man", if that is the only man there.
    """
    premise, hypothesis = sides
    repeated = set(subjects[0].values()) & set(subjects[1].values())
    fixed: list[dict[str, str]] = [{}, {}]
    constants: dict[tuple[str, ...], str] = {}
    for index, phrases, own in zip(sides, subjects, fixed, strict=True):
        for name in index.reading.top.referents:
            key = _description(index, name)
            if phrases.get(name) in repeated and key[:1] != ("named",):
                key = (phrases[name],)
            if key:
                own[name] = constants.setdefault(key, f"the_{len(constants) + 1}")
    known, nouns = set(fixed[0].values()), premise.by_lemma()
    for name, constant in list(fixed[1].items()):
        if constant not in known and not hypothesis.targets(name, "Name"):
            found = [each for c in hypothesis.concepts[name] for each, _ in nouns.get(c[:2], ())]
            things = {fixed[0].get(each, each): each for each in found}
            if len(things) == 1 and premise.reading.homes[found[0]] is premise.reading.top:
                fixed[1][name] = fixed[0].setdefault(found[0], constant)
            else:
                del fixed[1][name]
    return fixed


def _names(index: Index, name: str) -> list[str]:
    return [each for each in index.targets(name, "Name") if each != '"?"']


def _description(index: Index, name: str) -> tuple[str, ...]:
    if names := _names(index, name):
        return ("named", max(names, key=len))
    if name not in index.reading.definites or index.pos(name) != "n":
        return ()
    parts = [each for each in index.neighbours(name) if each in index.reading.definites]
    owners = [(index.targets(each, "Name") or [index.lemma(each)])[0] for each in parts]
    values = [other for _, other in index.roles(name) if is_constant(other)]
    return (index.lemma(name), *sorted(owners + values))


def classes_of_names(index: Index) -> list[Atom]:
    """That Tom is male is the parser's guess, which the hypothesis does not claim."""
    found = []
    for name in index.reading.top.referents:
        if names := _names(index, name):
            spelled = index.value_spans[name, names[0]]
            guessed = (
                index.concepts.get(name, [])[:1]
                if index.spans[name][:1] == spelled[:1] and spelled
                else []
            )
            found += [Atom("Name", (name, each)) for each in names]
            found += [Atom(str(concept), (name,)) for concept in guessed]
    return found

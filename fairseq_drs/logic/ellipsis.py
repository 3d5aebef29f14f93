"""Restores an elided verb phrase, where the text has only one that it can be."""

from collections.abc import Collection

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import NOW, TIME, Index
from fairseq_drs.logic.rewriting import own_phrase
from fairseq_drs.logic.scopes import Atom, Scope
from fairseq_drs.text.word_classes import WordClass as Is

_LAST_VERBS = 4  # Among which what is left out is looked for.


def restore_verbs(index: Index) -> None:
    """After "Tom sold a car", "Ann did too" says that Ann sold a car."""
    verbs = index.in_order(n for n in index.concepts if index.pos(n) == "v")
    for place, event in enumerate(verbs):
        if not place or not _is_elided(index, event):
            continue
        recent = verbs[max(place - _LAST_VERBS, 0) : place]
        near = [each for each in recent if index.sentence_of(event) - index.sentence_of(each) <= 1]
        last = [each for each in near if index.sentence_of(each) == index.sentence_of(near[-1])]
        finite = [each for each in last if index.targets(each, "Time")]
        if len(finite) == 1 and (subject := _subject(index, finite[0])):
            words = index.word(finite[0]).subtree(lambda w: w.relation not in ("nsubj", "conj"))
            # In "sold his car, and Ann did too", it is open whose car Ann sold.
            if not any(
                word.is_a(Is.QUANTIFIER, Is.THIRD_POSSESSIVE, Is.REFLEXIVE) for word in words
            ):
                _repeat(index, finite[0], subject, event)


def _participants(index: Index, event: str) -> list[tuple[str, str]]:
    return [each for each in index.roles(event) if not index.is_a(each[1], TIME)]


def _is_elided(index: Index, event: str) -> bool:
    vague = index.lemma(event) in ("event", "do") and len(_participants(index, event)) == 1
    return vague and index.word(event).is_a(Is.AUXILIARY)


def _subject(index: Index, verb: str) -> tuple[str, str] | None:
    """The role and the filler of a verb's subject, if just one participant is that."""
    subject = index.word(verb).subject
    found = [
        (role, other)
        for role, other in _participants(index, verb)
        for span in (index.value_spans[verb, other] if is_constant(other) else index.spans[other])
        if index.text.head_of(span).top("cc").top("flat", "compound", "appos", "conj") is subject
    ]
    return found[0] if len(set(found)) == 1 else None


def _repeat(index: Index, verb: str, subject: tuple[str, str], event: str) -> None:
    (role, other), scope = _participants(index, event)[0], index.reading.homes[event]
    times, own_times = index.targets(verb, "Time"), index.targets(event, "Time")
    copies = _copy(index, verb, scope, {verb: event}, [subject[1], *times])
    if copies is None:
        return
    copies.append(Atom(subject[0], (event, other)))
    if own_times and not _dates(index, own_times[0]):
        copies += [Atom(part, (own_times[0], value)) for part, value in _dates(index, times[0])]
    vague = {Atom(str(index.concept(event)), (event,)), Atom(role, (event, other))}
    scope.atoms = [atom for atom in scope.atoms if atom not in vague]
    index.add(copies)
    index.tensed |= {event}
    index.refresh()


def _dates(index: Index, time: str) -> list[tuple[str, str]]:
    return [each for each in index.roles(time) if is_constant(each[1]) and each[1] != NOW]


def _copy(
    index: Index, verb: str, scope: Scope, names: dict[str, str], barred: Collection[str]
) -> list[Atom] | None:
    """What is said of a verb's phrase, of new referents in `scope`, and of those in `names`."""
    homes, phrase_names = index.reading.homes, own_phrase(index, verb, barred) - set(barred)
    atoms = [
        atom
        for atom in homes[verb].atoms
        if phrase_names.intersection(atom.terms) and set(barred).isdisjoint(atom.terms)
    ]
    if any(
        homes[x] not in scope.path() for a in atoms for x in a.referents if x not in phrase_names
    ):
        return None
    for name in sorted(phrase_names - names.keys()):
        names[name] = index.new_referent(name, scope)
    return [Atom(atom.label, tuple(names.get(t, t) for t in atom.terms)) for atom in atoms]

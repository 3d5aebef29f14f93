"""What a text leaves out because it has just said it. Where that is in doubt, it stays out."""

from collections.abc import Collection

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import NOW, TIME, Index
from fairseq_drs.logic.rewriting import own_phrase
from fairseq_drs.logic.scopes import Atom, Scope
from fairseq_drs.text.word_lists import WordClass as Is

OUTNUMBERS = "outnumbers"
_LAST_VERBS, _LAST_NOUNS = 4, 8  # Among which what is left out is looked for.
_VAGUE = ("entity.n.01", "person.n.01", "male.n.02", "female.n.02", TIME)


def restore_verbs(index: Index) -> None:
    """After "Tom sold a car", "Ann did too" says that Ann sold a car."""
    verbs = index.in_order(n for n in index.concepts if index.pos(n) == "v")
    for place, event in enumerate(verbs):
        if not place or not _is_elided(index, event):
            continue
        near = [
            each
            for each in verbs[max(place - _LAST_VERBS, 0) : place]
            if index.is_near(each, event)
        ]
        last = [each for each in near if index.sentence_of(each) == index.sentence_of(near[-1])]
        finite = [each for each in last if index.targets(each, "Time")]
        if len(finite) == 1 and (subject := _subject(index, finite[0])):
            words = index.text.words[index.word(finite[0]).place : index.word(event).place]
            # In "sold his car, and Ann did too", it is open whose car Ann sold.
            if not any(word.is_a(Is.QUANTIFIER, Is.POSSESSIVE, Is.REFLEXIVE) for word in words):
                _repeat(index, finite[0], subject, event)


def _participants(index: Index, event: str) -> list[tuple[str, str]]:
    return [each for each in index.roles(event) if not index.is_a(each[1], TIME)]


def _is_elided(index: Index, event: str) -> bool:
    vague = index.lemma(event) in ("event", "do") and len(_participants(index, event)) == 1
    return vague and index.word(event).is_a(Is.AUXILIARY)


def _subject(index: Index, verb: str) -> tuple[str, str] | None:
    """The role and the filler of the one participant that stands before a verb."""
    start = index.start(verb) or 0
    found = [
        (role, other)
        for role, other in _participants(index, verb)
        if other in ('"speaker"', '"hearer"')
        or (index.pos(other) == "n" and any(each < start for each, _ in index.spans[other]))
    ]
    nearest = [each for each in found if not _follows(index, each[1], verb)]
    return nearest[0] if len(nearest) == 1 else None


def _follows(index: Index, name: str, verb: str) -> bool:
    """Whether the word of it that is nearest to the verb comes after that."""
    start = index.start(verb) or 0
    gaps = [each - start for each, _ in index.spans[name]]
    return bool(gaps) and min(gaps, key=abs) > 0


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
    index.refresh()


def _dates(index: Index, time: str) -> list[tuple[str, str]]:
    return [each for each in index.roles(time) if is_constant(each[1]) and each[1] != NOW]


def _copy(
    index: Index, verb: str, scope: Scope, names: dict[str, str], barred: Collection[str]
) -> list[Atom] | None:
    """What is said of a verb's phrase, of new referents in `scope`, and of those in `names`."""
    homes, own = index.reading.homes, own_phrase(index, verb, barred) - set(barred)
    atoms = [
        atom
        for atom in homes[verb].atoms
        if own.intersection(atom.terms) and set(barred).isdisjoint(atom.terms)
    ]
    if any(homes[x] not in scope.path() for a in atoms for x in a.referents if x not in own):
        return None
    for name in sorted(own - names.keys()):
        names[name] = index.new_referent(name, scope)
    return [Atom(atom.label, tuple(names.get(t, t) for t in atom.terms)) for atom in atoms]


def restore_nouns(index: Index) -> None:
    """After "Tom has a red car", "a blue one" is a blue car."""
    nouns = index.in_order(
        name
        for name in index.concepts
        if index.pos(name) == "n" and not index.targets(name, "Name")
        if any(index.pos(head) == "v" for _, head in index.roles_to(name))
    )
    for place, name in enumerate(nouns):
        if index.lemma(name) == "entity" and index.word(name).stands_for_a_noun:
            near = [
                each
                for each in nouns[max(place - _LAST_NOUNS, 0) : place]
                if index.is_near(each, name)
            ]
            kinds = {str(index.concept(each)) for each in near}.difference(_VAGUE)
            if len(kinds) == 1:
                index.replace({Atom(str(index.concept(name)), (name,)): Atom(min(kinds), (name,))})


def compare_amounts(index: Index) -> None:
    """Who sold more cars than Ann sold a number that is above any which Ann sold."""
    named = {s: n for n in index.concepts if index.targets(n, "Name") for s, _ in index.spans[n]}
    for noun in [name for name in index.concepts if index.pos(name) == "n" and index.spans[name]]:
        (_, end), heads, than = (
            index.spans[noun][0],
            index.roles_to(noun),
            index.last_word(noun).after,
        )
        rival = named.get(than.after.span[0]) if than.is_a(Is.THAN) else None
        if not rival or len(heads) != 1 or not index.word(noun).before.is_a(Is.MORE):
            continue
        role, verb = heads[0]
        subject, home = _subject(index, verb), index.reading.homes[noun]
        others = {other for _, other in _participants(index, verb)} - {noun, rival}
        if not subject or others != {subject[1]} or index.reading.homes[rival] not in home.path():
            continue
        # The rival may have a verb of its own, as in "than Ann bought".
        later = [
            (each, head)
            for each, head in index.roles_to(rival)
            if index.pos(head) == "v" and len(_participants(index, head)) == 1
            if end < (index.start(head) or 0) and index.sentence_of(head) == index.sentence_of(noun)
        ]
        own_role, source = later[0] if later else (subject[0], verb)
        source = verb if _is_elided(index, source) else source
        restriction, claim = home.open_conditional()
        event, rivals = (index.new_referent(each, restriction) for each in (source, noun))
        restriction.atoms += [
            Atom(str(index.concept(source)), (event,)),
            Atom(str(index.concept(noun)), (rivals,)),
            Atom(subject[0] if source == verb else own_role, (event, rival)),
            Atom(role, (event, rivals)),
            *(Atom("Time", (event, time)) for time in index.targets(verb, "Time")),
        ]
        claim.atoms.append(Atom(OUTNUMBERS, (noun, rivals)))
        guessed = ({verb, rival}, {noun, rival})  # What the parser made of "than".
        home.atoms = [atom for atom in home.atoms if set(atom.terms) not in guessed]
        index.refresh()

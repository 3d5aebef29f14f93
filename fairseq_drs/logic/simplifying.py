"""Rewriting a reading for inference, so that what is said in two ways comes out in one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import permutations, product

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import MEASURE, NOW, PERSON, PERSONS, TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.syntax.clauses import auxiliaries
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of

PAST, PRESENT, FUTURE = "past", "present", "future"
_EMPTY = ("entity.n.01", "thing.n.12", "event.v.01")
UNFINISHED, SUPPOSED, WAS = "past_ongoing", "supposed", "Past-is"
TENSES = (PAST, PRESENT, FUTURE, UNFINISHED, SUPPOSED)
_AIMS = ("Object", "Theme", "Patient", "Result", "Product", "Destination", "Prep-to", "Path")


def roles_to_nouns(index: Index) -> None:
    """Merge a person and their role, so that one with the role of a farmer is a farmer."""
    bearers = {
        noun: bearer
        for noun in index.concepts
        for bearer in index.sources(noun, "Role", "Title")[:1]
        if index.pos(noun) == "n" and not index.sources(bearer, "Role", "Title")
    }
    people = set(bearers.values())

    def dropped(atom: Atom) -> bool:
        linking = atom.label in ("Role", "Title") and atom.terms[1] in bearers
        return linking or (atom.label == PERSON and atom.terms[0] in people)

    index.merge(bearers, dropped)


def _tense_of(index: Index, time: str) -> str | None:
    if ("TPR", NOW) in index.roles_to(time):
        return FUTURE
    return {"TPR": PAST, "EQU": PRESENT}.get(
        next((r for r, t in index.roles(time) if t == NOW), "")
    )


def tenses_to_events(index: Index, believed: bool) -> None:
    """Tense becomes a mark on each event, so "did not run" is "at no past time ran".

    What has no tense, such as "wearing" in "a man wearing a hat left", takes its governor's or the
    nearest.
    """
    top, homes = index.reading.top, index.reading.homes
    tenses = {
        t: each for t in index.concepts if index.is_a(t, TIME) and (each := _tense_of(index, t))
    }
    marks = {event: each for time, each in tenses.items() for event in index.sources(time, "Time")}
    marks |= {e: PAST for e in marks if marks[e] == PRESENT and _aspect(index, e) == "perfect"}
    supposed = (
        e
        for e in filter(index.is_event, index.concepts)
        if any(w.is_a(Is.WOULD) for w in auxiliaries(index.clause(e)))
    )
    marks |= dict.fromkeys(supposed, SUPPOSED)
    governors = {x: name for name in index.concepts for x in index.contents(name)}
    places = sorted((index.start(event) or 0, event) for event in marks)

    def tense(event: str) -> str:
        if event in marks or event in governors:
            return marks.get(event) or tense(governors[event])
        place = bisect_left(places, (start := index.start(event) or 0,))
        near = min(
            places[max(place - 1, 0) : place + 1], key=lambda p: abs(p[0] - start), default=None
        )
        return marks[near[1]] if near else PRESENT

    dated = {t for t in tenses if {*index.terms_at(t)} - {NOW, *index.sources(t, "Time", "TIN")}}

    def change(atom: Atom) -> Iterator[Atom]:
        times, name = tenses.keys() & set(atom.terms), atom.terms[0]
        if not times or (times <= dated and NOW not in atom.terms):
            yield atom
        if (concept := atom.concept) and concept.pos in "va":
            if concept.pos == "a" and name not in marks and homes[name] is top and not believed:
                return  # "A famous man left" does not claim when he was famous.
            begun = is_lemma_of(index.lemma(governors.get(name, "")), Is.STARTING, Is.GOING_ON)
            is_unfinished = tense(name) == PAST and _is_unfinished(index, name, begun)
            yield Atom(UNFINISHED if is_unfinished else tense(name), atom.terms)

    index.rewrite(change)


def _aspect(index: Index, event: str) -> str | None:
    return form.aspect if (form := index.form(event)) else None


def tells_the_past(index: Index) -> bool:
    """Whether its main verbs are all in the past."""
    marks = (atom for atom in index.reading.top.atoms if atom.label in TENSES)
    return not index.identifies and {a.label for a in marks if a.terms[0] in index.tensed} == {PAST}


def is_progressive(index: Index, event: str) -> bool:
    """Whether any word of this event has that form."""
    return any(index.text.word_at(start).is_progressive for start, _ in index.spans[event])


def _is_unfinished(index: Index, event: str, begun: bool) -> bool:
    """Who was running ran, but who was building a house may never have built it."""
    start = index.start(event) or 0
    aimed = any((index.start(each) or 0) >= start for each in index.targets(event, *_AIMS))
    graph = index.reading.graph
    changing = (
        any(r.source == event and r.label == "Patient" for r in graph.roles)
        if begun or is_progressive(index, event)
        else False
    )
    dying = not is_lemma_of(index.lemma(event), Is.ACTIVITY) and changing
    ongoing = begun or (is_progressive(index, event) and index.word(event).has(Is.PAST_BE, "aux"))
    return bool(ongoing and (dying or aimed))


def groups_to_members(index: Index) -> None:
    """Distribute a role over the members of "Tom and Mary", unless it takes both."""
    parts = {
        name: index.targets(name, "Sub") for name in index.concepts if index.is_a(name, *_EMPTY)
    }
    groups = {name: members for name, members in parts.items() if len(members) > 1}

    def spread(atom: Atom) -> Iterator[Atom]:
        if groups.keys().isdisjoint(atom.terms):
            yield atom
        elif not atom.concept and atom.label not in ("Sub", "EQU"):
            for terms in product(*(groups.get(term, [term]) for term in atom.terms)):
                yield Atom(atom.label, terms)

    index.rewrite(spread)
    counts = Counter(
        (event, role)
        for event in index.concepts
        for role, other in index.roles(event)
        if index.pos(other) not in ("a", "r") and not role.isupper() and role != "Name"
    )
    index.replace(
        {
            Atom(role, (event, other)): Atom(f"{role}-of-{count}", (event, other))
            for (event, role), count in counts.items()
            if count > 1 and _is_joint(index, event, role)
            for other in index.targets(event, role)
        }
    )


def _is_joint(index: Index, event: str, role: str) -> bool:
    """Whether several fill this role only together, or the text does not list them at all."""
    others = [each for label, each in index.roles(event) if label != role]
    near = [*others, *(x for each in others for _, x in index.roles(each))]
    word, fillers = index.word(event), index.targets(event, role)
    listing = (each.is_a(Is.AND) or each.form == "," for each in index.words())
    return bool(
        any(index.targets(each, "Quantity") for each in near if each not in fillers)
        or any(is_lemma_of(index.lemma(each), Is.JOINTLY) for each in (event, *near))
        or any(index.is_a(each, MEASURE) for each in fillers)  # "3 hours and 18 minutes"
        or (is_lemma_of(index.lemma(event), Is.JOINT) and not index.targets(event, "Object"))
        or (role == "Theme" and word.is_a(Is.SINGULAR_BE))  # "Fish and chips is a dish"
        or role == "Prep-between"
        or (index.is_worded and index.text.lists(Is.AND) and not any(listing))
    )


def without_existentials(index: Index) -> None:
    """Drop the event of "there is", and give its place to its subject."""
    themes = {}
    for name in index.concepts:
        roles, there = dict(index.roles(name)), index.word(name).predicate.has(Is.THERE, "expl")
        if index.lemma(name) == "be" and "Theme" in roles and "Co-Theme" not in roles:
            if not is_constant(roles["Theme"]) and (there or roles.keys() <= {"Theme", "Location"}):
                themes[name] = roles["Theme"]
        elif index.lemma(name) in ("located", "situated") and "Location" in roles:
            themes |= dict.fromkeys([name], *index.sources(name, "Attribute")[:1] or [name])
    tensed = {
        a.terms[0] for s in index.reading.top.walk() for a in s.atoms if a.label in (PAST, FUTURE)
    }
    themes = {
        name: theme
        for name, theme in themes.items()
        if name != theme and (name not in tensed or not index.targets(name, "Location"))
    }

    def change(atom: Atom) -> Iterator[Atom]:
        if atom.terms[0] not in themes:
            yield from [atom] * (atom.label != "Attribute" or atom.terms[1] not in themes)
        elif len(atom.terms) > 1 and atom.label != "Theme":
            yield Atom(atom.label, (themes[atom.terms[0]], atom.terms[1]))

    index.rewrite(change)


def copulas_to_identities(index: Index) -> None:
    """Turn a present "is" into an identity, and any other copula into a weaker relation."""
    atoms = (atom for scope in index.reading.top.walk() for atom in scope.atoms)
    tenses = {atom.terms[0]: atom.label for atom in atoms if atom.label in TENSES}
    said: dict[str, list[Atom]] = {}
    for name in (name for name in index.concepts if index.lemma(name) == "be"):
        subjects, tense = index.targets(name, "Theme"), tenses.get(name, "unreal").capitalize()
        # A predicate that shares its subject's referent can be the only participant.
        subjects = subjects or [x for x in index.targets(name, "Co-Theme") if index.spans[x][1:]]
        label = f"{tense}-{'among' if len(subjects) > 1 else 'is'}".replace("Present-is", "EQU")
        if pairs := list(product(subjects, index.targets(name, "Co-Theme"))):
            said[name] = [Atom(label, pair) for pair in pairs]
            index.identifies |= label == "EQU"

    def change(atom: Atom) -> Iterator[Atom]:
        name = atom.terms[0]
        yield from said.get(name, ()) if atom.concept else ()
        if name not in said or {role for role, _ in index.roles(name)} - {"Theme", "Co-Theme"}:
            yield atom

    index.rewrite(change)


def collections_to_members(index: Index) -> None:
    """Merge "a group of men" into the men."""
    wholes = {
        name: other
        for name in index.concepts
        if is_lemma_of(index.lemma(name), Is.COLLECTION) and index.pos(name) == "n"
        for other in index.neighbours(name)
        if index.pos(other) == "n" and index.word(other).head is index.word(name)
        if index.word(other).has(Is.OF, "case")
        if index.reading.homes[other] is index.reading.homes[name]
        if set(index.targets(name, "Quantity")) <= {other}  # Two groups of men are not two men.
    }
    wholes = {name: other for name, other in wholes.items() if other not in wholes}

    def dropped(atom: Atom) -> bool:
        return any(wholes.get(one) == other for one, other in permutations(atom.terms, 2))

    index.merge(wholes, dropped)


def without_empty_concepts(index: Index) -> None:
    """Drop the atoms that say nothing, such as that a thing is an entity."""

    def says_nothing(atom: Atom) -> bool:
        degree = atom.label == "Value" and atom.terms[1] in ('"+"', '"-"')
        someone = atom.label == PERSON and not {*PERSONS}.isdisjoint(index.terms_at(atom.terms[0]))
        return degree or someone or (atom.label in _EMPTY and bool(index.neighbours(atom.terms[0])))

    index.rewrite(lambda atom: [] if says_nothing(atom) else [atom])

"""Comparatives and the order of times, as relations that axioms can then tie together."""

from collections.abc import Iterator
from itertools import product

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.logic.simplifying import is_progressive
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.words import Token

MORE, AS = "more~", "as~"  # Before an adjective's lemma.
BEFORE = "before"


def comparatives_to_relations(index: Index) -> None:
    """Turn "taller than" into a relation, which does not imply being tall."""
    changed: dict[str, list[Atom]] = {}
    gone = set()
    for state in index.concepts:
        for degree in index.targets(state, "Degree"):
            word, concept = index.lemma(degree), index.concept(state)
            if word not in ("more", "less", "as", "most", "least") or concept is None:
                continue
            compared = [
                *index.targets(degree, "Theme"),
                *index.sources(state, "Attribute", "Manner"),
            ]
            pairs = list(product(compared[:1], index.targets(degree, "Co-Theme")))
            prefix = MORE if word == "less" and pairs else f"{word}~"
            label = str(Concept(prefix + concept.lemma, concept.pos, concept.sense))
            if pairs and word in ("more", "less", "as"):
                changed[state] = [
                    Atom(label, each[:: -1 if word == "less" else 1]) for each in pairs
                ]
                gone |= {state, degree}
            else:
                changed[state] = [Atom(label, (state,))]

    def change(atom: Atom) -> Iterator[Atom]:
        if atom.concept and atom.terms[0] in changed:
            yield from changed[atom.terms[0]]
        elif gone.isdisjoint(atom.terms):
            yield atom

    index.rewrite(change)


def order_events(index: Index) -> list[Span]:
    """Relate the events of "before", "after" and "then". Returns those words' spans."""
    read, pairs, homes = [], [], index.reading.homes
    at = {word: list(filter(index.is_event, names)) for word, names in index.by_word().items()}

    def events(clause: Token | None) -> list[str]:
        return (
            [e for w in (clause, *clause.dependents("cop")) for e in at.get(w, ())]
            if clause
            else []
        )

    for word in index.text.tokens:
        found = []
        if word.is_a(Is.BEFORE, Is.AFTER) and word.relation == "mark" and word.head:
            found = events(word.head.head)[:1] + events(word.head)[:1]
        elif (
            word.is_a(Is.THEN) and word.sentence and word is index.text.sentences[word.sentence][0]
        ):
            # "Then" goes back to the last event of the sentence before its own.
            earlier = [e for w in index.text.sentences[word.sentence - 1] for e in at.get(w, ())]
            found = earlier[-1:] + events(word.head)[:1]
        if len(found) == 2 and found[1] in index.tensed and homes[found[0]] is homes[found[1]]:
            order = "after" if word.is_a(Is.AFTER) else BEFORE
            if any(_lasts(index, each) for each in found):
                pairs.append(Atom(f"{order}_lasting", tuple(found)))
            else:
                pairs.append(Atom(BEFORE, tuple(found if order == BEFORE else found[::-1])))
            read.append(word.span)
    ordered = {frozenset(atom.terms) for atom in pairs}
    index.rewrite(lambda atom: [] if frozenset(atom.terms) in ordered else [atom])
    index.add(pairs)
    index.refresh()
    return read


def _lasts(index: Index, event: str) -> bool:
    """Whether an event lasts. Of two that do, one can be both before the other and after it."""
    bare = len([role for role, _ in index.roles(event) if not role.startswith(("Time", "TIN"))]) < 2
    activity = is_lemma_of(index.lemma(event), Is.ACTIVITY) and (bare or index.lemma(event) == "be")
    return activity or index.pos(event) != "v" or is_progressive(index, event)

"""Comparatives and the order of times, as relations that axioms can then tie together."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fairseq_drs.drs.clauses import Span
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.scopes import Atom

MORE, AS, MOST = "more~", "as~", "most~"  # Before an adjective's lemma.
BEFORE = "before"
_ORDER = re.compile(r"\b(before|after)\b", re.IGNORECASE)
_END = re.compile(r"[.!?;]\s")


def comparatives_to_relations(index: Index) -> None:
    """Who is taller than another need not be tall."""
    changed: dict[str, Atom] = {}
    gone = set()
    for state in index.concepts:
        for degree in index.targets(state, "Degree"):
            word, concept = index.lemma(degree), index.concept(state)
            if word not in ("more", "less", "as", "most", "least") or concept is None:
                continue
            own = [*index.targets(degree, "Theme"), *index.sources(state, "Attribute", "Manner")]
            pair = [*own[:1], *index.targets(degree, "Co-Theme")[:1]]
            prefix = MORE if word == "less" and len(pair) == 2 else f"{word}~"
            label = str(Concept(prefix + concept.lemma, concept.pos, concept.sense))
            if len(pair) == 2 and word in ("more", "less", "as"):
                changed[state] = Atom(label, tuple(pair[:: -1 if word == "less" else 1]))
                gone |= {state, degree}
            elif word != "most":  # What is the tallest need not be tall either, but mostly is.
                changed[state] = Atom(f"{label[:-5]}~than~some{label[-5:]}", (state,))

    def change(atom: Atom) -> Iterator[Atom]:
        if atom.concept and atom.terms[0] in changed:
            yield changed[atom.terms[0]]
        elif gone.isdisjoint(atom.terms):
            yield atom

    index.rewrite(change)


def order_events(index: Index) -> list[Span]:
    """The PMB has no one way to say "before", so it is read from the text. Returns those words."""
    verbs = sorted(
        (s, n) for n in index.concepts if index.is_event(n) and (s := index.start(n)) is not None
    )
    read = []
    for word in _ORDER.finditer(index.text):
        start = max(
            (
                end.end()
                for end in _END.finditer(index.text, max(word.start() - 400, 0), word.start())
            ),
            default=0,
        )
        end = (
            (_END.search(index.text, word.end()) or word).end()
            if _END.search(index.text, word.end())
            else len(index.text)
        )
        earlier = [name for place, name in verbs if start <= place < word.start()]
        later = [name for place, name in verbs if word.end() <= place < end]
        main, *subordinate = [*earlier[-1:], *later[:1]] if earlier else later[1::-1] or [""]
        homes = index.reading.homes
        if (
            subordinate
            and index.targets(subordinate[0], "Time")
            and homes[main] is homes[subordinate[0]]
        ):
            pair = (main, subordinate[0])
            index.add([Atom(BEFORE, pair if word[0].lower() == BEFORE else pair[::-1])])
            read.append(word.span())
    index.refresh()
    return read

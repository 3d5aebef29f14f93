"""The word "or", which between clauses is logic's, and between phrases can also list or rename.

A "turbofan or fanjet" is one thing, and what comes "in red or blue" comes in both.
"""

from collections.abc import Collection, Iterator, Mapping

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.rewriting import own_phrase
from fairseq_drs.logic.scopes import Atom, Operator, Scope
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token


def dissolve_phrases(index: Index) -> dict[Token, set[str]]:
    """Only a disjunction of clauses stays, and a negated one denies each part.

    Returns each other "or", with the referents that it may join.
    """
    ors = [word for word in index.words() if word.is_a(Is.OR)] if index.is_worded else []
    at = index.by_word() if ors else {}
    phrasal = {word: joined for word in ors if (joined := _joined(index, word, at))}
    for scope in list(index.reading.top.walk())[::-1] if ors else ():
        for each in [c for c in scope.complexes if c.operator is Operator.OR and c.span]:
            later = (word for word in ors if each.span and word.span[1] > each.span[0])
            if next(later, ors[-1]) in phrasal:
                scope.complexes = [c for c in scope.complexes if c is not each]
                for inner in each.scopes:
                    index.reading.absorb(scope, inner)
    for scope in list(index.reading.top.walk()) if ors else ():
        for each in [c for c in scope.complexes if c.operator is Operator.NOT]:
            for row in _rows(index, each.scopes[0]):
                first, last = (index.start(name) or 0 for name in row[-2:])
                if between := [word for word in ors if first < word.span[0] < last]:
                    parts = [_only(index, each.scopes[0], name, row) for name in row]
                    scope.complexes = [c for c in scope.complexes if c is not each]
                    scope.complexes += [each._replace(scopes=[part]) for part in parts]
                    phrasal[between[0]] = set()
                    break
    index.rewrite(lambda atom: [atom])
    return phrasal


def _joined(index: Index, word: Token, at: Mapping[Token, list[str]]) -> set[str]:
    """The referents that an "or" joins, unless it joins clauses. Too many only make it say less."""
    last = word.head or word
    first = last.head or last
    conjuncts = [first, last, *first.dependents("conj")]
    clauses = [part for part in conjuncts if part.is_verbal or part.dependents("cop")]
    # In "directed or acted in films", the first verb may share the second's object.
    shares = first.is_verbal and len(first.dependents("obj", "obl")) < len(
        last.dependents("obj", "obl")
    )
    finite = all(
        not index.tensed.isdisjoint(
            name for part in (clause, *clause.dependents("cop")) for name in at[part]
        )
        for clause in clauses
    )
    finite |= word.is_a(Is.NEGATION)  # The verbs of "neither ate nor slept" share one tense.
    if last in clauses and first in clauses and finite and (last.dependents("nsubj") or not shares):
        return set()
    found = {name for part in conjuncts for name in at[part]}
    links = [link for name in found for link in index.roles_to(name)]
    return found.union(*(index.targets(head, role) for role, head in links))


def _rows(index: Index, scope: Scope) -> Iterator[list[str]]:
    """Its verbs that stand side by side, and then the fillers of each role."""
    roles = {(a.terms[0], a.label) for a in scope.atoms if len(a.referents) == 2}
    rows = [[x for x in scope.referents if index.pos(x) == "v" and not index.roles_to(x)]]
    rows += [index.targets(*each) for each in sorted(roles)]
    return (row for row in map(index.in_order, rows) if row[1:] and not scope.complexes)


def _only(index: Index, scope: Scope, kept: str, row: Collection[str]) -> Scope:
    """A copy with just one of some alternatives."""
    barred = {kept, *index.neighbours(kept)}
    gone = {x for other in row if other != kept for x in own_phrase(index, other, barred)}
    names = [name for name in scope.referents if name not in gone]
    return index.copy(scope.parent, names, (a for a in scope.atoms if gone.isdisjoint(a.terms)))


def withhold_each(index: Index, rows: Collection[set[str]]) -> None:
    """Rename the atoms of "A or B", so that they match only those of the same pair."""
    counts = {name: len(row) for row in rows for name in row}

    def change(atom: Atom) -> list[Atom]:
        count, concept = max(counts.get(term, 0) for term in atom.terms), atom.concept
        known = len(atom.referents) == 1 and atom.terms[0] in index.reading.definites
        if not count or known or any(index.is_a(term, TIME) for term in atom.terms):
            return [atom]
        if concept:
            return [Atom(str(Concept(f"or{count}~{concept.lemma}", concept.pos, "01")), atom.terms)]
        return [Atom(f"{atom.label}-or-{count}", atom.terms)]

    index.rewrite(change)

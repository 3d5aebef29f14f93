"""Modifiers that do not simply add a property to what they modify."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from fairseq_drs.drs.clauses import Span
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.scopes import Atom

RELATIVE_TO = "Attribute-for-"  # Before a noun's lemma, as a role.
_ROLES = ("Attribute", "Colour", "Manner", "Degree", "Time", "Theme")
_VAGUE = ("person.n.01", "entity.n.01", "thing.n.12", "event.v.01")
_WITHHOLDING = word_classes.NONCOMMITTAL | word_classes.PRIVATIVE
# "Past" is mostly a preposition, which only the DRS can tell.
_WORD = re.compile(rf"\b({'|'.join(sorted(_WITHHOLDING - {'past'}))})[ -]", re.IGNORECASE)
_RELATIVE_CLAUSE = re.compile(r"\b(which|that|who) (is|are|was|were) (\w+ and )?$")


def withhold_heads(index: Index) -> None:
    """A former president is no kind of president, and who almost died did not die."""
    words = dict(_by_roles(index)) | {name: word[1].lower() for name, word in _by_words(index)}

    def change(atom: Atom) -> Iterator[Atom]:
        concept = atom.concept
        if concept and atom.terms[0] in words and str(concept) not in _VAGUE:
            lemma = f"{words[atom.terms[0]]}~{concept.lemma}"
            yield Atom(str(Concept(lemma, concept.pos, "01")), atom.terms)
        else:
            yield atom

    index.rewrite(change)


def withholding_words(index: Index) -> list[Span]:
    """Those that `withhold_heads` reads from the text, and that so are not lost."""
    return [word.span(1) for _, word in _by_words(index)]


def _by_roles(index: Index) -> Iterator[tuple[str, str]]:
    for name in index.concepts:
        if index.lemma(name) in _WITHHOLDING and index.pos(name) in "ar":
            for role, head in index.roles_to(name) + index.roles(name):
                predicate = index.targets(name, "Time") and index.pos(head) != "v"
                if role in _ROLES and not index.is_a(head, TIME) and not predicate:
                    yield head, index.lemma(name)


def _by_words(index: Index) -> Iterator[tuple[str, re.Match[str]]]:
    """The PMB has several ways to write these. Each covers the words up to its noun or verb."""
    spans = sorted(
        (span, name)
        for name in index.concepts
        if not index.is_a(name, TIME)
        for span in index.spans[name]
    )
    for word in _WORD.finditer(index.text):
        place, after_noun = word.end(), False
        for (start, end), name in spans[bisect_left(spans, ((place, 0), "")) :][:6]:
            if (
                start > place
                or index.targets(name, "Name")
                or (after_noun and index.pos(name) != "n")
            ):
                break
            yield name, word
            if index.pos(name) == "v":
                break
            place, after_noun = end + 1, index.pos(name) == "n"


def tie_to_nouns(index: Index) -> None:
    """An adjective like "small" is true of a thing only for the noun that it modifies."""

    def change(atom: Atom) -> Iterator[Atom]:
        if (
            atom.label == "Attribute"
            and index.lemma(state := atom.terms[1]) in word_classes.RELATIVE
        ):
            start, noun = index.start(state), atom.terms[0]
            later = start is not None and any(start < each for each, _ in index.spans[noun])
            clause = start and _RELATIVE_CLAUSE.search(index.text, max(start - 40, 0), start)
            if (later or clause) and index.pos(noun) == "n" and not index.targets(state, "Degree"):
                lemma = re.sub("[^a-z]", "", index.concepts[noun][-1].lemma)
                atom = Atom(RELATIVE_TO + lemma, atom.terms)
        yield atom

    index.rewrite(change)

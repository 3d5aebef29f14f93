"""Modifiers that do not simply add a property to what they modify."""

from bisect import bisect_left
from collections.abc import Iterator

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_lists import WordClass as Is
from fairseq_drs.text.words import Word

RELATIVE_TO = "Attribute-for-"  # Before a noun's lemma, as a role.
_ROLES = ("Attribute", "Colour", "Manner", "Degree", "Time", "Theme")
_VAGUE = ("person.n.01", "entity.n.01", "thing.n.12", "event.v.01")
_WITHHOLDING = word_classes.NONCOMMITTAL | word_classes.PRIVATIVE
_MOST_COVERED = 6  # The concepts that one such word can modify.


def withhold_heads(index: Index) -> list[Span]:
    """A former president is no president, and who almost died did not die. Returns such words."""
    found = list(_by_words(index))
    words = dict(_by_roles(index)) | {name: word.form for name, word in found}

    def change(atom: Atom) -> Iterator[Atom]:
        concept = atom.concept
        if concept and atom.terms[0] in words and str(concept) not in _VAGUE:
            lemma = f"{words[atom.terms[0]]}~{concept.lemma}"
            yield Atom(str(Concept(lemma, concept.pos, "01")), atom.terms)
        else:
            yield atom

    index.rewrite(change)
    return [word.span for _, word in found]


def _by_roles(index: Index) -> Iterator[tuple[str, str]]:
    for name in index.concepts:
        if index.lemma(name) in _WITHHOLDING and index.pos(name) in "ar":
            for role, head in index.roles_to(name) + index.roles(name):
                predicate = index.targets(name, "Time") and index.pos(head) != "v"
                if role in _ROLES and not index.is_a(head, TIME) and not predicate:
                    yield head, index.lemma(name)


def _by_words(index: Index) -> Iterator[tuple[str, Word]]:
    """The PMB has several ways to write these. Each covers the words up to its noun or verb."""
    spans = sorted(
        (span, name)
        for name in index.concepts
        if not index.is_a(name, TIME)
        for span in index.spans[name]
    )
    # "Past" is mostly a preposition, which only the DRS can tell.
    for word in index.text.words:
        if not word.is_a(Is.REVERSING) or word.form not in _WITHHOLDING - {"past"}:
            continue
        place, after_noun = word.after.span[0], False
        first = bisect_left(spans, ((word.span[1], 0), ""))
        for (start, end), name in spans[first : first + _MOST_COVERED]:
            if (
                start > place
                or index.targets(name, "Name")
                or (after_noun and index.pos(name) != "n")
            ):
                break
            yield name, word
            if index.pos(name) == "v":
                break
            place, after_noun = index.text.word_at(end - 1).after.span[0], index.pos(name) == "n"


def tie_to_nouns(index: Index) -> None:
    """ "Small" is true of a thing only for its noun, and "first" only for its whole phrase."""

    def change(atom: Atom) -> Iterator[Atom]:
        if words := _ranked_among(index, atom):
            yield Atom("Among", (atom.terms[0], f'"{"~".join(words)}"'))
        if (
            atom.label == "Attribute"
            and index.lemma(state := atom.terms[1]) in word_classes.RELATIVE
        ):
            start, noun = index.start(state), atom.terms[0]
            later = start is not None and any(start < each for each, _ in index.spans[noun])
            clause = start and index.word(state).is_relative_predicate
            if (later or clause) and index.pos(noun) == "n" and not index.targets(state, "Degree"):
                lemma = "".join(c for c in index.concepts[noun][-1].lemma if "a" <= c <= "z")
                atom = Atom(RELATIVE_TO + lemma, atom.terms)
        yield atom

    index.rewrite(change)


def _ranked_among(index: Index, atom: Atom) -> list[str]:
    """The words from a superlative or an ordinal to the end of its phrase or its sentence."""
    if atom.label not in ("Attribute", "Order") or not (spans := index.words_of(atom)):
        return []
    noun, rank = atom.terms
    degrees = {index.lemma(each) for each in (rank, *index.targets(rank, "Degree"))}
    if atom.label != "Order" and degrees.isdisjoint(("most", "least", "first", "last", "only")):
        return []
    own = index.spans[rank][:1] or spans
    ends = [index.phrase(span)[1] for span in index.spans[noun] if span > own[0]]
    words = index.text.words_in(own[0][0], min(ends, default=len(index.text.string)))
    return [word.form for word in words if word.sentence == words[0].sentence and not word.is_mark]

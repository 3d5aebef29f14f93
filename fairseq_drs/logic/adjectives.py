"""Adjectives and adverbs that do not simply add a property to what they modify."""

from collections.abc import Iterator

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import TIME, Index
from fairseq_drs.logic.scopes import Atom
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.words import Token

RELATIVE_TO = "Attribute-for-"  # Before a noun's lemma, as a role.
_ROLES = ("Attribute", "Colour", "Manner", "Degree", "Time", "Theme")
_VAGUE = ("person.n.01", "entity.n.01", "thing.n.12", "event.v.01")
_WITHHOLDING = (Is.NONCOMMITTAL, Is.PRIVATIVE)


def withhold_heads(index: Index) -> list[Span]:
    """Keep "former" or "almost" from implying its noun or verb. Returns those words' spans."""
    found = list(_by_tree(index))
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
        if is_lemma_of(index.lemma(name), *_WITHHOLDING) and index.pos(name) in "ar":
            for role, head in index.roles_to(name) + index.roles(name):
                predicate = index.targets(name, "Time") and index.pos(head) != "v"
                if role in _ROLES and not index.is_a(head, TIME) and not predicate:
                    yield head, index.lemma(name)


def _by_tree(index: Index) -> Iterator[tuple[str, Token]]:
    """The referents that such a word covers: its head, and the modifiers between the two."""
    at = index.by_word()
    for word in index.text.tokens:
        if (
            word.is_a(*_WITHHOLDING)
            and word.head
            and word.relation in ("amod", "advmod", "compound")
        ):
            head = word.head.top("compound")
            modifiers = head.subtree(lambda part: part.relation in ("amod", "compound"))
            for part in (part for part in modifiers if part.place > word.place or part is head):
                yield from ((name, word) for name in at[part] if not index.targets(name, "Name"))


def tie_to_nouns(index: Index) -> None:
    """Makes "small" true of a thing only for its noun, and "first" only for its whole phrase."""

    def change(atom: Atom) -> Iterator[Atom]:
        if words := _ranked_among(index, atom):
            yield Atom("Among", (atom.terms[0], f'"{"~".join(words)}"'))
        if atom.label == "Attribute" and is_lemma_of(
            index.lemma(atom.terms[1]), Is.RELATIVE_ADJECTIVE
        ):
            noun, state = atom.terms
            modifies = index.word(state).top("conj").relation in ("amod", "acl", "compound")
            if modifies and index.pos(noun) == "n" and not index.targets(state, "Degree"):
                lemma = "".join(c for c in index.concepts[noun][-1].lemma if "a" <= c <= "z")
                atom = Atom(RELATIVE_TO + lemma, atom.terms)
        yield atom

    index.rewrite(change)


def _ranked_among(index: Index, atom: Atom) -> list[str]:
    """The words from a superlative or an ordinal to the end of its noun phrase."""
    if atom.label not in ("Attribute", "Order") or not (spans := index.words_of(atom)):
        return []
    noun, rank = atom.terms
    degrees = {index.lemma(name) for name in (rank, *index.targets(rank, "Degree"))}
    if atom.label != "Order" and degrees.isdisjoint(("most", "least", "first", "last", "only")):
        return []
    first = (index.spans[rank] or spans)[0]
    ends = [index.phrase(span)[1] for span in index.spans[noun] if span > first]
    words = index.text.words_in(first[0], min(ends, default=len(index.text.string)))
    return [word.form for word in words if word.sentence == words[0].sentence and not word.is_mark]

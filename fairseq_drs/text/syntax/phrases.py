"""A word's phrase: its subtree, less the parts that a table leaves out."""

from collections.abc import Sequence

from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members
from fairseq_drs.text.words import Token

_MODIFIERS = frozenset(
    "det amod compound nummod nmod flat fixed dep advmod obl case cc conj".split()
)
_OF_A_CLAUSE = "nsubj csubj cop aux obj iobj obl xcomp ccomp advcl advmod expl compound".split()
_BESIDE = ("mark", "parataxis")
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM")


def phrase_of(word: Token, whole_clause: bool = False) -> Span:
    """A predicate's clause, or any other word with its determiners and modifiers.

    A noun's phrase leaves out its own preposition, and stops at a relative clause, an apposition
    or a further conjunct. The "and" of "Tom and Ann" has the phrase of the whole group.
    """
    head = word.head or word
    words: Sequence[Token]
    if whole_clause:
        parts = word.subtree(lambda part: part.head is not word or part.relation not in _BESIDE)
        words = [part for part in parts if part.relation != "punct"]
    elif word.relation == "cop":
        words = [*_clause(head), *_modified(head)]
    elif word.relation == "case" and head.place > word.place:  # "Under the table" can be a place.
        words = [word, *_modified(head)]
    elif word.relation in ("cc", "det") and (nouns := alternatives(word)):
        words = [part for noun in nouns for part in _modified(noun)]
    elif word.relation == "cc" and head.relation == "conj" and head.head and head.tag in _NOMINAL:
        conjuncts = [head.head, *head.head.dependents("conj")]
        words = [part for noun in conjuncts if not _has_subject(noun) for part in _modified(noun)]
    elif word.is_verbal and word.relation not in ("amod", "compound"):
        words = _clause(word)
    elif word.relation == "nmod" and head.is_a(Is.UNIVERSAL) and head.has(Is.NOT, "advmod"):
        words = _modified(head)  # Without its "not all of", the phrase would be denied of each.
    elif word.tag == "ADJ" and word.dependents("cop"):
        words = [*_clause(word), *_modified(word)]
    else:
        # The noun of "three years ago" stands for all of it, and so does each part of a name.
        measures = word.relation == "obl" and head.tag == "ADV" and not word.dependents("case")
        measures |= word.relation == "advmod" and head.tag == "PRON"  # As in "everyone else".
        words = _modified(head if measures and not _has_subject(head) else word.top("flat"))
    spans = [part.span for part in (word, *words)]
    start, end = min(spans)[0], max(spans)[1]
    # Punctuation is left out at the edges, but a bracket that the phrase opens is closed.
    string = word.text.string
    is_open = string[end : end + 1] == ")" and string.rfind("(", start, end) > string.rfind(
        ")", start, end
    )
    return start, end + is_open


def is_title(word: Token) -> bool:
    """Whether a noun stands before the name that it describes, as in "Mayor Blom"."""
    name = word.head
    is_before = name is not None and name.tag == "PROPN" and word.place < name.place
    is_bare = word.relation == "nmod" and not word.dependents("case")
    return is_before and is_bare and word.tag in ("NOUN", "PROPN")


def title_class(word: Token) -> Is | None:
    """The class of a title like "Mrs" or "Dr.", with or without its full stop."""
    form, kinds = word.form.rstrip("."), (Is.MALE_TITLE, Is.FEMALE_TITLE, Is.LEARNED_TITLE)
    return next((kind for kind in kinds if form in members(word.text.language, kind)), None)


def shared_surname(title: Token) -> Token | None:
    """The name that a bare title shares with the next one, as "Mr" does in "Mr and Mrs Lee"."""
    following = title.text.tokens[title.place + 1 : title.place + 4]
    if len(following) < 3 or not following[0].is_a(Is.AND) or following[2].tag != "PROPN":
        return None
    are_titles = title_class(title) and title_class(following[1])
    # In "the King and Mrs Lee" and "Martin King and Mrs Lee", the first is a whole phrase.
    is_bare = title.relation != "flat" and not title.dependents("det", "compound")
    is_phrase = title.is_capitalised and following[2].sentence == title.sentence
    return following[2] if are_titles and is_bare and is_phrase else None


def is_possessor(word: Token) -> bool:
    """Whether a word is the "her" of "her car", or the "Lee" of "Lee's car"."""
    return word.subtype == "poss" or word.is_a(Is.POSSESSIVE) or word.has(Is.OWNING, "case")


def is_excepted(noun: Token) -> bool:
    """Whether a phrase is said to take no part, as in "without a coat" and "instead of tea"."""
    head = noun.top("flat", "compound")
    marks = [*head.dependents("case", "cc", "mark"), *head.top("conj").dependents("case")]
    is_denied = (
        head.relation == "conj" and head.has(Is.NOT, "advmod") and not head.dependents("cop")
    )
    is_denied = is_denied and not any(word.within(Is.EMPTY_NEGATION) for word in head.children)
    # The tree can hang the preposition from the verb, or take a word of it for a noun.
    first = head.subtree()[0].place if head.relation == "obl" else head.place + 1
    marks += head.text.tokens[max(first - 1, 0) : first]
    return is_denied or any(mark.within(Is.EXCEPTING) for mark in marks)


def alternatives(word: Token) -> list[Token]:
    """The nouns that "or" joins with this one, as in "a car or a bike". It is one of them."""
    first = word.top("cc", "det", "flat", "compound", "conj")
    nouns = [first, *first.dependents("conj")]
    if not nouns[1:] or not nouns[-1].has(Is.OR, "cc"):
        return []
    if any(noun.tag not in _NOMINAL or _has_subject(noun) for noun in nouns):
        return []
    # After a comma, "or" only says the same in other words, as in "5 points, or 2%".
    return [] if len(nouns) == 2 and nouns[1].subtree()[0].form == "," else nouns


def phrase_of_all(nouns: Sequence[Token]) -> Span:
    """From the phrase of the first noun to that of the last."""
    return phrase_of(nouns[0])[0], phrase_of(nouns[-1])[1]


def _has_subject(word: Token) -> bool:
    return bool(word.dependents("nsubj"))


def _clause(verb: Token) -> list[Token]:
    words = verb.subtree(lambda word: word.head is not verb or word.relation in _OF_A_CLAUSE)
    return [word for word in words if word.relation != "punct"]


def _modified(head: Token) -> Sequence[Token]:
    """The unbroken stretch of a word's modifiers around it. Punctuation does not break it."""
    if not head.children:
        return [head]
    barred = {"case", "cc", "conj"}
    if head.tag in _NOMINAL and head.dependents("cop"):
        barred |= {"advmod", "obl"}  # They belong to the clause.
    if head.tag == "PROPN":
        # The "only" of "only John" belongs to the clause, and that of "only three" to the number.
        barred.add("advmod")

    def modifies(word: Token) -> bool:
        is_barred = word.head is head and word.relation in barred
        is_barred |= word.head is head and any(
            c.within(Is.INSTEAD) for c in word.dependents("case")
        )
        return word.relation in _MODIFIERS and not is_barred and not _has_subject(word)

    words = head.subtree(modifies)
    if words[-1].place - words[0].place < len(words):
        return words
    runs: list[list[Token]] = [[]]
    for word in words:
        gap = head.text.tokens[runs[-1][-1].place + 1 : word.place] if runs[-1] else ()
        if any(other.relation != "punct" for other in gap):
            runs.append([])
        runs[-1].append(word)
    return next(run for run in runs if head in run)

"""The words that a parse lacks, and the sentences that no verdict may rest on."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.graph import BoxLink, Predicate, Role
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION
from fairseq_drs.logic.index import NOW, VAGUE, Index
from fairseq_drs.logic.scopes import Atom, Operator
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import AMOUNTS, Token

LOST, QUESTION, COMMAND = "lost word", "question", "command"
UNPARSED = "00"  # The sense of a concept that stands for a lost word.
_UNIVERSAL = (Operator.IMPLIES, Operator.NOT)
# Function words whose loss can turn a sentence round, with the operators that show them unlost.
_OPERATORS = {
    Is.NEGATION: _UNIVERSAL,
    Is.UNIVERSAL: _UNIVERSAL,
    Is.MODAL: (Operator.POSSIBLY, Operator.NECESSARILY, Operator.CONTENT, Operator.IMPLIES),
    Is.OR: (Operator.OR, *_UNIVERSAL),
    Is.LIMITING: (),
}
_EMPTY = (Is.HARMLESS, Is.VAGUE_NOUN, Is.AUXILIARY, Is.BE, Is.MODAL, Is.OWNING, Is.THERE)


class Doubt(NamedTuple):
    """Why a sentence cannot be relied on."""

    reason: str
    span: Span | None  # Of the words that it rests on. None is all of a DRS without a text.
    word: Token | None = None


def doubts_of(index: Index) -> Iterator[Doubt]:
    """The lost words, questions and commands of a reading that is not yet rewritten."""
    text, graph = index.text, index.reading.graph
    yield from (Doubt(QUESTION, span) for span in text.questions)
    if text.tokens and all(word.is_mark for word in text.tokens):
        yield Doubt(LOST, text.tokens[0].span, text.tokens[0])
    if not text.string and index.roles_to('"?"'):
        yield Doubt(QUESTION, None)
    for name in filter(index.is_event, index.concepts):
        if _is_command(index, name):
            yield Doubt(COMMAND, next(iter(index.spans[name]), None))
    for word in (text.word_at(start) for start, _ in graph.uncovered):
        if word.may_reverse and not word.is_a(Is.HARMLESS):
            yield Doubt(LOST, word.span, word)
    for cue in text.cues(Is.AT_MOST, Is.LESS_THAN):  # Unless it is read as a number's bound.
        if not cue.words[0].is_a(Is.PREPOSITION):
            yield Doubt(LOST, cue.span, cue.words[0])
    operators = _operators_by_sentence(index)
    opening = {word for cue in text.cues(Is.RECIPROCAL, Is.EMPTY_NEGATION) for word in cue.words}
    values = {
        s for terms, spans in index.value_spans.items() if _is_value(terms[-1]) for s in spans
    }
    for word in index.words() if index.is_worded else ():
        for kind, wanted in _OPERATORS.items():
            named = kind is Is.MODAL and word.span in values  # As "May" and "Will" can be.
            is_verb = kind is Is.UNIVERSAL and word.tag == "VERB"  # As "provided" can be.
            if word.is_a(kind) and word not in opening and not named and not is_verb:
                if operators[word.sentence].isdisjoint(wanted):
                    yield Doubt(LOST, word.span, word)


def _is_value(term: str) -> bool:
    return is_constant(term) and term != NOW


def keep_lost_words(index: Index, read: Collection[Token]) -> None:
    """Add an atom for each content word that the parse lost, on the referent above it."""
    said = {*read, *(w for span in _said(index) for w in index.text.words_in(*span))}
    for cue in index.text.cues(*AMOUNTS, Is.EXACTLY):
        said.update(cue.words)
    for standard in (x for name in index.concepts for x in index.targets(name, "Co-Theme")):
        marks = (index.text.head_of(span).preposition for span in index.spans[standard])
        said.update(word for word in marks if word and word.is_a(Is.THAN))
    said -= {word for word in said if word.is_mark}  # A picture's concept is only a guess.
    at = index.by_word()
    for word in (word for word in index.words() if word not in said and _counts(word)):
        # A copula has the referent of its clause, if the predicate has none.
        near = (part for above in word.path() for part in (above, *above.dependents("cop", "flat")))
        host = next((at[part][0] for part in near if at[part]), "")
        name = index.new_referent("x", index.reading.homes.get(host, index.reading.top))
        index.spans[name] = [word.span]
        link = [Atom("Manner" if index.pos(host) == "v" else "Attribute", (host, name))] * bool(
            host
        )
        index.add([Atom(str(Concept(word.form, "r", UNPARSED)), (name,)), *link])
    index.refresh()


def marked(index: Index) -> set[Span]:
    """The words that `keep_lost_words` kept."""
    names = (n for n, concepts in index.concepts.items() if concepts[0][1:] == ("r", UNPARSED))
    return {span for name in names for span in index.spans[name]}


def _said(index: Index) -> Iterator[Span]:
    for node in index.reading.graph.nodes:
        if node.span and (
            (isinstance(node, Predicate) and str(node.concept) not in VAGUE)
            or (
                isinstance(node, Role)
                and (NOW not in node.terms or node.label == "TAB")  # As "ago" is written.
                and '"' in node.source + node.target
            )
            or (isinstance(node, BoxLink) and node.operator not in (*DISCOURSE, PRESUPPOSITION))
        ):
            yield node.span


def _counts(word: Token) -> bool:
    if word.is_mark:
        return any(unicodedata.category(each) == "So" for each in word.form)
    if word.is_a(Is.PREPOSITION, Is.TELLING):
        return not word.is_a(Is.INFINITIVE)
    if word.tag == "PART" or word.is_a(Is.WOULD):
        return False
    return not word.is_function_word and not word.is_a(*_EMPTY) and word.form[0] != "'"


def _operators_by_sentence(index: Index) -> dict[int, set[Operator]]:
    """An operator with an empty scope has lost what it is about, and does not count."""
    found = defaultdict(set)
    for condition in (each for scope in index.reading.top.walk() for each in scope.complexes):
        if condition.span and all(any(s.atoms for s in each.walk()) for each in condition.scopes):
            found[index.sentence_at(condition.span[0])].add(condition.operator)
    return found


def _is_command(index: Index, verb: str) -> bool:
    if form := index.form(verb):
        return form.mood == "command"
    if index.targets(verb, "Time") or index.roles_to(verb) or index.pos(verb) != "v":
        return False
    subjects = index.targets(verb, "Agent", "Theme")
    return any('"hearer"' in (each, *index.targets(each, "EQU")) for each in subjects)


def obscure(index: Index, spans: Iterable[Span | None]) -> None:
    """Rename the atoms of these spans' sentences, so that no proof can use them."""
    sentences = {None if span is None else index.sentence_at(span[0]) for span in spans}
    numbers = count()

    def change(atom: Atom) -> list[Atom]:
        doubted_spans = [
            span for span in index.words_of(atom) if index.sentence_at(span[0]) in sentences
        ]
        known = len(atom.referents) == 1 and atom.terms[0] in index.reading.definites
        doubted = (None in sentences or doubted_spans) and not known
        return [atom._replace(label=f"Doubted-{next(numbers)}") if doubted else atom]

    index.rewrite(change)

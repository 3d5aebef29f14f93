"""Gives the clauses that "or" and "nor" join the boxes that keep each from being stated."""

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.grammar.scope import NEGATION, own_words
from fairseq_drs.parsers.pointer.labels import PRESUPPOSED
from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

ALTERNATION = "ALTERNATION"


def settle_alternatives(draft: Draft, predicates: list[Token]) -> None:
    """Parts the halves of "neither, nor", and writes each disjunction of finite clauses.

    SBN keeps the network's disjunctions, since its three negations can read as a conditional.
    """
    for box in draft.boxes(NEGATION):
        nor, outer = draft.word(box), draft.parents[box]
        second = nor.head if nor.relation == "cc" and clauses.is_negation(nor) else None
        if second and second.relation == "conj" and draft.label(outer).text == NEGATION:
            if second.head and draft.word(outer) in clauses.negations(second.head):
                draft.parents[box] = draft.parents[outer]
    for word in predicates if not draft.is_sbn else ():
        halves = [word, *filter(clauses.is_clause, word.dependents("conj"))]
        joins = [each for half in halves[1:] for each in half.dependents("cc")]
        if joins and all(each.is_a(Is.OR) for each in joins) and clauses.is_finite(word):
            _write_disjunction(draft, halves, joins[-1])


def _write_disjunction(draft: Draft, halves: list[Token], word: Token) -> None:
    """Only for clauses that lie in one box. Under a negation, "or" denies each of them."""
    events = [draft.events(half) for half in halves]
    if not all(events) or any(map(clauses.negations, halves)):
        return
    joins = [each for half in halves for each in half.dependents("cc")]
    own = [box for box in draft.boxes(ALTERNATION) if draft.word(box) in joins]
    outer, *others = {
        next(box for box in draft.above(node) if box not in own and draft.label(box) != PRESUPPOSED)
        for node, *_ in events
    }
    if others:
        return
    draft.remove(own)
    is_shared = not all(half.dependents("nsubj") for half in halves)
    subjects = halves[0].dependents("nsubj") if is_shared else []
    words = {*halves[0].subtree(lambda part: part not in subjects)}
    for half in halves:
        span = word.span if half is halves[-1] else half.span
        draft.enclose(ALTERNATION, span, outer, words & own_words(half))

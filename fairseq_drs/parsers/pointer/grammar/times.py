"""Gives each date to the clause in which the tree has it."""

import re

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.labels import CONSTANT, NOW, TIME
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.text.calendar import counts_plural, is_date, written_date
from fairseq_drs.text.clock import times_at
from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

_DATE_PARTS = ("YearOfCentury", "MonthOfYear", "DayOfMonth", "DayOfWeek", "ClockTime")
_ISO_DATE = re.compile(r"\d{4}-(?P<MonthOfYear>0[1-9]|1[0-2])-(?P<DayOfMonth>[0-3]\d)")
_OF_TIME = ("Time", "Start", "Finish", "Duration", "Frequency")


def settle_times(draft: Draft, predicates: list[Token]) -> None:
    """Drops the dates that are none, and links each event to the dates of its clause."""
    for edge in [each for each in draft.edges if each.label in _DATE_PARTS]:
        if edge in draft.edges and _cannot_be_date(draft.word(edge.target), edge.label):
            draft.remove([edge.target])
            if draft.label(edge.source) == TIME and not draft.leaving(edge.source):
                draft.remove([edge.source])
    for edge in [each for each in draft.edges if each.label == "YearOfCentury"]:
        _complete_date(draft, edge)
    for edge in list(draft.edges):
        if edge.label == "ClockTime" and (span := draft.nodes[edge.target].span):
            _set_half_day(draft, edge.target, span[0])
        elif edge.label == "Duration" and draft.word(edge.target).has(Is.WITHIN, "case"):
            draft.link(edge.source, "Time", edge.target, draft.edges.pop(edge))
        elif edge.label == "TAB" and draft.label(edge.target) == NOW:
            # "Three years later" counts from another time than now.
            above = draft.word(edge.source).head
            if above and (above.is_a(Is.LATER) or above.has(Is.LIMIT_OF_TIME, "case")):
                draft.unlink([edge])
    for clause in predicates:
        for event in draft.events(clause)[:1]:
            for phrase in clause.dependents("obl", "advmod", *["nmod"] * clause.is_verbal):
                if is_date(phrase):
                    _attach(draft, event, clause, phrase)


def _set_half_day(draft: Draft, clock: int, start: int) -> None:
    """The network chooses between the morning and the evening, even where the words say which."""
    words = draft.words[draft.text.word_at(start).place - draft.words[0].place :]
    readings = times_at([word.form or " " for word in words], 0, draft.text.language)
    if said := [(last, value) for last, kind, value in readings if kind.endswith("said")]:
        draft.relabel(clock, f'"{max(said)[1]}"')


def _complete_date(draft: Draft, year: Edge) -> None:
    """A date that starts with its year, as 2001-03-04 does, has only one reading."""
    span = written_date(draft.word(year.target))
    if year in draft.edges and (found := _ISO_DATE.fullmatch(draft.text.shown(span))):
        parts = (edge for edge in draft.edges if edge.label in found.groupdict())
        draft.remove({e.target for e in parts if span[0] <= draft.word(e.target).span[0] < span[1]})
        for role, value in found.groupdict().items():
            draft.link(year.source, role, draft.add(f'"{value}"', span))


def _cannot_be_date(word: Token, role: str) -> bool:
    """As the "march" of "in the march", or the number of a footnote."""
    if role == "MonthOfYear" and word.form.isalpha() and word.text.language == "en":
        is_described = word.tag == "NOUN" or any(
            noun.tag == "PROPN" for noun in word.dependents("nmod")
        )
        return is_described and word.has(Is.DEFINITE, "det")
    start, end = word.span
    if role == "YearOfCentury" and word.relation == "nummod":
        return counts_plural(word)
    return word.text.string[max(start - 1, 0) : start] + word.text.string[end : end + 1] == "[]"


def _attach(draft: Draft, event: int, clause: Token, phrase: Token) -> None:
    """Links an event to a date, and unlinks the events of the clauses above and below it."""
    nodes = draft.at(*phrase.subtree(lambda word: not clauses.is_clause(word)))
    edges = [edge for node in nodes for edge in draft.entering(node) if edge.source not in nodes]
    owners = {edge: _owners(draft, edge) for edge in edges}
    foreign = [
        edge
        for edge, found in owners.items()
        if found and all(_is_apart(draft, node, clause) for node in found)
    ]
    values = [edge for edge in foreign if draft.label(edge.target).kind == CONSTANT]
    time = next((e.target for e in draft.leaving(event) if draft.label(e.target) == TIME), None)
    if not any(event in found for found in owners.values()) and (time is None or not values):
        concepts = [node for node in nodes if draft.label(node).pos == "n"]
        time = concepts[0] if concepts else draft.add(TIME.text, phrase.span, draft.parents[event])
        draft.link(event, "Time", time)
    for edge in values if time is not None else ():
        draft.move(edge, source=time or 0)
    draft.unlink(edge for edge in foreign if edge.label in (*_OF_TIME, "TIN"))


def _owners(draft: Draft, edge: Edge) -> list[int]:
    """The events that an edge leads from, be that by way of their tense."""
    if draft.label(edge.source) == TIME:
        return [each.source for each in draft.entering(edge.source) if each.label in _OF_TIME]
    return [edge.source]


def _is_apart(draft: Draft, node: int, clause: Token) -> bool:
    other = clauses.clause_of(draft.word(node))
    return other is not clause and other.relation != "conj" and draft.label(node).pos in ("v", "a")

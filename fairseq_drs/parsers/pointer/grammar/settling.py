"""Runs the rules of grammar over the sentences of a document."""

from collections.abc import Sequence

from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.pointer.decoding.assembly import Scored
from fairseq_drs.parsers.pointer.grammar.alternatives import settle_alternatives
from fairseq_drs.parsers.pointer.grammar.amounts import settle_amounts
from fairseq_drs.parsers.pointer.grammar.conjuncts import settle_conjuncts
from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.grammar.identities import settle_identities
from fairseq_drs.parsers.pointer.grammar.modifiers import settle_modifiers
from fairseq_drs.parsers.pointer.grammar.participants import settle_participants
from fairseq_drs.parsers.pointer.grammar.reports import settle_reports
from fairseq_drs.parsers.pointer.grammar.scope import settle_scope
from fairseq_drs.parsers.pointer.grammar.times import settle_times
from fairseq_drs.parsers.pointer.grammar.titles import settle_titles
from fairseq_drs.text.syntax.clauses import is_clause
from fairseq_drs.text.syntax.links import Links
from fairseq_drs.text.words import Text


def settled(sentences: Sequence[Scored], text: Text, release: Release) -> Sequence[Scored]:
    """The sentences with what grammar settles written into them.

    They stay as they are without a tree, and in PMB 2.2.0, whose operators are others.
    """
    if not text.parsed or release.segmented:
        return sentences
    lemmas = {
        text.head_of(node.span): node.label.name
        for scored in (sentences if text.language != "en" else ())
        for node in scored.nodes
        if node.span and node.label.pos
    }
    links, found = Links.within(text, lambda word: lemmas.get(word, "")), []
    for number, scored in enumerate(sentences):
        draft = Draft(scored, text, number, release.notation == SBN)
        predicates = [word for word in draft.words if is_clause(word) or not word.head]
        predicates.sort(key=lambda word: len(word.path()))
        settle_modifiers(draft)
        settle_amounts(draft)
        settle_times(draft, predicates)
        settle_titles(draft)
        settle_participants(draft, links, predicates)
        settle_conjuncts(draft, predicates)
        settle_identities(draft)
        settle_scope(draft, links, predicates)
        settle_alternatives(draft, predicates)
        settle_reports(draft, links, predicates)
        found.append(draft.scored())
    return found

"""Puts what is said, thought or quoted into a box of its own."""

from collections.abc import Collection

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.grammar.scope import NECESSITY, POSSIBILITY, own_words
from fairseq_drs.parsers.pointer.labels import BOX, CONCEPT, TIME
from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.syntax.links import Links, Tie, citing_words, is_cited
from fairseq_drs.text.syntax.signatures import FINITE
from fairseq_drs.text.syntax.stances import speaker_of
from fairseq_drs.text.syntax.verb_second import is_quotative
from fairseq_drs.text.words import Token

ATTRIBUTION = "ATTRIBUTION"
_ACCORDING = "according.a.02"


def settle_reports(draft: Draft, links: Links, predicates: list[Token]) -> None:
    """Encloses each reported clause that has no box yet. `predicates` come outermost first."""
    for word in predicates:
        link, tag, quotation = links.of(word), links.tag_of(word), links.quotations.around(word)
        if not (events := draft.events(word)):
            continue
        if quotation and quotation.set_off and links.is_inserted(quotation.cue, word):
            tag = quotation.cue
        if tag and is_cited(tag):
            _cite(draft, word, tag, events[0])
        elif tag:
            _give_speaker(draft, tag)
        for helper in filter(is_quotative, word.dependents("aux")):
            draft.remove([n for n in draft.boxes(NECESSITY, POSSIBILITY) if n in draft.at(helper)])
            if not _is_enclosed(draft, word, events[0]):
                _enclose(draft, helper, own_words(word), events[0])
        if _is_enclosed(draft, word, events[0]):
            continue
        if link.tie is Tie.COMPLEMENT and link.frame in FINITE and link.governor:
            # The PMB gives every verb's clause a box. That of "the fact that" needs none.
            if link.governor.tag == "VERB" or not link.signature.affirmed:
                _enclose(draft, link.governor, {*word.subtree()}, events[0])
        elif tag:
            _enclose(draft, tag, {*word.subtree()} - {*tag.subtree()}, events[0])
        elif quotation and quotation.set_off and link.tie is Tie.FREE and quotation.cue:
            quoted = {part for part in word.subtree() if links.quotations.around(part)}
            _enclose(draft, quotation.cue, quoted, events[0])


def _is_enclosed(draft: Draft, word: Token, event: int) -> bool:
    """Whether a clause lies in the box of a report that the clause above it does not lie in."""
    above = draft.events(clauses.clause_of(word.head)) if word.head else []
    outside = {box for node in above[:1] for box in draft.above(node)}
    labels = (draft.label(box).text for box in draft.above(event) if box not in outside)
    return any(label in (ATTRIBUTION, PROPOSITION) for label in labels)


def _enclose(draft: Draft, cue: Token, words: Collection[Token], event: int) -> None:
    """Puts words into a box that `cue` holds. A cue in another sentence cannot hold it."""
    holders = draft.events(cue) or draft.things(cue) if cue in draft.words else []
    if any(draft.word(node) in words for node in holders) or event in holders:
        return
    outer = next(b for b in draft.above(event) if not b or _is_outside(draft, b, words))
    span = draft.nodes[holders[0]].span if holders else min(word.span for word in words)
    box = draft.enclose(ATTRIBUTION, span or cue.span, outer, words)
    if not holders:
        return
    holder, inside = holders[0], {n for n in draft.parents if box in draft.above(n)}
    if outer in draft.above(holder) and cue.is_verbal:
        draft.unlink(edge for edge in draft.leaving(holder) if edge.target in inside)
    if draft.is_sbn and holder not in inside and outer in draft.above(holder):
        draft.relabel(box, PROPOSITION)
        draft.parents[box] = holder
    elif not draft.is_sbn and outer in draft.above(holder):
        if all(draft.label(e.target).name != "proposition" for e in draft.leaving(holder)):
            draft.link(holder, "Topic", draft.add("proposition.n.01", span, outer))


def _is_outside(draft: Draft, box: int, words: Collection[Token]) -> bool:
    return draft.label(box).kind == BOX and draft.word(box) not in words


def _cite(draft: Draft, clause: Token, source: Token, event: int) -> None:
    """The PMB has "according to" as a state with a source, which takes no part in the event."""
    cue = citing_words(source)
    marks = cue.words if cue else source.dependents("case") or [source]
    nodes = [n for n in draft.at(*marks) if draft.label(n).kind == CONCEPT]
    nodes = [node for node in nodes if draft.word(node) is not source]
    things = draft.things(source)
    # In "That is according to Lee", the clause's only predicate can be "according" itself.
    if not things or event in nodes or _is_enclosed(draft, clause, event):
        return
    cited = {*source.subtree()}
    draft.remove(nodes)
    draft.unlink(e for e in draft.entering(things[0]) if draft.word(e.source) not in cited)
    outer = next(b for b in draft.above(event) if not b or _is_outside(draft, b, clause.subtree()))
    for node in draft.at(*cited):
        if draft.label(node).kind == CONCEPT and draft.word(draft.parents[node]) not in cited:
            draft.parents[node] = outer
    draft.link(draft.add(_ACCORDING, marks[0].span, outer), "Source", things[0])
    _enclose(draft, marks[0], {*clause.subtree(lambda part: part is not source)}, event)


def _give_speaker(draft: Draft, tag: Token) -> None:
    """The only participant of a tag is its subject, which takes no part in what is said."""
    speaker, events = speaker_of(tag), draft.events(tag)
    if not speaker or not events or not (things := draft.things(speaker)):
        return
    tag_words = {*tag.subtree()}
    for edge in draft.leaving(events[0]):
        is_clause = (
            draft.label(edge.target).name == "proposition" or draft.label(edge.target) == TIME
        )
        if not is_clause and (draft.word(edge.target) not in tag_words or edge.target == things[0]):
            draft.unlink([edge] * (edge.target != things[0] or edge.label == "Patient"))
    draft.unlink(e for e in draft.entering(things[0]) if draft.word(e.source) not in tag_words)
    if not draft.entering(things[0]):
        draft.link(events[0], "Agent", things[0])

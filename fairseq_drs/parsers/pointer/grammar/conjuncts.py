"""Gives a verb one event for each conjunct, where conjuncts pair off."""

from collections.abc import Sequence

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.text.syntax.phrases import is_possessor, is_title
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

_NOUNS = ("NOUN", "PROPN", "PRON", "NUM")


def settle_conjuncts(draft: Draft, predicates: list[Token]) -> None:
    """Splits the event of a clause with a gap, or with "respectively"."""
    for verb in predicates:
        if (events := draft.events(verb)) and verb.tag == "VERB":
            adverbs = [word for word in verb.subtree() if word.is_a(Is.RESPECTIVELY)]
            if adverbs and not any(
                w.tag == "VERB" for w in adverbs[0].path()[1:][: -len(verb.path())]
            ):
                _pair_off(draft, events[0], adverbs[0])
            elif remnants := _remnants(verb):
                _fill_gap(draft, events[0], remnants)


def _members(draft: Draft, edges: Sequence[Edge]) -> list[int]:
    parts = [e.target for edge in edges for e in draft.leaving(edge.target) if e.label == "Sub"]
    found = parts if parts[1:] else [edge.target for edge in edges]
    return sorted(set(found), key=lambda node: draft.word(node).place)


def _pair_off(draft: Draft, event: int, adverb: Token) -> None:
    """In "A and B bought C and D, respectively", A bought C and B bought D."""
    draft.remove(draft.at(adverb))
    edges = draft.leaving(event)
    roles = {edge.label: [each for each in edges if each.label == edge.label] for edge in edges}
    groups = {role: found for role in roles if (found := _members(draft, roles[role]))[1:]}
    groups.pop("Time", None)
    if len(groups) < 2 or len({len(members) for members in groups.values()}) > 1:
        return
    draft.unlink(edge for role in groups for edge in roles[role])
    for number, members in enumerate(zip(*groups.values(), strict=True)):
        verb = _repeat(draft, event, list(groups)) if number else event
        for role, member in zip(groups, members, strict=True):
            draft.link(verb, role, member)


def _repeat(draft: Draft, event: int, replaced: Sequence[str]) -> int:
    """A second event, with the first one's roles but for the `replaced` ones."""
    copy = draft.copy(event)
    for edge in draft.leaving(event):
        if edge.label not in replaced:
            draft.link(copy, edge.label, edge.target, draft.edges[edge])
    return copy


def _remnants(verb: Token) -> list[tuple[Token, Token]]:
    """In "Greta ordered soup and Ivan a salad", Ivan is paired with Greta, and salad with soup.

    A gap shows as two phrases after "and", without a verb. The tree may mark the second an orphan.
    """
    words, subjects = verb.subtree(), verb.dependents("nsubj")
    last = max((w for w in words if w.relation == "cc"), key=lambda w: w.place, default=verb)
    rest = [word for word in words if word.place > last.place and not word.is_mark]
    if last.place <= verb.place or not subjects or any(word.is_verbal for word in rest):
        return []
    within = ("compound", "flat", "nummod", "amod", "det")
    heads = [word for word in rest if word.tag in _NOUNS and word.relation not in within]
    heads = [word for word in heads if not is_title(word) and not is_possessor(word)]
    orphans = [word for word in rest if word.relation == "orphan" and word.head in rest]
    heads = [orphans[0].head or verb, *orphans] if orphans else heads
    if (
        len(heads) != 2
        or heads[0].dependents("case")
        or any(w.form == "," for w in words[-len(rest) :])
    ):
        return []
    first, second = heads
    before = [w for w in words if verb.place < w.place < last.place and w.tag in _NOUNS]
    marks = [mark.form for mark in second.dependents("case")]
    is_bare = not marks and not second.dependents("det", "nummod", "nmod")
    if is_bare and second.tag == first.tag and not orphans:
        return []
    alike = [
        word
        for word in before
        if word.relation in ("obj", "obl") and word.head is verb
        if [mark.form for mark in word.dependents("case")] == marks
    ]
    if not alike or second.has(Is.OF, "case"):
        return []
    objects = [word for word in verb.dependents("obj", "iobj") if word.place < alike[-1].place]
    is_like_object = objects and (objects[0].tag == first.tag or subjects[0].tag != first.tag)
    return [(objects[0] if is_like_object else subjects[0], first), (alike[-1], second)]


def _fill_gap(draft: Draft, event: int, pairs: Sequence[tuple[Token, Token]]) -> None:
    roles, edges = {}, draft.leaving(event)
    for spoken, remnant in pairs:
        fillers = set(draft.things(spoken))
        fillers |= {e.source for node in fillers for e in draft.entering(node) if e.label == "Sub"}
        found = [edge for edge in edges if edge.target in fillers]
        if not found or not (things := draft.things(remnant)):
            return
        roles[found[0].label] = draft.things(spoken)[0], things[0]
    if len(roles) < len(pairs):
        return
    second = {node for _, node in roles.values()}
    groups = {e.source for node in second for e in draft.entering(node) if e.label == "Sub"}
    draft.remove(groups)
    first = {node for node, _ in roles.values()}
    linked = first | second | {event}
    draft.unlink(e for e in draft.edges if {e.source, e.target} <= linked and second & {*e[:3:2]})
    copy = _repeat(draft, event, list(roles))
    for role, (one, other) in roles.items():
        draft.link(event, role, one)
        draft.link(copy, role, other)
        if draft.label(outer := draft.parents[other]).text == "CONTINUATION":
            draft.remove([outer])

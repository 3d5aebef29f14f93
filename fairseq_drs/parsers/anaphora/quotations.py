"""Within a quotation, "I" and "we" are whoever speaks, and "you" whoever is spoken to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_drs.drs.graph import Predicate, Role
from fairseq_drs.parsers.anaphora.discourse import PERSONS, Discourse, Thing
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span
from fairseq_drs.text.wordnet import lexicon

_SPEECH = (31, 32)  # WordNet's topics for the verbs of thinking and saying.
_ROLES = {'"speaker"': ("Agent", "Experiencer"), '"hearer"': ("Recipient", "Co-Agent")}
_PAUSES = tuple(",.:!?")


class Quotation(NamedTuple):
    """The span takes in its marks. It is `set_off` by a comma or the like, which no title is."""

    span: Span
    segments: tuple[int, int]  # Where it opens and where it closes.
    set_off: bool


class Voice(NamedTuple):
    """A role with the speaker or the hearer, the word that brought it, and who is meant."""

    role: Role
    span: Span
    meant: Thing
    chance: float
    spoken: bool  # Whether that word is a pronoun, and not the verb of a command.


def quotations_of(segments: Sequence[Segment]) -> Iterator[Quotation]:
    """The outermost ones. One that is never closed is none."""
    mark, start, first, paused = "", 0, 0, False
    for number, (words, spans, spaced, _) in enumerate(segments):
        for place, word in enumerate(words):
            if not place and word[0] == "'" and word[1:2].isupper():  # Still on its first word.
                mark, start, first, paused = "'", spans[0][0], number, False
            if word not in ('"', "'"):
                continue
            before = words[place - 1] if place else ""
            leads = spaced[place] or not place or before in ("(", "[", "-", "--")
            leads &= place + 1 < len(words) and not spaced[place + 1]
            if leads and mark in ("", word):
                mark, start, first, paused = word, spans[place][0], number, before in (",", ":")
            elif word == mark and (word == '"' or before in _PAUSES):  # Else it is an apostrophe.
                after = words[place + 1] if place + 1 < len(words) else ""
                set_off = paused or before in _PAUSES or after == ","
                yield Quotation((start, spans[place][1]), (first, number), set_off)
                mark = ""


def voices_of(discourse: Discourse, segments: Sequence[Segment]) -> Iterator[Voice]:
    """For the quotations whose verb of saying has a speaker or a hearer that the text names."""
    roles = [role for role in discourse.graph.roles if role.target in PERSONS]
    quotations = list(quotations_of(segments)) if roles else []
    if not quotations:
        return
    bounds = [offset for each in quotations for offset in each.span]
    verbs = list(_verbs(discourse, segments, quotations, bounds))
    verbal = {verb.span for verb in discourse.verbs.values()}
    for role in roles:
        own = discourse.things.get(role.source)  # In SBN only a concept has a span.
        span = role.span or (own.span if own else None)
        number, within = divmod(bisect_right(bounds, span[0]) if span else 0, 2)
        if span and within and (verb := verbs[number]):
            for part in discourse.roles[verb]:
                meant = discourse.things.get(part.target)
                if part.label in _ROLES[role.target] and meant:
                    if meant.referent not in discourse.persons:
                        chance = part.confidence or meant.chance
                        yield Voice(role, span, meant, chance, span not in verbal)
                    break


def _verbs(
    discourse: Discourse,
    segments: Sequence[Segment],
    quotations: Sequence[Quotation],
    bounds: Sequence[int],
) -> Iterator[str | None]:
    """Each quotation's nearest verb of saying, in the sentences where it opens and closes."""
    graph = discourse.graph
    outside = sorted(
        (verb.span[0], verb.referent)
        for verb in discourse.verbs.values()
        if verb.span and bisect_right(bounds, verb.span[0]) % 2 == 0 and _is_speech(verb)
    )
    holders = {link.holder for link in graph.box_links}
    holders |= {role.source for role in graph.roles if role.label == "Topic"}
    trailing: dict[int, str] = {}  # The verbs that follow a quotation, by their segments.
    for (start, end), (first, last), set_off in quotations:
        opens, closes = segments[first].spans[0][0], segments[last].spans[-1][1]
        near = outside[bisect_left(outside, (opens,)) : bisect_left(outside, (closes,))]
        if near := [each for each in near if set_off or each[1] in holders]:
            place, verb = min(near, key=lambda each: max(start - each[0], each[0] - end))
            trailing |= {last: verb} if place >= end else {}
            yield verb
        else:  # As in '"No," she said. "I stay."' Another speaker would get another paragraph.
            gap = graph.text.string[segments[first - 1].spans[-1][1] : start]
            yield trailing.get(first - 1) if start == opens and "\n" not in gap else None


def _is_speech(verb: Predicate) -> bool:
    senses = lexicon.senses(verb.concept.lemma, "v")[int(verb.concept.sense) - 1 :][:1]
    return any(lexicon.describe(each.synset).topic in _SPEECH for each in senses)

"""Within a quotation, "I" and "we" are whoever speaks, and "you" whoever is spoken to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_drs.drs.graph import Role
from fairseq_drs.parsers.anaphora.discourse import PERSONS, Discourse, Thing
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span

_ROLES = {'"speaker"': ("Agent", "Experiencer"), '"hearer"': ("Recipient", "Co-Agent")}
_PAUSES = tuple(",.:!?")


class Quotation(NamedTuple):
    """A quotation with its marks. It is `set_off` by a comma or the like, unlike a title."""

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
    """The outermost quotations, as the features of a stored head have them."""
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


def voices_of(discourse: Discourse) -> Iterator[Voice]:
    """Each "I" and "you" of a quotation whose speaker or hearer the text names."""
    roles = [role for role in discourse.graph.roles if role.target in PERSONS]
    verbs = {verb.span: name for name, verb in discourse.verbs.items()} if roles else {}
    for role in roles:
        pronoun = discourse.things.get(role.source)  # In SBN only a concept has a span.
        if not (span := role.span or (pronoun.span if pronoun else None)):
            continue
        cue = discourse.quoting(span)
        for part in discourse.roles[verbs.get(cue.span, "")] if cue else ():
            meant = discourse.things.get(part.target)
            if part.label in _ROLES[role.target] and meant:
                if meant.referent not in discourse.persons:
                    chance = part.confidence or meant.chance
                    yield Voice(role, span, meant, chance, span not in verbs)
                break

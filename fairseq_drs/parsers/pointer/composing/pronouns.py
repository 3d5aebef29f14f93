"""Sentences whose second part takes up the first. A pronoun gets a node, and anaphora links it."""

import re
from random import Random

from fairseq_drs.parsers.pointer.composing import constructions, values
from fairseq_drs.parsers.pointer.composing.nouns import with_article
from fairseq_drs.parsers.pointer.composing.phrases import (
    GENDERS,
    Builder,
    Phrase,
    object_of,
    subject_of,
)
from fairseq_drs.parsers.pointer.labels import PRESUPPOSED, SOMETHING

_LAST_NOUN = re.compile(r"\b(an?|the) [a-z]+$")


def ends_in_a_thing(phrase: Phrase) -> bool:
    """Whether its last words are a verb's plain argument, for which "it" could stand."""
    if not (noun := object_of(phrase)) or noun.named or not _LAST_NOUN.search(phrase.text):
        return False
    links = [edge for edge in phrase.graph.edges if noun.node in (edge.source, edge.target)]
    verbs = [phrase.graph.nodes[edge.source].label for edge in links]
    return len(links) == 1 and verbs[0].pos == "v" and verbs[0].name != "be"


def with_it(phrase: Phrase, sbn: bool) -> Phrase:
    """As in "Tom sold it", from a phrase that `ends_in_a_thing`."""
    noun, builder = object_of(phrase), Builder()
    assert noun is not None
    node = builder.graph.nodes[builder.copy(phrase.graph)[noun.node]]
    node.label = SOMETHING
    if not sbn and builder.graph.nodes[node.parent].label != PRESUPPOSED:
        node.parent = builder.node(PRESUPPOSED.text, node.parent)
    return Phrase(_LAST_NOUN.sub("it", phrase.text), builder.graph)


def supposing(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "if a pilot has a car, she washes it", from two sentences about anyone."""
    first, second = subject_of(one), subject_of(other)
    if not first or not second:
        return None
    builder, noun = Builder(), random.choice(constructions.ROLE_NOUNS)
    condition = 0 if sbn else builder.node("CONDITION")
    builder.copy(one.graph, condition, {first.node: builder.bearer(f"{noun}.n.01", condition)})
    consequence, gender = builder.node("CONSEQUENCE", condition), random.choice(list(GENDERS))
    home = consequence if sbn else builder.node(PRESUPPOSED.text, consequence)
    builder.copy(other.graph, consequence, {second.node: builder.node(gender, home)})
    link = random.choice((",", ",", ", then"))
    text = f"if {with_article(noun)}{one.text[first.end :]}{link} {GENDERS[gender].split()[0]}"
    return Phrase(text + other.text[second.end :], builder.graph)


def successive(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom built a boat in May and painted it on Monday". Each verb has its own time."""
    first, second = (values.dated(each, sbn, random) for each in (one, other))
    return first and second and constructions.shared_subject(first, second, sbn, random)

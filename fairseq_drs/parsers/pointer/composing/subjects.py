"""Other subjects for what a gold sentence says of "he", "she" or a person with a name."""

import re
from collections.abc import Sequence
from random import Random

from fairseq_drs.parsers.pointer.composing.constructions import (
    ROLE_NOUNS,
    is_about_anyone,
    name_label,
)
from fairseq_drs.parsers.pointer.composing.phrases import Builder, Phrase, subject_of
from fairseq_drs.parsers.pointer.labels import PRESUPPOSED, SOMETHING, TIME, Label

_ADJECTIVES = "famous honest experienced foreign local ambitious competent excellent".split()
_KINDS = {"man": "men", "woman": "women", "boy": "boys", "dog": "dogs", "elephant": "elephants"}
_AMOUNTS = {"many": "+", "several": "+", "most": "+", "few": "-"}
_DETERMINERS = (*["all"] * 4, "all the", "every", "every", "no", "no", "some", "a", *_AMOUNTS)
_SINGULAR = ("every", "a")
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"}
_PREDICATE_NOUN = re.compile(r"(are|were)(n't| not)? an? (.*)")


def fits(phrase: Phrase) -> bool:
    """Whether another subject can take the place of its own."""
    subject = subject_of(phrase)
    return subject is not None and is_about_anyone(phrase, subject)


def quantity(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "all famous doctors who smoke are tired", and "there are doctors who smoke"."""
    word = random.choice(_DETERMINERS)
    plural = word not in _SINGULAR and (word != "no" or random.random() < 0.5)
    relative, main = (_predicate(each, plural) for each in (one, other))
    if not relative or not main:
        return None
    builder, universal = Builder(), word in ("all", "all the", "every")
    there = word in ("a", "some", "no", "many", "several", "few") and random.random() < 0.35
    box = 0
    if universal or word == "no":
        box = builder.node("NEGATION" if sbn or word == "no" else "CONDITION")
    past = any(edge.label == "TPR" for edge in other.graph.edges) and random.random() < 0.6
    be = _there_is(builder, box, sbn, past) if there else None
    amount = builder.node(f'"{_AMOUNTS[word]}"', box) if word in _AMOUNTS else None
    first = len(builder.graph.nodes)
    text, host = _noun(builder, box, plural, sbn, random)
    text = f"{'an' if word == 'a' and text[0] in 'aeiou' else word} {text}"
    if amount:
        builder.edge(host, "Quantity", amount)
    if be:
        builder.edge(be, "Theme", host)
        text = f"there {(('is', 'are'), ('was', 'were'))[past][plural]} {text} who"
    elif not one.operators and random.random() < 0.4:
        _say(builder, one, host, box)
        text += f" {random.choice(('who', 'who', 'that'))} {relative}"
    if universal:
        box = builder.node("NEGATION" if sbn else "CONSEQUENCE", box)
        builder.move_before([box], first)
    _say(builder, other, host, box)
    return Phrase(f"{text} {main}", builder.graph)


def either(
    phrase: Phrase, people: Sequence[tuple[str, Label]], sbn: bool, random: Random
) -> Phrase | None:
    """As in "either Tom, Ann or Bill smokes"."""
    predicate, chosen = (
        _predicate(phrase, False),
        random.choices(people, k=random.choice((2, 2, 3))),
    )
    names = [name for name, _ in chosen]
    if not predicate or len(set(names)) < len(names) or any(n in predicate for n in names):
        return None
    builder = Builder()
    host = builder.node(SOMETHING.text)
    outer = builder.node("NEGATION") if sbn else 0
    for name, kind in chosen:
        box = builder.node("NEGATION" if sbn else "ALTERNATION", outer)
        person = builder.node(kind.text, box if sbn else builder.node(PRESUPPOSED.text, box))
        builder.value(person, "Name", name_label(name).name)
        if sbn:
            builder.edge(person, "EQU", host)
        else:  # The name is presupposed, so the identity needs a referent within the alternative.
            one = builder.node(SOMETHING.text, box)
            builder.move_before([one], person)
            builder.edge(one, "EQU", host)
            builder.edge(one, "EQU", person)
    _say(builder, phrase, host, 0)
    start = random.choice(("either ", ""))
    return Phrase(f"{start}{', '.join(names[:-1])} or {names[-1]} {predicate}", builder.graph)


def neuter(phrase: Phrase, sbn: bool) -> Phrase | None:
    """As in "it smokes". In the gold data the "it" before such a verb mostly means nothing."""
    subject, builder = subject_of(phrase), Builder()
    if not subject or not any(e[1:3] == ("Agent", subject.node) for e in phrase.graph.edges):
        return None
    host = builder.node(SOMETHING.text, 0 if sbn else builder.node(PRESUPPOSED.text))
    _say(builder, phrase, host, 0)
    return Phrase("it" + phrase.text[subject.end :], builder.graph)


def _say(builder: Builder, phrase: Phrase, host: int, box: int) -> None:
    subject = subject_of(phrase)
    assert subject is not None
    builder.copy(phrase.graph, box, {subject.node: host})


def _there_is(builder: Builder, box: int, sbn: bool, past: bool) -> int:
    there = builder.node(SOMETHING.text, box) if sbn else None
    be, time = builder.node("be.v.01", box), builder.node(TIME.text, box)
    builder.edge(be, "Time", time)
    builder.value(time, "TPR" if past else "EQU", "now")
    if there:
        builder.edge(be, "EQU", there)
    return be


def _noun(builder: Builder, box: int, plural: bool, sbn: bool, random: Random) -> tuple[str, int]:
    adjective = random.choice(_ADJECTIVES) if random.random() < 0.35 else None
    state = builder.node(f"{adjective}.a.01", box) if adjective else None
    noun = random.choice((*ROLE_NOUNS, *_KINDS))
    host = (builder.node if noun in _KINDS else builder.bearer)(f"{noun}.n.01", box)
    if state:
        builder.edge(*(state, "AttributeOf", host) if sbn else (host, "Attribute", state))
    noun = _KINDS.get(noun, f"{noun}s") if plural else noun
    return f"{adjective} {noun}" if adjective else noun, host


def _predicate(phrase: Phrase, plural: bool) -> str | None:
    """All after the subject. None, if its plural is not simple."""
    subject = subject_of(phrase)
    if not subject or not plural:
        return subject and phrase.text[subject.end + 1 :]
    first, *rest = phrase.text[subject.end + 1 :].split(" ")
    stem = first.removesuffix("n't")
    verbs = [node.label.name for node in phrase.graph.nodes if node.label.pos == "v"]
    present = [each for each in verbs if first in (f"{each}s", f"{each}es", f"{each[:-1]}ies")]
    past = any(edge.label == "TPR" for edge in phrase.graph.edges) and not first.endswith(
        ("s", "ly")
    )
    if stem in _PLURAL_VERBS:
        first = _PLURAL_VERBS[stem] + first[len(stem) :]
    elif present:
        first = present[0]
    elif first in ("never", "just", "also", "still", "often") or not (
        past or first in ("can", "can't", "must", "may")
    ):
        return None
    text = " ".join([first, *rest])
    if noun := _PREDICATE_NOUN.fullmatch(text):
        simple = re.fullmatch(r"([a-z]+ )?[a-z]+[gklmprt]", noun[3]) and " of " not in text
        return f"{noun[1]}{noun[2] or ''} {noun[3]}s" if simple else None
    return text

"""Noun phrases that the PMB's gold data has too few of, put in place of its own."""

import re
from collections.abc import Sequence
from functools import cache
from random import Random

from fairseq_drs.parsers.pointer.composing.constructions import name_label
from fairseq_drs.parsers.pointer.composing.phrases import (
    GENDERS,
    Builder,
    Phrase,
    object_of,
    subject_of,
)
from fairseq_drs.parsers.pointer.labels import PRESUPPOSED, SOMETHING, Label
from fairseq_drs.text.wordnet import lexicon

_TITLES = {"President": "president.n.03", "Dr.": "doctor.n.04"} | {
    word: f"{word.lower()}.n.01"
    for word in "Senator Captain General Judge Governor Mayor Professor King".split()
}
_POSTS = {"president": "president.n.01", "CFO": "cfo.n.01"} | {
    word: f"{word}.n.01"
    for word in """chairman spokesman director manager analyst lawyer founder executive coach
    engineer economist""".split()
}
_PROGRESSIVE = re.compile(r" (?:is|was)(?:n't| not| still)? [a-z]+ing\b")
_PASSIVE = re.compile(r"\b(was|were)((?:n't| not)?) (?=[a-z]+e[dn]\b)")
_CREATURES = ("placental", "bird", "reptile")


def titled(
    phrase: Phrase, firms: Sequence[tuple[str, Label]], sbn: bool, random: Random
) -> Phrase | None:
    """As in "Senator Ann Lee" and "Nokia chairman Ann Lee"."""
    people = [
        (bearer, place)
        for bearer, _, place in phrase.names()
        if phrase.graph.nodes[bearer].label.text in GENDERS
        if not any(e.source == bearer and e.label != "Name" for e in phrase.graph.edges)
    ]
    if not people:
        return None
    (bearer, place), builder = random.choice(people), Builder()
    bearer = builder.copy(phrase.graph)[bearer]
    box, first_new = builder.graph.nodes[bearer].parent, len(builder.graph.nodes)
    if not firms or random.random() < 0.4:
        words, title = random.choice(list(_TITLES.items()))
        builder.edge(bearer, "Title", builder.node(title, box))
    else:
        (name, kind), (post, concept) = random.choice(firms), random.choice(list(_POSTS.items()))
        firm = builder.node(kind.text, box if sbn else builder.node(PRESUPPOSED.text, box))
        builder.value(firm, "Name", name_label(name).name)
        builder.edge(bearer, "Role", role := builder.node(concept, box))
        builder.edge(role, "Of", firm)
        words = f"{name} {random.choice((post, post[0].upper() + post[1:]))}"
    builder.move_before(range(first_new, len(builder.graph.nodes)), bearer)
    text = f"{phrase.text[: place.start()]}{words} {phrase.text[place.start() :]}"
    return Phrase(text, builder.graph)


def is_progressive(phrase: Phrase) -> bool:
    """Whether a verb such as "is running" follows its subject."""
    subject = subject_of(phrase)
    return subject is not None and bool(_PROGRESSIVE.match(phrase.text, subject.end))


def indefinite(phrase: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "an otter is not swimming". The gold data names rare animals only as kinds."""
    subject = subject_of(phrase)
    if (
        not subject
        or not is_progressive(phrase)
        or re.search(r"\b(h[ie][ms]|her)", phrase.text[subject.end :])
    ):
        return None
    rest, builder = phrase.text[subject.end :], Builder()
    if random.random() < 0.65:
        noun = random.choice(_animals())
        text, host = with_article(noun), builder.node(f"{noun}.n.01")
    else:
        host, labels = builder.node(SOMETHING.text), random.sample(_animals(), 2)
        text = _alternatives(builder, host, [f"{each}.n.01" for each in labels], sbn, random)
    builder.copy(phrase.graph, 0, {subject.node: host})
    if random.random() < 0.5:
        rest = rest.replace("n't ", " not ", 1)
    if random.random() < 0.2:
        rest = re.sub(r"^ (is|was)(?= [a-z]+ing)", r"\g<0> still", rest)
    return Phrase(text + rest, builder.graph)


def is_passive(phrase: Phrase) -> bool:
    """Whether its main verb is in the passive."""
    roles = {e.label for e in phrase.graph.edges if phrase.event and e.source == phrase.event[0]}
    return bool(roles & {"Patient", "Theme"} and _PASSIVE.search(phrase.text))


def undergoing(phrase: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "a door is being opened", from "the door was opened"."""
    if not (passive := _PASSIVE.search(phrase.text)) or not phrase.event:
        return None
    before, after = phrase.text[: passive.start()], phrase.text[passive.end() :]
    subject, builder, merged = subject_of(phrase), Builder(), {}
    noun = before.removeprefix("the ").strip()
    if subject and not subject.named and before.startswith("the ") and " " not in noun:
        if (label := phrase.graph.nodes[subject.node].label).name == noun:
            before, merged = f"{with_article(noun)} ", {subject.node: builder.node(label.text)}
    time = builder.copy(phrase.graph, 0, merged)[phrase.event[1]]
    edges = builder.graph.edges
    edges[:] = [e._replace(label="EQU") if e[:2] == (time, "TPR") else e for e in edges]
    be = "am" if before == "I " else "is" if passive[1] == "was" else "are"
    negation = " not" if passive[2] else ""
    return Phrase(f"{before}{be}{negation} being {after}", builder.graph)


def disjoined(phrase: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom wants a pen or a pencil", from two sentences that end in such a noun."""
    nouns = [indefinite_object(each) for each in (phrase, other)]
    if not nouns[0] or not nouns[1] or nouns[0][1] == nouns[1][1]:
        return None
    (node, label, start), builder = nouns[0], Builder()
    host = builder.copy(phrase.graph)[node]
    builder.graph.nodes[host].label = SOMETHING
    labels = [label.text, nouns[1][1].text]
    text = _alternatives(builder, host, labels, sbn, random)
    return Phrase(phrase.text[:start] + text, builder.graph)


def indefinite_object(phrase: Phrase) -> tuple[int, Label, int] | None:
    """The node and label of an indefinite object, and where its article starts."""
    noun, article = object_of(phrase), re.search(r"\ban? ([a-z]+)$", phrase.text)
    if not noun or not article or any(edge.source == noun.node for edge in phrase.graph.edges):
        return None
    return noun.node, phrase.graph.nodes[noun.node].label, article.start()


def _alternatives(
    builder: Builder, host: int, labels: Sequence[str], sbn: bool, random: Random
) -> str:
    """Says that `host` is the one or the other, and returns the words."""
    outer = builder.graph.nodes[host].parent
    outer = builder.node("NEGATION", outer) if sbn else outer
    for label in labels:
        box = builder.node("NEGATION" if sbn else "ALTERNATION", outer)
        builder.edge(builder.node(label, box), "EQU", host)
    first, second = (Label.of(label).name for label in labels)
    return f"{with_article(first)} or {random.choice((second, with_article(second)))}"


def with_article(noun: str) -> str:
    """The noun after "a" or "an"."""
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


@cache
def _animals() -> list[str]:
    """Half are those that everyone knows."""
    classes = {lexicon.senses(lemma, "n")[0].synset for lemma in _CREATURES}
    people = lexicon.senses("hominid", "n")[0].synset
    nouns = (lemma for lemma in lexicon.lemmas() if lemma.isalpha() and len(lemma) < 9)
    lineages = (
        (noun, set(lexicon.lineage(s.synset)))
        for noun in nouns
        for s in lexicon.senses(noun, "n")[:1]
    )
    found = [noun for noun, above in lineages if above & classes and people not in above]
    common = [noun for noun in found if lexicon.senses(noun, "n")[0].uses]
    return found + common * (len(found) // len(common))

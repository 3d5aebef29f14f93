"""English constructions, each with the graph that the PMB's gold data gives it in a notation."""

import re
from functools import cache
from random import Random

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.composing.phrases import (
    GENDERS,
    Builder,
    Noun,
    Phrase,
    object_of,
    subject_of,
)
from fairseq_drs.parsers.pointer.composing.values import WEEKDAY_FORMS, add_date
from fairseq_drs.parsers.pointer.labels import PRESUPPOSED, TIME, Label
from fairseq_drs.text.wordnet import lexicon

_CONNECTIVES = {
    "{} and {}": "CONTINUATION",
    "{}, and {}": "CONTINUATION",
    "{}; {}": "CONTINUATION",
    "{}, but {}": "CONTRAST",
    "{} but {}": "CONTRAST",
    "although {}, {}": "CONTRAST",
    "{} because {}": "EXPLANATION",
    "{}, because {}": "EXPLANATION",
}
_SBN_CONNECTIVES = {
    "if {}, {}": "CONSEQUENCE",
    "if {}, then {}": "CONSEQUENCE",
    "{} if {}": "PRECONDITION",
}
_REPORTING = {
    "say.v.01": ("said", "says"),
    "report.v.01": ("reported", "reports"),
    "announce.v.01": ("announced", "announces"),
    "claim.v.01": ("claimed", "claims"),
    "admit.v.01": ("admitted", "admits"),
}
_REPORTS = ("{who} {verb} {what}", "{who} {verb} that {what}", '{who} {verb}, "{What}"')
_LATE_REPORTS = ("{what}, {who} {verb}", '"{What}," {who} {verb}', '"{What}," {verb} {who}')
_PERSON = Label.of("man.n.01")
COPULA = re.compile(r" (?:is|was) ((?:an?|the) .*)")
_SPEAKERS = "company government police newspaper ministry agency committee study".split()
ROLE_NOUNS = """student teacher doctor lawyer worker customer tourist soldier driver citizen voter
    nurse pilot writer delegate employee visitor athlete scientist resident""".split()


def capitalised(text: str) -> str:
    """The text with its first letter in upper case."""
    return re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)


def connected(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase:
    """Two statements joined by a connective such as "because"."""
    connectives = _CONNECTIVES | _SBN_CONNECTIVES if sbn else _CONNECTIVES
    pattern, relation = random.choice(list(connectives.items()))
    builder = Builder()
    builder.copy(one.graph)
    builder.copy(other.graph, builder.node(relation))
    return Phrase(pattern.format(one.text, other.text), builder.graph)


def conditional(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """Two statements joined by "if", which in SBN is a connective like any other."""
    if sbn:
        return None
    builder = Builder()
    condition = builder.node("CONDITION")
    builder.copy(one.graph, condition)
    builder.copy(other.graph, builder.node("CONSEQUENCE", condition))
    pattern = random.choice(("if {}, {}", "if {}, then {}"))
    return Phrase(pattern.format(one.text, other.text), builder.graph)


def simultaneous(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom left when it rained". Clauses give the two one tense, which trees contradict."""
    if not sbn or not one.event or not other.event or one.operators or other.operators:
        return None
    word, builder = random.choice(("when", "when", "while", "as")), Builder()
    if random.random() < 0.7:
        text = f"{one.text} {word} {other.text}"
        main, subordinate = builder.copy(one.graph), builder.copy(other.graph)
    else:
        text = f"{word} {other.text}, {one.text}"
        subordinate, main = builder.copy(other.graph), builder.copy(one.graph)
    builder.edge(subordinate[other.event[0]], "TIN", main[one.event[1]])
    return Phrase(text, builder.graph)


def quantified(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "every teacher who has a car washes it", from two sentences about people."""
    subjects = [subject_of(each) for each in (one, other)]
    parts = [(each, noun) for each, noun in zip((one, other), subjects, strict=True) if noun]
    if len(parts) < 2 or one.operators or not all(is_about_anyone(*each) for each in parts):
        return None
    word, noun = random.choice(("every", "every", "each", "no")), random.choice(ROLE_NOUNS)
    builder = Builder()
    restriction = builder.node("NEGATION" if sbn or word == "no" else "CONDITION")
    if random.random() < 0.2:
        text = "nobody" if word == "no" else random.choice(("everyone", "everybody"))
        host = builder.node("person.n.01", restriction)
    else:
        text, host = f"{word} {noun}", builder.bearer(f"{noun}.n.01", restriction)
    if random.random() < 0.75:
        builder.copy(one.graph, restriction, {parts[0][1].node: host})
        text += random.choice((" who", " who", " that")) + one.text[parts[0][1].end :]
    scope = restriction
    if word != "no":
        scope = builder.node("NEGATION" if sbn else "CONSEQUENCE", restriction)
        builder.move_before([scope], host)
    builder.copy(other.graph, scope, {parts[1][1].node: host})
    return Phrase(text + other.text[parts[1][1].end :], builder.graph)


def is_about_anyone(phrase: Phrase, subject: Noun) -> bool:
    """Whether its subject is a "he" or a "she" that no later pronoun goes back to."""
    label, rest = phrase.graph.nodes[subject.node].label.text, phrase.text[subject.end :].split()
    return label in GENDERS and set(GENDERS[label].split()).isdisjoint(rest)


def alternative(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase:
    """SBN says that not both are false."""
    builder = Builder()
    outer = builder.node("NEGATION") if sbn else 0
    for each in (one, other):
        builder.copy(each.graph, builder.node("NEGATION" if sbn else "ALTERNATION", outer))
    pattern = random.choice(("either {} or {}", "either {}, or {}", "{} or {}"))
    return Phrase(pattern.format(one.text, other.text), builder.graph)


def shared_subject(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom opened the door and left". Only clauses give the second verb a box."""
    subject, second = subject_of(one), subject_of(other)
    if not subject or not second or one.operators or not _agree(one, subject, other, second):
        return None
    word, relation = random.choice(
        ((" and", "CONTINUATION"), (", and", "CONTINUATION"), (" but", "CONTRAST"))
    )
    builder = Builder()
    host = builder.copy(one.graph)[subject.node]
    builder.copy(other.graph, 0 if sbn else builder.node(relation), {second.node: host})
    return Phrase(one.text + word + other.text[second.end :], builder.graph)


def relative(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom, who is tired, sleeps" and "I met a man who sings"."""
    noun, subject = random.choice((subject_of, object_of))(one), subject_of(other)
    if not noun or not subject or not _can_modify(one, noun, other, subject):
        return None
    apart = noun.named or random.random() < 0.3
    pronoun = "who" if _topic(one.graph.nodes[noun.node].label) == _topic(_PERSON) else "which"
    pronoun = "that" if not apart and random.random() < 0.4 else pronoun
    builder = Builder()
    numbers = builder.copy(one.graph)
    host = numbers[noun.node]
    box = 0 if apart else builder.graph.nodes[host].parent
    if other.operators and box:
        return None
    builder.copy(other.graph, box, {subject.node: host})
    return _inserted(one, noun, pronoun + other.text[subject.end :], apart, builder, numbers)


def apposition(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom, a famous doctor, sleeps", from "He is a famous doctor"."""
    noun, subject = random.choice((subject_of, object_of))(one), subject_of(other)
    if not noun or not noun.named or not subject or other.operators:
        return None
    copula = COPULA.match(other.text, subject.end)
    nodes, edges = other.graph.nodes, other.graph.edges
    be = next((n for n in other.concepts if nodes[n].label.name == "be"), None)
    roles = {edge.label: edge.target for edge in edges if edge.source == be}
    if not copula or be is None or set(roles) != {"Theme", "Co-Theme", "Time"}:
        return None
    if roles["Theme"] != subject.node or not _can_modify(one, noun, other, subject):
        return None
    builder = Builder()
    numbers = builder.copy(one.graph)
    host = numbers[noun.node]
    second = builder.copy(other.graph, 0, {subject.node: host}, (be, roles["Time"]))
    if (description := second.get(roles["Co-Theme"], host)) == host:
        return None
    builder.edge(host, "EQU", description)
    return _inserted(one, noun, copula[1], True, builder, numbers)


def reported(what: Phrase, speaker: tuple[str, Label], sbn: bool, random: Random) -> Phrase:
    """A sentence as the report of `speaker`, or half of the time of a common noun."""
    (who, kind), named = speaker, random.random() < 0.5
    if not named:
        noun = random.choice(_SPEAKERS)
        who, kind = f"the {noun}", Label.of(f"{noun}.n.01")
    sense = random.choices(list(_REPORTING), (8, 1, 1, 1, 1))[0]
    present = random.random() < 0.3
    pattern = random.choice((*_REPORTS, *_REPORTS[:2], *_LATE_REPORTS))
    builder = Builder()
    agent = builder.node(kind.text, 0 if sbn else builder.node(PRESUPPOSED.text))
    if named:
        name = builder.node(name_label(who).text, builder.graph.nodes[agent].parent)
        builder.edge(agent, "Name", name)
    of_speaker = range(1, len(builder.graph.nodes))
    verb, time = builder.node(sense), builder.node(TIME.text)
    builder.edge(verb, "Agent", agent)
    builder.edge(verb, "Time", time)
    builder.value(time, "EQU" if present else "TPR", "now")
    said = _REPORTING[sense][present]
    if not present and not pattern.endswith("{who}") and random.random() < 0.3:
        said += " " + add_date(builder, (verb, time), random.choice(WEEKDAY_FORMS), sbn, random)
    if not sbn:
        builder.edge(verb, "Topic", builder.node("proposition.n.01"))
    of_report = range(1, len(builder.graph.nodes))
    builder.copy(
        what.graph, builder.node(PROPOSITION, verb) if sbn else builder.node("ATTRIBUTION")
    )
    if pattern in _LATE_REPORTS:
        builder.move_to_end(of_report)
    if pattern.endswith("{who}"):
        builder.move_to_end(of_speaker)
    words = {"who": who, "verb": said, "What": capitalised(what.text)}
    return Phrase(pattern.format(what=what.text, **words), builder.graph)


def about_the_speaker(one: Phrase, other: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom, who was tired, said that it rained". The clause is no part of what is said."""
    noun, subject = subject_of(one), subject_of(other)
    speakers = (
        e.target for e in one.graph.edges if one.graph.nodes[e.source].label.text in _REPORTING
    )
    if not noun or not subject or noun.node not in speakers or other.operators:
        return None
    rest = other.text[subject.end :]
    if re.search(r"\b(he|him|his|she|her|himself|herself)\b", rest):
        return None
    builder, pronoun = Builder(), "who" if noun.named else "which"
    numbers = builder.copy(one.graph)
    builder.copy(other.graph, 0, {subject.node: numbers[noun.node]})
    return _inserted(one, noun, pronoun + rest, True, builder, numbers)


def name_label(name: str) -> Label:
    """The constant that a graph has for this name."""
    return Label.of(f'"{name.lower().replace(" ", "~")}"')


def _inserted(
    phrase: Phrase, noun: Noun, words: str, apart: bool, builder: Builder, numbers: dict[int, int]
) -> Phrase:
    before, after, comma = phrase.text[: noun.end], phrase.text[noun.end :], "," * apart
    if after:
        nodes, edges = phrase.graph.nodes, phrase.graph.edges
        own = {e.target for e in edges if e.source == noun.node and e.label in ("Name", "Role")}
        own |= {noun.node, nodes[noun.node].parent, 0}
        builder.move_to_end([new for n, new in numbers.items() if n not in own])
    return Phrase(f"{before}{comma} {words}{comma * bool(after)}{after}", builder.graph)


def _can_modify(one: Phrase, noun: Noun, other: Phrase, subject: Noun) -> bool:
    pronoun = one.graph.nodes[noun.node].label.text in GENDERS and not noun.named
    return not pronoun and not one.operators and _agree(one, noun, other, subject)


def _agree(one: Phrase, noun: Noun, other: Phrase, subject: Noun) -> bool:
    """Whether what is said of the one could be said of the other."""
    labels = one.graph.nodes[noun.node].label, other.graph.nodes[subject.node].label
    rest = other.text[subject.end :].lower().split()
    if any(word in rest for word in GENDERS.get(labels[1].text, "").split()):
        return labels[0] == labels[1]
    return _topic(labels[0]) == _topic(labels[1]) is not None


@cache
def _topic(label: Label) -> int | None:
    """WordNet's broad class of a noun, such as that of people or of places."""
    label = _PERSON if label.text == "person.n.01" else label  # WordNet files it apart.
    senses = lexicon.senses(label.name, "n")[int(label.sense) - 1 :] if label.pos == "n" else ()
    return lexicon.describe(senses[0].synset).topic if senses else None

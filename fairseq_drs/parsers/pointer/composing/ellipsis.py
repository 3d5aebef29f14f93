"""Sentences that leave out a verb or a noun. A vague concept stands where that would be."""

from random import Random

from fairseq_drs.parsers.pointer.composing import constructions, values
from fairseq_drs.parsers.pointer.composing.constructions import ROLE_NOUNS, name_label
from fairseq_drs.parsers.pointer.composing.nouns import indefinite_object, with_article
from fairseq_drs.parsers.pointer.composing.phrases import Builder, Phrase
from fairseq_drs.parsers.pointer.labels import PRESUPPOSED, SOMETHING, TIME, Label

Person = tuple[str, Label]  # A name with its class.

# Each with its negation and its tense.
_AUXILIARIES = (
    *[("did", "didn't", "TPR")] * 4,
    *[("does", "doesn't", "EQU")] * 2,
    ("has", "hasn't", "TPR"),
    ("will", "won't", "TSU"),
)
_PLURALS = {"does": "do", "has": "have"}
_PATTERNS = (*["{who} {does} too"] * 3, *["so {does} {who}"] * 2, *["{who} {does}"] * 2)
_DENIALS = (*["{who} {doesnt}"] * 2, "{who} {does} not", "neither {does} {who}")
_COLOURS = "red blue green black white yellow".split()
_QUALITIES = "new old big small cheap expensive good fast slow beautiful".split()


def elided(person: Person, sbn: bool, random: Random) -> Phrase:
    """As in "Ann did too", "so does Ann" and "the pilots haven't"."""
    return _elided(person, random.choice((*_PATTERNS, *_DENIALS)), sbn, random)


def _elided(person: Person, pattern: str, sbn: bool, random: Random, past: bool = False) -> Phrase:
    (who, kind), builder = person, Builder()
    does, doesnt, tense = _AUXILIARIES[0] if past else random.choice(_AUXILIARIES)
    home = 0 if sbn else builder.node(PRESUPPOSED.text)
    if random.random() < 0.8:
        builder.value(subject := builder.node(kind.text, home), "Name", name_label(who).name)
    else:
        noun, plural = random.choice(ROLE_NOUNS), random.random() < 0.5
        who, subject = f"the {noun}{'s' * plural}", builder.bearer(f"{noun}.n.01", home)
        if plural and does in _PLURALS:
            does, doesnt = _PLURALS[does], doesnt.replace(does, _PLURALS[does])
    of_subject = range(1, len(builder.graph.nodes))
    box = builder.node("NEGATION") if pattern in _DENIALS else 0
    event, time = builder.node("event.v.01", box), builder.node(TIME.text, 0 if sbn else box)
    if box and not pattern.endswith("{who}"):  # "Not" follows the auxiliary.
        builder.move_to_end([box])
    builder.edge(event, "Participant", subject)
    builder.edge(event, "Time", time)
    if tense == "TSU" and not sbn:
        builder.edge(builder.node('"now"', box), "TPR", time)
    else:
        builder.value(time, tense, "now")
    if pattern.endswith("{who}"):
        builder.move_to_end(of_subject)
    phrase = Phrase(pattern.format(who=who, does=does, doesnt=doesnt), builder.graph)
    dated = pattern == "{who} {does}" and not past and random.random() < 0.6
    return (values.dated(phrase, sbn, random) if dated else None) or phrase


def echoed(phrase: Phrase, person: Person, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom left and so did Ann", and "Tom left before Ann did"."""
    if not phrase.event or phrase.operators or person[0] in phrase.text:
        return None
    time, builder = phrase.event[1], Builder()
    past = any(edge[:2] == (time, "TPR") for edge in phrase.graph.edges)
    if past and random.random() < 0.3:
        word, echo = (
            random.choice(("before", "after")),
            _elided(person, "{who} {does}", sbn, random, past),
        )
        assert echo.event is not None
        times = builder.copy(phrase.graph)[time], builder.copy(echo.graph)[echo.event[1]]
        earlier, later = times if word == "before" else times[::-1]
        builder.edge(earlier, "TPR", later)
        return Phrase(f"{phrase.text} {word} {echo.text}", builder.graph)
    pattern = random.choice((*_PATTERNS[:-2], *_DENIALS[:-1]))
    echo = _elided(person, pattern, sbn, random, past)
    if pattern.endswith("too") and random.random() < 0.3:
        join = constructions.connected if sbn else constructions.conditional
        return join(phrase, echo, sbn, random)
    word, relation = ("but", "CONTRAST") if pattern in _DENIALS else ("and", "CONTINUATION")
    builder.copy(phrase.graph)
    builder.copy(echo.graph, builder.node(relation))
    return Phrase(f"{phrase.text}{random.choice(('', ','))} {word} {echo.text}", builder.graph)


def with_one(phrase: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """As in "Tom has one too" and "Tom bought a red one"."""
    if not (noun := indefinite_object(phrase)):
        return None
    builder, words = Builder(), "one"
    thing = builder.copy(phrase.graph)[noun[0]]
    builder.graph.nodes[thing].label = SOMETHING
    if random.random() < 0.65:
        adjective = random.choice((*_COLOURS, *_QUALITIES))
        state = builder.node(f"{adjective}.a.01", builder.graph.nodes[thing].parent)
        builder.move_before([state], thing)
        if adjective in _COLOURS:
            builder.edge(thing, "Colour", state)
        else:
            builder.edge(*(state, "AttributeOf", thing) if sbn else (thing, "Attribute", state))
        words = f"{with_article(adjective)} one"
    too = " too" if not phrase.operators and random.random() < 0.3 else ""
    return Phrase(phrase.text[: noun[2]] + words + too, builder.graph)

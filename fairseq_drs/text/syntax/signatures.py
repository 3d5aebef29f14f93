"""What a verb, a noun or an adjective implies about the truth of its complement.

``veridicality.tsv`` has people's votes on whether a verb's complement is true, open or false, by
frame and polarity. The word classes add the words and frames that nobody voted on.
"""

from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.wordnet import lexicon

TABLE = Path(__file__).with_name("veridicality.tsv")
# Shares of the votes. A word that is known to imply something needs fewer for its negation.
_CLEAR, _MOST = 0.9, 0.7
_THINKING, _SAYING, _FEELING = 31, 32, 37  # WordNet's topics for verbs.
_MESSAGE = 10  # WordNet's topic for the nouns of communication.
_CONCRETE = (3, 5, 6, 8, 13, 14, 15, 17, 18, 20, 21, 23, 27, 28)  # For things, people and times.
_COMMON_SENSES = 3
_WITH_OBJECT = {*map(str, (5, *range(8, 12), *range(14, 22), 24, 25, 30, 31))}  # WordNet's frames.


class Frame(Enum):
    """The form of a complement. The votes are listed under these values."""

    THAT = "that"
    PASSIVE_THAT = "was that"
    TO = "to"
    OBJECT_TO = "object to"
    PASSIVE_TO = "was to"
    GERUND = "gerund"  # As in "enjoyed singing".
    FROM = "from"  # As in "kept him from singing".
    PREPOSITION = "preposition"  # As in "accused him of singing".
    WHETHER = "whether"


FINITE = (Frame.THAT, Frame.PASSIVE_THAT)


class Signature(NamedTuple):
    """Whether a complement is true where its governor is affirmed, and where that is negated."""

    affirmed: bool | None = None
    negated: bool | None = None

    @property
    def is_two_way(self) -> bool:
        return {*self} == {True, False}


OPEN, FACTIVE = Signature(), Signature(True, True)


@cache
def _votes() -> dict[tuple[str, str], list[float]]:
    """The shares of yes and no for the affirmed verb, and then for the negated one."""
    lines = TABLE.read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {(verb, frame): list(map(float, shares)) for verb, frame, *shares in rows}


def _voted(lemma: str, frame: Frame) -> Signature:
    yes, no, yes_negated, no_negated = _votes().get((lemma, frame.value), (0, 0, 0, 0))
    may_say = frame is Frame.THAT and _SAYING in _topics(lemma, "v") and yes_negated < _MOST
    if (may_say or is_saying(lemma)) and not is_lemma_of(lemma, Is.VERIDICAL) and no < _MOST:
        return OPEN  # People trust a speaker, but the text has only said that somebody spoke.
    if yes >= _CLEAR or (frame is Frame.THAT and is_lemma_of(lemma, Is.VERIDICAL)):
        implicative = no_negated >= _MOST and frame not in FINITE
        return Signature(True, True if yes_negated >= _MOST else False if implicative else None)
    if no > _MOST:
        return Signature(False, True if yes_negated > _MOST and not is_saying(lemma) else None)
    return OPEN


@cache
def signature_of(lemma: str, tag: str, frame: Frame) -> Signature:
    """The signature of an English lemma with this part of speech. An unknown one is open."""
    if frame is Frame.WHETHER:
        return OPEN
    if frame is Frame.FROM:
        return Signature(False if is_lemma_of(lemma, Is.PREVENTING, Is.REFUSING) else None)
    if frame is Frame.PREPOSITION:
        return Signature(True if is_lemma_of(lemma, Is.FACTIVE_WITH_PREPOSITION) else None)
    if is_lemma_of(lemma, Is.COUNTERFACTIVE):
        return Signature(False, True) if frame in FINITE else OPEN
    if tag == "NOUN":
        return FACTIVE if is_lemma_of(lemma, Is.FACTIVE_NOUN) and frame in FINITE else OPEN
    if is_lemma_of(lemma, Is.FACTIVE_ADJECTIVE) and tag == "ADJ":
        return FACTIVE if frame in FINITE else OPEN
    if frame not in FINITE and (listed := _listed(lemma, frame)):
        return listed
    if tag == "ADJ" and not is_lemma_of(lemma, Is.VERIDICAL):
        # An adjective like "surprised" has the signature of its verb's passive.
        passive = Frame.PASSIVE_THAT if frame in FINITE else Frame.PASSIVE_TO
        verbs = [stem for stem in lexicon.stems(lemma, "v") if stem != lemma]
        return _voted(verbs[0], passive) if verbs else OPEN
    if frame is Frame.PASSIVE_THAT and is_lemma_of(lemma, Is.VERIDICAL):
        return Signature(True)  # As in "it was confirmed that".
    return _voted(lemma, frame)


def _listed(lemma: str, frame: Frame) -> Signature | None:
    is_passive, has_object = frame is Frame.PASSIVE_TO, frame is Frame.OBJECT_TO
    if is_lemma_of(lemma, Is.REFUSING):
        return Signature(False)
    if frame is Frame.GERUND and is_lemma_of(lemma, Is.FACTIVE_WITH_GERUND):
        return Signature(True)
    if is_lemma_of(lemma, Is.IMPLICATIVE, Is.NEGATIVE_IMPLICATIVE) and not has_object:
        return Signature(positive := is_lemma_of(lemma, Is.IMPLICATIVE), not positive)
    if is_lemma_of(lemma, Is.STARTING) and not has_object:
        return Signature(True, False)
    if is_lemma_of(lemma, Is.IMPLYING) and not is_passive and (lemma != "have" or has_object):
        return Signature(True, False if lemma == "get" and not has_object else None)
    return None


def _topics(lemma: str, pos: str) -> list[int]:
    """WordNet's topics of the commonest senses."""
    senses = lexicon.senses(lemma, pos)[:_COMMON_SENSES]
    return [lexicon.topic(sense.synset) for sense in senses]


@cache
def is_saying(lemma: str) -> bool:
    """Whether a verb is chiefly one of saying."""
    return is_lemma_of(lemma, Is.SAYING) or _topics(lemma, "v")[:1] == [_SAYING]


def takes_speech(lemma: str) -> bool:
    """Whether a verb of saying is known to take a clause, as "argue" is and "call" is not."""
    return is_lemma_of(lemma, Is.SAYING) or (is_saying(lemma) and takes_clause(lemma))


@cache
def is_intransitive(lemma: str) -> bool:
    """Whether the commonest sense of a verb takes no object. That of an unknown verb may not."""
    senses = lexicon.senses(lemma, "v")[:1]
    return all(_WITH_OBJECT.isdisjoint(lexicon.describe(each.synset).frames) for each in senses)


def takes_clause(lemma: str) -> bool:
    return (lemma, Frame.THAT.value) in _votes()


@cache
def is_attitude(lemma: str) -> bool:
    """Whether the subject of a verb with a clause says, thinks or feels what that clause says."""
    known = takes_clause(lemma) or is_saying(lemma)
    known = known or not {_THINKING, _SAYING, _FEELING}.isdisjoint(_topics(lemma, "v"))
    return known and not is_lemma_of(lemma, Is.IMPERSONAL)


@cache
def is_message(noun: str) -> bool:
    """Whether a noun can name something that is said, as "claim" does."""
    return _MESSAGE in _topics(noun, "n") or is_lemma_of(noun, Is.ACCUSING)


@cache
def is_concrete(noun: str) -> bool:
    """Whether a noun is known to name what has no content, so that its clause is a relative one."""
    topics = _topics(noun, "n")
    return bool(topics) and topics[0] in _CONCRETE and not is_message(noun)


def can_speak(noun: str) -> bool:
    return any(topic in (lexicon.GROUP, lexicon.PERSON) for topic in _topics(noun, "n")[:1])


def names_person(noun: str) -> bool:
    """Whether a person is among the commoner senses of a noun, as it is for "chief"."""
    return lexicon.PERSON in _topics(noun, "n")

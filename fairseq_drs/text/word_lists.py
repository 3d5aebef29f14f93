"""The classes of words that each language lists in ``word_lists.ini``."""

import configparser
from enum import Enum
from functools import cache
from pathlib import Path

Entry = tuple[str, ...]


class WordClass(Enum):
    """Each value is an example."""

    DETERMINER = "the, some, my"
    PREDETERMINER = "all (the men)"
    AMOUNT_DETERMINER = "(the) many (men)"
    SINGULAR_DETERMINER = "a, this, Tom's: after these, little is a size"
    INDEFINITE = "a, some: what follows is new"
    INDEFINITE_ARTICLE = "a"
    DEMONSTRATIVE = "that (dog), if it is also a conjunction"
    POSSESSIVE = "his, of the third person"
    OWNING = "(Tom)'s"
    REFLEXIVE = "himself"
    RELATIVE = "who"
    VAGUE_NOUN = "people"
    SUBORDINATOR = "because, and others that can start a clause"
    PREPOSITION = "in"
    AGENT_PREPOSITION = "(eaten) by"
    PARTICLE = "(look) up"
    BE = "is, been"
    FINITE_BE = "is"
    SINGULAR_BE = "is, was"
    PAST_BE = "was"
    AUXILIARY = "did, but no form of be"
    PLACING = "in, at and on, which only say when or where"
    INFINITIVE = "to (go)"
    TELLING = "because, again, and other function words that a claim can be wrong in"
    NUMBER = "three"
    LEGAL_FORM = "(Acme) Inc"
    ADVERB_ENDING = "-ly"
    PROGRESSIVE_ENDING = "-ing"
    PLURAL_ENDING = "-s"
    NEGATION = "never"
    UNIVERSAL = "every, if"
    MODAL = "may"
    LIMITING = "only, and others whose loss can turn a sentence round"
    STRENGTHENING = "only, all: without it a sentence says less"
    QUANTIFIER = "nobody, most"
    RECIPROCAL = "each other"
    HARMLESS = "really, and others whose loss changes nothing"
    REVERSING = "hardly, and other content words whose loss can turn a sentence round"
    UNPLACING = "since (May), each (Friday): the date that follows is not that of the event"
    # These are named after their words.
    ONE, OF, ON, THERE, AND, OR, NOT, STILL = range(8)
    BEFORE, AFTER, THEN, MORE, THAN, SOME, FEW, MOST, MANY, LITTLE = range(10, 20)
    AT_MOST, AT_LEAST, LESS_THAN, MORE_THAN, EXACTLY, ABOUT = range(20, 26)
    TWO_DAYS_BACK, YESTERDAY, TODAY, TOMORROW, TWO_DAYS_ON = range(30, 35)
    LAST, THIS, NEXT, AGO, DAY, WEEK, MONTH, YEAR = range(40, 48)


@cache
def lists_of(language: str) -> dict[WordClass, frozenset[Entry]]:
    """A language's entries for each class that it has a list for."""
    (file := configparser.ConfigParser()).read(Path(__file__).with_suffix(".ini"), "utf-8")
    return {
        WordClass[name.upper().replace(" ", "_")]: frozenset(
            tuple(e.split("_")) for e in entries.split()
        )
        for name, entries in file[language].items()
    }

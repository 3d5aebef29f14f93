"""The classes of words that each language lists in ``word_classes.ini``."""

import configparser
from enum import Enum
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "de", "it", "nl")


class WordClass(Enum):
    """A class of words. Each value gives an example, and says what the name leaves open."""

    __hash__ = object.__hash__  # That of `Enum` is written in Python, and classes are asked often.

    FUNCTION_WORD = "the, of, she: the closed classes, which WordNet lacks"
    # Outside English no modal or negative word is added, since a verdict must know if it is lost.
    WITHOUT_CONTENT = "the, will, away: a parse that has no node for it lacks nothing"
    DEFINITE = "the, this"
    NEW_MENTION = "a, another: its noun refers back to nothing"
    INDEFINITE_PRONOUN = "somebody: a function word that a pronoun can point to"
    VERB_PARTICLE = "(give) back: it may stand apart from the verb whose lemma it belongs to"
    ACCORDING = "laut, volgens: a preposition that names a source"
    WANTING = "wollen: an auxiliary that the PMB takes for a verb"
    DETERMINER = "the, some, my"
    SINGULAR_DETERMINER = "a, this, Tom's: after these, little is a size"
    INDEFINITE = "a, some: what follows is new"
    INDEFINITE_ARTICLE = "a"
    COMPLEMENTISER = "(said) that"
    POSSESSIVE = "my"
    THIRD_POSSESSIVE = "his"
    OWNING = "(Tom)'s"
    REFLEXIVE = "himself"
    RELATIVE = "who"
    VAGUE_NOUN = "people"
    SUBORDINATOR = "because, and others that can start a clause"
    PREPOSITION = "in"
    AGENT_PREPOSITION = "(eaten) by"
    PARTICLE = "(look) up"
    BE = "is, been"
    SINGULAR_BE = "is, was"
    PAST_BE = "was"
    AUXILIARY = "did, but no form of be"
    PLACING = "in, at and on, which only say when or where"
    INFINITIVE = "to (go)"
    TELLING = "because, again, and other function words that a claim can be wrong in"
    NUMBER = "three"
    LEGAL_FORM = "(Acme) Inc"
    PROGRESSIVE_ENDING = "-ing"
    NEGATION = "never"
    UNIVERSAL = "every, if"
    AFFIRMING = "everybody, both, if, rather: alone it negates nothing"
    MODAL = "may"
    LIMITING = "only, and others whose loss can turn a sentence round"
    STRENGTHENING = "only, all: without it a sentence says less"
    QUANTIFIER = "nobody, most"
    RECIPROCAL = "each other"
    HARMLESS = "really, and others whose loss changes nothing"
    REVERSING = "hardly, and other content words whose loss can turn a sentence round"
    LIMIT_OF_TIME = "before, since: the time that follows only limits that of the event"
    CLOCK = "(um drei) Uhr"
    UNPLACING = "since (May), each (Friday): the date that follows is not that of the event"
    EMPTY_NEGATION = "not only: its negative word negates no clause"
    ANSWERING_NO = "no, as an answer"
    PASSIVE = "was, wurde: an auxiliary of the passive"
    CAUSATIVE = "made (him go): its infinitive has a subject and no marker"
    INVERTING = "had (he paid): at the start of a clause it makes a condition"
    RESUMING = "(Regnet es,) dann: it opens the clause that follows a condition"
    ACCUSATIVE = "den, ihn: its phrase is no subject"
    NOMINATIVE = "er: it is no object"
    QUOTATIVE = "soll: with the infinitive of a perfect, it reports what others say"
    DEADLINE = "bis (Montag)"
    PERFECT_INFINITIVE = "(genommen) haben"
    FACTUAL = "because, after: the clause that it introduces is presented as a fact"
    FOCUSING = "even, only: an adverb that says nothing of an event's manner"
    ABSOLUTE = "with (prices rising): a fact only if its clause has a subject or comes first"
    VIEWPOINT = "(in Lee's) view"
    SUPPOSING = "in the event (of a fire): a phrase that brings a condition"
    PROPOSAL = "(under the) plan: what holds under it need not have come about"
    FICTION = "(in the) film: what happens in it need not be real"
    OTHERWISE = "otherwise: before its clause, it stands for a condition"
    INVOKED = "God (help us): before a bare verb, it is the subject of a wish"
    UNDER = "under"
    HEDGING = "in theory: a phrase that keeps its clause from being a fact"
    PURPOSIVE = "so that"
    PER = "(one) in (five)"
    HEADING = "note, agenda: before a colon it labels a line, and names no speaker"
    MALE_TITLE = "Mr"
    FEMALE_TITLE = "Mrs"
    LEARNED_TITLE = "Dr"
    GENERAL_NOUN = "(the) man, thing: it can take up a noun of which WordNet makes it no hypernym"
    GENERATION = "(John Smith) Jr"
    EXCEPTING = "without, instead of, than in (May): what follows takes no part"
    INSTEAD = "rather than, instead of: it negates the clause after it"
    ALL_BUT = "all but (two): the number is that of the others"
    FEWER = "(40) fewer: the number is a difference"
    LATER = "(a year) later, earlier: it counts from another time than now"
    WITHIN = "within (a week), after: the length of time that follows is not that of the event"
    CIRCA = "around (1450): the year is not exact"
    DENYING = "leugnen: a lemma that means deny, whichever concept it gets"
    CLEFTING = "it (was Tom who left)"
    RANGING = "(10) to (20)"
    # Verbs and adjectives with a clause, a verb or a noun as their complement.
    VERIDICAL = "prove that p: then p, which stays open under a negation"
    FACTIVE_ADJECTIVE = "glad that p: then p, also under a negation"
    COUNTERFACTIVE = "false that p"
    DISPUTING = "deny: whoever does it says that it is not so"
    IMPLICATIVE = "manage to win: won, and under a negation did not"
    NEGATIVE_IMPLICATIVE = "fail to win: did not win, and under a negation did"
    IMPLYING = "force him to go: he went"
    REFUSING = "refuse to go: did not go"
    STARTING = "begin to build: was building, and under a negation did not build"
    GOING_ON = "continue to build: was building"
    EXCLUDING = "rule out a tax: there is none"
    PREVENTING = "stop him from going: he did not go"
    FACTIVE_NOUN = "the fact that p"
    SEEMING = "p, it seems: perhaps p"
    CIRCUMSTANCE = "the way (he left): its relative clause shows no gap"
    WH_ADVERB = "(the case) where"
    OVERDUE = "(it is) time (he left): its clause has not come about"
    AS = "as"
    VIEWING = "(as Lee) sees (it): in the present tense it names a source, and no time"
    STATE_OF_AFFAIRS = "the trouble is that p: p"
    FACTIVE_WITH_GERUND = "admit taking it: took it"
    SAYING = "add, tweet, and other verbs of saying whose first sense in WordNet is another"
    CLAIMING = "claim to know, be said to know: its infinitive is a report"
    ACCUSING = "accuse him of taking it: says that he took it"
    PROMISING = "promise her to go: its subject goes, and not its object"
    CITING = "per the filing: a preposition that names a source only before a definite noun"
    CLOCK_OR_LENGTH = "uur: after a number, it is o'clock or hours"
    FRONTED_NEGATION = "little did he know: it negates a clause that it inverts"
    NOT_YET = "has yet to go: it negates the infinitive after it"
    WISHING = "want, plan: its subject wants its complement"
    UNASSERTING = "hope, demand, doubt that p: its subject does not say that p is so"
    FACTIVE_WITH_PREPOSITION = "thank him for coming: he came"
    RANKING = "the first to leave: left"
    DEGREE = "so (strong that)"
    SCHEDULING = "schedule, invite: a date with it may be that of a later event"
    OBLIGING = "have to"
    IMPERSONAL = "it seems that: its subject neither says nor thinks anything"
    SEEKING = "want a car: there need be none"
    # Other words that decide what follows from a sentence.
    NONCOMMITTAL = "alleged, perhaps: what it modifies need not hold"
    HEARSAY = "reportedly"
    ALLEGED = "alleged (attack): it is only said to have happened"
    INTENDED = "proposed (law): it is not yet in force"
    FREE_CHOICE = "any (driver who speeds): there need be none"
    FURTHER = "(one) more, another (step)"
    PRIVATIVE = "fake, almost: what it modifies does not hold"
    RELATIVE_ADJECTIVE = "small: a small elephant is no small animal"
    COLLECTION = "group: what is said of a group of men is said of men"
    JOINT = "meet: that two do it does not say that each does"
    JOINTLY = "together: nor does a sentence with this"
    MAKING = "found: who once did it stays the founder, whereas who once owned is no owner"
    ACTIVITY = "swim: it has no end point, so two such events can overlap"
    # These are named after their words.
    ONE, OF, ON, THERE, AND, OR, NOT, IF, UNLESS = range(9)
    BEFORE, AFTER, THEN, MORE, THAN, SOME, FEW, MOST, MANY, LITTLE = range(10, 20)
    AT_MOST, AT_LEAST, LESS_THAN, MORE_THAN, EXACTLY, ABOUT = range(20, 26)
    TWO_DAYS_BACK, YESTERDAY, TODAY, TOMORROW, TWO_DAYS_ON = range(30, 35)
    OR_MORE, OR_LESS, BETWEEN, HALF, QUARTER, RESPECTIVELY = range(50, 56)
    OR_SO = "(ten) or so"
    TENS, DOZENS, HUNDREDS, THOUSANDS, MILLIONS, BILLIONS = range(60, 66)
    HAVE, WILL, WOULD, MAY, CAN, MUST = range(70, 76)
    WHETHER, WHEN, AS_IF, WITHOUT, FROM, BECAUSE = range(80, 86)
    LAST, THIS, NEXT, AGO, DAY, WEEK, MONTH, YEAR = range(40, 48)


@cache
def _file() -> configparser.ConfigParser:
    (file := configparser.ConfigParser()).read(Path(__file__).with_suffix(".ini"), "utf-8")
    return file


@cache
def members(language: str, *kinds: WordClass) -> frozenset[str]:
    """The entries of classes in a language. An entry of several words has underscores."""
    keys = (kind.name.lower().replace("_", " ") for kind in kinds)
    entries = [entry for key in keys for entry in _file().get(language, key, fallback="").split()]
    included = (
        members(language, WordClass[name[1:].upper()]) for name in entries if name[0] == "+"
    )
    return frozenset(entry for entry in entries if entry[0] != "+").union(*included)


@cache
def last_words(language: str, kinds: tuple[WordClass, ...]) -> frozenset[str]:
    """The words in which the entries of these classes end."""
    return frozenset(entry.rpartition("_")[2] for entry in members(language, *kinds))


@cache
def entry_words(language: str, kinds: tuple[WordClass, ...]) -> frozenset[str]:
    """Every word of the entries of these classes."""
    return frozenset(word for entry in members(language, *kinds) for word in entry.split("_"))


@cache
def in_any_language(*kinds: WordClass) -> frozenset[str]:
    """The entries of these classes in all the languages together."""
    return frozenset[str]().union(*(members(language, *kinds) for language in LANGUAGES))


def by_language(kind: WordClass) -> dict[str, frozenset[str]]:
    """A class's entries in each language."""
    return {language: members(language, kind) for language in LANGUAGES}


def is_lemma_of(lemma: str, *kinds: WordClass) -> bool:
    """Whether the lemma of a concept is in one of these classes."""
    return lemma in members("en", *kinds)


FUNCTION_WORDS = by_language(WordClass.FUNCTION_WORD)

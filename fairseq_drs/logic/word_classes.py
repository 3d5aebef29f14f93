"""Kinds of English words that decide what a sentence commits its speaker to. All are lemmas.

``veridicality.tsv`` has how true people take a verb's complement to be, by frame, as a mean over
the verb and its negation. So it shows the verbs whose complement is true either way, or false, and
the lists here add those for which negation makes the difference.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.text.wordnet import lexicon

TABLE = Path(__file__).with_name("veridicality.tsv")
CLAUSE, PASSIVE_CLAUSE, OBJECT_VERB, PASSIVE_VERB = "that", "was that", "object to", "was to"
# The ratings are standardised. People trust a speaker, so a verb of saying must rate higher.
_TRUE, _TRUE_IF_SAID, _TRUE_IF_NEGATED, _FALSE = 0.45, 1.25, 1.4, -2.7
_SAYING = 32  # WordNet's topic.


class Signature(NamedTuple):
    """Whether a complement is true where its verb is affirmed, and where it is negated."""

    affirmed: bool | None = None
    negated: bool | None = None

    @property
    def is_two_way(self) -> bool:
        return {*self} == {True, False}


def _lemmas(text: str) -> frozenset[str]:
    return frozenset(text.split())


# With a clause. "Proved that p" says p, and "did not prove that p" leaves it open.
VERIDICAL = _lemmas(
    """prove show reveal demonstrate confirm verify establish ensure discover see observe note
    recall admit acknowledge concede confess mean true obvious clear certain evident"""
)
FACTIVE_ADJECTIVES = _lemmas("aware unaware glad sorry happy sad proud angry lucky")
COUNTERFACTIVE = _lemmas("false untrue")
# Whoever does this says that it is not so.
DISPUTING = _lemmas("deny dispute contest refute disavow disclaim gainsay")

# With a verb that has no tense. "Managed to win" is "won", also under a negation.
IMPLICATIVE = _lemmas(
    "manage succeed bother dare happen remember condescend deign proceed prove turn_out serve"
)
# "Failed to win" is "did not win", and "did not fail to win" is "won".
NEGATIVE_IMPLICATIVE = _lemmas("fail neglect forget omit")
# "Forced him to go" says that he went, and "refused to go" that he did not.
IMPLYING = _lemmas(
    """force make cause compel get have help see watch hear feel notice observe catch find begin
    start continue keep finish resume go_on end_up use enjoy regret spend sit stand lie"""
)
DENYING = _lemmas("refuse decline avoid prevent refrain")
# Who began to build was building, and who did not begin did not build.
STARTING, GOING_ON = _lemmas("begin start commence"), _lemmas("continue keep resume go_on help")

# With a noun, of which there then is none, or need be none.
EXCLUDING = _lemmas("rule_out exclude avert free negative devoid")
_SEEKING = _lemmas(
    """prevent avoid lack want need seek search look_for require request demand expect await suspect
    fear risk deny plan propose promise imagine predict threaten consider"""
)

# What such a modifier is said of need not be, or cannot be, what the noun or the verb says.
NONCOMMITTAL = _lemmas(
    """former ex erstwhile onetime one-time past previous future prospective potential possible
    probable likely alleged supposed purported putative presumed suspected so-called would-be
    apparent aspiring self-styled allegedly supposedly reportedly apparently seemingly possibly
    probably perhaps maybe formerly virtually practically"""
)
PRIVATIVE = _lemmas(
    "fake false counterfeit forged imaginary fictitious fictional mock sham bogus almost nearly"
)

# A small elephant is no small animal, and a good liar need not be good.
RELATIVE = _lemmas(
    """small little tiny large big huge tall short heavy fast slow good bad great poor clever
    skilful skillful competent excellent talented"""
)
# What is said of a group of men is said of men.
COLLECTIONS = _lemmas("group bunch crowd couple pair herd flock pack gang lot")
# That two do this does not say that each does.
JOINT = _lemmas("meet marry merge collide gather share unite divorce agree combine differ separate")
# Nor does it where one of these is said of the event, or of what takes part in it.
JOINTLY = _lemmas("together jointly respectively combined total joint consist comprise")
# Who once did this stays the founder or the killer, but who once owned is no owner.
MAKING = _lemmas(
    """found invent create discover write compose design build direct produce kill murder win"""
)
# Verbs without an end point. Two such events can overlap, so each may go on after the other.
ACTIVITIES = _lemmas(
    """be have own live know love run swim walk drive ride fly work play sing dance talk speak laugh
    cry sleep wait sit stand rain snow study read write eat drink smoke travel watch"""
)


@cache
def _ratings() -> dict[tuple[str, str], float]:
    lines = TABLE.read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {(verb, frame): float(rating) for verb, frame, rating in rows}


def _rated(lemma: str, frame: str) -> Signature:
    rating, senses = _ratings().get((lemma, frame), 0.0), lexicon.senses(lemma, "v")[:1]
    said = any(lexicon.describe(each.synset).topic == _SAYING for each in senses)
    if said and frame != CLAUSE or -_TRUE < rating < (_TRUE_IF_SAID if said else _TRUE):
        return Signature()
    if rating < 0:
        return Signature(False if rating <= _FALSE else None)
    return Signature(True, rating >= _TRUE_IF_NEGATED or None)


def of_clauses(lemma: str, passive: bool = False) -> Signature:
    """As in "knew that", or with `passive` in "was surprised that"."""
    if lemma in FACTIVE_ADJECTIVES | COUNTERFACTIVE:
        return Signature(lemma not in COUNTERFACTIVE, True)
    verbs = [each for each in lexicon.stems(lemma, "v") if (each, PASSIVE_CLAUSE) in _ratings()]
    rated = _rated(verbs[0], PASSIVE_CLAUSE) if passive and verbs else _rated(lemma, CLAUSE)
    return rated._replace(affirmed=True) if lemma in VERIDICAL else rated


def of_verbs(lemma: str, transitive: bool, adjective: bool) -> Signature:
    """As in "managed to", "forced him to" and "was pleased to"."""
    if lemma in IMPLICATIVE | NEGATIVE_IMPLICATIVE and not transitive:
        return Signature(lemma in IMPLICATIVE, lemma not in IMPLICATIVE)
    if lemma in DENYING:
        return Signature(False)
    if lemma in IMPLYING | STARTING and lemma != ("use" if transitive else "have"):
        return Signature(True, False if lemma in STARTING | {"get"} and not transitive else None)
    verb = next((each for each in lexicon.stems(lemma, "v") if each != lemma), lemma)
    rated = _rated(verb, PASSIVE_VERB) if adjective else _rated(lemma, OBJECT_VERB)
    return Signature(True if (adjective or transitive) and rated == (True, True) else None)


def of_nouns(lemma: str) -> bool:
    """Whether its object need not exist."""
    return lemma in EXCLUDING | _SEEKING

"""Whether a verb or an adjective commits its speaker to its complement.

``veridicality.tsv`` has how true people take a verb's complement to be, by frame, as a mean over
the verb and its negation. So it shows the verbs whose complement is true either way, or false. The
word classes add those for which negation makes the difference.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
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
    if is_lemma_of(lemma, Is.FACTIVE_ADJECTIVE, Is.COUNTERFACTIVE):
        return Signature(not is_lemma_of(lemma, Is.COUNTERFACTIVE), True)
    verbs = [each for each in lexicon.stems(lemma, "v") if (each, PASSIVE_CLAUSE) in _ratings()]
    rated = _rated(verbs[0], PASSIVE_CLAUSE) if passive and verbs else _rated(lemma, CLAUSE)
    return rated._replace(affirmed=True) if is_lemma_of(lemma, Is.VERIDICAL) else rated


def of_verbs(lemma: str, transitive: bool, adjective: bool) -> Signature:
    """As in "managed to", "forced him to" and "was pleased to"."""
    if is_lemma_of(lemma, Is.IMPLICATIVE, Is.NEGATIVE_IMPLICATIVE) and not transitive:
        return Signature(positive := is_lemma_of(lemma, Is.IMPLICATIVE), not positive)
    if is_lemma_of(lemma, Is.REFUSING):
        return Signature(False)
    if is_lemma_of(lemma, Is.IMPLYING, Is.STARTING) and lemma != ("use" if transitive else "have"):
        is_two_way = (is_lemma_of(lemma, Is.STARTING) or lemma == "get") and not transitive
        return Signature(True, False if is_two_way else None)
    verb = next((each for each in lexicon.stems(lemma, "v") if each != lemma), lemma)
    rated = _rated(verb, PASSIVE_VERB) if adjective else _rated(lemma, OBJECT_VERB)
    return Signature(True if (adjective or transitive) and rated == (True, True) else None)


def of_nouns(lemma: str) -> bool:
    """Whether its object need not exist."""
    return is_lemma_of(lemma, Is.EXCLUDING, Is.SEEKING)

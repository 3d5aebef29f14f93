"""Which pronouns and nouns can stand for a noun, by what it can name or by its gender."""

from functools import lru_cache

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.text.pronouns import Agreement
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.wordnet import lexicon

# WordNet's topics. "Person" and "someone" are among its most general nouns.
_GENERAL, _ANIMAL = 3, 5
_GENDERS = frozenset([Agreement.MALE, Agreement.FEMALE])

PLURAL = "plural"
# The grammatical genders of the nouns that a pronoun can stand for. Italian "suo" shows none.
_BY_GENDER = {
    "de": "masculine er ihn ihm sein seine seinem seinen seiner seines;"
    "feminine sie ihr ihre ihrem ihren ihrer ihres;"
    "neuter es ihm sein seine seinem seinen seiner seines;"
    "plural sie ihnen ihr ihre ihrem ihren ihrer ihres",
    "it": "masculine lui egli esso lo gli l'; feminine lei ella essa la le l';"
    "plural loro essi esse li le gli",
    "nl": "common hij hem ze zij haar zijn; neuter het zijn; plural ze zij hen hun",
}


@lru_cache(maxsize=1 << 8)
def genders_of(pronoun: str, language: str) -> frozenset[str]:
    """None, if the pronoun shows none."""
    rows = map(str.split, filter(None, _BY_GENDER.get(language, "").split(";")))
    return frozenset(gender for gender, *words in rows if pronoun in words)


@lru_cache(maxsize=1 << 11)
def unfit_for(word: str, concept: str) -> frozenset[Agreement]:
    """The pronouns that fit no sense of a common noun, which is given in lower case."""
    stems = [each for each in lexicon.stems(word, "n") if lexicon.has(each, "n")]
    if not stems:
        return frozenset()
    lemma = Concept.of(concept).lemma.rpartition("_")[2]
    if word not in stems or lemma in set(stems) - {word} or word == "people":
        return _GENDERS | {Agreement.NEUTER}
    topics = {lexicon.topic(sense.synset) for sense in lexicon.senses(word, "n")}
    if topics & {_GENERAL, _ANIMAL, lexicon.PERSON}:
        return frozenset()
    return _GENDERS if lexicon.GROUP in topics else _GENDERS | {Agreement.PLURAL}


def can_take_up(lemma: str, earlier: str) -> bool:
    """Whether one noun is a general one, or in some sense a synonym or a hypernym of the other."""
    if is_lemma_of(lemma, Is.GENERAL_NOUN) or is_lemma_of(earlier, Is.GENERAL_NOUN):
        return True
    (ones, above_one), (others, above_other) = _synsets(lemma), _synsets(earlier)
    return not (ones.isdisjoint(above_other) and others.isdisjoint(above_one))


@lru_cache(maxsize=1 << 11)
def _synsets(noun: str) -> tuple[frozenset[int], frozenset[int]]:
    """A noun's synsets, and then those with all their hypernyms."""
    synsets = frozenset(sense.synset for sense in lexicon.senses(noun, "n"))
    return synsets, synsets.union(*map(lexicon.hypernyms, synsets))

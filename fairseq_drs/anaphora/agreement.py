"""Which English pronouns cannot stand for a noun, by its number and by what it can name."""

from functools import lru_cache

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.text.pronouns import Agreement
from fairseq_drs.wordnet import lexicon

# WordNet's topics. "Person" and "someone" are among its most general nouns.
_GENERAL, _ANIMAL, _GROUP, _PERSON = 3, 5, 14, 18
_GENDERS = frozenset([Agreement.MALE, Agreement.FEMALE])


@lru_cache(maxsize=1 << 11)
def unfit_for(word: str, concept: str) -> frozenset[Agreement]:
    """`word` is a common noun in lower case. Any of its senses counts, as a parser may err."""
    stems = [each for each in lexicon.stems(word, "n") if lexicon.has(each, "n")]
    if not stems:
        return frozenset()
    lemma = Concept.of(concept).lemma.rpartition("_")[2]
    if word not in stems or lemma in set(stems) - {word} or word == "people":
        return _GENDERS | {Agreement.NEUTER}
    topics = {lexicon.describe(sense.synset).topic for sense in lexicon.senses(word, "n")}
    if topics & {_GENERAL, _ANIMAL, _PERSON}:
        return frozenset()
    return _GENDERS if _GROUP in topics else _GENDERS | {Agreement.PLURAL}

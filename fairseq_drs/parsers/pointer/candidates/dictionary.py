"""What the wordnets give for a German, Italian or Dutch word, by way of its lemma or its parts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import by_language, members
from fairseq_drs.text.wordnet.translations import concepts_of

# The PMB writes a report as a concept with a proposition. No wordnet has these words so.
ACCORDING, SAYING = "according.a.02", "say.v.01"
_HEARSAY = {"de": "soll sollen", "it": "avrebbe avrebbero sarebbe sarebbero", "nl": "zou zouden"}
REPORTING = {
    language: dict.fromkeys(members(language, Is.ACCORDING), ACCORDING)
    | dict.fromkeys(verbs.split(), SAYING)
    for language, verbs in _HEARSAY.items()
}
_PARTICLES = by_language(Is.VERB_PARTICLE)
_CLAUSE_ENDS = frozenset(", . ; : ? ! und oder aber en of maar".split())
_CLITICS = re.compile(r"(.{2,}?(?:[aeiou]r|ndo|[aei]|te))(?:[mtcvs][ie]|glie?)?(?:l[oaie]|ne)?")
_SHORTEST_PART = 4  # Letters of a compound's head.
_LONGEST = 60  # Letters of a word that is looked up.
LEMMA, WRITTEN, PARTICLE, COMPOUND = "lemma", "written", "particle", "compound"


@lru_cache(maxsize=1 << 13)
def lemma_of(word: str, language: str) -> str:
    """In lower case. Italian "dirlo" has that of "dire"."""
    import simplemma  # Here, since English needs none of it.

    if len(word) > _LONGEST or not word[:1].isalpha():
        return word.casefold()
    lemma = simplemma.lemmatize(word, language).replace("_", "").casefold()
    if language == "it" and not concepts_of(lemma, language):
        if (bare := _CLITICS.fullmatch(word.lower())) and bare[1] != word.lower():
            verb = simplemma.lemmatize(bare[1] + "e" * bare[1].endswith("r"), language)
            return verb if any(".v." in each for each in concepts_of(verb, language)) else lemma
    return lemma


def lemmas_at(words: Sequence[str], place: int, language: str) -> list[tuple[str, str]]:
    """Each lemma that the word may stand for, with how it was found."""
    word = words[place]
    found = [*_separated(words, place, language), (lemma_of(word, language), LEMMA)]
    if not place:  # Its capital says nothing.
        found.append((lemma_of(word.lower(), language), LEMMA))
    found.append((word.casefold(), WRITTEN))
    if language != "it" and not any(concepts_of(lemma, language) for lemma, _ in found):
        found += [(head, COMPOUND) for head in _heads(word, language)]
    return list({lemma: (lemma, how) for lemma, how in reversed(found)}.values())[::-1]


def _separated(words: Sequence[str], place: int, language: str) -> Iterator[tuple[str, str]]:
    """As "oppakken" in "pakte een man op"."""
    if not words[place].islower() and place:
        return
    later = takewhile(lambda word: word not in _CLAUSE_ENDS, words[place + 1 :])
    for particle in [word for word in later if word in _PARTICLES[language]][-2:]:
        lemma = particle + lemma_of(words[place].lower(), language)
        if any(".v." in concept for concept in concepts_of(lemma, language)):
            yield lemma, PARTICLE


@lru_cache(maxsize=1 << 12)
def _heads(word: str, language: str) -> list[str]:
    """The longest known end of a compound, as "Minister" of "Verkehrsministers"."""
    import simplemma

    for cut in range(3, len(word) - _SHORTEST_PART + 1) if len(word) <= _LONGEST else ():
        first, head = word[:cut], word[cut:].capitalize() if word[0].isupper() else word[cut:]
        if concepts_of(lemma := lemma_of(head, language), language):
            parts = (first.rstrip("-"), first.removesuffix("s"), first + "e", first + "en")
            if first[-1] == "-" or any(simplemma.is_known(each, language) for each in parts):
                return [lemma]
    return []

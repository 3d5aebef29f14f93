"""Which full stops belong to an abbreviation, by the lists of sacremoses."""

from functools import cache

from fairseq_drs.text.dates import is_short_month
from fairseq_drs.text.english import is_word
from fairseq_drs.text.word_classes import FUNCTION_WORDS, LANGUAGES
from fairseq_drs.text.wordnet import lexicon

_NUMERIC = " #NUMERIC_ONLY#"


@cache
def _listed(language: str) -> tuple[frozenset[str], frozenset[str]]:
    """The abbreviations that hold anywhere, and those that hold only before a number."""
    from sacremoses.corpus import NonbreakingPrefixes

    entries = list(NonbreakingPrefixes().words(language))
    anywhere = frozenset(entry.lower() for entry in entries if _NUMERIC not in entry)
    return anywhere, frozenset(entry.removesuffix(_NUMERIC).lower() for entry in entries)


def is_abbreviation(word: str, following: str, language: str) -> bool:
    """Whether the full stop that Moses split off belongs to this word.

    Moses knows each abbreviation in one case only, and its English list has few that point to a
    number. Those are mostly Latin, and so shared between its lists.
    """
    lower = word.lower()
    if following[0].isdigit() and lower.isalpha():
        listed = any(lower in _listed(each)[1] for each in (*LANGUAGES, "fr"))
        listed = listed or is_short_month(lower, language)
        if listed or (language == "en" and len(lower) <= 4 and _is_no_common_word(lower)):
            return True
    if lower not in _listed(language)[0] or len(lower) < 2:
        return False
    # The lists capitalise titles that are also words, as Rep. and Con. are.
    return lower not in FUNCTION_WORDS[language] and (language != "en" or not is_word(lower))


def _is_no_common_word(word: str) -> bool:
    stems = ((stem, pos) for pos in "nvar" for stem in lexicon.stems(word, pos))
    uses = sum(sense.uses for stem, pos in stems for sense in lexicon.senses(stem, pos))
    return not uses and word not in FUNCTION_WORDS["en"]

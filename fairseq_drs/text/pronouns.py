"""What a word's form says about how it refers."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from fairseq_drs.text.word_classes import FUNCTION_WORDS, by_language
from fairseq_drs.text.word_classes import WordClass as Is


class Form(IntEnum):
    """A pronoun's use. The numbers are features of the head for anaphora."""

    NOUN = 0  # Or any other content word.
    PERSONAL = 1
    POSSESSIVE = 2
    REFLEXIVE = 3


class Agreement(IntEnum):
    """What a pronoun can stand for. The numbers are features, too."""

    OPEN = 0
    MALE = 1
    FEMALE = 2
    NEUTER = 3
    PLURAL = 4


class Pronoun(NamedTuple):
    """What a pronoun's form says."""

    form: Form
    agreement: Agreement


# Of the third person. A row for each form, with a column for each `Agreement`.
_PRONOUNS = {
    "en": (
        "| he him | she her | it | they them",
        "| his | hers | its | their theirs",
        "| himself | herself | itself | themselves",
    ),
    "de": (
        "sie | er ihn ihm | ihr | es | ihnen",
        "ihre ihrem ihren ihrer ihres | sein seine seinem seinen seiner seines | | |",
        "sich | | | |",
    ),
    "it": (
        "lo la le gli l' | lui egli | lei ella | esso essa | loro essi esse li",
        "suo sua suoi sue | | | |",
        "si sé | | | |",
    ),
    "nl": ("ze zij | hij hem | haar | het | hen", "| zijn | | | hun", "zich zichzelf | | | |"),
}
PRONOUNS = {
    language: {
        word: Pronoun(Form(form), Agreement(agreement))
        for form, row in enumerate(rows, Form.PERSONAL)
        for agreement, words in enumerate(row.split("|"))
        for word in words.split()
    }
    for language, rows in _PRONOUNS.items()
}
_QUANTIFIERS, _DETERMINERS = map(by_language, (Is.INDEFINITE_PRONOUN, Is.DEFINITE))
_MOST_MODIFIERS = 3


def may_refer(word: str, language: str) -> bool:
    """Whether a word in lower case is a pronoun or a content word."""
    if word in PRONOUNS[language] or word in _QUANTIFIERS[language]:
        return True
    return (
        any(map(str.isalpha, word[:2])) and word[0] != "'" and word not in FUNCTION_WORDS[language]
    )


def is_definite(words: Sequence[str], place: int, language: str) -> bool:
    """Whether the noun at this place has a definite determiner, or a possessor."""
    for word in map(str.lower, reversed(words[max(place - _MOST_MODIFIERS - 1, 0) : place])):
        pronoun = PRONOUNS[language].get(word)
        owner = word in ("'s", "her") or (pronoun is not None and pronoun.form == Form.POSSESSIVE)
        if word in _DETERMINERS[language] or owner:
            return True
        if pronoun or not may_refer(word, language):
            break
    return False

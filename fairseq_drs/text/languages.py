"""Telling which of the four languages a text is in, by its commonest words."""

import re
from collections.abc import Iterable

from fairseq_drs.text.english import is_word
from fairseq_drs.text.word_classes import FUNCTION_WORDS

NAMES = {"en": "English", "de": "German", "it": "Italian", "nl": "Dutch"}
_WORD = re.compile(r"[^\W\d_]+(?:(?<=\b[lL])'|(?<=\b[uU]n)')?")
_SAMPLE = 400  # Characters of each text.


def likeliest_language(texts: Iterable[str], expected: str) -> str:
    """The language with the most function words in these texts. A tie gives `expected`."""
    words = [word for text in texts for word in _WORD.findall(text[:_SAMPLE])]
    lower = [word.lower() for word in words]
    counts = {
        name: sum(word in listed for word in lower) for name, listed in FUNCTION_WORDS.items()
    }
    best = max(counts, key=lambda name: (counts[name], name == expected))
    if best == expected:
        return expected
    # "Come" and "die" are English too, and a word with a capital may be a name from anywhere.
    plain = [word for word in words if word.islower()]
    english = 4 * sum(map(is_word, plain)) > 3 * len(plain)
    return best if plain and english == (best == "en") else expected

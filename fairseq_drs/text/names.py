"""How names are spelled: their words, and their capitals, which a DRS does not have."""

import re
from collections import defaultdict
from functools import cached_property

from fairseq_drs.text.characters import plain

_TOKEN = re.compile(r"(?<!\w)(\w+|\S)")
_FIRST_LETTER = re.compile(r"(?<![^\W_])(?<!')[^\W\d_]")


def words_of_name(name: str) -> list[str]:
    """A name's words in lower case, without full stops or a possessive ending."""
    return re.findall(r"[\w&'-]+", re.sub(r"\.|'s?\Z", "", plain(name).text.casefold()))


class Spellings:
    """Finds each name without reading the whole text again."""

    def __init__(self, text: str = "") -> None:
        self._text = text

    @cached_property
    def _starts(self) -> dict[str, list[int]]:
        starts = defaultdict(list)
        for token in _TOKEN.finditer(self._text):
            starts[token[0].lower()].append(token.start())
        return starts

    def of(self, name: str) -> str:
        """A name as it first stands in the text, and else with capitals."""
        if first := _TOKEN.search(name):
            pattern = re.compile(r"\s+".join(map(re.escape, name.split())) + r"(?!\w)", re.I)
            for start in self._starts.get(first[0].lower(), ()):
                if found := pattern.match(self._text, start):
                    return found[0]
        return _FIRST_LETTER.sub(lambda letter: letter[0].upper(), name)

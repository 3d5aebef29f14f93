"""The sources that are made of a dictionary's symbols: words, pieces and characters."""

from collections.abc import Sequence

import torch

from fairseq_drs.parsers.encoders.sources import Encoded, Source, each_word
from fairseq_drs.parsers.sequence.dictionaries import DrsDictionary
from fairseq_drs.parsers.sequence.preparation import SPACE
from fairseq_drs.parsers.sequence.subwords import Subwords
from fairseq_drs.text.sentences import Sentence

MAX_WORD_CHARACTERS = 50


class Symbols(Source):
    """One symbol of a dictionary for each word: by default, the word itself."""

    def __init__(self, dictionary: DrsDictionary) -> None:
        self.dictionary = dictionary
        self.padding = dictionary.pad()

    def split(self, sentence: Sentence) -> Sequence[Sequence[str]]:
        """The symbols of each word."""
        return [[word] for word in sentence.words]

    def encode(self, sentence: Sentence) -> Encoded:
        groups = self.split(sentence)
        words = [word for word, group in enumerate(groups) for _ in group]
        ids = self.dictionary.ids(symbol for group in groups for symbol in group)
        return Encoded([*words, len(groups)], torch.tensor([*ids, self.dictionary.eos()]))


class CharacterSource(Symbols):
    """Each word's characters, and a mark for the space after it."""

    def split(self, sentence: Sentence) -> Sequence[Sequence[str]]:
        return [word + SPACE for word in sentence.words]


class PieceSource(Symbols):
    """Each word's learned subwords."""

    def __init__(self, dictionary: DrsDictionary, subwords: Subwords) -> None:
        super().__init__(dictionary)
        self._subwords = subwords

    def split(self, sentence: Sentence) -> Sequence[Sequence[str]]:
        return [self._subwords.split([word]) for word in sentence.words]


class SpellingSource(Symbols):
    """Each word's characters, as (positions, characters)."""

    def encode(self, sentence: Sentence) -> Encoded:
        rows = [self.dictionary.ids(word[:MAX_WORD_CHARACTERS]) for word in sentence.words]
        rows.append([self.dictionary.eos()])
        width = max(map(len, rows))
        padded = [row + [self.padding] * (width - len(row)) for row in rows]
        return Encoded(each_word(sentence), torch.tensor(padded))

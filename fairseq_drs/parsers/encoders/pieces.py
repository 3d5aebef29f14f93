"""From words to an encoder's own pieces, and from their vectors back to words, without torch."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from fairseq_drs.text.sentences import with_spaces

MEAN, SHAPED = "mean", "shaped"
SHAPES = 6
MAX_WINDOW = 512


class Pieces(NamedTuple):
    """A sentence in the encoder's own pieces, cut into windows that it can take."""

    windows: list[list[int]]
    words: list[int]  # Each piece's word. Special pieces belong to the end of the sentence.
    end: int  # The number of words.


class Splitter:
    """Splits words into an encoder's pieces, in windows of at most `positions`."""

    def __init__(self, tokenizer: Tokenizer, pieces: str, positions: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A user's "[SEP]" is text.
        self._tokenizer, self._spaced = tokenizer, pieces in (MEAN, SHAPED)
        # RoBERTa keeps two of its positions for padding.
        self._window = min(MAX_WINDOW, positions - 2)

    def _tokenize(self, words: list[str]) -> tuple[list[int], list[int | None]]:
        """The pieces, and the word of each that is not special."""
        if not self._spaced:
            whole = self._tokenizer.encode(words, is_pretokenized=True)
            return whole.ids, whole.word_ids
        spaced = with_spaces(words)
        ends = list(accumulate(map(len, spaced)))
        whole = self._tokenizer.encode("".join(spaced))
        return whole.ids, [
            None if owner is None else bisect_left(ends, end)
            for owner, (_, end) in zip(whole.word_ids, whole.offsets, strict=True)
        ]

    def split(self, words: Sequence[str]) -> Pieces:
        ids, found = self._tokenize(list(words) or ["."])
        owners = [len(words) if owner is None else owner for owner in found]
        if len(ids) <= self._window:
            return Pieces([ids], owners, len(words))
        inside = [place for place, owner in enumerate(found) if owner is not None]
        start, end = inside[0], inside[-1] + 1
        room = self._window - (len(ids) - (end - start))
        pieces = Pieces([], [], len(words))
        for first in range(start, end, room):
            places = [*range(start), *range(first, min(first + room, end)), *range(end, len(ids))]
            pieces.windows.append([ids[place] for place in places])
            pieces.words.extend(owners[place] for place in places)
        return pieces


def word_weights(pieces: Pieces, pooling: str) -> np.ndarray:
    """(words + 1, pieces): how much each piece counts in a word's vector, and in that of the end.

    A word that has no piece is zero, or under ``first`` takes the last piece, as the end does.
    """
    of_word = np.arange(pieces.end + 1)[:, None] == pieces.words
    if pooling in (MEAN, SHAPED):
        return np.asarray(of_word / of_word.sum(1, keepdims=True).clip(1), np.float32)
    of_word[-1] = False
    firsts = np.where(of_word.any(1), of_word.argmax(1), len(pieces.words) - 1)
    return np.asarray(firsts[:, None] == np.arange(len(pieces.words)), np.float32)


def shapes_of(words: Sequence[str]) -> np.ndarray:
    """(words + 1, SHAPES): the capitals that an uncased encoder does not see."""
    cased = any(word[0].isupper() for word in words)
    rows = [
        (capital := word[0].isupper(), capital and n > 0, word.isupper(), word.islower())
        + (not word[1:].islower() and word[1:] != word[1:].upper(), cased)
        for n, word in enumerate(words)
    ]
    return np.array([*rows, (False,) * (SHAPES - 1) + (cased,)], np.float32)

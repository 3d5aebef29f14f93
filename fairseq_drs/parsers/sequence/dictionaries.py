"""fairseq dictionaries that know about data folders."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

import torch
from fairseq.data import Dictionary
from torch import Tensor

from fairseq_drs.base.errors import BUGS, DrsError
from fairseq_drs.data.folder import SOURCE, TARGET, DataFolder
from fairseq_drs.parsers.sequence.subwords import MIN_FREQUENCY, subwords_of

_PACKED = 1 << 30  # Not the size of the dictionary, to which --remove-bpe adds as it prints.


class DrsDictionary(Dictionary):
    """Building a dictionary is the only part that a task plays in `fairseq-preprocess`.

    So one that was built from a prepared folder brings that folder's files along when saved.
    """

    origin: DataFolder | None = None

    @classmethod
    def read(cls, path: Path) -> DrsDictionary:
        try:
            dictionary: DrsDictionary = cls.load(str(path))
        except BUGS:
            raise
        except Exception as error:  # fairseq raises a bare Exception for a wrong encoding.
            raise DrsError(f"{path}: cannot load this dictionary: {error}") from error
        return dictionary

    @classmethod
    def build(
        cls, paths: Iterable[Path], workers: int, threshold: int, size: int, padding_factor: int
    ) -> DrsDictionary:
        dictionary = cls()
        pieces = []
        for path in paths:
            folder = dictionary.origin = DataFolder.open(path.parent)
            if path.suffix[1:] not in (SOURCE, TARGET) or not path.is_file():
                raise DrsError(
                    f"{path}: not a prepared file. "
                    f"Use -s {SOURCE} -t {TARGET} --trainpref {folder.path / 'train'}."
                )
            cls.add_file_to_dictionary(str(path), dictionary, str.split, workers)
            if path.suffix[1:] == TARGET:
                pieces = subwords_of(folder, TARGET).vocabulary()
                threshold = threshold if threshold > 0 else _usual_threshold(folder)
        dictionary.finalize(threshold, size, padding_factor=1)
        # A held-out token may be split into a piece that no training token is.
        for piece in pieces:
            dictionary.add_symbol(piece, n=0)
        dictionary.pad_to_multiple_(padding_factor)
        return dictionary

    def save(self, f: str | TextIO) -> None:
        super().save(f)
        if isinstance(f, str) and self.origin is not None:
            self.origin.copy_to(Path(f).parent)

    @property
    def digest(self) -> str:
        return hashlib.sha256("\n".join(self.symbols).encode()).hexdigest()[:16]

    def ids(self, symbols: Iterable[str]) -> list[int]:
        """Indices of symbols from a user's text, in which ``<pad>`` is just an unknown word."""
        indices = map(self.index, symbols)
        return [index if index >= self.nspecial else self.unk() for index in indices]

    def pack_text(self, text: str) -> Tensor:
        """Raw text as indices far past the dictionary's end, one for each character.

        `fairseq-interactive` hands nothing but such a tensor from its input to the search.
        """
        return torch.tensor([*(_PACKED + ord(character) for character in text), self.eos()])

    def unpack_text(self, indices: Tensor) -> str:
        return "".join(chr(i - _PACKED) for i in indices.tolist() if i >= _PACKED)

    def string(self, tensor: Tensor, *args: Any, **kwargs: Any) -> str:
        packed = torch.is_tensor(tensor) and tensor.dim() == 1 and self.unpack_text(tensor)
        return packed or str(super().string(tensor, *args, **kwargs))


def _usual_threshold(folder: DataFolder) -> int:
    """How often a target word must occur to get a place in the dictionary.

    The 2020 paper drops rare words from its silver data, where there are very many. In gold data
    alone most concepts are rare, and dropping them would only limit recall.
    """
    parts = {part.name for part in folder.manifest.splits["train"].parts if not part.added}
    return MIN_FREQUENCY if folder.units(TARGET) == "word" and parts - {"gold"} else 1

"""Splitting tokens into smaller pieces, and joining them again."""

import io
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import write_lines
from fairseq_drs.data.folder import MANIFEST, DataFolder
from fairseq_drs.drs.sbn.tokens import CONCEPT
from fairseq_drs.parsers.sequence.relative import open_class

CONTINUES = "##"
UNKNOWN = "<unk>"
MIN_FREQUENCY = 3
# Always in the vocabulary, so that a name with a letter that training lacks can be written.
_ALPHABET = string.ascii_letters + string.digits + string.punctuation + "àáâäçèéêëíîïñóôöøúüß"


class Subwords:
    """Leaves tokens whole. Subclasses split them."""

    def __init__(self, model: Path) -> None:
        """Load what `train` wrote to `model`."""

    @classmethod
    def train(cls, counts: Counter[str], size: int, model: Path) -> None:
        """Learn at most `size` pieces from the counts of tokens."""

    def vocabulary(self) -> list[str]:
        """The pieces that a dictionary needs even if no training token is split into them."""
        return []

    def split(self, tokens: Sequence[str]) -> list[str]:
        return list(tokens)

    def join(self, pieces: Iterable[str]) -> list[str]:
        return list(pieces)


class _Marked(Subwords):
    def join(self, pieces: Iterable[str]) -> list[str]:
        return " ".join(pieces).replace(f" {CONTINUES}", "").split()


class Characters(_Marked):
    """The 2020 paper's character level: lemmas and constants are spelled, the rest stays whole."""

    def vocabulary(self) -> list[str]:
        return [mark + character for mark in ("", CONTINUES) for character in _ALPHABET]

    def split(self, tokens: Sequence[str]) -> list[str]:
        pieces = []
        for token, spelled in zip(tokens, open_class(tokens), strict=True):
            spelled = spelled or CONCEPT.match(token) is not None
            pieces += [token[0], *(CONTINUES + c for c in token[1:])] if spelled else [token]
        return pieces


class WordPiece(_Marked):
    def __init__(self, model: Path) -> None:
        from tokenizers import models

        self._pieces = model.read_text("utf-8").split()
        numbered = {piece: number for number, piece in enumerate([UNKNOWN, *self._pieces])}
        splitter = models.WordPiece(numbered, unk_token=UNKNOWN, max_input_chars_per_word=500)
        self._split = cache(lambda token: [piece.value for piece in splitter.tokenize(token)])

    @classmethod
    def train(cls, counts: Counter[str], size: int, model: Path) -> None:
        from tokenizers import Tokenizer, models, trainers

        letters = sorted(set(_ALPHABET).union(*counts))
        # The trainer numbers these in hash order unless told, and breaks ties by number.
        alphabet = [mark + letter for mark in ("", CONTINUES) for letter in letters]
        tokenizer = Tokenizer(models.WordPiece())
        trainer = trainers.WordPieceTrainer(
            vocab_size=size,
            min_frequency=MIN_FREQUENCY,
            special_tokens=alphabet,
            show_progress=False,
        )
        tokenizer.train_from_iterator(counts.elements(), trainer)
        write_lines(model, sorted(tokenizer.get_vocab()))

    def vocabulary(self) -> list[str]:
        return self._pieces

    def split(self, tokens: Sequence[str]) -> list[str]:
        return [piece for token in tokens for piece in self._split(token)]


class SentencePiece(Subwords):
    def __init__(self, model: Path) -> None:
        import sentencepiece

        self._model = sentencepiece.SentencePieceProcessor(model_proto=model.read_bytes())
        self._split = cache(lambda token: self._model.encode(token, out_type=str))

    @classmethod
    def train(cls, counts: Counter[str], size: int, model: Path) -> None:
        import sentencepiece

        learned = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(f"{token}\t{n}" for token, n in sorted(counts.items())),
                input_format="tsv",
                model_writer=learned,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                byte_fallback=True,
                normalization_rule_name="identity",
                split_by_unicode_script=False,
                split_by_number=False,
                minloglevel=2,
            )
        except RuntimeError as error:
            raise DrsError(f"sentencepiece cannot learn {size} pieces: {error}") from error
        model.write_bytes(learned.getvalue())

    def vocabulary(self) -> list[str]:
        return [self._model.id_to_piece(number) for number in range(len(self._model))]

    def split(self, tokens: Sequence[str]) -> list[str]:
        return [piece for token in tokens for piece in self._split(token)]

    def join(self, pieces: Iterable[str]) -> list[str]:
        text: str = self._model.decode(list(pieces)) or ""
        return text.split()


SUBWORDS: dict[str, type[Subwords]] = {
    "word": Subwords,
    "char": Characters,
    "wordpiece": WordPiece,
    "sentencepiece": SentencePiece,
}


def subwords_of(folder: DataFolder, side: str) -> Subwords:
    """The units that a folder has for its sources or its targets."""
    path = folder.subword_file(side)
    if (units := folder.units(side)) not in SUBWORDS:
        raise DrsError(f"{folder.path / MANIFEST}: damaged ({units!r} is no kind of unit).")
    try:
        return SUBWORDS[units](path)
    except (OSError, RuntimeError, UnicodeError) as error:
        raise DrsError(f"{path}: cannot load it: {error}") from error

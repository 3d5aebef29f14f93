"""Text in, DRSs out, with a model folder. torch is imported when a model is loaded."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import overload

from fairseq_drs.data.sentences import LIMIT, Sentence, tokenize
from fairseq_drs.drs.clauses import PLACEHOLDERS, Drs, with_text
from fairseq_drs.errors import DrsError
from fairseq_drs.model_folders.description import DESCRIPTION, Description, choose
from fairseq_drs.textfiles import FilePath

CHUNK_TEXTS = 256  # Enough to fill batches of like lengths, and few enough to bound the memory.
_CHUNK_WORDS = 4000

Decode = Callable[[Sequence[Sentence]], list[Drs]]


class Parser:
    """A trained parser. Make one with `load`.

    Attributes:
        release: The PMB release whose DRSs it writes, such as ``"3.0.0"``.
        notation: That of its DRSs, ``"clauses"`` or ``"sbn"``. `convert` gives the other.
        lang: The language that it reads.
    """

    def __init__(self, decode: Decode, about: Description, lang: str) -> None:
        self.release = about.release
        self.notation = about.notation
        self.lang = lang
        self._decode = decode

    @classmethod
    def load(
        cls,
        model: FilePath | None = None,
        *,
        lang: str | None = None,
        device: str | None = None,
        exact: bool = False,
    ) -> Parser:
        """Load a shipped model by its name, or a folder from ``fairseq-drs export``.

        Args:
            model: By default ``"en"`` for English, and ``"multilingual"`` for the others.
            lang: ``"en"``, ``"de"``, ``"it"`` or ``"nl"``. By default the model's first.
            device: As torch names it, such as ``"cpu"``. By default a GPU, if there is one.
            exact: Compute in 32 bits, even where 16 are faster.

        Raises:
            DrsError: The folder is missing or damaged, or its encoder cannot be loaded.
        """
        folder, about, lang = choose(model, lang)
        from fairseq_drs.devices import choose_device, encoder_dtype

        chosen = choose_device(device)
        decode: Decode
        try:
            if "inventory" in about.settings:
                from fairseq_drs.model_folders.pointer import load_pointer

                decode = load_pointer(folder, about, chosen, encoder_dtype(chosen, exact)).parse
            else:
                import fairseq_drs.registration  # noqa: F401 (first, to keep fairseq quiet)
                from fairseq_drs.model_folders.sequence import SequenceDecoder

                decode = SequenceDecoder(folder, about, chosen).parse
            return cls(decode, about, lang)
        except (LookupError, TypeError, AttributeError) as error:
            raise DrsError(f"{folder / DESCRIPTION}: damaged ({error!r}).") from error

    @overload
    def parse(self, texts: str) -> Drs: ...  # type: ignore[overload-overlap]

    @overload
    def parse(self, texts: Iterable[str]) -> list[Drs]: ...

    def parse(self, texts: str | Iterable[str]) -> Drs | list[Drs]:
        """One DRS for each text, in order. Given a single string, its DRS.

        A blank text gets the placeholder DRS, with confidence 0. Among several texts, so does
        one over the limit on length, with a warning.

        Raises:
            DrsError: A single text is over the limit on length.
        """
        if isinstance(texts, str):
            if (sentence := self._read(texts)).too_long:
                raise DrsError(f"the text is {LIMIT}.")
            return self._parse([sentence])[0]
        parses: list[Drs] = []
        sentences = map(self._read, texts)
        while chunk := list(islice(sentences, CHUNK_TEXTS)):
            for number, sentence in enumerate(chunk, len(parses) + 1):
                if sentence.too_long:
                    message = f"text {number} is {LIMIT}, and gets the placeholder DRS."
                    warnings.warn(message, stacklevel=2)
            parses += self._parse(chunk)
        return parses

    def _read(self, text: str) -> Sentence:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        return tokenize(text, self.lang)

    def _parse(self, sentences: Sequence[Sentence]) -> list[Drs]:
        groups: list[list[Sentence]] = []
        room = 0
        for sentence in sentences:
            if words := len(sentence.readable.words):
                if words > room:
                    groups.append([])
                    room = _CHUNK_WORDS
                groups[-1].append(sentence)
                room -= words
        placeholder = PLACEHOLDERS[self.notation]
        found = (drs for group in groups for drs in self._decode(group))
        return [
            with_text(next(found) if each.readable.words else placeholder, each.text)
            for each in sentences
        ]


@cache
def _default_parser(lang: str) -> Parser:
    return Parser.load(lang=lang)


def parse(text: str, lang: str = "en") -> Drs:
    """The DRS of a text, from its language's shipped model, which is loaded at the first call.

    Raises:
        DrsError: The text is over the limit on length, or the encoder cannot be loaded.
    """
    return _default_parser(lang).parse(text)

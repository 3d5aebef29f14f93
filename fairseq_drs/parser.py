"""Text in, DRSs out, with a model folder. torch is imported only by a model that needs it."""

from __future__ import annotations

import hashlib
import multiprocessing
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, overload

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.installation import require, require_fairseq
from fairseq_drs.base.overlap import helped, sharing_cores, started, uncollected, usable_cores
from fairseq_drs.base.textfiles import FilePath
from fairseq_drs.corpus.database import Stored, opened
from fairseq_drs.corpus.notations import in_notation
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs, placed, with_text
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.parsers.encoders.hub import NotDownloadedError
from fairseq_drs.parsers.model_folders import checksums
from fairseq_drs.parsers.model_folders.description import (
    DATA,
    DESCRIPTION,
    POINTER,
    SEQUENCE,
    SHIPPED,
    Description,
    choose,
    naming_damage,
)
from fairseq_drs.text.document import Document
from fairseq_drs.text.lines import line_documents, numbered_lines, paragraph_documents
from fairseq_drs.text.pieces import Piece, pieces_of, whole
from fairseq_drs.text.sentences import BY_SENTENCE, WHOLE, Limit, Sentence, tokenize
from fairseq_drs.text.wordnet import lexicon
from fairseq_drs.text.words import Text, Word

CHUNK_TEXTS = 256  # Enough to fill batches of like lengths, and few enough to bound the memory.
_SHORT_TEXT = 400  # Characters. A longer text counts as several.
_WORDS_FOR_HELP = 100  # Fewer are parsed before a thread could help.
_MOST_HELPERS = 2  # More would only wait for Python's work.
_PATIENCE = 0.05  # Seconds. A source that takes longer over a text is not waited for again.
_CONVERTED = {CLAUSES: "4.0.0", SBN: "5.1.0"}  # The releases that `convert` writes.

Decode = Callable[[Sequence[Sentence]], list[Drs]]
OnError = Callable[[int, DrsError], None]
Texts = Iterable[str] | Iterable[Document]


class Origin(NamedTuple):
    """The arguments of `Parser.load`."""

    model: str | None
    lang: str | None
    device: str | None
    exact: bool
    notation: str | None
    anaphora: bool
    bf16: bool = False
    grammar: bool = True


class Parser:
    """A trained parser. Make one with `load`.

    Attributes:
        release: The PMB release whose DRSs it writes, such as ``"3.0.0"``.
        notation: That of its DRSs, ``"clauses"`` or ``"sbn"``. `convert` gives the other.
        lang: The language that it reads.
    """

    def __init__(
        self, decode: Decode, about: Description, lang: str, notation: str | None = None
    ) -> None:
        self.notation = notation or about.notation
        self.release = about.releases.get(self.notation, _CONVERTED[self.notation])
        self._learned = about.notation
        self.lang = lang
        self._decode = decode
        self._limit = limit_of(about)
        self._origin: Origin  # `load` sets it.
        self._helpers = 0

    @classmethod
    def load(
        cls,
        model: FilePath | None = None,
        *,
        lang: str | None = None,
        device: str | None = None,
        exact: bool = False,
        notation: str | None = None,
        anaphora: bool = True,
        bf16: bool = False,
        grammar: bool = True,
    ) -> Parser:
        """Load a shipped model by its name, or a folder from ``fairseq-drs export``.

        Args:
            model: By default ``"en-small"`` for English, and ``"multilingual"`` for the others.
                ``"en"`` is more accurate and slower, and downloads its encoder.
            lang: ``"en"``, ``"de"``, ``"it"`` or ``"nl"``. By default the model's first.
            device: As torch names it, such as ``"cuda"``. By default the CPU for a model
                with ONNX files, and for any other a GPU, if there is one.
            exact: Compute in 32 bits, even with an encoder that is stored in 8.
            notation: ``"clauses"`` or ``"sbn"``. By default the model's own. A model that has not
                learned the notation gives it by `convert`.
            anaphora: Resolve pronouns, names and descriptions, if the model has learned to.
                Otherwise a document's sentences are only joined.
            bf16: Run a pointer's encoder in 16 bits, where torch does that faster. A close
                decision can then depend on the other texts of a batch.
            grammar: Apply the rules of grammar to a pointer's graph and tree. Without them a DRS
                is the network's own, which can state what its text does not.

        Raises:
            DrsError: The folder is missing or damaged, or its encoder cannot be loaded.
        """
        if notation not in (None, *PLACEHOLDERS):
            raise DrsError(f"{notation!r} is not a notation. Use {' or '.join(PLACEHOLDERS)}.")
        folder, about, lang = choose(model, lang)
        place = folder.name if folder.parent == SHIPPED else str(folder.resolve())
        origin = Origin(place, lang, device, exact, notation, anaphora, bf16, grammar)
        about = replace(about.writing(notation), anaphora=about.anaphora if anaphora else None)
        light = about.kind == POINTER and about.graphs and device in (None, "cpu")
        if not light:
            checksums.verify(folder, about.checksums)
        try:
            with naming_damage(folder):
                load = _load_onnx if light else _LOADERS[about.kind]
                parser = cls(load(folder, about, origin), about, lang, notation)
        except NotDownloadedError as error:
            advice = "The English model en-small needs no download: give --model en-small."
            raise DrsError(f"{error} {advice}") from error
        parser._origin = origin
        parser._helpers = _helpers() if light else 0
        return parser

    def __reduce__(self) -> tuple[Callable[[Origin], Parser], tuple[Origin]]:
        """A pickle holds only how to load the model, which each process then does once."""
        return load_once, (self._origin,)

    @overload
    def parse(self, texts: str | Document) -> Drs: ...  # type: ignore[overload-overlap]

    @overload
    def parse(
        self, texts: Texts, *, paragraphs: bool = False, sentences: bool = False
    ) -> list[Drs]: ...

    def parse(
        self, texts: Document | Texts, *, paragraphs: bool = False, sentences: bool = False
    ) -> Drs | list[Drs]:
        """One DRS for each text or `Document`, in order. Given just one and no option, its DRS.

        A blank text gets the placeholder DRS, with confidence 0. Among several texts, so does
        one over the limit on length, with a warning.

        Args:
            paragraphs: Take the texts as the lines of a file, or a string as all of one, and give
                a DRS for each paragraph. Blank lines separate those.
            sentences: Give a DRS for each sentence. With either option, each DRS has its `place`,
                and what is blank gives none.

        Raises:
            DrsError: A single text is over the limit on length.
        """
        if isinstance(texts, str | Document) and not (paragraphs or sentences):
            piece = Piece(texts) if isinstance(texts, str) else whole(texts)
            if (sentence := self._read(piece.text)).too_long:
                raise DrsError(f"the text is {self._limit}.")
            return placed(self._parse([sentence])[0], piece)
        errors: list[DrsError] = []
        batches = _batches(self._pieces(texts, paragraphs, sentences), 4 * CHUNK_TEXTS)
        parses = list(self._stream(batches, lambda _, error: errors.append(error)))
        for error in errors:
            warnings.warn(str(error), stacklevel=2)
        return parses

    def stream(
        self,
        texts: Texts,
        *,
        paragraphs: bool = False,
        sentences: bool = False,
        batch_size: int = CHUNK_TEXTS,
        on_error: OnError | None = None,
    ) -> Iterator[Drs]:
        """The DRSs that `parse` gives, as each batch is ready. `texts` may be endless.

        From an iterator, batches start at one text and grow while it keeps up, so a slow source
        gets each answer at once.

        Args:
            batch_size: The most texts that are read ahead. With 1, none are.
            on_error: Gets the index of a DRS whose text is over the limit on length, and a
                `DrsError`, before that placeholder is yielded. By default there is a warning.
        """
        if isinstance(texts, str) and not (paragraphs or sentences):
            raise TypeError("stream takes several texts; parse takes a single str")
        if batch_size < 1:
            raise DrsError(f"batch_size must be at least 1, not {batch_size}.")
        pieces = self._pieces(texts, paragraphs, sentences)
        batches = _batches(pieces, batch_size, growing=not isinstance(texts, Sized))
        return self._stream(batches, on_error or _warn)

    def store(
        self, texts: Texts, path: FilePath, *, paragraphs: bool = False, sentences: bool = False
    ) -> Stored:
        """Parse into an SQLite database, as ``--format sqlite`` does. What it has is not parsed.

        Raises:
            DrsError: The database was made with another model or other settings.
        """
        if isinstance(texts, str | Document | Mapping) or hasattr(texts, "columns"):
            raise TypeError("store takes several texts, or the documents of fairseq_drs.read")
        documents = (
            each if isinstance(each, Document) else Document(str(each), line=line)
            for line, each in enumerate(texts, 1)
        )
        with opened(path, settings_of(self._origin, paragraphs, sentences)) as database:
            pieces = self._pieces(database.missing(documents), paragraphs, sentences)
            for batch in _batches(pieces, CHUNK_TEXTS):
                for drs in self._stream([batch], _warn):
                    database.write(drs)
                database.flush()
            return database.finish()

    def _pieces(
        self, texts: Document | Texts, paragraphs: bool, sentences: bool
    ) -> Iterator[Piece]:
        if hasattr(texts, "columns") or isinstance(texts, Mapping):
            raise TypeError("give records to fairseq_drs.read, and its documents to the parser")
        given: Iterable[Any] = [texts] if isinstance(texts, str | Document) else texts
        for ready, run in groupby(given, lambda each: isinstance(each, Document)):
            documents: Iterable[Any] = run
            if not ready and (paragraphs or sentences):
                documents, ready = self._documents(documents, paragraphs, sentences), True
            yield from (
                pieces_of(documents, self.lang, paragraphs, sentences)
                if ready
                else map(Piece, documents)
            )

    def _documents(
        self, texts: Iterable[str], paragraphs: bool, sentences: bool
    ) -> Iterator[Document]:
        lines, longest = numbered_lines(texts, paragraphs), self._limit.characters
        if not paragraphs:
            return line_documents(lines)
        return paragraph_documents(lines, self.lang, None if sentences else longest, _warn_of_line)

    def _stream(self, batches: Iterable[list[Piece]], on_error: OnError) -> Iterator[Drs]:
        done = 0
        for batch in batches:
            read = [self._read(piece.text) for piece in batch]
            for index, sentence in enumerate(read, done):
                if sentence.too_long:
                    message = f"text {index + 1} is {self._limit}, and gets the placeholder DRS."
                    on_error(index, DrsError(message))
            yield from map(placed, self._parse(read), batch)
            done += len(batch)

    def _read(self, text: str) -> Sentence:
        if not isinstance(text, str):
            advice = "; give records to fairseq_drs.read" * isinstance(text, Mapping)
            raise TypeError(f"a text must be a str, not {type(text).__name__}{advice}")
        return tokenize(text, self.lang, self._limit)

    @uncollected()
    def _parse(self, sentences: Sequence[Sentence]) -> list[Drs]:
        readable = [n for n, each in enumerate(sentences) if each.readable.words]
        readable.sort(key=lambda n: len(sentences[n].words))
        worth_it = sum(len(each.words) for each in sentences) > _WORDS_FOR_HELP
        with sharing_cores(self._helpers if worth_it else 0):
            found = dict(zip(readable, self._decode([sentences[n] for n in readable]), strict=True))
        placeholder = PLACEHOLDERS[self._learned]
        parses = (
            with_text(found.get(n, placeholder), each.text, self.lang)
            for n, each in enumerate(sentences)
        )
        return [in_notation(drs, self.notation) for drs in parses]


@lru_cache(maxsize=2)
def _loaded(origin: Origin, process: int, changed: float) -> Parser:
    return Parser.load(**origin._asdict())


def load_once(origin: Origin) -> Parser:
    """The same parser for each task of a process, until its folder is exported again."""
    with_description = Path(origin.model or "", DESCRIPTION)
    changed = with_description.stat().st_mtime if with_description.is_file() else 0.0
    if multiprocessing.parent_process() and "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)  # After a fork, its pool of threads would hang.
    return _loaded(origin, os.getpid(), changed)


def _helpers() -> int:
    """The threads that run ONNX beside Python's. A worker leaves the cores to its siblings."""
    return 0 if multiprocessing.parent_process() else min(usable_cores() - 1, _MOST_HELPERS)


def settings_of(origin: Origin, paragraphs: bool, sentences: bool) -> dict[str, Any]:
    """All that a parse depends on besides its text. A model is known by its description."""
    folder, about, lang = choose(origin.model, origin.lang)
    digest = hashlib.sha256((folder / DESCRIPTION).read_bytes()).hexdigest()[:12]
    model = f"{folder.name if folder.parent == SHIPPED else 'a folder'} {digest}"
    flags = {name: getattr(origin, name) for name in ("anaphora", "exact", "bf16")}
    flags |= {} if origin.grammar else {"grammar": False}
    flags["notation"] = origin.notation or about.notation
    return {"model": model, "lang": lang, **flags, "paragraphs": paragraphs, "sentences": sentences}


def limit_of(about: Description) -> Limit:
    """The longest text that a model takes."""
    return BY_SENTENCE if about.kind == POINTER else WHOLE


def _warn(_: int, error: DrsError) -> None:
    warnings.warn(str(error), stacklevel=3)


def _warn_of_line(line: int, message: str) -> None:
    warnings.warn(f"line {line}: {message}", stacklevel=2)


def weight_of(piece: Piece, short: int = _SHORT_TEXT) -> float:
    """How many texts of `short` characters this one counts as, so that batches stay small."""
    return max(len(piece.text) / short, 1) if isinstance(piece.text, str) else 1


def _batches(pieces: Iterable[Piece], most: int, growing: bool = False) -> Iterator[list[Piece]]:
    """With `growing`, they start at one text, and do so again whenever the source is slow."""
    batch: list[Piece] = []
    size, filled, asked = 1 if growing else most, 0.0, time.monotonic()
    for piece in pieces:
        batch.append(piece)
        slow = growing and time.monotonic() - asked > _PATIENCE
        if slow or (filled := filled + weight_of(piece)) >= size:
            yield batch
            batch, filled, size = [], 0, 1 if slow else min(2 * size, most)
        asked = time.monotonic()
    if batch:
        yield batch


def _load_onnx(folder: Path, about: Description, origin: Origin) -> Decode:
    with uncollected(), helped(min(_helpers(), 1)):
        # Reading files needs little of Python's lock, and importing all of it.
        verified = started(partial(checksums.verify, folder, about.checksums))
        from fairseq_drs.parsers.pointer.traced.runtime import load_onnx

        verified()
        loading = started(partial(load_onnx, folder, about, origin.exact))
        tokenize("", origin.lang or "en")
        lexicon.load()
        return replace(loading(), grammar=origin.grammar).parse


def _load_pointer(folder: Path, about: Description, origin: Origin) -> Decode:
    lemmatiser = ["simplemma"] * (about.languages != ["en"])
    require("this model, or this device,", "torch", "transformers", "peft", *lemmatiser)
    from fairseq_drs.parsers.devices import choose_device, encoder_dtype
    from fairseq_drs.parsers.pointer.loading import load_pointer

    chosen = choose_device(origin.device)
    dtype = encoder_dtype(chosen, origin.bf16 and not origin.exact)
    return replace(load_pointer(folder, about, chosen, dtype), grammar=origin.grammar).parse


def _load_sequence(folder: Path, about: Description, origin: Origin) -> Decode:
    require_fairseq("this model")
    import fairseq_drs.fairseq_patches.registration  # noqa: F401 (first, to keep fairseq quiet)
    from fairseq_drs.parsers.devices import choose_device
    from fairseq_drs.parsers.sequence.parsing import SequenceDecoder
    from fairseq_drs.tasks.parsing import open_task

    chosen = choose_device(origin.device)
    task = open_task(folder / DATA, cpu=chosen.type == "cpu")
    return SequenceDecoder(task, folder, about, chosen).parse


_LOADERS = {POINTER: _load_pointer, SEQUENCE: _load_sequence}


@cache
def _default_parser(lang: str) -> Parser:
    return Parser.load(lang=lang)


def _shipped_tree(text: str, lang: str) -> tuple[Word, ...]:
    return _default_parser(lang).parse(text).words


Text.borrow = _shipped_tree


def parse(text: str, lang: str = "en") -> Drs:
    """The DRS of a text, from its language's shipped model, which is loaded at the first call.

    Raises:
        DrsError: The text is over the limit on length, or the encoder cannot be loaded.
    """
    return _default_parser(lang).parse(text)

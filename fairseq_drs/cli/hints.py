"""Bad records, and hints that a text is not what the flags say it is."""

from collections.abc import Iterable, Iterator
from threading import Lock, RLock

from tqdm import tqdm

from fairseq_drs.base.errors import DrsError
from fairseq_drs.cli.terminal import note
from fairseq_drs.text.document import Document
from fairseq_drs.text.languages import NAMES, likeliest_language
from fairseq_drs.text.reading.transcripts import turn_of
from fairseq_drs.text.wrapping import WrapWatcher

_SAMPLE = 20  # The documents from which the language is told.
_SAMPLE_LENGTH = 1000  # Characters of each.
_TURNS = 4  # The fewest lines of a sample that make it look like a transcript.
# By default tqdm takes a lock between processes, which a killed run would leave behind.
tqdm.set_lock(RLock())


def language_hint(texts: Iterable[str], language: str) -> str | None:
    """A hint to name another --lang, if these texts seem to be in another language."""
    if (found := likeliest_language(texts, language)) == language:
        return None
    seen, read = NAMES[found], NAMES[language]
    return f"this text seems to be {seen}, but is read as {read}. Give --lang {found}."


class Hints:
    """Prints hints and errors about the input, from any thread. An error sets `failed`."""

    def __init__(self, language: str, wrapping: bool) -> None:
        self._language, self._wrapping = language, wrapping
        self._first: list[tuple[str, str]] = []  # Each with its file and line.
        self._judged = 0  # How many of those have been. All, once there was a hint.
        self._speaking = Lock()
        self.failed = False

    def lines(self, name: str, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        """Pass on a plain file's lines, with a hint for the first file that seems wrapped."""
        wraps = WrapWatcher()
        for number, line in lines:
            if line.strip() and self._wrapping:
                wraps.see(number, line)
                self._tell_of_wraps(name, wraps)
            yield number, line
        wraps.judge()
        self._tell_of_wraps(name, wraps)

    def _tell_of_wraps(self, name: str, wraps: WrapWatcher) -> None:
        if self._wrapping and wraps.line is not None:
            advice = "Each line is parsed alone; --paragraphs or --whole joins them."
            self.doubt(name, wraps.line, f"this text seems to go on in the next line. {advice}")
            self._wrapping = False

    def documents(self, documents: Iterable[Document]) -> Iterator[Document]:
        for each in documents:
            if len(self._first) < _SAMPLE:
                self._first.append((f"{each.file}:{each.line}", each.text[:_SAMPLE_LENGTH]))
            yield each

    def judge(self) -> None:
        """Give any hint that the documents so far call for."""
        if self._judged < len(first := self._first[:]):
            hint = language_hint((text for _, text in first), self._language)
            speakers = [turn[0] for _, text in first if (turn := turn_of(text))]
            if len(speakers) >= max(_TURNS, len(first) / 2, len(set(speakers)) + 2):
                hint = hint or "this seems to be a transcript. Give --transcript."
            self._judged = _SAMPLE if hint else len(first)
            if hint:
                self._say(f"hint: {first[0][0]}: {hint}")

    def doubt(self, name: str, line: int, message: str) -> None:
        self._say(f"hint: {name}:{line}: {message}")

    def error(self, error: DrsError | str) -> None:
        self.failed = True
        self._say(f"error: {error}")

    def _say(self, message: str) -> None:
        with self._speaking, tqdm.external_write_mode():
            note(message)

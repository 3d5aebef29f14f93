"""Hints that a text is not what the flags say it is."""

from collections.abc import Iterable, Iterator
from queue import SimpleQueue

from fairseq_drs.cli.terminal import note
from fairseq_drs.text.languages import NAMES, likeliest_language
from fairseq_drs.text.wrapping import WrapWatcher

_SAMPLE = 20  # The lines from which the language is told.


def language_hint(texts: Iterable[str], language: str) -> str | None:
    """What to say if these texts seem to be in another language."""
    if (found := likeliest_language(texts, language)) == language:
        return None
    seen, read = NAMES[found], NAMES[language]
    return f"this text seems to be {seen}, but is read as {read}. Give --lang {found}."


class Hints:
    """Watches a file's lines in the thread that reads them, and speaks in the one that writes."""

    def __init__(self, name: str, language: str, wrapping: bool) -> None:
        self._name, self._language = name, language
        self._wraps, self._wrapping = WrapWatcher(), wrapping
        self._first: list[tuple[int, str]] = []
        self._judged = 0  # How many of those have been. All, once there was a hint.
        self._doubts: SimpleQueue[tuple[int, str]] = SimpleQueue()

    def watched(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """The lines with their numbers."""
        for number, line in enumerate(lines, 1):
            if line.strip() and self._wrapping:
                self._wraps.see(number, line)
            if line.strip() and len(self._first) < _SAMPLE:
                self._first.append((number, line))
            yield number, line
        self._wraps.judge()

    def doubt(self, line: int, message: str) -> None:
        self._doubts.put((line, message))

    def show(self) -> None:
        """Print those that have come up since the last call."""
        if self._judged < len(first := self._first[:]):
            hint = language_hint((line for _, line in first), self._language)
            self._judged = _SAMPLE if hint else len(first)
            if hint:
                self.doubt(first[0][0], hint)
        if self._wrapping and self._wraps.line is not None:
            advice = "Each line is parsed alone; --paragraphs joins them."
            self.doubt(self._wraps.line, f"this text seems to go on in the next line. {advice}")
            self._wrapping = False
        while not self._doubts.empty():
            line, message = self._doubts.get()
            note(f"hint: {self._name}:{line}: {message}")

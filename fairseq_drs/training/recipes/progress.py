"""Sending a command's output to a file, and showing only how far it has come."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import TIMEOUT_MAX, Timer
from typing import Any, TextIO

from tqdm import tqdm

from fairseq_drs.drs.drawing.text import printable

_EPOCH = re.compile(r"begin training epoch (\d+)")
_UPDATES = re.compile(r"epoch \d+: +(\d+) / (\d+) ")
_VECTORS = re.compile(r"(encoder vectors|tagger|teacher): .*\| (\d+)/(\d+) ")
_VALIDATED = re.compile(r"epoch 0*(\d+) \| valid on '(.*?)' subset .*\| f1 ([\d.]+)")
_GENERATED = re.compile(r"^Generate (\S+) with .*\| f1 ([\d.]+)")
_NOTICE = re.compile(r"\| WARNING \| [\w.]+ \| (.{1,200})|(caching the vectors of .* MB)\.")
_PAUSE = 0.2  # Seconds between looks at the log.


@contextmanager
def running(
    command: Sequence[str], deadline: float, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """A command's process, which ends at the deadline or when this one is told to."""
    with subprocess.Popen(command, **options) as process:
        timer = Timer(min(deadline - time.monotonic(), TIMEOUT_MAX), process.terminate)
        timer.start()
        try:
            yield process
        except SystemExit:  # SIGTERM. Ctrl-C reaches the command by itself.
            process.terminate()
            raise
        finally:
            timer.cancel()


def run_logged(
    command: Sequence[str], heading: str, log: Path, inherited: Sequence[int], deadline: float
) -> tuple[int, str]:
    """The command's exit status, and its last words.

    It writes to the file itself, and not through a pipe, so that it can outlive this process.
    """
    log.parent.mkdir(exist_ok=True)
    with (
        log.open("a", encoding="utf-8") as sink,
        log.open(encoding="utf-8", errors="replace") as source,
        _Display() as display,
    ):
        print(heading, file=sink, flush=True)
        source.seek(0, os.SEEK_END)
        with running(command, deadline, stdout=sink, stderr=sink, pass_fds=inherited) as process:
            last = display.follow(_lines_until_exit(source, process))
    return process.returncode, f"{last.removeprefix('error: ').rstrip('.')}. " if last else ""


def _lines_until_exit(source: TextIO, process: subprocess.Popen[bytes]) -> Iterator[str]:
    rest, alive = "", True
    while alive:
        alive = process.poll() is None
        *lines, rest = (rest + source.read()).split("\n")
        yield from lines
        time.sleep(_PAUSE * alive)
    yield rest


class _Display:
    """The bar shows only on a terminal."""

    def __enter__(self) -> _Display:
        self._bar = tqdm(disable=None, leave=False, bar_format="{desc}")
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def follow(self, lines: Iterable[str]) -> str:
        """Returns the last error, or else the last line."""
        last = error = title = ""
        for line in filter(None, map(str.strip, lines)):
            last, error = line, line if line.startswith("error: ") and not error else error
            if found := _EPOCH.search(line):
                title = f"epoch {found[1]}"
            elif found := _UPDATES.search(line):
                self._show(title, int(found[1]), int(found[2]))
            elif found := _VECTORS.search(line):
                self._show(found[1], int(found[2]), int(found[3]))
            elif found := _VALIDATED.search(line):
                self._say(f"epoch {found[1]}: {found[2].replace('valid', 'dev')} F1 {found[3]}")
            elif found := _GENERATED.search(line):
                self._say(f"{found[1]} F1 {found[2]}")
            elif found := _NOTICE.search(line):
                self._say(found[1] or found[2])
        return error or last

    def _show(self, title: str, done: int, total: int) -> None:
        if self._bar.disable:
            return
        if title != self._bar.desc:
            self._bar.bar_format, self._bar.desc = None, title
            self._bar.reset(total)
        self._bar.update(done - self._bar.n)

    def _say(self, message: str) -> None:
        tqdm.write(f"  {printable(message)}")
        sys.stdout.flush()

"""Writing files and folders whole or not at all, and never over an input."""

import glob
import os
import re
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, TextIO

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import STANDARD_STREAM, FilePath

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+")
_SCRATCH = re.compile(r".*\.[0-9a-f]{12}\.partial")
_LONGEST_STEM = 50  # Characters, so that a scratch name fits wherever its target's does.


def check_output(
    output: FilePath | None, inputs: Iterable[FilePath | None], flag: str = "--output"
) -> None:
    """Refuse a folder or one of the inputs as a file to write, before any work is done.

    Among the inputs, ``-`` stands for whatever standard input reads.
    """
    if not output or output == STANDARD_STREAM:
        return
    _refuse_folder(output)
    for path in filter(None, inputs) if os.path.isfile(output) else ():
        with suppress(OSError, ValueError):  # Whoever reads that input reports it.
            source = os.stat(sys.stdin.fileno() if path == STANDARD_STREAM else path)
            if os.path.samestat(source, os.stat(output)):
                raise DrsError(f"{output}: is one of the inputs. Name another {flag}.")


def _refuse_folder(path: FilePath) -> None:
    if os.path.isdir(path) or not os.path.basename(path):
        raise DrsError(f"{os.fspath(path)}: is a folder. Name a file to write.")


def _is_stream(path: FilePath) -> bool:
    """A pipe, a device or an open descriptor, which cannot be swapped for another file."""
    special = os.path.exists(path) and not os.path.isfile(path)
    return special or _DESCRIPTOR.fullmatch(os.path.abspath(path)) is not None


def _scratch_for(target: Path) -> Path:
    """A name beside `target` that no other run, and no file of the user's, has."""
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f"{target.name[:_LONGEST_STEM]}.{os.urandom(6).hex()}.partial")


def is_scratch(path: Path) -> bool:
    """Whether a path is a scratch file of a run that is under way or was killed."""
    return _SCRATCH.fullmatch(path.name) is not None


def remove_leftovers(path: FilePath) -> None:
    """Delete the scratch files of killed runs, for a caller that alone writes `path`."""
    target = Path(os.path.realpath(path))
    stem = glob.escape(target.name[:_LONGEST_STEM])
    for scratch in filter(is_scratch, target.parent.glob(f"{stem}.{'?' * 12}.partial")):
        scratch.unlink(missing_ok=True)


@contextmanager
def _naming_failure(path: FilePath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DrsError(f"{os.fspath(path)}: cannot write it: {error.strerror}.") from error


@contextmanager
def replacing(path: FilePath, keeps: Callable[[Path], bool] | None = None) -> Iterator[str]:
    """Give a scratch path that takes the place, and the mode, of `path` once the block succeeds.

    After a failure the scratch file is deleted, unless `keeps` wants it.
    """
    _refuse_folder(path)
    with _naming_failure(path):
        if _is_stream(path):
            yield os.fspath(path)
            return
        target = Path(os.path.realpath(path))
        mode = stat.S_IMODE(target.stat().st_mode) if target.is_file() else None
        scratch = _scratch_for(target)
        try:
            # Private content must not be open to others while it is written.
            scratch.touch(0o666 if mode is None else mode | stat.S_IWUSR, exist_ok=False)
            yield str(scratch)
            if mode is not None:
                scratch.chmod(mode)
            scratch.replace(target)
        finally:
            if not (keeps and scratch.exists() and keeps(scratch)):
                scratch.unlink(missing_ok=True)


@contextmanager
def scratch_folder(beside: Path, output: FilePath) -> Iterator[Path]:
    """An empty folder, which goes when the block ends. A failure to write names `output`."""
    with _naming_failure(output):
        scratch = _scratch_for(Path(os.path.realpath(beside)))
        try:
            scratch.mkdir()
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def writing(path: FilePath, keeps: Callable[[Path], bool] | None = None) -> Iterator[TextIO]:
    """Open a UTF-8 file that appears only when complete, or standard output for ``-``."""
    if path == STANDARD_STREAM:
        yield sys.stdout
        return
    mode: Literal["a", "w"] = "a" if _is_stream(path) else "w"  # As for /dev/stdout >> log.
    with (
        replacing(path, keeps) as scratch,
        open(scratch, mode, encoding="utf-8", newline="\n") as file,
    ):
        yield file


def write_lines(path: FilePath, lines: Iterable[str]) -> None:
    """Write a file as `writing` does, with a line ending after each of these."""
    with writing(path) as file:
        file.writelines(f"{line}\n" for line in lines)

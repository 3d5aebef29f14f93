"""Chooses a subcommand, and turns its errors into messages and exit statuses."""

import argparse
import importlib
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.installation import require, require_fairseq
from fairseq_drs.base.version import PACKAGE, __version__
from fairseq_drs.cli.terminal import note

COMMANDS = {
    "parse": "parse text into DRSs",
    "score": "score predicted DRSs against gold ones",
    "check": "list the ill-formed DRSs of a file",
    "convert": "write DRSs in the other notation, as drawings or as logic",
    "entails": "say whether one sentence follows from another",
    "report": "compare systems, in an HTML page or as JSON",
    "counter": "score with the flags and the output of Counter",
    "download": "fetch and unpack a PMB release",
    "silver": "label plain text with a model, as silver training data",
    "prepare": "turn a PMB release into input for fairseq-preprocess",
    "tags": "add a layer of tags to a data folder",
    "tagger": "train a tagger of semantic tags or CCG categories",
    "recipe": "train, run and compare a published system",
    "average": "average the weights of checkpoints",
    "export": "turn a checkpoint into a model folder",
}
_TRAINING = ("prepare", "tags", "tagger", "recipe", "average", "export", "--user-dir")
BAD_INPUT = 2
_INTERRUPTED, _CLOSED_PIPE = 130, 141


class _PrintPackage(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: object) -> None:
        print(PACKAGE)
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _check_installation("".join(arguments[:1]))
    except DrsError as error:
        note(f"error: {error}")
        return BAD_INPUT
    parser = argparse.ArgumentParser(prog="fairseq-drs", description="Parse and score DRSs.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    explanation = "print the folder to give to fairseq's --user-dir, and exit"
    parser.add_argument("--user-dir", action=_PrintPackage, nargs=0, help=explanation)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name in arguments[:1]:  # Only the chosen command pays for its imports.
            module = importlib.import_module(f"fairseq_drs.cli.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
    args = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with _unwinding_when_terminated():
            status: int | None = module.run(args)
        sys.stdout.flush()
        return status or 0
    except DrsError as error:
        note(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _CLOSED_PIPE
    except OSError as error:  # Files name themselves, so one without a name is standard output.
        note(f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}.")
        if not error.filename:
            _discard_output()
        return BAD_INPUT


def _check_installation(command: str) -> None:
    if command in _TRAINING:
        require_fairseq(f"{command} is for training, and so")
    elif command == "report":
        require(command, "scipy")


def _discard_output() -> None:
    """Send standard output nowhere, so that the flush at exit does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """Unwind at SIGTERM as at Ctrl-C, so that work is kept. A second signal ends it on the spot."""

    def unwind(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, unwind) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, handler in before.items():
            if signal.getsignal(number) is unwind:
                signal.signal(number, handler)

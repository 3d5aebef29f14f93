"""What fairseq's commands print, and how they read and resume."""

import argparse
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from types import TracebackType
from typing import Any

from fairseq.data.indexed_dataset import MMapIndexedDataset

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import write_lines
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.fairseq_patches.patching import replaces, running_command


def _is_fairseq_command() -> bool:
    """Whether this process is one of fairseq's commands, and not a program that imports it."""
    main = sys.modules["__main__"]
    module = getattr(getattr(main, "__spec__", None), "name", "")
    script = Path(getattr(main, "__file__", None) or "").name
    started = module.startswith("fairseq_cli.") or script.startswith("fairseq-")
    return started and "fairseq_cli" in sys.modules


def _quieten() -> None:
    if logging.root.level == logging.DEBUG:  # The command imported fairseq, which set it.
        logging.root.setLevel(os.environ.get("LOGLEVEL", "INFO").upper())
    warnings.filterwarnings("ignore", module=r"fairseq\.|hydra\.")
    for message in ("'pin_memory'", "Support for mismatched", r"\s*'config' is validated"):
        warnings.filterwarnings("ignore", message)
    # It has four lines to say about each line that is typed in.
    logging.getLogger("fairseq.tasks.fairseq_task").setLevel(logging.WARNING)


def _report_without_traceback(
    original: Callable[..., None],
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType | None,
) -> None:
    if isinstance(error, DrsError):
        print(f"error: {error}", file=sys.stderr)
    elif isinstance(error, OSError) and error.strerror:
        print(f"error: {error.filename or 'cannot write'}: {error.strerror}.", file=sys.stderr)
    else:
        original(kind, error, trace)


def read_interactive_input_cleanly() -> None:
    """Keep fairseq-interactive from reading a byte-order mark or crashing on bad bytes."""
    if command := running_command("interactive"):
        vars(command)["buffered_read"] = _read_clean_lines


def _read_clean_lines(path: str, buffer_size: int) -> Iterator[list[str]]:
    lines = read_lines(path)
    while buffer := [line.strip() for line in islice(lines, buffer_size)]:
        yield buffer


def _binarise_again_if_killed(original: Callable[..., None], args: argparse.Namespace) -> None:
    """fairseq-preprocess refuses to overwrite dictionaries, even those of a run that died."""
    if args.task != "drs_parsing":
        return original(args)
    unfinished = Path(args.destdir, ".unfinished")
    given = {args.source_lang: args.srcdict, args.target_lang: args.tgtdict or args.only_source}
    for path in (Path(args.destdir, f"dict.{side}.txt") for side in given if not given[side]):
        if path.exists() and not unfinished.exists():
            raise DrsError(f"{path}: exists already. Remove it, or name another --destdir.")
        path.unlink(missing_ok=True)
    write_lines(unfinished, [])
    try:
        original(args)
    except FileNotFoundError as error:
        raise DrsError(f"{error.filename}: no such file.") from error
    return unfinished.unlink()


def _close_if_opened(original: Callable[..., None], dataset: Any) -> None:
    """Closing a damaged split that never opened would print a traceback."""
    if hasattr(dataset, "_bin_buffer_mmap"):
        original(dataset)


for _reader in (MMapIndexedDataset, MMapIndexedDataset.Index):
    replaces(_reader, "__del__")(_close_if_opened)
if _preprocess := running_command("preprocess"):
    replaces(_preprocess, "main")(_binarise_again_if_killed)
if _is_fairseq_command():
    _quieten()
    replaces(sys, "excepthook")(_report_without_traceback)

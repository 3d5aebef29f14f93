"""Parsing chunks of texts, here or in several processes. Either way they keep their order."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.cli.memory import long_lived
from fairseq_drs.cli.streaming import Chunks
from fairseq_drs.corpus.value import Drs
from fairseq_drs.parser import Origin, Parser, load_once
from fairseq_drs.text.pieces import Piece

_Results = tuple[list[Drs], dict[int, DrsError]]


class Parsed(NamedTuple):
    chunk: list[Piece]
    parses: list[Drs]
    refused: dict[int, DrsError]  # By their places in the chunk.


@contextmanager
def parsing(origin: Origin, chunks: Iterable[list[Piece]], jobs: int) -> Iterator[Iterator[Parsed]]:
    """Gives the parsed chunks. Leaving it stops the workers."""
    if jobs == 1:
        with long_lived():
            parser = Parser.load(**origin._asdict())
        yield (Parsed(chunk, *_parse(parser, _texts(chunk))) for chunk in chunks)
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        # A thread hands out the chunks, only so far ahead, while this one writes the results.
        given = ((chunk, pool.submit(_work, origin, _texts(chunk))) for chunk in chunks)
        tasks = Chunks(given, 2 * jobs, True)
        yield (Parsed(chunk, *task.result()) for some in tasks for chunk, task in some)
    except BrokenExecutor as error:
        raise DrsError("a worker stopped, perhaps for lack of memory. Try fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    os.environ["OMP_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    threading.Thread(target=follow_parent, daemon=True).start()


def _texts(chunk: list[Piece]) -> list[str]:
    return [piece.text for piece in chunk]


def _work(origin: Origin, texts: list[str]) -> _Results:
    return _parse(load_once(origin), texts)


def _parse(parser: Parser, texts: list[str]) -> _Results:
    refused: dict[int, DrsError] = {}
    return list(parser.stream(texts, on_error=refused.__setitem__)), refused

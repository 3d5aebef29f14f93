"""Parsing chunks of texts, here or in several processes. Either way they keep their order."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any, NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.cli.memory import long_lived
from fairseq_drs.cli.streaming import Chunks
from fairseq_drs.corpus.value import Drs
from fairseq_drs.parser import Origin, Parser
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
    # Each worker has a pipe of its own. A pool's shared queue hangs if a worker is killed in it.
    context, pipes, workers = multiprocessing.get_context("spawn"), [], []
    try:
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_work, args=(origin, theirs), daemon=True)
            with _deaf_to_ctrl_c():
                worker.start()
            theirs.close()
            pipes.append(ours)
            workers.append(worker)
        # A thread hands out the chunks, only so far ahead, while this one writes the results.
        given = Chunks(map(_handed, chunks, cycle(pipes)), 2 * jobs, True)
        yield (Parsed(chunk, *_received(pipe)) for chunk, pipe in given.one_by_one())
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that is started here inherits this, and so leaves Ctrl-C to its parent."""
    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    try:
        yield
    finally:
        if before is not None:
            signal.signal(signal.SIGINT, before)


def _handed(chunk: list[Piece], pipe: Any) -> tuple[list[Piece], Any]:
    with suppress(OSError):  # Whoever waits for the result reports a worker that has stopped.
        pipe.send(_texts(chunk))
    return chunk, pipe


def _received(pipe: Any) -> _Results:
    try:
        results: _Results | DrsError = pipe.recv()
    except (EOFError, OSError) as error:
        raise DrsError("a worker stopped, perhaps for lack of memory. Try fewer --jobs.") from error
    if isinstance(results, DrsError):
        raise results
    return results


def _work(origin: Origin, pipe: Any) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    os.environ["OMP_NUM_THREADS"] = "1"
    threading.Thread(target=follow_parent, daemon=True).start()
    # Chunks are taken as they come, or the parent could wait to send while this waits to answer.
    chunks = Chunks(iter(pipe.recv, None), float("inf"), True)
    with suppress(EOFError, OSError):
        try:
            with long_lived():
                parser = Parser.load(**origin._asdict())
            for texts in chunks.one_by_one():
                pipe.send(_parse(parser, texts))
        except DrsError as error:
            pipe.send(error)


def _texts(chunk: list[Piece]) -> list[str]:
    return [piece.text for piece in chunk]


def _parse(parser: Parser, texts: list[str]) -> _Results:
    refused: dict[int, DrsError] = {}
    return list(parser.stream(texts, on_error=refused.__setitem__)), refused

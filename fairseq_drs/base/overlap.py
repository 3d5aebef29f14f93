"""Runs ONNX calls on helper threads, while one thread does all of Python's work."""

import gc
import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Later = Callable[[], Item]  # Waits for a result, or computes it.

# Seconds. Between two calls a helper needs Python's lock, and by default waits 0.005 for it.
_SWITCH_INTERVAL = 0.0001


class _Calls:
    """They run on helpers, and on the thread that would otherwise just wait for one.

    They run in order, except that calls made `early` give way to all others.
    """

    def __init__(self, helpers: ThreadPoolExecutor) -> None:
        self._helpers = helpers
        self._queues: list[deque[tuple[Later[Any], Future[Any]]]] = [deque(), deque()]

    def start(self, call: Later[Item], early: bool) -> Later[Item]:
        future: Future[Item] = Future()
        self._queues[early].append((call, future))
        self._helpers.submit(self._run_next)

        def result() -> Item:
            while not future.done() and self._run_next():
                pass
            return future.result()

        return result

    def drop(self) -> None:
        for queue in self._queues:
            queue.clear()

    def _run_next(self) -> bool:
        for queue in self._queues:
            try:
                call, future = queue.popleft()
            except IndexError:
                continue
            try:
                future.set_result(call())
            except Exception as error:
                future.set_exception(error)
            return True
        return False


_calls: ContextVar[_Calls | None] = ContextVar("calls", default=None)


def started(call: Later[Item], early: bool = False) -> Later[Item]:
    """Start a call on a helper thread, if there are any, and otherwise defer it.

    An `early` call is not needed for a while, and only keeps the helpers from idling.
    """
    calls = _calls.get()
    return calls.start(call, early) if calls else call


def ahead(items: Iterable[Item], count: int = 1) -> Iterator[Item]:
    """Yield each item only once `count` more are made, so that its deferred calls can finish."""
    waiting: list[Item] = []
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.pop(0)
    yield from waiting


@contextmanager
def helped(helpers: int) -> Iterator[None]:
    """Have this many threads run what is `started`."""
    with ExitStack() as stack:
        if helpers:
            calls = _Calls(_pool(helpers, os.getpid()))
            stack.callback(calls.drop)
            stack.callback(_calls.reset, _calls.set(calls))
            if (interval := sys.getswitchinterval()) > 2 * _SWITCH_INTERVAL:
                sys.setswitchinterval(_SWITCH_INTERVAL)
                stack.callback(sys.setswitchinterval, interval)
        yield


@cache
def _pool(helpers: int, process: int) -> ThreadPoolExecutor:
    """It is kept, since the allocator can give each new thread memory of its own, for good."""
    return ThreadPoolExecutor(helpers)


@contextmanager
def sharing_cores(helpers: int) -> Iterator[None]:
    """Use helper threads, and keep numpy's threads from competing with them or other workers."""
    is_shared = helpers or multiprocessing.parent_process()
    with _libraries().limit(limits=1, user_api="blas") if is_shared else nullcontext():
        with helped(helpers):
            yield


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the cycle collector. Parsing makes millions of tuples, and hardly any cycle."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def usable_cores() -> int:
    """How many cores this process may use, or fewer if ``OMP_NUM_THREADS`` says so."""
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(wanted), 1)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

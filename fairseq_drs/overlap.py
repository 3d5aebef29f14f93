"""Running graphs on other threads, while one thread does all of Python's work."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Later = Callable[[], Item]  # Waits for a result, or computes it.

# Seconds. Between two graphs a helper needs Python's lock, and by default waits 0.005 for it.
_SWITCH_INTERVAL = 0.0002
_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("pool", default=None)


def started(call: Later[Item]) -> Later[Item]:
    """Under `helped` it starts now. Otherwise it runs when its result is asked for."""
    pool = _pool.get()
    return pool.submit(call).result if pool else call


def ahead(items: Iterable[Item]) -> Iterator[Item]:
    """Each item once the next is made, so that what it has `started` has time to finish."""
    waiting: list[Item] = []
    for item in items:
        waiting.append(item)
        if len(waiting) > 1:
            yield waiting.pop(0)
    yield from waiting


@contextmanager
def helped(helpers: int) -> Iterator[None]:
    """Have this many threads run what is `started`."""
    with ExitStack() as stack:
        if helpers:
            pool = ThreadPoolExecutor(helpers)
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(_pool.reset, _pool.set(pool))
            if (interval := sys.getswitchinterval()) > 2 * _SWITCH_INTERVAL:
                sys.setswitchinterval(_SWITCH_INTERVAL)
                stack.callback(sys.setswitchinterval, interval)
        yield


@contextmanager
def sharing_cores(helpers: int) -> Iterator[None]:
    """As `helped`, for work with numpy, whose own threads would spin on the helpers' cores."""
    with _libraries().limit(limits=1, user_api="blas") if helpers else nullcontext():
        with helped(helpers):
            yield


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def uncollected() -> Iterator[None]:
    """Put off the search for cycles. Parsing makes millions of tuples, and hardly any cycle."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()

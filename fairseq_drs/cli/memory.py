"""Keeps Python's cycle collector away from what a command builds once and keeps."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def long_lived() -> Iterator[None]:
    """Almost all that is built in here lives to the end, so looking for cycles in it is waste."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

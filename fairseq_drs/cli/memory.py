"""Keeps Python's cycle collector away from what a command builds once and keeps."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def long_lived() -> Iterator[None]:
    """Pause the cycle collector while a command builds what it keeps to its end."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

"""Tests that download an encoder skip for one reason only: the hub cannot be reached."""

import contextlib
import os

import pytest

from fairseq_drs import DrsError


def _causes(error):
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def is_unreachable(error):
    """The hub's client raises this one when it gets no answer and has no copy."""
    from huggingface_hub.errors import LocalEntryNotFoundError

    return any(isinstance(each, LocalEntryNotFoundError) for each in _causes(error))


@contextlib.contextmanager
def skipping_without_the_hub():
    try:
        yield
    except DrsError as error:
        if os.environ.get("CI") == "true" or not is_unreachable(error):
            raise
        pytest.skip(f"needs an encoder from Hugging Face, which cannot be reached: {error}")

"""Calling Hugging Face's libraries so that they fetch an encoder, and do or say nothing else."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fairseq_drs.base.errors import BUGS, DrsError


class NotDownloadedError(DrsError):
    """The hub cannot be reached, and there is no copy of the encoder here."""


@contextmanager
def loading(name: str, downloads: bool = False) -> Iterator[None]:
    """Silence Hugging Face's libraries while they load, but for a download's progress bar."""
    from huggingface_hub import constants
    from huggingface_hub.errors import LocalEntryNotFoundError
    from transformers.utils import logging as hub_logging

    disabled, bars = logging.root.manager.disable, hub_logging.is_progress_bar_enabled()
    private = constants.HF_HUB_DISABLE_TELEMETRY
    # Loading logs each request, and each weight of the heads that we leave out.
    logging.disable(logging.WARNING)
    constants.HF_HUB_DISABLE_TELEMETRY = True
    if not (downloads and sys.stderr.isatty()):
        hub_logging.disable_progress_bar()
    try:
        yield
    except (DrsError, *BUGS):  # One loading may hold another, which has said the cause.
        raise
    except Exception as error:  # The hub, the tokenisers and the weights each raise another.
        message = f"{name}: cannot load this encoder"
        if isinstance(error.__cause__ or error, LocalEntryNotFoundError):
            cause = "it is not downloaded yet, and Hugging Face cannot be reached."
            raise NotDownloadedError(f"{message}: {cause}") from error
        raise DrsError(f"{message}: {' '.join(str(error).split())[:400]}") from error
    finally:
        logging.disable(disabled)
        constants.HF_HUB_DISABLE_TELEMETRY = private
        if bars:
            hub_logging.enable_progress_bar()

"""Imports fairseq, and undoes what that does: it gives the root logger a handler, at DEBUG."""

import importlib
import logging

_handlers, _level = logging.root.handlers[:], logging.root.level
_disabled = logging.root.manager.disable
logging.disable(logging.INFO)
try:
    importlib.import_module("fairseq")
finally:
    logging.disable(_disabled)
    logging.root.handlers[:] = _handlers
    logging.root.setLevel(_level)

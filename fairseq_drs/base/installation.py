"""What the light install lacks, and how to get it."""

import sys
from importlib.util import find_spec

from fairseq_drs.base.errors import DrsError


def require(purpose: str, *packages: str) -> None:
    """Raise a `DrsError` that says how to install any of these packages that is missing."""
    if missing := " ".join(name for name in packages if not find_spec(name)):
        raise DrsError(f"{purpose} needs more than the light install. Run: pip install {missing}")


def require_extra(purpose: str, module: str, extra: str) -> None:
    """The same for a module that one of this package's extras installs."""
    if not find_spec(module):
        raise DrsError(f"{purpose} needs the extra {extra}. In a clone: pip install '.[{extra}]'")


def require_fairseq(purpose: str) -> None:
    """The same for all that training takes."""
    if find_spec("fairseq"):
        return
    if sys.version_info >= (3, 13):
        raise DrsError(
            f"{purpose} needs fairseq, which does not run on Python 3.13 or later. "
            "Install fairseq-drs under Python 3.10, 3.11 or 3.12 for that."
        )
    raise DrsError(f"{purpose} needs fairseq and torch. In a clone, run: pip install .")

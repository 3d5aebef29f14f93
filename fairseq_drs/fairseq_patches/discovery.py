"""``--user-dir`` for a package that is imported already, for which fairseq registers nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fairseq import models, tasks, utils

from fairseq_drs.base.version import PACKAGE
from fairseq_drs.fairseq_patches.patching import replaces

_PACKAGE = Path(PACKAGE)


def discover() -> None:
    """Register what lies in ``tasks/`` and ``models/``, as ``--user-dir`` does."""
    tasks.import_tasks(str(_PACKAGE / "tasks"), "fairseq_drs.tasks")
    models.import_models(str(_PACKAGE / "models"), "fairseq_drs.models")


@replaces(utils, "import_user_module")
def _discover_even_if_imported(original: Callable[..., None], args: Any) -> None:
    """A spawned worker imports the package before fairseq does, just by unpickling its job."""
    if Path(getattr(args, "user_dir", None) or "").name == _PACKAGE.name:
        return discover()
    return original(args)

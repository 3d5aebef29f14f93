"""Putting a function of ours around one of fairseq's."""

import sys
from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any


def replaces(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replace `owner.name` by the decorated function, whose first argument is the original."""

    def install(patch: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        @wraps(original, updated=() if isinstance(original, type) else ("__dict__",))
        def patched(*args: Any, **kwargs: Any) -> Any:
            return patch(original, *args, **kwargs)

        setattr(owner, name, patched)

    return install


def running_command(name: str) -> ModuleType | None:
    """The module of ``fairseq-NAME``, whether its script started it or ``python -m``."""
    main, name = sys.modules["__main__"], f"fairseq_cli.{name}"
    started_as = getattr(getattr(main, "__spec__", None), "name", None)
    return main if started_as == name else sys.modules.get(name)

"""Texts that no model may learn from, each known by a key that ignores case and punctuation."""

import hashlib
import re
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines


def key_of(text: str) -> str:
    """A text's key in a list of reserved texts, which ignores case and punctuation."""
    bare = "".join(filter(str.isalnum, text.lower()))
    return hashlib.sha1(bare.encode(), usedforsecurity=False).hexdigest()[:12]


def read_keys(path: Path) -> set[str]:
    """A list of reserved texts, with a key on each line."""
    keys = set()
    for number, line in enumerate(read_lines(path), 1):
        if key := line.strip().lower():
            if not re.fullmatch("[0-9a-f]{12}", key):
                raise DrsError(f"{path}:{number}: is no key, which has 12 hexadecimal digits.")
            keys.add(key)
    return keys

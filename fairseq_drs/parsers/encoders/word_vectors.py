"""GloVe and fastText text files: a word and its numbers on each line."""

from collections.abc import Collection

import numpy as np

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import FilePath, read_lines


def read_word_vectors(path: FilePath, wanted: Collection[str]) -> tuple[int, dict[str, np.ndarray]]:
    """The file's dimensions, and the vectors that it has for the wanted words."""
    dim = 0
    vectors: dict[str, np.ndarray] = {}
    for number, line in enumerate(read_lines(path), 1):
        if not (line := line.replace("\t", " ").strip(" ")):
            continue
        if not dim:
            fields = line.split()
            if len(fields) == 2 and all(map(str.isdecimal, fields)):  # fastText's header.
                dim = int(fields[1])
                continue
            dim = max(1, len(fields) - 1)
        word, _, rest = line.partition(" ")
        if word in wanted or number <= 2:
            values = rest.split()
            if len(values) > dim and not _is_number(values[0]):
                continue  # GloVe 840B has a few entries with a space in them.
            if len(values) != dim or not all(map(_is_number, values)):
                raise DrsError(f"{path}:{number}: expected a word and {dim} numbers.")
            if word in wanted:
                vectors.setdefault(word, np.array(values, dtype=np.float32))
    if not vectors:
        raise DrsError(f"{path}: has a vector for none of the words in the training data.")
    return dim, vectors


def _is_number(text: str) -> bool:
    try:
        return bool(np.isfinite(float(text)))
    except ValueError:
        return False

"""WordNet's glosses as vectors, so that a rare sense is known by what it says.

The table has a row for each synset of the lexicon. It is zero where no lemma of it is ambiguous.
"""

from functools import cache
from pathlib import Path

import numpy as np

GLOSSES = Path(__file__).parent / "data" / "glosses.npz"
DIM = 96
STEPS = 2  # Whole numbers to a standard deviation.
NO_SYNSET = -1


@cache
def table() -> np.ndarray:
    """(synsets, DIM), in steps."""
    with np.load(GLOSSES) as file:
        steps: np.ndarray = file["arr_0"]
    return steps


def vectors_of(synsets: np.ndarray) -> np.ndarray:
    """(synsets,) -> (synsets, DIM)."""
    scales = np.where(synsets == NO_SYNSET, 0, 1 / STEPS).astype(np.float32)
    return np.asarray(table()[synsets] * scales[:, None])

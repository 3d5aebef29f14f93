"""Which of a word's slots are filled. It is one choice, so a name comes with its entity."""

import numpy as np

from fairseq_drs.parsers.pointer.candidates.inventory import CANDIDATE_SLOTS, SLOTS
from fairseq_drs.parsers.pointer.labels import Kind

# (patterns, slots). A pattern's number has a bit for each slot.
PATTERNS = (np.arange(1 << len(SLOTS))[:, None] >> np.arange(len(SLOTS)) & 1).astype(bool)

# Each of these says for every pattern whether it has such a node.
PROPOSED_CONCEPT, PROPOSED_CONSTANT = PATTERNS[:, Kind.CONCEPT], PATTERNS[:, Kind.CONSTANT]
LISTED_CONCEPT = PATTERNS[:, SLOTS.index(Kind.CONCEPT, CANDIDATE_SLOTS)]
BOX = PATTERNS[:, SLOTS.index(Kind.BOX, CANDIDATE_SLOTS)]
TERM = PATTERNS[:, np.not_equal(SLOTS, Kind.BOX)].any(1)
NOTHING = ~PATTERNS.any(1)


def likeliest(chances: np.ndarray) -> np.ndarray:
    """(..., patterns) -> (..., slots): which are filled.

    Whether a word brings a concept or a constant at all is decided first. Otherwise a word that
    could be a name or a noun would be lost whenever neither reading is likelier than nothing.
    """
    brings = chances @ TERM.astype(chances.dtype) > 0.5
    filled: np.ndarray = PATTERNS[(chances * (brings[..., None] == TERM)).argmax(-1)]
    return filled

"""The classes into which the network sorts each word."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

HAPPENED, GENDER, SUBTYPE = "happened", "gender", "subtype"
_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_RELATIONS = """acl advcl advmod amod appos aux case cc ccomp compound conj cop csubj det expl fixed
    flat iobj mark nmod nsubj nummod obj obl parataxis punct root xcomp"""
# Each subtype with the relations that have it. The "orphan" of a gap is one of the rare relations.
SUBTYPES = {
    "agent": ("obl",),
    "desc": ("nmod",),
    "orphan": ("dep",),
    "outer": ("nsubj", "csubj"),
    "pass": ("nsubj", "csubj", "aux", "expl"),
    "poss": ("nmod", "det"),
    "preconj": ("cc",),
    "predet": ("det",),
    "prt": ("compound",),
    "relcl": ("acl", "advcl"),
    "unmarked": ("nmod", "obl"),
}

# These become the fields of a `Form`.
OF_FORMS: dict[str, tuple[str | bool | None, ...]] = {
    HAPPENED: (False, True),
    "mood": (None, "statement", "question", "command"),
    "aspect": (None, "simple", "progressive", "perfect", "perfect progressive"),
    "voice": (None, "active", "passive"),
    "definite": (None, False, True),
    "plural": (None, False, True),
    "tag": (None, *_TAGS.split()),
    GENDER: (None, "masculine", "feminine", "neuter", "common"),  # Only outside English.
}
# With the tag and a word's head, the last two make the dependency tree.
TRAITS = OF_FORMS | {"relation": (None, *_RELATIONS.split()), SUBTYPE: (None, *SUBTYPES)}


@lru_cache(maxsize=4)
def columns_of(traits: Sequence[str]) -> dict[str, slice]:
    """Where the scores of each of a model's traits stand, given their tuple."""
    bounds = pairwise(accumulate((len(TRAITS[name]) for name in traits), initial=0))
    return {name: slice(*ends) for name, ends in zip(traits, bounds, strict=True)}

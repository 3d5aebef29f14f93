"""Whether a concept is of a person, an organisation or a place."""

from functools import lru_cache

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import knowledge
from fairseq_drs.meaning.values import Kind

_KINDS: dict[Kind, list[str]] = {
    "person": ["person.n.01"],
    "place": """location.n.01 body_of_water.n.01 land.n.04 geological_formation.n.01 way.n.06
        structure.n.01 facility.n.01 state.n.04""".split(),
    "organisation": ["social_group.n.01", "newspaper.n.01"],
}


@lru_cache(maxsize=1 << 13)
def kind_of(concept: Concept) -> Kind:
    """The first kind of which WordNet has the concept as a hyponym."""
    above = knowledge.hypernyms(concept)
    return next((kind for kind in _KINDS if above & knowledge.synsets(*_KINDS[kind])), "other")

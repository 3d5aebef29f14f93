"""What WordNet says about the concepts of a pair. A concept is the one sense that it names."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.text.wordnet import lexicon, relations

_HAPPENINGS = (4, 11, 22)  # WordNet's topics for acts, events and processes.
_UNITS = "unit_of_measurement.n.01 time_unit.n.01 time_period.n.01 percent.n.01".split()
_BEINGS = (5, 18)  # For animals and people.


def _senses(concept: Concept) -> list[int]:
    return [each.synset for each in lexicon.senses(concept.lemma, concept.pos)]


def _own(concept: Concept | None) -> list[int]:
    return _senses(concept)[int(concept.sense) - 1 : int(concept.sense)] if concept else []


def is_ambiguous(concept: Concept) -> bool:
    return len(_senses(concept)) > 1


def is_happening(concept: Concept | None) -> bool:
    """Whether it is a noun like "sale"."""
    return any(lexicon.topic(each) in _HAPPENINGS for each in _own(concept))


@cache
def synsets(*labels: str) -> set[int]:
    """The synsets of a few known concepts."""
    return {synset for label in labels for synset in _own(Concept.of(label))}


def hypernyms(concept: Concept) -> set[int]:
    """Its synset and all those above that."""
    return {above for synset in _own(concept) for above in lexicon.hypernyms(synset)}


def is_unit(concept: Concept) -> bool:
    """Whether it is a noun like "kilometre", "percent" or "year"."""
    return not hypernyms(concept).isdisjoint(synsets(*_UNITS))


def is_countable(concept: Concept | None) -> bool:
    """Known to be. WordNet does not mark it."""
    return any(lexicon.topic(each) in _BEINGS for each in _own(concept))


@cache
def _kinds_by_sex() -> dict[int, int]:
    """WordNet has the "male child" under no "child"."""
    phrases = (each for sex in ("male", "female") for each in lexicon.lemmas(f"{sex}_"))
    pairs = ([_own(Concept(x, "n", "01")) for x in (e, e.partition("_")[2])] for e in phrases)
    return {
        kind[0]: noun[0]
        for kind, noun in pairs
        if kind and noun and lexicon.topic(noun[0]) in _BEINGS
    }


def implications(concepts: Collection[Concept]) -> Iterator[tuple[Concept, Concept, bool]]:
    """Pairs of a concept and one that it implies, with True for a verb's entailment."""
    having = defaultdict(list)
    for concept in concepts:
        for synset in _own(concept):
            having[synset].append(concept)
    for synset, same_synset in having.items():
        above = lexicon.hypernyms(synset)
        above |= {_kinds_by_sex()[each] for each in above if each in _kinds_by_sex()}
        entailed = {e for each in above for e in relations.relatives(each, relations.ENTAILS)}
        for other in (above | entailed) & having.keys():
            yield from (
                (a, b, other not in above) for a in same_synset for b in having[other] if a != b
            )


def are_opposed(one: Concept, other: Concept) -> bool:
    """Whether two concepts are antonyms, directly or through a verb's hypernyms."""
    for first, second in ((one, other), (other, one)) if one.pos == other.pos else ():
        synsets = [
            e for s in _own(first) for e in (lexicon.hypernyms(s) if one.pos == "v" else [s])
        ]
        opposites = (relations.relatives(each, relations.ANTONYM) for each in synsets)
        if not set().union(*opposites).isdisjoint(_senses(second)) and first[0] != second[0]:
            return True
    return False


def is_derived(one: Concept, other: Concept) -> bool:
    """Whether the first is the other's noun, as "sale" is of "sell", or its adverb."""
    sign = {"nv": relations.DERIVED, "ra": relations.PERTAINS}.get(one.pos + other.pos)
    if not sign or one.lemma[0] != other.lemma[0] or (one.pos == "n" and not is_happening(one)):
        return False
    # WordNet has a sale only as a kind of selling.
    synsets = (each for synset in _own(one) for each in islice(lexicon.lineage(synset), 2))
    return any(not relations.relatives(each, sign).isdisjoint(_senses(other)) for each in synsets)


def is_doer(noun: Concept, verb: Concept) -> bool:
    """Whether a noun names the doer of a verb, as "founder" does for "found"."""
    stem = verb.lemma.removesuffix("e")
    forms = (stem + doubled + ending for doubled in ("", stem[-1:]) for ending in ("er", "or"))
    related = (relations.relatives(each, relations.DERIVED) for each in _senses(verb))
    made = noun.pos + verb.pos == "nv" and noun.lemma in forms
    return made and not set().union(*related).isdisjoint(_senses(noun))


def needs_no_object(verb: Concept) -> bool:
    return any(set(lexicon.describe(each).frames) <= {"1", "2", "4", "22"} for each in _own(verb))


def is_done_by_people(verb: Concept) -> bool:
    """Whether WordNet's frames for a verb allow only people as its subject."""
    return any({"5", "10", "11"}.isdisjoint(lexicon.describe(each).frames) for each in _own(verb))

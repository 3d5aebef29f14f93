"""What WordNet says about the concepts of a pair."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.wordnet import lexicon, relations

Related = dict[str, list[str]]
_USUAL_SENSES = 3
_SEXES = ("male", "female")


@lru_cache(maxsize=1 << 12)
def _synsets(concept: str) -> frozenset[int]:
    """A concept's synset and its lemma's commonest, as a parser often picks a rare one wrongly."""
    lemma, pos, sense = Concept.of(concept)
    senses = dict(enumerate(lexicon.senses(lemma.replace("~", "_"), pos), 1))
    return frozenset(senses[n].synset for n in (int(sense), 1) if n in senses)


def _usual_synsets(concept: str) -> frozenset[int]:
    """`_synsets` and the next commonest. Beside "schoolgirl", "girl" has the sense above that."""
    lemma, pos, _ = Concept.of(concept)
    senses = lexicon.senses(lemma.replace("~", "_"), pos)[:_USUAL_SENSES]
    return _synsets(concept).union(each.synset for each in senses)


def _kinds(concept: str) -> frozenset[int]:
    """A synset's kinds, also by sex, since WordNet has the "male child" under no "child"."""
    found = _usual_synsets(concept)
    own = _synsets(concept)
    return found.union(kind for kind, general in _people_by_kind() if general in own)


@cache
def _people_by_kind() -> list[tuple[int, int]]:
    """The synsets of phrases like "male child", each with that of its noun."""
    phrases = (each for word in _SEXES for each in lexicon.lemmas(f"{word}_"))
    pairs = ([lexicon.senses(x, "n")[:1] for x in (e, e.partition("_")[2])] for e in phrases)
    person = lexicon.senses("person", "n")[0].synset
    return [
        (kind[0].synset, noun[0].synset)
        for kind, noun in pairs
        if kind and noun and all(person in lexicon.hypernyms(x[0].synset) for x in (kind, noun))
    ]


def _related(
    concepts: Collection[str],
    step: Callable[[str, int], Iterable[int]],
    targets: Callable[[str], Iterable[int]] = _synsets,
) -> Related:
    having = defaultdict(list)
    for concept in concepts:
        for synset in targets(concept):
            having[synset].append(concept)
    found = {}
    for concept in concepts:
        reached = {other for synset in _synsets(concept) for other in step(concept, synset)}
        others = {each for synset in reached for each in having.get(synset, ())}
        found[concept] = sorted(e for e in others if Concept.of(e)[:2] != Concept.of(concept)[:2])
    return found


def implied_by(concepts: Collection[str]) -> Related:
    """Synonyms, hypernyms, and what a verb entails."""

    def step(concept: str, synset: int) -> set[int]:
        above = lexicon.hypernyms(synset)
        entailed = {e for each in above for e in relations.relatives(each, relations.ENTAILS)}
        return above.union(*map(lexicon.hypernyms, entailed))

    return _related(concepts, step, _kinds)


def antonyms(concepts: Collection[str]) -> Related:
    """Those of the concepts that WordNet has as each other's opposites."""

    def step(_: str, synset: int) -> set[int]:
        return relations.relatives(synset, relations.ANTONYM)

    return _related(concepts, step)


def derivations(concepts: Collection[str]) -> Related:
    """Those of the concepts that WordNet derives from one another."""

    def step(_: str, synset: int) -> set[int]:
        signs = (relations.DERIVED, relations.PERTAINS)
        return {other for sign in signs for other in relations.relatives(synset, sign)}

    return _related(concepts, step)


def _is_kind_of(concept: str, *nouns: str) -> bool:
    classes = {lexicon.senses(noun, "n")[0].synset for noun in nouns}
    return any(classes & lexicon.hypernyms(synset) for synset in _synsets(concept))


def is_person(concept: str) -> bool:
    """Whether WordNet has it as a kind of person."""
    return _is_kind_of(concept, "person")


def is_countable(concept: str) -> bool:
    """Known to be. WordNet does not mark it."""
    return _is_kind_of(concept, "person", "animal")

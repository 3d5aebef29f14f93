"""The traits of each word, and how far its phrase reaches."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from fairseq_drs.data.treebanks import ROOT
from fairseq_drs.parsers.pointer.training.added import Arc
from fairseq_drs.parsers.pointer.training.targets import IGNORED, FormTarget
from fairseq_drs.parsers.pointer.training.trees.syntax import NOMINAL, Syntax
from fairseq_drs.parsers.pointer.traits import GENDER, HAPPENED, SUBTYPE, TRAITS

_IN_A_PHRASE = (
    """det amod compound nummod nmod flat fixed goeswith advmod obl case cc conj""".split()
)
_GENDERS = {"Gender=Masc": "masculine", "Gender=Fem": "feminine", "Gender=Neut": "neuter"}
_GENDERS["Gender=Com"] = "common"
_OF_A_CLAUSE = "nsubj csubj cop aux obj iobj obl xcomp ccomp advcl advmod expl compound:prt".split()


def form_target(syntax: Syntax) -> FormTarget:
    """Each word's traits and phrase. A copula gets the traits of its predicate."""
    count = len(syntax.words)
    classes, happened, pointers = [], np.zeros((count, 2), "f"), []
    unset = dict.fromkeys(TRAITS.keys() - {HAPPENED})
    for word, token in enumerate(syntax.tokens):
        predicate = token.head if syntax.is_a(word, "cop") else word
        values = unset | _of_event(syntax, predicate) | _of_noun(syntax, word)
        classes.append(_classes(values, token.tag, token.relation))
        if fact := syntax.factuality.get(predicate):
            happened[word] = fact.weight * (1 - fact.chance), fact.weight * fact.chance
        covered = _extent(syntax, word)
        pointers.append((min(covered), max(covered), token.head % (count + 1)))
    return FormTarget(np.array(classes), happened, np.array(pointers))


def taught_form_target(arcs: Sequence[Arc]) -> FormTarget:
    """A model's tree teaches heads, relations and tags, and leaves all else open."""
    classes = [_classes({}, tag, relation) for _, relation, tag in arcs]
    pointers = [(IGNORED, IGNORED, len(arcs) if head is None else head) for head, *_ in arcs]
    return FormTarget(np.array(classes), np.zeros((len(arcs), 2), "f"), np.array(pointers))


def _classes(traits: Mapping[str, object], tag: str, whole_relation: str) -> list[int]:
    """A word's class for each trait. A rare value has class 0, and a missing trait is ignored."""
    relation, _, subtype = whole_relation.partition(":")
    values = {**traits, "tag": tag, "relation": relation, SUBTYPE: subtype or relation}
    return [
        IGNORED if name not in values else known.index(values[name]) if values[name] in known else 0
        for name, known in TRAITS.items()
    ]


def _is_event(syntax: Syntax, word: int) -> bool:
    token = syntax.tokens[word]
    verb = token.tag == "VERB" or token.tag == "AUX" and syntax.is_predicate(word)
    return verb or bool(syntax.dependents(word, "cop", "nsubj"))


def _of_event(syntax: Syntax, word: int) -> dict[str, object]:
    if not _is_event(syntax, word):
        return {}
    top = word
    while syntax.shares_auxiliaries(top) and not syntax.dependents(top, "aux"):
        top = syntax.tokens[top].head
    helpers = syntax.dependents(top, "aux", "cop")
    ongoing = any(syntax.has(w, "VerbForm=Part", "Tense=Pres") for w in (word, *helpers))
    aspects = ["perfect"] * ("have" in map(syntax.lemma, helpers)) + ["progressive"] * ongoing
    return {
        "mood": _mood(syntax, word),
        "aspect": " ".join(aspects) or "simple",
        "voice": "passive" if syntax.is_passive(word) else "active",
    }


def _mood(syntax: Syntax, word: int) -> str:
    """A question asks about its complements too, but not about its relative clauses."""
    head, finite = syntax.tokens[word].head, syntax.finite_word(word)
    if _asks(syntax, word):
        return "question"
    if finite is not None and syntax.has(finite, "Mood=Imp"):
        return "command"
    if head != ROOT and syntax.is_a(word, "conj", "xcomp", "ccomp"):
        above = _mood(syntax, head)
        if above == "question" or syntax.shares_auxiliaries(word):
            return above
    return "statement"


def _asks(syntax: Syntax, word: int) -> bool:
    """By its question mark, or, as people often leave that out, by an auxiliary that opens it."""
    if any("?" in syntax.words[each] for each in syntax.dependents(word, "punct")):
        return True
    finite, subjects = syntax.finite_word(word), syntax.dependents(word, "nsubj", "expl")
    if finite is None or finite == word or not subjects or finite > subjects[0]:
        return False
    main = syntax.is_a(word, "root", "parataxis") and syntax.has(finite, "Mood=Ind")
    return main and (finite == 0 or syntax.has(0, "PronType=Int"))


def _of_noun(syntax: Syntax, word: int) -> dict[str, object]:
    if syntax.tokens[word].tag not in NOMINAL[:3]:
        return {}
    features = [] if syntax.is_english else syntax.tokens[word].features.split("|")
    return {
        "definite": syntax.is_definite(word),
        "plural": syntax.has(word, "Number=Plur"),
        GENDER: next(filter(None, map(_GENDERS.get, features)), None),
    }


def _extent(syntax: Syntax, word: int) -> list[int]:
    """A noun's phrase stops at a relative clause, an apposition or a further conjunct."""
    token = syntax.tokens[word]
    if syntax.is_a(word, "cop"):
        return _clause(syntax, token.head) + _extent(syntax, token.head)
    if syntax.is_a(word, "case") and token.head > word:  # "Under the table" can be a place.
        return [word, *_phrase(syntax, token.head)]
    if syntax.is_a(word, "cc") and syntax.is_a(token.head, "conj"):
        if syntax.joiner(first := syntax.tokens[token.head].head) == word:
            return [each for member in syntax.conjuncts(first) for each in _phrase(syntax, member)]
    if token.tag in ("VERB", "AUX") and not syntax.is_a(word, "amod", "compound"):
        return _clause(syntax, word)
    if token.tag == "ADJ" and syntax.dependents(word, "cop"):
        return _clause(syntax, word) + _phrase(syntax, word)
    # The noun of "three years ago" stands for all of it.
    measures = syntax.is_a(word, "obl") and not syntax.dependents(word, "case")
    return _phrase(syntax, token.head if measures and _is_adverb(syntax, token.head) else word)


def _is_adverb(syntax: Syntax, word: int) -> bool:
    return syntax.tokens[word].tag == "ADV" and not syntax.is_predicate(word)


def _clause(syntax: Syntax, word: int) -> list[int]:
    parts = set(syntax.dependents(word, *_OF_A_CLAUSE))
    inside = [each for each, path in enumerate(syntax.paths) if parts.intersection(path)]
    return [word, *(each for each in inside if not syntax.is_a(each, "punct"))]


def _phrase(syntax: Syntax, word: int) -> list[int]:
    inside, found = set(_modifiers(syntax, word, top=True)), [word]
    for step in (-1, 1):
        place = word + step
        while 0 <= place < len(syntax.words) and (place in inside or syntax.is_a(place, "punct")):
            found += [place] * (place in inside)
            place += step
    return found


def _modifiers(syntax: Syntax, word: int, top: bool) -> Iterator[int]:
    barred = ["case", "cc", "conj"] * top
    if top and syntax.tokens[word].tag in NOMINAL and syntax.dependents(word, "cop"):
        barred += ["advmod", "obl"]  # They belong to the clause.
    for child in syntax.dependents(word, *_IN_A_PHRASE):
        if not syntax.is_a(child, *barred) and not syntax.dependents(child, "nsubj"):
            yield from (child, *_modifiers(syntax, child, top=False))

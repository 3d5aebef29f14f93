"""Candidates for words that are not English, though their concepts are.

A word's translations come from three places: a glossary learned from the training data, the
nearest lemmas in the encoder's space, and lemmas that are spelled alike.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from fairseq_drs.pointer.candidates import english
from fairseq_drs.pointer.candidates.candidate import (
    Candidate,
    CandidateRules,
    HeldOut,
    Proposal,
    magnitude,
)
from fairseq_drs.pointer.candidates.cognates import cognates, similarity
from fairseq_drs.pointer.candidates.inventory import Inventory
from fairseq_drs.pointer.labels import Label
from fairseq_drs.text.segments import Segment
from fairseq_drs.wordnet import lexicon

# The PMB's concepts for tense, pronouns, amounts and degrees. They translate no word.
IMPLICIT = frozenset(
    """time.n.08 person.n.01 male.n.02 female.n.02 entity.n.01 quantity.n.01 measure.n.02
    location.n.01 event.v.01 more.r.01 most.r.01 less.r.01 least.r.01 as.r.01""".split()
)
NO_CONCEPT = ""  # In the glossary, for the times that a word translated nothing.
GOLD_WEIGHT = 4  # Of a gold document in the glossary, against 1 for any other.
_STEM = 5
_WELL_KNOWN = 60  # A word with this weight in the glossary needs no other source.
_GLOSSES, _LEAST_SHARE = 5, 0.02
_SEPARATORS = str.maketrans(".,", ",.")

Neighbours = Sequence[Sequence[tuple[int, float]]]  # For each word, lemmas' numbers and cosines.
Glosses = dict[str, Counter[str]]


def glossary_keys(word: str, language: str) -> list[str]:
    """The word itself, and then its beginning, which its other forms share."""
    word = word.lower()
    return [f"{language} {word}", *[f"{language} {word[:_STEM]}-"] * (len(word) >= _STEM)]


def propose_constants(
    segment: Segment, near: Neighbours, lemmas: Sequence[str], rules: CandidateRules
) -> list[Candidate]:
    """Names and values as they stand, and the countries of translations."""
    words, _, spaced, language = segment
    found = {each[:3]: each for each in english.propose(words, spaced, rules, language)}
    for place, word in enumerate(words):
        sources = [(lemmas[n], f"translated {rank}") for rank, (n, _) in enumerate(near[place][:3])]
        if word[0].isdigit():
            sources = [
                (word.rstrip(".").translate(_SEPARATORS), "decimal comma")
            ] * rules.translates_values
        for translation, how in sources if word[0].isalnum() else ():
            for label, features in _constants_of(translation, rules):
                candidate = Candidate(place, place, label, (*features, how))
                found.setdefault(candidate[:3], candidate)
    return list(found.values())


@lru_cache(maxsize=1 << 12)
def _constants_of(lemma: str, rules: CandidateRules) -> list[Proposal]:
    found = [each[2:] for each in english.propose([lemma], [False], rules, "en")]
    if not rules.translates_values:
        found = [(label, features) for label, features in found if "reading" not in features[0]]
    proper = any(lexicon.describe(sense.synset).proper for sense in lexicon.senses(lemma, "n")[:1])
    return [(label, features) for label, features in found if proper or "name" not in features]


def propose_concepts(
    words: Sequence[str], language: str, near: Neighbours, inventory: Inventory, held_out: HeldOut
) -> list[Candidate]:
    """English concepts for the words of another language."""
    nearest: dict[int, float] = defaultdict(float)
    for number, cosine in (each for row in near for each in row):
        nearest[number] = max(nearest[number], cosine)
    found = []
    for place, word in enumerate(word.lower() for word in words):
        if not word[0].isalpha():
            continue
        glosses = [
            Counter(inventory.glossary.get(key)) - held_out.glosses.get(key, Counter())
            for key in glossary_keys(word, language)
        ]
        evidence = _from_glossary(glosses)
        known = f"known {min(magnitude(glosses[0].total()), 7)}"
        if glosses[0].total() < _WELL_KNOWN:
            for rank, (number, cosine) in enumerate(near[place]):
                evidence[inventory.lemmas[number]] += [
                    f"near {rank}",
                    f"cosine {int(cosine * 12)}",
                    f"behind {min(int((near[place][0][1] - cosine) * 25), 6)}",
                    *["nearer another word"] * (cosine < nearest[number]),
                ]
            for rank, lemma in enumerate(cognates(word)):
                evidence[lemma].append(f"cognate {rank}")
        for lemma, reasons in evidence.items():
            reasons += [known, f"spelled {int(similarity(word, lemma) * 5)}"]
            for label, features, usual in _senses_of(lemma):
                glossed = min(magnitude(glosses[0][label.text]), 6)
                seen = inventory.senses.get(label.text, 0) > held_out.senses[label.text]
                if usual or glossed or seen:
                    features = (*features, *reasons, f"sense glossed {glossed}")
                    found.append(Candidate(place, place, label, features))
        if word.isalpha() and word not in evidence:
            for label in (Label.of(f"{word}.{pos}.01") for pos in "nva"):
                found.append(Candidate(place, place, label, (f"untranslated {label.pos}", known)))
    return found


def _from_glossary(glosses: Sequence[Counter[str]]) -> dict[str, list[str]]:
    evidence: dict[str, list[str]] = defaultdict(list)
    for kind, labels in zip(("word", "stem"), glosses, strict=False):
        lemmas: Counter[str] = Counter()
        for label, weight in labels.items():
            lemmas[Label.of(label).name] += weight
        for lemma, weight in lemmas.most_common(_GLOSSES):
            if lemma != NO_CONCEPT and (share := weight / lemmas.total()) >= _LEAST_SHARE:
                evidence[lemma] += [f"{kind} glossed {min(magnitude(weight), 6)}"]
                evidence[lemma] += [f"{kind} share {int(share * 5)}"]
        if labels.total() >= _WELL_KNOWN:
            break
    return evidence


@lru_cache(maxsize=1 << 12)
def _senses_of(lemma: str) -> list[tuple[Label, tuple[str, ...], bool]]:
    return list(_senses(lemma))


def _senses(lemma: str) -> Iterator[tuple[Label, tuple[str, ...], bool]]:
    """Each sense with its features, and whether it is usual enough to propose unseen."""
    for pos in lexicon.PARTS_OF_SPEECH:
        proposals = zip(
            english.senses(lemma, pos, "bridged"), lexicon.senses(lemma, pos), strict=False
        )
        for rank, ((label, features), sense) in enumerate(proposals):
            if label.text not in IMPLICIT:
                yield label, features, rank == 0 or (rank < 3 and sense.uses > 0)

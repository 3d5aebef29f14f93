"""Candidates for words that are not English, though their concepts are.

A word's translations come from four places: its language's wordnet, a glossary learned from the
training data, the nearest lemmas in the encoder's space, and lemmas that are spelled alike.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from fairseq_drs.parsers.pointer.candidates import dictionary, english
from fairseq_drs.parsers.pointer.candidates.candidate import (
    Candidate,
    CandidateRules,
    HeldOut,
    Proposal,
    magnitude,
)
from fairseq_drs.parsers.pointer.candidates.cognates import cognates, similarity
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.parsers.pointer.labels import Label
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.wordnet import lexicon, translations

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
_NEAREST = 2
_VOUCHING = ("wordnet ", "word glossed", "lemma glossed", "cognate ")

Neighbours = Sequence[Sequence[tuple[int, float]]]  # For each word, lemmas' numbers and cosines.
Glosses = dict[str, Counter[str]]


def glossary_keys(
    words: Sequence[str], place: int, language: str, rules: CandidateRules
) -> dict[str, str]:
    """A word's keys in the glossary: the word itself, and stems that its other forms share."""
    word = words[place].lower()
    keys = {"word": f"{language} {word}"}
    for lemma, _ in rules.lemmas_at(words, place, language)[:1]:
        keys["lemma"] = f"{language} {lemma}="
    return keys | ({"stem": f"{language} {word[:_STEM]}-"} if len(word) >= _STEM else {})


def is_guess(candidate: Candidate) -> bool:
    """Whether no wordnet, glossary or spelling has this concept for its word."""
    features = candidate.features
    vouched = any(each.startswith(_VOUCHING) for each in features)
    return any(each.startswith("known ") for each in features) and not vouched


def propose_constants(
    segment: Segment, near: Neighbours, lemmas: Sequence[str], rules: CandidateRules
) -> list[Candidate]:
    """Names and values as they stand, and the countries of translations."""
    words, _, spaced, language = segment
    found = {each[:3]: each for each in english.propose(words, spaced, rules, language)}
    for place, word in enumerate(words):
        sources = [(lemmas[n], f"translated {rank}") for rank, (n, _) in enumerate(near[place][:3])]
        if word[0].isdigit():
            sources = rules.respellings(word)
        for translation, how in sources if word[0].isalnum() else ():
            for label, features in _constants_of(translation, rules):
                candidate = Candidate(place, place, label, (*features, how))
                found.setdefault(candidate[:3], candidate)
    return list(found.values())


@lru_cache(maxsize=1 << 12)
def _constants_of(lemma: str, rules: CandidateRules) -> list[Proposal]:
    found = [each[2:] for each in english.propose([lemma], [False], rules, "en")]
    found = [(label, features) for label, features in found if rules.is_translated(features)]
    proper = any(lexicon.describe(sense.synset).proper for sense in lexicon.senses(lemma, "n")[:1])
    return [(label, features) for label, features in found if proper or "name" not in features]


def propose_concepts(
    segment: Segment,
    near: Neighbours,
    inventory: Inventory,
    held_out: HeldOut,
    rules: CandidateRules,
) -> list[Candidate]:
    """English concepts for the words of another language."""
    words, language = segment.words, segment.language
    nearest: dict[int, float] = defaultdict(float)
    for number, cosine in (each for row in near for each in row):
        nearest[number] = max(nearest[number], cosine)
    found = []
    for place, word in enumerate(word.lower() for word in words):
        if not word[0].isalpha():
            continue
        glosses = {
            kind: Counter(inventory.glossary.get(key)) - held_out.glosses.get(key, Counter())
            for kind, key in glossary_keys(words, place, language, rules).items()
        }
        evidence, word_glosses = _from_glossary(glosses), glosses["word"]
        known = f"known {min(magnitude(word_glosses.total()), 7)}"
        listed = _from_wordnet(words, place, language, word_glosses, rules)
        if word_glosses.total() < _WELL_KNOWN:
            # Where a wordnet has the word, only the nearest lemmas are worth weighing.
            for rank, (number, cosine) in enumerate(near[place][: _NEAREST if listed else None]):
                evidence[inventory.lemmas[number]] += [
                    f"near {rank}",
                    f"cosine {int(cosine * 12)}",
                    f"behind {min(int((near[place][0][1] - cosine) * 25), 6)}",
                    *["nearer another word"] * (cosine < nearest[number]),
                ]
            for rank, lemma in enumerate(cognates(word)):
                evidence[lemma].append(f"cognate {rank}")
        by_synset = {_synset_of(label): reasons for label, reasons in listed.items()}
        for lemma in dict.fromkeys([*evidence, *(label.name for label in listed)]):
            reasons = [
                *evidence.get(lemma, ()),
                known,
                f"spelled {int(similarity(word, lemma) * 5)}",
            ]
            for label, features, usual in _senses_of(lemma):
                glossed = min(magnitude(word_glosses[label.text]), 6)
                seen = inventory.senses.get(label.text, 0) > held_out.senses[label.text]
                entry = by_synset.get(_synset_of(label), ()) if listed else ()
                if entry or (lemma in evidence and (usual or glossed or seen)):
                    entry = entry or ("outside the wordnet",) * bool(listed)
                    features = (*features, *reasons, f"sense glossed {glossed}", *entry)
                    found.append(Candidate(place, place, label, features))
        lemma = rules.lemma_of(words[place], language)
        if lemma.isalpha() and lemma not in evidence:
            for label in (Label.of(f"{lemma}.{pos}.01") for pos in "nva"):
                features = (
                    f"untranslated {label.pos}",
                    known,
                    *["beside a wordnet"] * bool(listed),
                )
                found.append(Candidate(place, place, label, features))
    return found


def _from_wordnet(
    words: Sequence[str], place: int, language: str, glosses: Counter[str], rules: CandidateRules
) -> dict[Label, tuple[str, ...]]:
    """A word that the training data knows well gets only its likeliest concepts."""
    found: dict[Label, tuple[str, ...]] = {}
    if concept := rules.reporting(words[place].lower(), language):
        found[Label.of(concept)] = ("wordnet reporting",)
    for lemma, how in rules.lemmas_at(words, place, language):
        concepts = translations.concepts_of(lemma, language)
        few = how != dictionary.PARTICLE and glosses.total() >= _WELL_KNOWN
        for rank, label in enumerate(map(Label.of, concepts[: _NEAREST if few else None])):
            if how != dictionary.PARTICLE or label.pos == "v":
                features = f"wordnet {how}", f"wordnet rank {rank} of {min(len(concepts), 3)}"
                found.setdefault(label, features)
    return found


@lru_cache(maxsize=1 << 14)
def _synset_of(label: Label) -> int:
    return lexicon.senses(label.name, label.pos)[int(label.sense) - 1].synset


def _from_glossary(glosses: Mapping[str, Counter[str]]) -> dict[str, list[str]]:
    evidence: dict[str, list[str]] = defaultdict(list)
    for kind, labels in glosses.items():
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

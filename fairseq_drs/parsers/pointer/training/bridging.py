"""Learning the bridge from training documents that are not in English."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from fairseq_drs.parsers.encoders.sources import ContextualVectors
from fairseq_drs.parsers.pointer.candidates.bridge import (
    IMPLICIT,
    NO_CONCEPT,
    Glosses,
    glossary_keys,
    is_guess,
)
from fairseq_drs.parsers.pointer.candidates.candidate import Candidate, CandidateRules
from fairseq_drs.parsers.pointer.candidates.cognates import SIMILAR, similarity
from fairseq_drs.parsers.pointer.labels import BARE, Kind, Label
from fairseq_drs.parsers.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.parsers.pointer.target_graph import TargetGraph
from fairseq_drs.parsers.pointer.training.anchoring import Anchor
from fairseq_drs.text.sentences import Sentence
from fairseq_drs.text.wordnet import lexicon

_SHARPNESS = 12.0  # Log-odds for a unit of cosine.
_SPELLED, _COGNATE = 1e3, 30.0


def translated_nodes(graph: TargetGraph) -> list[int]:
    """The concepts that translate a word. A name's class, such as ``city.n.01``, does not."""
    constants = (edge for edge in graph.edges if graph.nodes[edge.target].kind == Kind.CONSTANT)
    named = {edge.source for edge in constants if edge.label in ("Name", "EQU")}
    return [
        number
        for number, node in enumerate(graph.nodes)
        if node.kind == Kind.CONCEPT and node.label != BARE and number not in named
        if node.label.text not in IMPLICIT
    ]


def is_in_wordnet(lemma: str) -> bool:
    return any(lexicon.has(lemma, pos) for pos in lexicon.PARTS_OF_SPEECH)


def fit_space(
    graphs: Iterable[TargetGraph],
    sentences: Iterable[tuple[str, Tensor]],
    source: ContextualVectors,
    most: int,
) -> tuple[list[str], LemmaSpace]:
    """Fit the vectors of the commonest lemmas, and each language's mean from `sentences`."""
    uses = Counter(
        {
            lemma: sum(
                s.uses for pos in lexicon.PARTS_OF_SPEECH for s in lexicon.senses(lemma, pos)
            )
            for lemma in lexicon.lemmas()
        }
    )
    trained = (graph.nodes[n].label.name for graph in graphs for n in translated_nodes(graph))
    uses.update(lemma for lemma in trained if lemma in uses)
    lemmas = sorted(lemma for lemma, count in uses.most_common(most) if count)
    read = source.reader([lemma.replace("_", " ") for lemma in lemmas])
    vectors = torch.stack([read(n)[:-1].float().mean(0).cpu() for n in range(len(lemmas))])
    sums: dict[str, Tensor] = defaultdict(lambda: torch.zeros(vectors.size(1)))
    words: Counter[str] = Counter()
    for language, rows in sentences:
        sums[language] += rows.float().sum(0).cpu()
        words[language] += len(rows)
    centres = {language: total / max(words[language], 1) for language, total in sums.items()}
    return lemmas, LemmaSpace.fit(vectors, [uses[lemma] for lemma in lemmas], centres)


def affinity(
    sentence: Sentence,
    graph: TargetGraph,
    vectors: Tensor,
    space: LemmaSpace,
    numbers: dict[str, int],
) -> np.ndarray:
    """(nodes, words): the odds that the word is the one that the node translates."""
    odds = np.ones((len(graph.nodes), len(sentence.words)))
    lemmas = {node: graph.nodes[node].label.name for node in translated_nodes(graph)}
    listed = {node: numbers[lemma] for node, lemma in lemmas.items() if lemma in numbers}
    cosines = space.cosines(vectors, sentence.language, list(listed.values())).T.numpy()
    odds[list(listed)] = np.exp(_SHARPNESS * cosines)
    for node, lemma in lemmas.items():
        for place, word in enumerate(word.lower() for word in sentence.words):
            if word == lemma:  # Silver data has many words that nobody translated.
                odds[node, place] *= _SPELLED
            elif similarity(word, lemma) >= SIMILAR:
                odds[node, place] *= _COGNATE
    return odds


def glosses_of(
    sentence: Sentence,
    graph: TargetGraph,
    anchors: Sequence[Anchor],
    weight: int,
    rules: CandidateRules,
) -> Glosses:
    """What one aligned document adds to the glossary."""
    labels = defaultdict(list)
    for node in translated_nodes(graph):
        labels[anchors[node].word].append(graph.nodes[node].label.text)
    glosses: Glosses = defaultdict(Counter)
    for place, word in enumerate(sentence.words):
        for label in labels.get(place, [NO_CONCEPT]) if word[0].isalpha() else ():
            if label == NO_CONCEPT or is_in_wordnet(Label.of(label).name):
                for key in glossary_keys(sentence.words, place, sentence.language, rules).values():
                    glosses[key][label] += weight
    return glosses


def glossary_of(documents: Iterable[Glosses]) -> dict[str, dict[str, int]]:
    """How often each word of another language had each English label."""
    glossary: Glosses = defaultdict(Counter)
    for glosses in documents:
        for key, labels in glosses.items():
            glossary[key].update(labels)
    return {key: dict(labels) for key, labels in sorted(glossary.items())}


def with_candidates(
    graph: TargetGraph, anchors: Sequence[Anchor], candidates: Sequence[Candidate], gold: bool
) -> tuple[list[Anchor], list[int]]:
    """Give each translated node a candidate of its word. Also returns others that count as right.

    If no candidate spells the node, each counts as right, so the network still learns that the word
    brings a concept; but where all are guesses, only its own lemma does. In silver data sense 01
    is often just a default, so there any sense is right.
    """
    by_word = defaultdict(list)
    for number, candidate in enumerate(candidates):
        if candidate.label.kind == Kind.CONCEPT:
            by_word[candidate.first].append(number)

    def fitting(node: int) -> list[int]:
        label, offered = graph.nodes[node].label, by_word[anchors[node].word]
        exact = [n for n in offered if candidates[n].label == label]
        same_lemma = [n for n in offered if candidates[n].label.name == label.name]
        if not gold and not is_in_wordnet(label.name):
            return []
        return exact if exact and (gold or label.sense != "01") else exact + same_lemma

    anchors, accepted, taken = list(anchors), [], set()
    for node in sorted(translated_nodes(graph), key=lambda node: not fitting(node)):
        word, pos = anchors[node].word, graph.nodes[node].label.pos
        offered = sorted(by_word[word], key=lambda n: candidates[n].label.pos != pos)
        untranslated = [n for n in offered if candidates[n].features[0].startswith("untranslated")]
        guessed = all(is_guess(candidates[n]) for n in offered)
        right = fitting(node) or (untranslated if untranslated and guessed else offered)
        if right and word not in taken:
            taken.add(word)
            anchors[node] = Anchor(word, right[0])
            accepted += right[1:]
    return anchors, accepted

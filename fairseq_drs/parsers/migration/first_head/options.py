"""From the scores of pairs of words to those of mentions."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from fairseq_drs.drs.graph import Link
from fairseq_drs.parsers.anaphora.features import Reading
from fairseq_drs.parsers.anaphora.mentions import Article, Kind, Mention
from fairseq_drs.parsers.anaphora.options import ANAPHORS_AT_ONCE, Head, Options
from fairseq_drs.parsers.migration.first_head.pairs import Referring
from fairseq_drs.text.segments import Segment


def scored(documents: Sequence[Reading], head: Head) -> Iterator[Iterator[Options]]:
    """For each document, the options of each of its mentions."""
    for discourse, segments, mentions, vectors in documents:
        yield _options(mentions, segments, vectors, discourse.graph.links, head)


def _options(
    mentions: Sequence[Mention],
    segments: Sequence[Segment],
    vectors: Sequence[np.ndarray],
    guesses: Sequence[Link],
    head: Head,
) -> Iterator[Options]:
    """This head is not told of the parser's own guesses, so they count before its scores."""
    document = Referring(segments)
    scores = dict(_word_scores(document, vectors, head))
    starts = [word.span[0] for word in document.words]
    at = {each.thing.span: n for n, each in enumerate(mentions) if each.thing}
    guessed = {link.anaphor: at.get(link.antecedent) for link in guesses}
    owners: dict[int, int] = {}
    for number, mention in enumerate(mentions):
        spans = segments[mention.segment].spans
        ends = spans[mention.words[0]][0], spans[mention.words[-1]][1]
        words = range(*(bisect_left(starts, each) for each in ends))
        known = mention.kind != Kind.NOUN or mention.article == Article.DEFINITE
        scored = [w for w in (words if mention.name else words[-1:]) if w in scores and known]
        if (guess := guessed.get(mention.span)) is not None and guess < number:
            yield Options([guess], np.array([9.0]))
        elif scored:
            word = max(scored, key=lambda each: np.logaddexp.reduce(scores[each]))
            kept = np.array([each in owners for each in document.options[word]])
            # What goes to a word that is no mention goes to none.
            none = np.logaddexp.reduce(scores[word][~kept], initial=0)
            antecedents = [owners[each] for each in document.options[word] if each in owners]
            yield Options(antecedents, scores[word][kept] - none)
        else:
            yield Options()
        owners |= dict.fromkeys(words, number)


def _word_scores(
    document: Referring, vectors: Sequence[np.ndarray], head: Head
) -> Iterator[tuple[int, np.ndarray]]:
    anaphors = [number for number, options in enumerate(document.options) if options]
    for start in range(0, len(anaphors), ANAPHORS_AT_ONCE):
        pairs = document.pairs(some := anaphors[start : start + ANAPHORS_AT_ONCE])
        inputs = pairs._asdict()
        words = (document.words[number] for number in inputs.pop("words"))
        (scores,) = head(vectors=np.stack([vectors[w.segment][w.place] for w in words]), **inputs)()
        ends = np.flatnonzero(np.diff(pairs.owners)) + 1
        yield from zip(some, np.split(scores, ends), strict=True)

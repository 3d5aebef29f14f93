"""The resolver with a head that is told what to say, and clauses for it to work on."""

import numpy as np

from fairseq_drs import check
from fairseq_drs.corpus.value import drs_of, with_text
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.anaphora import resolver
from fairseq_drs.parsers.anaphora.discourse import Discourse
from fairseq_drs.parsers.anaphora.mentions import mentions_of
from fairseq_drs.parsers.anaphora.options import Options
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.text.segments import segments_of
from fairseq_drs.text.sentences import BY_SENTENCE, tokenize


def read(drs):
    segments = list(segments_of(tokenize(drs.text, "en", BY_SENTENCE), 160))
    discourse = Discourse(drs.graph)
    return discourse, segments, mentions_of(discourse, segments)


def scored_by(drs, score):
    """`score` gets the last words of an anaphor and of an earlier mention."""
    *_, mentions = reading = read(drs)
    words = [each.lemmas[0] for each in mentions]
    found = [
        Options(range(n), np.array([score(word, each) for each in words[:n]]))
        for n, word in enumerate(words)
    ]
    release = get_release("5.1.0" if drs.notation == "sbn" else "3.0.0")
    graph = resolver.resolved(*reading, found, HeadSettings(1, 1, 0, 0, 0.5, 0.5), release)
    result = with_text(drs_of(graph), drs.text)
    assert not check(result, release.name)
    assert len(result.spans) == len(result.confidences) == len(result.clauses)
    return result


def resolved(drs, **wanted):
    """Each keyword is an anaphor, with the words that the head points it to, the best first."""

    def score(anaphor, earlier):
        options = wanted.get(anaphor, "").split()
        return 3.0 - options.index(earlier) if earlier in options else -9.0

    return scored_by(drs, score)


def linked(drs):
    return [(drs.text[slice(*a)], drs.text[slice(*b)]) for a, b, _ in drs.links]


def thing(box, name, lemma, host=None, sense="n.01"):
    presupposed = f"; {box} PRESUPPOSITION {host}" if host else ""
    return f'{box} REF {name}; {box} {lemma} "{sense}" {name}{presupposed}'


def verb(box, name, lemma, agent, theme=None):
    more = f"; {box} Theme {name} {theme}" if theme else ""
    return f"{thing(box, name, lemma, sense='v.01')}; {box} Agent {name} {agent}{more}"


def he(box, name, host):
    return thing(box, name, "male", host, "n.02")

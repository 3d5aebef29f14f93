"""Whatever the network scores, the result is well-formed."""

import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

from fairseq_drs import check, convert, dumps, loads
from fairseq_drs.corpus.value import drs_of, with_text
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.pointer.decoding.assembly import Choice, Scored
from fairseq_drs.parsers.pointer.decoding.documents import assemble
from fairseq_drs.parsers.pointer.labels import MAIN, Kind, Label
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.text.words import Text

BOXES = {
    "2.2.0": "NOT POS PRP IMP IMP:2 DIS DIS:2 DRS CONTINUATION:2 PRESUPPOSITION",
    "3.0.0": "NEGATION CONDITION CONSEQUENCE PRESUPPOSITION PRESUPPOSITION DIS DIS:2",
    "4.0.0": "NEGATION Proposition ATTRIBUTION PRESUPPOSITION",
    "5.1.0": "NEGATION Proposition CONJUNCTION CONTINUATION",
}
TERMS = ["cat.n.01", "run.v.01", "time.n.08", '"now"', '"-1"', '"a~%~b"', '"cat.n.01"']


def random_scores(draw, release):
    labels = [
        MAIN,
        Label.of("cat.n.01"),
        *map(Label.of, draw.choices([*TERMS, *BOXES[release].split()], k=draw.randint(0, 9))),
    ]
    nodes = [Choice(label, (n, n + 1) if n else None, 0.9) for n, label in enumerate(labels)]
    concepts = [n for n, label in enumerate(labels) if label.kind == Kind.CONCEPT]
    terms = [n for n, label in enumerate(labels) if label.kind != Kind.BOX]
    pairs = {(draw.choice(concepts), draw.choice(terms)) for _ in range(8)}
    edges = [
        (Edge(a, draw.choice(["Agent", "EQU"]), b, draw.random() < 0.5), 0.9)
        for a, b in sorted(pairs)
        if a != b
    ]
    return Scored(nodes, np.array([[draw.random() for _ in labels] for _ in labels]), edges)


@pytest.mark.parametrize("name", BOXES)
def test_random_scores(name):
    draw, release = random.Random(0), get_release(name)
    for _ in range(400):
        sentences = [random_scores(draw, name) for _ in range(draw.randint(1, 3))]
        graph = assemble(sentences, Text(text := "some text to spell names", "en", None), release)
        drs = with_text(drs_of(graph), text, "en")
        # A DRS from a file gets the very graph that the parser had.
        assert replace(drs).graph == graph and pickle.loads(pickle.dumps(drs)).graph == graph
        assert loads(dumps(drs)) == [drs] and check(drs, name) == [], drs
        assert len(drs.spans) == len(drs.clauses) and 0 <= drs.confidence <= 1
        assert check(convert(drs, "clauses" if name == "5.1.0" else "sbn"), "4.0.0") == [], drs

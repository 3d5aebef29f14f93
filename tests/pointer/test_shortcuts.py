"""What parsing does to be quick gives just what the plain way gives."""

import random

import numpy as np
import pytest
from examples import random_well_formed

from fairseq_drs import Parser
from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.graph import Referent, Scaffold
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.anaphora import resolver
from fairseq_drs.parsers.model_folders.description import choose
from fairseq_drs.parsers.pointer.arrays import Proposals
from fairseq_drs.parsers.pointer.candidates.candidate import NOTHING_HELD_OUT
from fairseq_drs.parsers.pointer.candidates.proposer import RULES, Proposer
from fairseq_drs.parsers.pointer.offers import Offers
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize

WORDS = """Tom Mary New York he she they it himself her his the a two dog dogs men gave took picked
    up off ice cream per cent 3.5 % $ and half day May 2019 Austrians café well-known 's " , ."""


def texts(count, longest):
    chance = random.Random(count)
    return [
        " ".join(chance.choices(WORDS.split(), k=chance.randint(1, longest))) for _ in range(count)
    ]


@pytest.mark.parametrize("version", RULES)
def test_an_offer_has_the_candidates_that_training_sees(version):
    inventory = Setup.read(choose("en-small", "en")[1].settings).inventory
    offers = Offers(proposer := Proposer(version, inventory))
    for text in texts(60, 14):
        candidates = proposer.propose(segment := Segment.whole(tokenize(text, "en")), ())
        offer = offers.to(segment, ())
        assert offer.labels == [each.label.text for each in candidates]
        assert offer.names == {n for n, each in enumerate(candidates) if "name" in each.features}
        plain = Proposals.of(candidates, inventory, NOTHING_HELD_OUT)
        assert all(map(np.array_equal, offer.proposals, plain))


def test_helpers_batches_and_skipping_the_head_change_no_parse(monkeypatch):
    parser = Parser.load()
    given = texts(150, 9) + ['"I left," Tom said.', "Tom saw Mary. They smiled. " * 200, ""]
    monkeypatch.setattr(parser, "_helpers", 1)
    quick = parser.parse(given)
    monkeypatch.setattr(parser, "_helpers", 0)
    monkeypatch.setattr(resolver, "_leaves_choice", lambda document: len(document.mentions) > 1)
    plain = list(map(parser.parse, given))
    assert quick == plain and any(drs.links for drs in plain)
    assert [[e[:2] for e in d.links] for d in quick] == [[e[:2] for e in d.links] for d in plain]


def test_a_scaffold_has_a_loop_just_when_its_clauses_have():
    chance, release, seen = random.Random(1), get_release("3.0.0"), set()
    for drs in random_well_formed(chance, 600):
        nodes = list(drs.graph.nodes)
        for place in chance.choices(range(len(nodes)), k=3):
            nodes[place] = nodes[place]._replace(box=chance.choice(nodes).box)
        looped = BoxOrder([node.clause for node in nodes], release).loop is not None
        assert Scaffold(nodes, release).has_loop == looped
        scaffold = Scaffold(kept := [node for node in nodes if type(node) is Referent], release)
        kept += filter(scaffold.admits, nodes)
        assert BoxOrder([node.clause for node in kept], release).loop is None
        seen.add(looped)
    assert seen == {False, True}

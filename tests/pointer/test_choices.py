"""Choosing a word's slots together, and edges so that nothing is left alone."""

import numpy as np
import pytest

from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.pointer import patterns, role_sets
from fairseq_drs.parsers.pointer.arrays import NodeBatch, Proposals
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.parsers.pointer.decoding.assembly import Choice
from fairseq_drs.parsers.pointer.decoding.edges import (
    allowed_roles,
    choose_edges,
    role_table,
    without_impossible_dates,
)
from fairseq_drs.parsers.pointer.decoding.nodes import choose_nodes
from fairseq_drs.parsers.pointer.decoding.slots import slots_of
from fairseq_drs.parsers.pointer.decoding.trees import Tree
from fairseq_drs.parsers.pointer.labels import Label
from fairseq_drs.parsers.pointer.offers import Offer
from fairseq_drs.parsers.pointer.runtime import PairChances, SlotChances
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.parsers.pointer.thresholds import FOR_NEW_MODELS
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize

ROLES = ["Agent", "Agent+Patient", "Name", "Theme", "="]
CONCEPT, CONSTANT = 0, 1


def test_a_word_that_is_a_name_or_a_noun_is_not_lost():
    chances = np.zeros(len(patterns.PATTERNS))
    chances[[0b000, 0b001, 0b110]] = 0.38, 0.29, 0.33
    assert np.flatnonzero(patterns.likeliest(chances)).tolist() == [1, 2]


@pytest.mark.parametrize(
    "edges",
    [[Edge(1, "Agent", 2), Edge(1, "Patient", 2)], [Edge(1, "Agent", 2), Edge(2, "Of", 1, True)]],
)
def test_roles_on_one_pair_come_back(edges):
    (pair,) = role_sets.grouped([*edges, edges[0], Edge(3, "EQU", 3)])
    assert role_sets.split(role_sets.joined(reversed(pair))) == edges


def chosen(slots, chances):
    zeros = np.zeros((1, len(slots)), int)
    nodes = NodeBatch(zeros, np.array([slots]), zeros, zeros, zeros > 0)
    roles = np.zeros((1, len(slots), len(slots), len(ROLES)), np.float32)
    for (source, role, target), chance in chances.items():
        roles[0, source, target, ROLES.index(role)] = chance
    kinds, table = allowed_roles(nodes, role_table(ROLES, get_release("3.0.0")))
    roles *= table[kinds]
    pairs = PairChances(roles[..., 0], roles, roles[..., 0] > 1)
    return {edge[:3] for edge, _ in choose_edges(pairs, nodes, ROLES, FOR_NEW_MODELS)[0]}


def test_a_reflexive_has_both_its_roles():
    found = chosen([CONCEPT] * 2, {(0, "Agent+Patient", 1): 0.8})
    assert found == {(0, "Agent", 1), (0, "Patient", 1)}


def test_a_named_participant_is_attached_however_unsure():
    chances = {(0, "Agent", 1): 0.99, (2, "Name", 3): 0.99, (0, "Theme", 2): 0.03}
    assert chosen([CONCEPT] * 3 + [CONSTANT], chances | {(1, "Theme", 2): 0.01}) == set(chances)


def test_a_name_has_one_bearer():
    chances = {(0, "Name", 2): 0.9, (0, "Theme", 1): 0.9}
    assert chosen([CONCEPT, CONCEPT, CONSTANT], chances | {(1, "Name", 2): 0.7}) == set(chances)


def test_two_whole_clauses_need_no_role_between_them():
    chances = {(0, "Agent", 1): 0.99, (2, "Agent", 3): 0.99}
    assert chosen([CONCEPT] * 4, chances | {(0, "Theme", 3): 0.05}) == set(chances)


def test_a_second_theme_takes_its_next_best_role():
    chances = {(0, "Theme", 1): 0.95, (0, "Theme", 2): 0.6, (0, "Agent", 2): 0.35}
    assert chosen([CONCEPT] * 3, chances) == {(0, "Theme", 1), (0, "Agent", 2)}


@pytest.mark.parametrize(("shares", "count"), [((0.45, 0.4), 1), ((0.2, 0.2), 0), ((0.7, 0.3), 1)])
def test_a_label_that_two_words_share_is_written_once(shares, count):
    candidates, listed = np.zeros((1, 4, 2, 1)), np.zeros((1, 4, 6, 3))
    listed[0, [0, 2], 0, 2] = shares
    listed[..., 0], candidates[..., 0] = 1 - listed[..., 2], 1
    taken = np.concatenate([candidates[..., 0], listed[..., 0]], 2) < 0.5
    none = Proposals(np.zeros((0, 5), int), np.zeros(0), np.zeros(0))
    (slots,) = slots_of(SlotChances(candidates, listed, taken), [Offer([], none)])
    assert slots.taken.sum() == slots.taken[0, 2] == count


def slots_of_one_word(chances):
    offer = Offer(
        list(chances),
        Proposals(np.array([(0, 0, 0, n + 1, 0) for n in range(len(chances))]), *np.zeros((2, 0))),
    )
    candidates, listed = np.zeros((1, 2, 2, len(chances) + 1)), np.zeros((1, 2, 6, 3))
    candidates[0, 0, 0, 1:] = list(chances.values())
    listed[..., 0], candidates[..., 0] = 1, 1 - candidates.sum(3)
    taken = np.concatenate([candidates[..., 0], listed[..., 0]], 2) < 0.5
    return offer, slots_of(SlotChances(candidates, listed, taken), [offer])[0]


@pytest.mark.parametrize(("noun", "chosen"), [(0.4, "run.v.02"), (0.6, "run.n.01")])
def test_the_lemma_is_chosen_before_its_sense(noun, chosen):
    shares = {"run.v.01": 0.3, "run.v.02": 0.4, "run.v.03": 0.3}
    offer, slots = slots_of_one_word(
        {"run.n.01": noun} | {sense: share * (1 - noun) for sense, share in shares.items()}
    )
    assert offer.labels[slots.best[0, 0] - 1] == chosen


@pytest.mark.parametrize(
    ("chance", "relation", "tag", "found"),
    [
        (0.3, "root", "NOUN", "order.n.01"),
        (0.3, "fixed", "NOUN", "entity.n.01"),
        (0.3, "root", "ADP", "entity.n.01"),
        (0.01, "root", "NOUN", "entity.n.01"),
    ],
)
def test_a_content_word_gets_a_concept_even_in_doubt(chance, relation, tag, found):
    offer, slots = slots_of_one_word({"order.n.01": chance})
    setup = Setup(Inventory(["", "main", "entity.n.01"], (), (), {}), 0, FOR_NEW_MODELS)
    segment, tree = Segment.whole(tokenize("order", "en")), Tree([1], [relation], [tag])
    _, concept = choose_nodes(segment, offer, slots, tree, setup).choices
    assert concept.label.text == found


def test_a_pronoun_that_is_resolved_still_gets_its_role():
    chances = {(0, "Agent", 1): 0.99, (2, "=", 1): 0.95, (0, "Theme", 2): 0.03}
    assert chosen([CONCEPT] * 3, chances | {(2, "=", 0): 0.3}) == set(chances)


@pytest.mark.parametrize(
    ("role", "possible", "impossible"),
    [
        ("ClockTime", ["07:45", "?"], ["0.5", "2", "uur"]),
        ("DayOfWeek", ["monday"], ["3", "morgen"]),
        ("DayOfMonth", ["01", "9", "31"], ["0", "32", "1999"]),
        ("MonthOfYear", ["05", "12"], ["13", "monday"]),
        ("YearOfCentury", ["2019", "198X", "XXXX", "44"], ["0.5", "14:00", "monday"]),
        ("Quantity", ["0.5", "32"], []),
    ],
)
def test_a_date_takes_only_values_of_its_kind(role, possible, impossible):
    labels = ["time.n.08", *(f'"{value}"' for value in possible + impossible)]
    nodes = [Choice(Label.of(label), None, 1.0) for label in labels]
    edges = [(Edge(0, role, target), 0.9) for target in range(1, len(nodes))]
    assert without_impossible_dates(edges, nodes) == edges[: len(possible)]

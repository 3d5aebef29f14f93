import re
from collections import Counter
from functools import partial
from random import Random

import numpy as np
import pytest

from fairseq_drs import check, loads, score
from fairseq_drs.corpus.value import drs_of
from fairseq_drs.data import pmb
from fairseq_drs.drs.releases import get_release
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.parsers.pointer.candidates.english import propose
from fairseq_drs.parsers.pointer.candidates.proposer import LATEST_VERSION, RULES
from fairseq_drs.parsers.pointer.composing import (
    constructions,
    ellipsis,
    nouns,
    pronouns,
    subjects,
    values,
)
from fairseq_drs.parsers.pointer.composing.composer import Composer
from fairseq_drs.parsers.pointer.composing.phrases import Phrase
from fairseq_drs.parsers.pointer.decoding.assembly import Choice, Scored
from fairseq_drs.parsers.pointer.decoding.documents import assemble
from fairseq_drs.parsers.pointer.labels import Label
from fairseq_drs.parsers.pointer.training.added import graph_of
from fairseq_drs.text.sentences import tokenize
from fairseq_drs.text.words import Text

SBN = get_release("5.1.0")
PAST = "Time +1 time.n.08 TPR now"


def phrase(text, sbn):
    return Phrase(text, graph_of(loads(sbn)[0], SBN))


def written(graph, text, release):
    nodes = [Choice(node.label, (node.place, node.place), 1.0) for node in graph.nodes]
    parents = np.eye(len(nodes))[[node.parent for node in graph.nodes]]
    scored = Scored(nodes, parents, [(edge, 1.0) for edge in graph.edges])
    return drs_of(assemble([scored], Text(text, "en"), release))


ANNA = phrase("Anna slept", f'female.n.02 Name "Anna" sleep.v.01 Agent -1 {PAST}')
HE = phrase("he sang", f"male.n.02 sing.v.01 Agent -1 {PAST}")
DOCTOR = phrase(
    "she was a doctor",
    "female.n.02 be.v.01 Theme -1 Time +1 Co-Theme +2 time.n.08 TPR now person.n.01 Role +1 "
    "doctor.n.01",
)
SLEPT = f'female.n.02 Name "Anna" sleep.v.01 Agent -1 {PAST}'


@pytest.mark.parametrize(
    ("construction", "other", "text", "sbn"),
    [
        (
            "connected",
            HE,
            "Anna slept, but he sang",
            f"{SLEPT} CONTRAST <1 male.n.02 sing.v.01 Agent -1 {PAST}",
        ),
        (
            "shared_subject",
            HE,
            "Anna slept and sang",
            f"{SLEPT} sing.v.01 Agent -3 {PAST}",
        ),
        (
            "simultaneous",
            HE,
            "Anna slept while he sang",
            f"{SLEPT} male.n.02 sing.v.01 Agent -1 TIN -2 {PAST}",
        ),
        (
            "quantified",
            HE,
            "everyone who slept sang",
            f"NEGATION <1 person.n.01 sleep.v.01 Agent -1 {PAST} "
            f"NEGATION <1 sing.v.01 Agent -3 {PAST}",
        ),
        ("relative", HE, "Anna, who sang, slept", f"{SLEPT} sing.v.01 Agent -3 {PAST}"),
        (
            "apposition",
            DOCTOR,
            "Anna, a doctor, slept",
            f'female.n.02 Name "Anna" EQU +3 sleep.v.01 Agent -1 {PAST} '
            "person.n.01 Role +1 doctor.n.01",
        ),
    ],
)
def test_a_construction_has_the_graph_of_its_text(construction, other, text, sbn):
    made = (getattr(constructions, construction)(ANNA, other, True, Random(n)) for n in range(200))
    found = next(each for each in made if each and each.text == text)
    assert score(written(found.graph, text, SBN), loads(sbn), corrected=True).f1 == 100


ATE = phrase(
    "he ate a pear", "male.n.02 eat.v.01 Agent -1 Time +1 Patient +2 time.n.08 TPR now pear.n.01"
)
OPENED = phrase("the door was opened", "door.n.01 time.n.08 TPR now open.v.01 Patient -2 Time -1")
SWIMMING = phrase("he is swimming", "male.n.02 time.n.08 EQU now swim.v.01 Agent -2 Time -1")
DOGS = phrase(
    "two dogs slept", f"quantity.n.01 EQU 2 dog.n.01 Quantity -1 sleep.v.01 Agent -1 {PAST}"
)
DAYS = phrase(
    "two days passed", f"quantity.n.01 EQU 2 day.n.01 Quantity -1 pass.v.01 Theme -1 {PAST}"
)
FALL = phrase(
    "it fell 20%",
    "entity.n.01 fall.v.03 Patient -1 Time +1 Extent +3 time.n.08 TPR now "
    "quantity.n.01 EQU 20 percent.n.01 Quantity -1",
)
SWIM = "time.n.08 EQU now swim.v.01 Agent -2 Time -1"
NOKIA = [("Nokia", Label.of("company.n.01"))]


@pytest.mark.parametrize(
    ("make", "pattern", "sbn"),
    [
        (
            lambda random: values.dated(ANNA, True, random),
            r"Anna slept in (\d{4})",
            'female.n.02 Name "Anna" sleep.v.01 Agent -1 Time +1 Time +2 time.n.08 TPR now '
            "time.n.08 YearOfCentury {}",
        ),
        (
            lambda random: values.renumbered(DOGS, True, random),
            r"(\d+) to (\d+) dogs slept",
            f"quantity.n.01 BOT {{}} TOP {{}} dog.n.01 Quantity -1 sleep.v.01 Agent -1 {PAST}",
        ),
        (
            lambda random: values.renumbered(DOGS, True, random),
            r"fewer than (two) dogs slept",
            "quantity.n.01 LES +1 quantity.n.01 EQU 2 dog.n.01 Quantity -2 "
            f"sleep.v.01 Agent -1 {PAST}",
        ),
        (
            lambda random: values.renumbered(DAYS, True, random),
            "a day and a half passed",
            f"quantity.n.01 EQU 1.5 day.n.01 Quantity -1 pass.v.01 Theme -1 {PAST}",
        ),
        (
            lambda random: nouns.titled(ANNA, NOKIA, True, random),
            r"Nokia (analyst|founder) Anna slept",
            'company.n.01 Name "Nokia" {}.n.01 Of -1 female.n.02 Name "Anna" Role -1 '
            f"sleep.v.01 Agent -1 {PAST}",
        ),
        (
            lambda random: nouns.indefinite(SWIMMING, True, random),
            r"an? (\w+) or (\w+) is swimming",
            "entity.n.01 time.n.08 EQU now swim.v.01 Agent -2 Time -1 NEGATION <1 "
            "NEGATION <1 {}.n.01 EQU -3 NEGATION <2 {}.n.01 EQU -4",
        ),
        (
            lambda random: pronouns.supposing(HE, pronouns.with_it(ATE, True), True, random),
            r"if a (pilot|nurse) sang, she ate it",
            f"person.n.01 Role +1 {{}}.n.01 sing.v.01 Agent -2 {PAST} CONSEQUENCE <1 female.n.02 "
            "eat.v.01 Agent -1 Time +1 Patient +2 time.n.08 TPR now entity.n.01",
        ),
        (
            lambda random: pronouns.successive(ANNA, HE, True, random) or ANNA,
            r"Anna slept in (\d+) and sang in (\d+)",
            'female.n.02 Name "Anna" sleep.v.01 Agent -1 Time +1 Time +2 time.n.08 TPR now '
            "time.n.08 YearOfCentury {} sing.v.01 Agent -4 Time +1 Time +2 time.n.08 TPR now "
            "time.n.08 YearOfCentury {}",
        ),
        (
            lambda random: nouns.undergoing(OPENED, True, random),
            "a door is being opened",
            "door.n.01 time.n.08 EQU now open.v.01 Patient -2 Time -1",
        ),
    ],
)
def test_a_detail_has_the_graph_of_its_text(make, pattern, sbn):
    made = (make(Random(n)) for n in range(500))
    text, graph = next(each for each in made if re.fullmatch(pattern, each.text))
    expected = loads(sbn.format(*re.fullmatch(pattern, text).groups()))
    assert score(written(graph, text, SBN), expected, corrected=True).f1 == 100


@pytest.mark.parametrize("sbn", [True, False])
def test_each_composed_value_is_one_that_its_words_propose(sbn):
    for random in map(Random, range(100)):
        dogs = values.renumbered(random.choice((DOGS, DAYS)), sbn, random)
        for text, graph in (values.dated(dogs, sbn, random), values.renumbered(FALL, sbn, random)):
            sentence = tokenize(text, "en")
            found = propose(sentence.words, sentence.spaced, RULES[LATEST_VERSION])
            proposed = {each.label.text for each in found}
            constants = {node.label.text for node in graph.nodes if node.label.text[0] == '"'}
            assert constants - proposed == {'"now"'}, text


def test_only_what_is_said_stands_in_the_report():
    speaker = ("Bo", Label.of("male.n.02"))
    made = (constructions.reported(ANNA, speaker, True, Random(n)) for n in range(500))
    text, graph = next(each for each in made if each.text == "Anna slept, Bo said")
    sbn = f'male.n.02 Name "Bo" say.v.01 Proposition >1 Agent -1 {PAST} CONTINUATION <0 {SLEPT}'
    assert score(written(graph, text, SBN), loads(sbn), corrected=True).f1 == 100
    order = [graph.nodes[n].label.name for n in Phrase(text, graph).concepts]
    assert order == ["female", "sleep", "time", "male", "say", "time"]


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("3.0.0", "pmb_exp_data_3.0.0/en/gold/train.txt"),
        ("5.1.0", "pmb-5.1.0/split/en/train/gold.sbn"),
    ],
)
def test_composed_sentences_are_well_formed_and_spell_their_names(name, path, shared):
    release = get_release(name)
    documents = list(pmb.documents(shared / "pmb" / path))[::4]
    gold = [
        (text, graph_of(drs, release)) for text, drs in documents if not find_fault(drs, release)
    ]
    composed = list(Composer(gold, name == "5.1.0").sentences(200))
    assert len(composed) == 200 and not check([written(g, t, release) for t, g in composed], name)
    spelled = Counter(
        graph.nodes[edge.target].label.name.replace("~", " ") in text.lower()
        for text, graph in composed
        for edge in graph.edges
        if edge.label == "Name"
    )
    assert spelled[False] < 0.1 * spelled[True]  # "Spanish" brings the name "spain".


def test_a_report_that_comes_first_stands_within_its_verb():
    (drs,) = loads("rain.v.01 CONTINUATION <0 male.n.02 say.v.01 Proposition <1 Agent -1")
    graph = graph_of(drs, SBN)
    assert score(written(graph, "", SBN), drs, corrected=True).f1 == 100
    assert [node.parent for node in graph.nodes if node.label.name == "say"] == [0]


@pytest.mark.parametrize(
    ("make", "text", "sbn"),
    [
        (
            lambda random: subjects.quantity(SWIMMING, SWIMMING, True, random),
            "all dogs are swimming",
            f"NEGATION <1 dog.n.01 NEGATION <1 {SWIM}",
        ),
        (
            lambda random: subjects.quantity(SWIMMING, SWIMMING, True, random),
            "few women are swimming",
            f"woman.n.01 Quantity - {SWIM}",
        ),
        (lambda _: subjects.neuter(SWIMMING, True), "it is swimming", f"entity.n.01 {SWIM}"),
    ],
)
def test_another_subject_has_the_graph_of_its_text(make, text, sbn):
    graph = next(each.graph for each in map(make, map(Random, range(9000))) if each.text == text)
    assert score(written(graph, text, SBN), loads(sbn), corrected=True).f1 == 100


BO = ("Bo", Label.of("male.n.02"))
BO_DID = f'male.n.02 Name "Bo" event.v.01 Participant -1 {PAST}'
BOUGHT = f'female.n.02 Name "Anna" buy.v.01 Agent -1 Theme +2 {PAST}'


@pytest.mark.parametrize(
    ("make", "text", "sbn"),
    [
        (partial(ellipsis.elided, BO), "Bo did too", BO_DID),
        (partial(ellipsis.elided, BO), "so did Bo", BO_DID),
        (
            partial(ellipsis.echoed, ANNA, BO),
            "Anna slept but Bo didn't",
            f'{SLEPT} CONTRAST <1 male.n.02 Name "Bo" time.n.08 TPR now NEGATION <1 '
            "event.v.01 Participant -2 Time -1",
        ),
        (
            partial(ellipsis.echoed, ANNA, BO),
            "Anna slept after Bo did",
            f"{SLEPT} {BO_DID} TPR -3",
        ),
        (
            partial(ellipsis.with_one, phrase("Anna bought a car", f"{BOUGHT} car.n.01")),
            "Anna bought a red one",
            f"{BOUGHT} entity.n.01 Colour +1 red.a.01",
        ),
    ],
)
def test_what_is_left_out_gets_a_vague_concept(make, text, sbn):
    made = (make(True, Random(n)) for n in range(2000))
    graph = next(each.graph for each in made if each.text == text)
    assert score(written(graph, text, SBN), loads(sbn), corrected=True).f1 == 100

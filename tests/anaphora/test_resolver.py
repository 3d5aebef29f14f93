"""Writing links, given a head that is sure of them. The parses are model-labelled."""

import numpy as np
import pytest
from examples import anchored as parse
from examples import said
from resolving import he, linked, read, resolved, thing, verb

from fairseq_drs import entails, loads, score
from fairseq_drs.parsers.anaphora.features import Reading, Table

WHISTLING = parse(
    "A man walks. He whistles.",
    f"""man: {thing("b1", "x", "man")} | walks: {verb("b1", "e", "walk", "x")}
    | -: b1 CONTINUATION b2 | He: {he("b3", "y", "b2")}
    | whistles: {verb("b2", "f", "whistle", "y")}""",
)


def test_a_pronoun_shares_its_referent_and_keeps_its_span():
    drs = resolved(WHISTLING, he="man")
    assert linked(drs) == [("He", "man")] and drs.links[0].confidence == pytest.approx(
        0.95, abs=0.01
    )
    assert drs.clauses[drs.spans.index((13, 15))] == ("b1", "male", '"n.02"', "x")
    hypothesis = parse("man", f"man: {thing('b', 'x', 'man')}; {verb('b', 'e', 'whistle', 'x')}")
    assert entails(drs, hypothesis).verdict == "entailment"
    assert entails(WHISTLING, hypothesis).verdict == "unknown"


def test_a_pronoun_without_an_antecedent_changes_nothing():
    assert resolved(WHISTLING).graph is WHISTLING.graph


def test_a_donkey_sentence_says_what_its_universal_says():
    owns = f"""farmer: {thing("b2", "x", "farmer")} | owns: {verb("b2", "e", "own", "x", "y")}
        | donkey: {thing("b2", "y", "donkey")}; b2 CONSEQUENCE b3"""
    conditional = parse(
        "If a farmer owns a donkey, he beats it.",
        f"""If: b1 CONDITION b2 | {owns} | he: {he("b4", "u", "b3")}
        | beats: {verb("b3", "f", "beat", "u", "v")} | it: {thing("b5", "v", "entity", "b1")}""",
    )
    universal = parse(
        "Every farmer who owns a donkey beats it.",
        f"Every: b1 CONDITION b2 | {owns} | beats: {verb('b3', 'f', 'beat', 'x', 'y')}",
    )
    drs = resolved(conditional, he="farmer", it="donkey")
    assert score(drs, universal, "3.0.0").f1 == 100
    assert linked(resolved(universal, it="donkey")) == [("it", "donkey")]


@pytest.mark.parametrize(
    ("article", "car", "links"),
    [("a", thing("b2", "x", "car"), []), ("the", thing("b5", "x", "car", "b2"), [("It", "car")])],
)
def test_only_what_is_presupposed_leaves_a_negation(article, car, links):
    drs = parse(
        f"I do not drive {article} car. It stinks.",
        f"""not: b1 NEGATION b2 | drive: {verb("b2", "e", "drive", '"speaker"', "x")} | car: {car}
        | -: b1 CONTINUATION b3 | It: {thing("b4", "y", "entity", "b3")}
        | stinks: {verb("b3", "f", "stink", "y")}""",
    )
    assert linked(resolved(drs, it="car")) == links


def test_what_a_bound_pronoun_owns_stays_bound():
    drs = parse(
        "Every man loves his dog. It barks.",
        f"""Every: b1 CONDITION b2; b2 CONSEQUENCE b3 | man: {thing("b2", "x", "man")}
        | loves: {verb("b3", "e", "love", "x", "z")} | his: {he("b4", "y", "b5")}
        | dog: {thing("b5", "z", "dog", "b3")}; b5 Owner z y | -: b1 CONTINUATION b6
        | It: {thing("b7", "u", "entity", "b6")} | barks: {verb("b6", "f", "bark", "u")}""",
    )
    assert linked(resolved(drs, his="man", it="dog")) == [("his", "man")]


def test_a_possession_joins_the_box_of_an_indefinite_owner():
    drs = parse(
        "A man feeds his dog.",
        f"""man: {thing("b1", "x", "man")} | feeds: {verb("b1", "e", "feed", "x", "z")}
        | his: {he("b2", "y", "b3")} | dog: {thing("b3", "z", "dog", "b1")}; b3 Owner z y""",
    )
    assert ("b1", "Owner", "z", "x") in resolved(drs, his="man").clauses


@pytest.mark.parametrize(("second", "count"), [("Smith", 1), ("Mary Smith", 0)])
def test_a_name_goes_back_only_to_one_that_it_is_part_of(second, count):
    value = second.lower().replace(" ", "~")
    drs = parse(
        f"John Smith came. {second} sang.",
        f"""John Smith: {he("b2", "x", "b1")}; b2 Name x "john~smith"
        | came: {verb("b1", "e", "come", "x")} | -: b1 CONTINUATION b3
        | {second}: {he("b4", "y", "b3")}; b4 Name y "{value}"
        | sang: {verb("b3", "f", "sing", "y")}""",
    )
    drs = resolved(drs, smith="smith")
    assert len(drs.links) == count == (("b3", "Agent", "f", "x") in drs.clauses)


@pytest.mark.parametrize(
    ("text", "parts", "wanted", "ana"),
    [
        (
            "A dog came. The dog sat.",
            "dog: dog.n.01 | came: come.v.01 Theme -1 | -: CONTINUATION <1 | dog: dog.n.01 {}"
            "| sat: sit.v.01 Theme -1",
            {"dog": "dog"},
            "ANA -2",
        ),
        (
            "A dog came. A dog sat.",
            "dog: dog.n.01 | came: come.v.01 Theme -1 | -: CONTINUATION <1 | dog: dog.n.01 {}"
            "| sat: sit.v.01 Theme -1",
            {"dog": "dog"},
            "",
        ),
        (
            "A farmer sang. He sat.",
            "farmer: person.n.01 Role +1; farmer.n.01 | sang: sing.v.01 Agent -2 "
            "| -: CONTINUATION <1 | He: male.n.02 {} | sat: sit.v.01 Theme -1",
            {"he": "farmer"},
            "ANA -3",
        ),
        (
            "Tom and Ann sang. They sat.",
            'Tom: male.n.02 Name "Tom" | and: entity.n.01 Sub -1 Sub +1'
            '| Ann: female.n.02 Name "Ann"'
            "| sang: sing.v.01 Agent -2 | -: CONTINUATION <1 | They: person.n.01 {}"
            "| sat: sit.v.01 Theme -1",
            {"they": "tom"},
            "ANA -3",
        ),
        (
            "If a dog comes, it barks.",
            "dog: dog.n.01 | comes: come.v.01 Theme -1; CONSEQUENCE <1 | it: entity.n.01 {}"
            "| barks: bark.v.04 Agent -1",
            {"it": "dog"},
            "ANA -2",
        ),
        (
            "If a dog comes, Tom runs. It barks.",
            'dog: dog.n.01 | comes: come.v.01 Theme -1; CONSEQUENCE <1 | Tom: male.n.02 Name "Tom"'
            "| runs: run.v.01 Theme -1 | -: CONTINUATION <2 | It: entity.n.01 {}"
            "| barks: bark.v.04 Agent -1",
            {"it": "dog"},
            "",
        ),
        (
            "No dog came. It barks.",
            "No: NEGATION <1 | dog: dog.n.01 | came: come.v.01 Theme -1 | -: CONTINUATION <2"
            "| It: entity.n.01 {} | barks: bark.v.04 Agent -1",
            {"it": "dog"},
            "",
        ),
    ],
)
def test_sbn_points_back_to_what_can_be_reached(text, parts, wanted, ana):
    drs = resolved(parse(text, parts.format(""), "sbn"), **wanted)
    assert drs == loads(str(parse(text, parts.format(ana), "sbn")))[0]


def test_the_pairs_of_a_document_grow_with_its_length():
    def pairs(count):
        parts = "dog: dog.n.01 | saw: see.v.01 Experiencer -1 Stimulus +1 | Tom: NAME"
        drs = said("The dog saw Tom. " * count, " | -: CONTINUATION <1 | ".join([parts] * count))
        discourse, segments, mentions = read(drs)
        vectors = [np.ones((len(each.words) + 1, 2)) for each in segments]
        return sum(map(len, Table(Reading(discourse, segments, mentions, vectors)).options))

    assert pairs(90) - pairs(60) == pairs(60) - pairs(30) > 0


def test_a_description_adds_what_it_says():
    drs = parse(
        "A poodle ran. The dog barked.",
        f"""poodle: {thing("b1", "x", "poodle")} | ran: {verb("b1", "e", "run", "x")}
        | -: b1 CONTINUATION b2 | dog: {thing("b3", "y", "dog", "b2")}
        | barked: {verb("b2", "f", "bark", "y")}""",
    )
    drs = resolved(drs, dog="poodle")
    assert {("b1", "dog", '"n.01"', "x"), ("b2", "Agent", "f", "x")} < set(drs.clauses)
    assert [each.phrase for each in drs.entities()] == ["A poodle"]


def test_a_kind_that_comes_up_again_keeps_its_own_referent_and_phrase():
    before = parse(
        "Three dogs ran. Dogs bark.",
        f"""Three: b1 Quantity x "3" | dogs: {thing("b1", "x", "dog")}
        | ran: {verb("b1", "e", "run", "x")} | -: b1 CONTINUATION b2
        | Dogs: {thing("b2", "y", "dog")} | bark: {verb("b2", "f", "bark", "y")}""",
    )
    drs = resolved(before, dogs="dogs")
    assert drs.clauses == before.clauses and len(drs.entities()) == 1
    agents = [event.participants["Agent"][0] for event in drs.events()]
    assert [(each.phrase, each.quantity) for each in agents] == [
        ("Three dogs", "3"),
        ("Dogs", None),
    ]


@pytest.mark.parametrize(("box", "entities"), [("", 1), ("| -: NEGATION <1", 2)])
def test_what_one_is_said_to_be_is_the_same_entity(box, entities):
    before = said(
        "Tom is not a fool." if box else "Tom is a fool.",
        f"Tom: NAME {box} | is: be.v.01 Theme -1 Co-Theme +1 | fool: fool.n.01",
    )
    drs = resolved(before, fool="tom")
    assert drs.clauses == before.clauses and len(drs.entities()) == entities
    assert [each[0].phrase for each in drs.events()[0].participants.values()] == ["Tom", "a fool"]


def agents(drs):
    return [each.phrase for each in drs.events()[-1].participants["Agent"]]


MEETING = "Tom: NAME | met: meet.v.01 Agent -1 Co-Agent +1 | {0}: {1} | -: CONTINUATION <1"
THEY_SANG = "They: person.n.01 | sang: sing.v.01 Agent -1"


@pytest.mark.parametrize("notation", ["sbn", "clauses"])
def test_they_can_be_the_people_of_an_event(notation):
    drs = parse(
        "Tom met Bo. They sang.",
        f"""Tom: {he("b2", "x", "b1")}; b2 Name x "tom" | met: {verb("b1", "e", "meet", "x", "y")}
        | Bo: {he("b3", "y", "b1")}; b3 Name y "bo" | -: b1 CONTINUATION b4
        | They: {thing("b5", "z", "person", "b4")} | sang: {verb("b4", "f", "sing", "z")}""",
    )
    if notation == "sbn":
        drs = said(drs.text, f"{MEETING.format('Bo', 'NAME')} | {THEY_SANG}")
    assert agents(resolved(drs)) == ["Tom", "Bo"]


def test_they_is_no_sum_of_a_person_and_a_thing():
    drs = said("Tom met fate. They sang.", f"{MEETING.format('fate', 'fate.n.01')} | {THEY_SANG}")
    assert agents(resolved(drs)) == ["They"]


@pytest.mark.parametrize(
    ("word", "concept", "fitting"),
    [
        ("doctor", "person.n.01", "he she it they"),
        ("boss", "person.n.01", "he she it they"),
        ("doctors", "person.n.01", "they"),
        ("men", "man.n.01", "they"),
        ("people", "person.n.01", "they"),
        ("committee", "committee.n.01", "it they"),
        ("spoon", "spoon.n.01", "it"),
        ("florbuck", "florbuck.n.01", "he she it they"),
    ],
)
def test_a_pronoun_agrees_with_its_noun(word, concept, fitting):
    from fairseq_drs.parsers.anaphora.agreement import unfit_for
    from fairseq_drs.text.pronouns import PRONOUNS

    pronouns = ("he", "she", "it", "they")
    found = [e for e in pronouns if PRONOUNS["en"][e].agreement not in unfit_for(word, concept)]
    assert found == fitting.split()

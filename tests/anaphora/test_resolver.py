"""Writing links, given a head that is sure of them. The parses are model-labelled."""

import numpy as np
import pytest
from examples import anchored as parse

from fairseq_drs import check, entails, loads, score
from fairseq_drs.anaphora.pairs import Referring
from fairseq_drs.anaphora.resolver import Resolver
from fairseq_drs.anaphora.stored import HeadSettings
from fairseq_drs.corpus.value import drs_of, with_text
from fairseq_drs.drs.releases import get_release
from fairseq_drs.text.segments import segments_of
from fairseq_drs.text.sentences import BY_SENTENCE, tokenize


def resolved(drs, **wanted):
    """Each keyword is an anaphor, with the word that the head points it to."""
    segments = list(segments_of(tokenize(drs.text, "en", BY_SENTENCE), 160))
    words = Referring(segments).words

    def head(_, pairs):
        ends = pairs.words[pairs.anaphors[pairs.owners]], pairs.words[pairs.antecedents]
        right = [wanted.get(words[a].text) == words[b].text for a, b in zip(*ends, strict=True)]
        return np.where(right, 3.0, -9.0)

    vectors = [np.zeros((len(each.words), 1)) for each in segments]
    release = get_release("5.1.0" if drs.notation == "sbn" else "3.0.0")
    resolver = Resolver(head, HeadSettings(1, 1, 0, 0, 0.5, 0.5))
    result = with_text(drs_of(resolver.resolve(drs.graph, segments, vectors, release)), drs.text)
    assert not check(result, release.name)
    assert len(result.spans) == len(result.confidences) == len(result.clauses)
    return result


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
    def pairs(sentences):
        text = "The old man saw his dog, and it saw him. " * sentences
        document = Referring(list(segments_of(tokenize(text, "en", BY_SENTENCE), 160)))
        return sum(map(len, document.options))

    assert pairs(600) - pairs(400) == pairs(400) - pairs(200)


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
    from fairseq_drs.anaphora.agreement import unfit_for
    from fairseq_drs.text.pronouns import PRONOUNS

    pronouns = ("he", "she", "it", "they")
    found = [e for e in pronouns if PRONOUNS["en"][e].agreement not in unfit_for(word, concept)]
    assert found == fitting.split()

"""What `entails` reads from the words beside the DRSs. The parses are model-labelled."""

import pytest
from examples import amount, anchored, said

from fairseq_drs import entails

YES, NO, OPEN = "entailment", "contradiction", "unknown"
NEXT = "| -: CONTINUATION <1 |"


def sold(who, thing="car", before="a", more=""):
    parts = f"{who}: NAME | sold: sell.v.01 Agent -1 Time +1 Theme +2; PAST | {thing}: "
    concept = "entity" if thing == "one" else thing.removesuffix("s")
    return f"{who} sold {before} {thing}".replace("  ", " "), f"{parts}{concept}.n.01 {more}"


def text_of(*sentences):
    texts, parts = zip(*sentences, strict=True)
    return said(". ".join(texts) + ".", NEXT.join(parts))


DID = "Bo did too", "Bo: NAME | did: event.v.01 Participant -1 Time +1; PAST"
DID_NOT = "Bo did not", "Bo: NAME | did: NEGATION <1; event.v.01 Participant -1 Time +1; PAST"


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ([sold("Al"), DID], sold("Bo"), YES),
        ([sold("Al"), DID_NOT], sold("Bo"), NO),
        ([sold("Al"), DID], sold("Bo", "boat"), OPEN),
        ([sold("Al", "boat"), sold("Cy"), DID], sold("Bo", "boat"), OPEN),
        ([sold("Al", before="his", more="Owner -3"), DID], sold("Bo"), OPEN),
        ([DID], sold("Bo"), OPEN),
        ([sold("Al"), sold("Bo", "one", "no")], sold("Bo"), OPEN),
    ],
)
def test_what_is_left_out_is_restored_unless_in_doubt(premise, hypothesis, verdict):
    assert entails(text_of(*premise), text_of(hypothesis)).verdict == verdict


def test_a_restored_object_is_another_one():
    both = "Al: NAME | Bo: NAME | sold: sell.v.01 Agent -2 Theme +2; sell.v.01 Agent -2 Theme +1"
    shared = said("Al and Bo sold a car.", f"{both} | car: car.n.01")
    assert entails(text_of(sold("Al"), DID), shared).verdict == OPEN


def counted(who, words):
    text, parts = sold(who, "cars", words)
    cars = f"{amount(words)} | cars: car.n.01 Quantity -1"
    return text, parts.replace("Theme +2", "Theme +3").replace("cars: car.n.01", cars)


@pytest.mark.parametrize(
    ("words", "verdict"), [("3", YES), ("2", OPEN), ("at least 2", YES), ("at least 4", OPEN)]
)
def test_a_bare_number_is_exact(words, verdict):
    assert entails(text_of(counted("Al", "3")), text_of(counted("Al", words))).verdict == verdict


@pytest.mark.parametrize(("word", "verdict"), [("Then", YES), ("Also", OPEN)])
def test_then_orders_two_sentences(word, verdict):
    (al, of_al), (bo, of_bo) = sold("Al"), sold("Bo", "boat")
    premise = text_of((al, of_al), (f"{word} {bo}", of_bo))
    assert entails(premise, said(f"{al} before {bo}.", f"{of_al} | {of_bo}")).verdict == verdict


def riding(text, role, negation=""):
    parts = f"Al: NAME | {negation} riding: ride.v.01 Agent -1 {role} +1 | bike: bike.n.01"
    return said(text, parts)


def test_a_preposition_names_its_link_whatever_the_role():
    denial = riding("Al is not riding on a bike.", "Instrument", "not: NEGATION <1 |")
    assert entails(denial, riding("Al is riding on a bike.", "Location")).verdict == NO
    assert entails(denial, riding("Al is riding past a bike.", "Instrument")).verdict == OPEN


def test_the_same_words_mean_the_same_however_they_were_parsed():
    text = "Al is riding on a bike."
    other = said(text, "Al: NAME Location +2 | riding: ride.v.02 Theme -1 | bike: bike.n.01")
    found = entails(riding(text, "Instrument"), other)
    assert found.verdict == YES and "means the same in both" in found.assumptions[0]


def test_a_verdict_has_its_evidence_and_assumptions():
    premise = text_of(sold("Al", "poodle"), sold("Bo", "boat"))
    found = entails(premise, text_of(sold("Al", "dog")))
    assert [each.phrase for each in found.evidence] == ["Al sold a poodle"]
    assert "poodle.n.01 implies dog.n.01" in found.assumptions and not found.unsupported


def test_an_open_claim_has_its_unsupported_words():
    found = entails(text_of(sold("Al")), text_of(sold("Al", "boat")))
    assert found.unsupported == (("boat", 10, 14),) and not found.evidence


def test_a_long_premise_is_cut_to_what_bears_on_the_claim():
    others = [sold(f"B{'o' * n}", "boat") for n in range(1, 30)]
    found = entails(text_of(*others[:20], sold("Al"), *others[20:]), text_of(sold("Al", "vehicle")))
    assert found.verdict == YES and found.premise.count("boat") < 10


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        (
            ("A dog of Al left.", "dog: dog.n.01 Owner +1 | Al: NAME | left: leave.v.01 Theme -2"),
            ("Al left.", "Al: NAME | left: leave.v.01 Theme -1"),
        ),
        (
            ("A hen is eaten now.", "hen: hen.n.01 | eaten: eat.v.01 Patient -1"),
            ("A hen is eating now.", "hen: hen.n.01 | eating: eat.v.01 Agent -1"),
        ),
        (
            ("Al saw Bo.", "Al: NAME | saw: see.v.01 Experiencer -1 Stimulus +1 | Bo: NAME"),
            ("Bo saw Al.", "Bo: NAME | saw: see.v.01 Experiencer -1 Stimulus +1 | Al: NAME"),
        ),
    ],
)
def test_the_same_words_in_another_structure_keep_their_own_reading(premise, hypothesis):
    assert entails(said(*premise), said(*hypothesis)).verdict == OPEN


def test_an_indefinite_after_not_lies_under_it():
    parts = """Al: b1 REF x; b1 male "n.02" x; b1 Name x "al" | not: b1 NEGATION b2
        | riding: b2 REF e; b2 ride "v.01" e; b2 Agent e x; b2 Theme e y
        | bike: b1 REF y; b1 bike "n.01" y"""
    outside = anchored("Al is not riding a bike.", parts)
    assert entails(outside, riding("Al is riding a bike.", "Theme")).verdict == NO


def left(subject):
    *words, noun = subject.split()
    parts = "little: little.a.01 AttributeOf +1 | " * ("little" in subject.lower())
    return said(f"{subject} left.", f"{parts}{noun}: {noun}.n.01 | left: leave.v.01 Theme -1")


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ("The little dog", "A dog", YES),
        ("A little car", "A car", YES),
        ("A car", "A little car", OPEN),
        ("Little water", "Some water", OPEN),
    ],
)
def test_little_is_a_size_or_an_amount(premise, hypothesis, verdict):
    assert entails(left(premise), left(hypothesis)).verdict == verdict


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [("A boy", "A kid", YES), ("A kid", "A boy", OPEN), ("A man", "A child", OPEN)],
)
def test_a_boy_is_a_child(premise, hypothesis, verdict):
    assert entails(left(premise), left(hypothesis)).verdict == verdict


def test_a_particle_without_a_node_is_a_lost_word():
    parts = "Al: NAME | looked: look.v.01 Agent -1"
    up, down, plain = (said(f"Al looked{word}.", parts) for word in (" up", " down", ""))
    assert entails(up, down).lost == ("down",)
    assert entails(up, plain).verdict == entails(up, up).verdict == YES


@pytest.mark.parametrize(("word", "verdict"), [("Swede", OPEN), ("person", YES)])
def test_a_noun_with_only_a_vague_concept_is_lost(word, verdict):
    vague = said(f"A {word} left.", f"{word}: person.n.01 | left: leave.v.01 Theme -1")
    assert entails(left("A boy"), vague).verdict == verdict

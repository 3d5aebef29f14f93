"""What titles say of their bearers. The expected values are model-labelled."""

import pytest


@pytest.fixture(params=["clauses", "sbn"])
def people(request, shipped):
    parse = shipped("en-small", notation=request.param).parse
    return lambda text: {(e.concept, e.name) for e in parse(text).entities() if e.name}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mr. and Mrs. Olsen own the bakery.", "Olsen"),
        ("Mr and Mrs Patel run the shop.", "Patel"),
        ("We thanked Mr. and Mrs. Weber.", "Weber"),
    ],
)
def test_two_titles_share_a_surname(people, text, name):
    assert people(text) == {("male.n.02", name), ("female.n.02", name)}


@pytest.mark.parametrize("first", ["The King", "Tom", "Mr. Berg", "Martin King"])
def test_a_whole_phrase_takes_no_surname_from_the_next(people, first):
    found = people(f"{first} and Mrs Simpson left.")
    assert [sex for sex, name in found if "Simpson" in name] == ["female.n.02"]


def test_a_title_decides_the_sex_of_its_bearer_alone(people):
    assert people("Mrs Patel met John.") == {("female.n.02", "Patel"), ("male.n.02", "John")}


def test_he_of_the_couple_is_taken_up_by_his_own_title(shipped):
    text = "Mr. and Mrs. Olsen own the bakery. Mr. Olsen bakes the bread."
    own, bakes = shipped("en-small").parse(text).events()
    assert {each.phrase for each in own.participants["Pivot"]} == {"Mr. Olsen", "Mrs. Olsen"}
    assert [each.phrase for each in bakes.participants["Agent"]] == ["Mr. Olsen"]


def test_a_titled_name_before_a_verb_is_its_subject(shipped):
    (stayed,) = shipped("en").parse("President Okafor stayed at home.").events()
    assert [each.phrase for each in stayed.participants["Theme"]] == ["President Okafor"]


def test_a_german_title_decides_too(shipped):
    drs = shipped("multilingual", "de").parse("Gestern hat Frau Müller das Brot gebacken.")
    assert [each.concept for each in drs.entities() if each.name] == ["female.n.02"]

"""Which names grammar lets be of one thing. The expected values are model-labelled."""

import pytest


@pytest.fixture(params=["clauses", "sbn"])
def entities(request, shipped):
    return lambda text: shipped("en-small", notation=request.param).parse(text).entities()


def bearers(entities, name):
    return {each.id for each in entities if name in (each.name, *each.spellings)}


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Nora Quill, Sarah Holt, Samuel Park, Daniel Roe", "Nora Quill", "Sarah Holt"),
        ("Hugo Lind of heavy metal band KORG was found at home.", "Hugo Lind", "KORG"),
        ("They will be honoured beside King Carl Roe, King Hugo Lind.", "Carl Roe", "Hugo Lind"),
    ],
)
def test_two_names_stay_apart(text, one, other, entities):
    found = entities(text)
    assert bearers(found, one) and bearers(found, other)
    assert bearers(found, one).isdisjoint(bearers(found, other))


def test_an_apposition_joins_two_names(shipped):
    drs = shipped("en-small").parse("John Kerry, the US Secretary of State, spoke.")
    (kerry,) = (each for each in drs.entities() if each.name == "John Kerry")
    assert [each.phrase for each in kerry.mentions] == ["John Kerry", "the US Secretary of State"]


def test_a_place_after_a_comma_is_no_apposition(shipped):
    drs = shipped("en-small").parse("She moved to Paris, Texas.")
    assert all(len(each.mentions) == 1 for each in drs.entities())


def test_who_is_in_a_place_is_not_that_place(shipped):
    drs = shipped("en").parse("I 'm not even in Iraq and I could have predicted the consequences.")
    phrases = [{mention.phrase for mention in each.mentions} for each in drs.entities()]
    assert {"Iraq"} in phrases


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (
            "Mr. Clarke said he happened to be in Richmond for a meeting when he walked in.",
            "Richmond",
        ),
        ("Voters agreed that Clinton is in good health.", "Clinton"),
        ("“I would not live in a world where he is president.” ― Ada Rodarte", "Ada Rodarte"),
    ],
)
def test_nor_is_a_subject_any_phrase_that_is_not_said_of_it(text, phrase, shipped):
    entities = shipped("en-small").parse(text).entities()
    assert [phrase] in [[mention.phrase for mention in each.mentions] for each in entities]


def test_a_pronoun_is_what_a_copula_says(shipped):
    (tom,) = shipped("en-small").parse("He is Tom.").entities()
    assert [each.phrase for each in tom.mentions] == ["He", "Tom"]


def test_a_shared_surname_joins_nobody(shipped):
    drs = shipped("en-small", notation="sbn").parse(
        "Lena Marsh, Clara Marsh, Peter Vance, Hugo Lind"
    )
    assert {"Lena Marsh", "Clara Marsh"} <= {each.name for each in drs.entities()}


@pytest.mark.parametrize(
    ("text", "name", "noun", "joined"),
    [
        ("How's your week been Alex", "Alex", "your week", False),
        ("Alex, the mayor, left.", "Alex", "the mayor", True),
    ],
)
def test_a_name_and_a_noun_are_one_only_if_the_text_says_so(text, name, noun, joined, shipped):
    phrases = [{m.phrase for m in each.mentions} for each in shipped("en").parse(text).entities()]
    assert any({name, noun} <= each for each in phrases) == joined


def joined(drs, name):
    """The other mentions of a name's entity."""
    (entity,) = (each for each in drs.entities() if each.name == name)
    return [each.phrase for each in entity.mentions if each.phrase != name]


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
@pytest.mark.parametrize(
    ("text", "name", "others"),
    [
        ("Ida Holm, director of the museum, resigned.", "Ida Holm", ["director of the museum"]),
        ("He thanked his wife, Laura.", "Laura", ["his wife"]),
        ("They quoted the firm's lawyer, Omar Haddad.", "Omar Haddad", ["the firm's lawyer"]),
        ("Tom is a cook.", "Tom", ["a cook"]),
        ("Tom is not a cook.", "Tom", []),
        ("Tom is in a hurry.", "Tom", []),
        ("He was shunned by his family, especially Laura.", "Laura", []),
        ("She met the authors of the report, Ida Holm and Omar Haddad.", "Ida Holm", []),
    ],
)
def test_a_name_is_one_with_the_noun_that_is_said_of_it(text, name, others, notation, shipped):
    assert joined(shipped("en-small", notation=notation).parse(text), name) == others


@pytest.mark.parametrize(
    ("text", "is_part"),
    [
        ("Ida Holm, spokeswoman, resigned.", False),
        ("It exposed his weakness, an inability to listen.", False),
        ("She was born in Tulsa, Oklahoma.", True),
    ],
)
def test_only_a_place_is_part_of_its_apposition(text, is_part, shipped):
    roles = shipped("en-small").parse(text).graph.roles
    assert any(role.label == "PartOf" for role in roles) == is_part


def test_a_pronoun_keeps_its_phrase_beside_its_predicate(shipped):
    (event,) = shipped("en-small").parse("He is a cook.").events()
    (he,), (cook,) = event.participants["Theme"], event.participants["Co-Theme"]
    assert (he.phrase, cook.phrase) == ("He", "a cook") and he.id == cook.id

"""Which names of a corpus are one."""

import pytest

from fairseq_drs.meaning.names import Bearer, Names


def bearer(written):
    """A name like "Mrs/Blom" has a title, and one like "Acme:organisation" a kind."""
    title, _, rest = written.rpartition("/")
    name, _, kind = rest.partition(":")
    return Bearer(name, kind or "person", "person.n.01", (), [title] * bool(title), 1)


def joined(*documents):
    bearers = [[*map(bearer, document.split(", "))] for document in documents]
    names = Names(bearers)
    return [name and name.number for each in bearers for name in names.join(each)], names.all


@pytest.mark.parametrize(
    ("documents", "rows"),
    [
        (["Rita Blom, Blom, Rita"], [1, 1, 1]),
        (["Blom", "Rita Blom", "RITA BLOM"], [1, 1, 1]),
        (["Rita Blom, Blom", "Jan Blom, Blom", "Blom", "Blom"], [1, 1, 2, 2, 3, 4]),
        (["Rita Blom, Jan Blom, Blom"], [1, 2, 3]),
        (["Rita Blom", "Rita"], [1, 2]),
        (["George W. Bush, George Bush"], [1, 2]),
        (["Mr/Jan Blom, Mrs/Blom, Mr/Blom"], [1, 2, 1]),
        (["Mr/Olsen, Mrs/Olsen"], [1, 2]),
        (["Anna de Wit", "de Wit"], [1, 1]),
        (["Ronald Reagan, Reagan:organisation"], [1, 1]),
        (["Henry Ford", "Ford:organisation"], [1, 2]),
        (["George Washington, Washington:place"], [1, 2]),
        (["New York:place, York:place"], [1, 2]),
        (["Acme Inc.:organisation", "the Acme:organisation"], [1, 1]),
        (["Acme Inc.:organisation", "Acme Ltd:organisation", "Acme:organisation"], [1, 2, 3]),
        (["United Nations:organisation, U.N.:organisation", "UN:organisation"], [1, 1, 2]),
        (["Hamlet:other"], [None]),
    ],
)
def test_names_are_joined_with_caution(documents, rows):
    assert joined(*documents)[0] == rows


def test_a_row_has_the_fullest_name_and_all_counts():
    (name,) = joined("Mayor/Blom", "RITA BLOM, Rita Blom")[1]
    assert (name.name, sorted(name.spellings), name.titles) == (
        "Rita Blom",
        ["Blom", "RITA BLOM"],
        ["Mayor"],
    )
    assert (name.kind, name.documents, name.mentions) == ("person", 2, 3)


def test_an_entity_has_its_kind_and_its_titles(shipped):
    drs = shipped("en-small").parse("Dr. Lind, the mayor, sold a boat to a company in Leeds.")
    found = {each.phrase: (each.kind, each.titles) for each in drs.entities()}
    assert found["Dr. Lind"] == ("person", ("Dr.", "the mayor"))
    assert (found["a boat"], found["Leeds"]) == (("other", ()), ("place", ()))
    assert found["a company"][0] == "organisation"


def test_no_part_of_an_address_is_a_person(shipped):
    drs = shipped("en").parse("Amazon.com hired Jane Smith <janesmith@example.com>")
    kinds = {each.name: each.kind for each in drs.entities() if each.name and each.kind != "other"}
    assert kinds == {"Jane Smith": "person", "Amazon.com": "organisation"}

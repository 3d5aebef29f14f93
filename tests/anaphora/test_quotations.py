"""Who "I" and "you" are within a quotation. The parses are model-labelled."""

import pytest
from examples import anchored as parse
from examples import said
from resolving import he, linked, resolved, thing, verb


def names(drs):
    return {
        event.word: [each[0].name or each[0].phrase for each in event.participants.values()]
        for event in drs.events()
    }


def telling(text, more=""):
    return parse(
        text,
        f"""I: b1 Agent e "speaker" | see: {thing("b1", "e", "see", sense="v.01")}
        | you: b1 Theme e "hearer" | Tom: {he("b3", "x", "b2")}; b3 Name x "tom"
        | told: {verb("b2", "f", "tell", "x")}; b2 Recipient f y; b2 ATTRIBUTION b1
        | Bo: {he("b4", "y", "b2")}; b4 Name y "bo" {more}""",
    )


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’"])  # noqa: RUF001
def test_they_are_who_speaks_and_who_is_told(marks):
    drs = resolved(telling(f"{marks[0]}I see you,{marks[1]} Tom told Bo."))
    assert linked(drs) == [("I", "Tom"), ("you", "Bo")] and names(drs)["see"] == ["Tom", "Bo"]
    assert [each.end for each in drs.entities()[0].mentions] == [2, 16]


def test_in_sbn_too():
    drs = said(
        'Tom said: "I sing."',
        "Tom: NAME | said: say.v.01 Proposition >1 Agent -1 | -: CONTINUATION <0 |"
        "I: person.n.01 EQU speaker | sing: sing.v.01 Agent -1",
    )
    assert "speaker" not in str(drs := resolved(drs)) and names(drs)["sing"] == ["Tom"]


def test_it_takes_quotation_marks():
    assert resolved(drs := telling("I see you, Tom told Bo.")).clauses == drs.clauses


@pytest.mark.parametrize(("gap", "singer"), [(" ", "Tom"), ("\n\n", "I")])
def test_a_speaker_goes_on_within_a_paragraph(gap, singer):
    more = f"""| -: b2 CONTINUATION b5 | I: b5 Agent g "speaker"
        | sing: {thing("b5", "g", "sing", sense="v.01")}"""
    drs = resolved(telling(f'"I see you," Tom told Bo.{gap}"I sing."', more=more))
    assert names(drs)["sing"] == [singer]

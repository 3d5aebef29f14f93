"""Who said what. The expected values are model-labelled."""

import csv
from random import Random

import pytest


@pytest.fixture(params=["clauses", "sbn"])
def parse(request, shipped):
    return shipped("en-small", notation=request.param).parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '"It is dead. Nobody wants it," Marsh said.',
            ["Marsh|said|It is dead. Nobody wants it|1"],
        ),
        ('"The ferry," Rolf said, "left."', ["Rolf|said|The ferry|1", "Rolf|said|left.|1"]),
        ('"We lost," Al said. "We will close."', ["Al|said|We lost|1", "Al|said|We will close.|1"]),
        ('Lee said: "We won.\n\n"We will win."', ['Lee|said|We won.\n\n"We will win.|1']),
        ('"No," Tom said.', ["Tom|said|No|1"]),
        ('Ann said that it was "a mess."', ['Ann|said|it was "a mess."|0']),
        ("Exports fell, according to the office.", ["the office|according to|Exports fell|0"]),
        ("Ann told reporters that Bo said he left.", ["Ann|told|Bo said he left|0"]),
        ("Tom and Ann said they left.", ["Tom and Ann|said|they left|0"]),
        ('"We lost the contract."', ["None|None|We lost the contract.|1"]),
        ("Ann did not say that Tom left.", []),
        ('Ann never said, "Tom left."', []),
        ("Ann might say that Tom left.", []),
        ("Ann denied that Tom left.", []),
        ("Ann thinks that Tom left.", []),
        ('Tom sang "Hello," which Ann liked.', []),
    ],
)
def test_quotes(text, expected, parse):
    quotes = parse(text).quotes()
    found = [f"{q.speaker and q.speaker.phrase}|{q.cue}|{q.text}|{q.direct:d}" for q in quotes]
    assert found == expected


def test_quotes_are_verbatim_and_do_not_overlap(parse):
    random = Random(1)
    parts = ['"', "“", "”", "'", "Ann said", ",", "that", "we won", ".", "\n\n", "according to Bo"]
    texts = [" ".join(random.choices(parts, k=12)).replace('" ', '"') for _ in range(60)]
    quotes = [(drs.text, drs.quotes()) for drs in parse(texts)]
    assert sum(len(found) for _, found in quotes) > 20
    for text, found in quotes:
        assert all(each.text and text[each.start : each.end] == each.text for each in found)
        assert all(one.end <= other.start for one, other in zip(found, found[1:], strict=False))


def test_the_table_cuts_each_quote_from_its_cell(cli, tmp_path):
    cell = "Tom left. Ann Lind didn&#39;t. She said Bo won."
    (tmp_path / "a.csv").write_text(f"id,text\na1,{cell}\n")
    output = cli("parse", tmp_path / "a.csv", "--keep", "id", "--format", "quotes")[1]
    (row,) = csv.DictReader(output.splitlines())
    assert cell[int(row["start"]) : int(row["end"])] == row["text"] == "Bo won"
    assert (row["name"], row["cue"], row["direct"], row["id"]) == (
        "Ann Lind",
        "said",
        "False",
        "a1",
    )

"""The parses here are model-labelled."""

import csv
import io
import random
from dataclasses import asdict

import pandas
import pytest
from examples import DEV_FILES, random_well_formed, said, sbn

from fairseq_drs import convert, load, render
from fairseq_drs.corpus.value import PLACEHOLDERS

SALE = said(
    "The old farmer sold Tom three red cars in Rome in 2019.",
    "old: old.a.01 AttributeOf +1 | farmer: person.n.01 Role +1; farmer.n.01 |"
    "sold: sell.v.01 Agent -2 Time +1 Recipient +2 Theme +5 Location +6 Time +7; PAST |"
    "Tom: NAME | three: quantity.n.01 EQU 3 | red: red.a.01 ColourOf +1 |"
    'cars: car.n.01 Quantity -2 | Rome: city.n.01 Name "Rome" | 2019: time.n.08 YearOfCentury 2019',
)
RAIN = "rain.v.01 Time +1 time.n.08 EQU now"
TOM = 'male.n.02 Name "Tom"'


def attitude(verb):
    return f"{TOM} {verb} Proposition >1 Agent -1 Time +1 time.n.08 EQU now CONTINUATION <0 {RAIN}"


def test_an_event_has_its_circumstances_and_whole_phrases():
    (event,) = SALE.events()
    assert (event.word, event.concept, event.status) == ("sold", "sell.v.01", "asserted")
    assert (event.tense, event.time, event.place) == ("past", "2019", "Rome")
    phrases = {role: [each.phrase for each in found] for role, found in event.participants.items()}
    assert phrases == {
        "Agent": ["The old farmer"],
        "Recipient": ["Tom"],
        "Theme": ["three red cars"],
    }


def test_an_entity_has_its_role_noun_name_and_quantity():
    found = [(each.concept, each.name, each.quantity) for each in SALE.entities()]
    assert found == [
        ("farmer.n.01", None, None),
        ("male.n.02", "Tom", None),
        ("car.n.01", None, "3"),
        ("city.n.01", "Rome", None),
    ]


def test_an_anaphor_is_one_more_mention():
    drs = said(
        "A man came. He sang.",
        "man: man.n.01 | came: come.v.01 Theme -1 | -: CONTINUATION <1 | He: male.n.02 ANA -2 |"
        "sang: sing.v.01 Agent -1",
    )
    (man,) = drs.entities()
    assert man.mentions == (("A man", 0, 5), ("He", 12, 14))
    assert drs.events()[1].participants == {"Agent": (man,)}


def test_a_group_gives_its_members():
    drs = sbn(f'{TOM} entity.n.01 Sub -1 Sub +1 female.n.02 Name "Ann" sing.v.01 Agent -2')
    assert [each.name for each in drs.events()[0].participants["Agent"]] == ["Tom", "Ann"]
    assert len(drs.entities()) == 2


@pytest.mark.parametrize(
    ("text", "status", "source"),
    [
        (RAIN, "asserted", None),
        (f"NEGATION <1 {RAIN}", "negated", None),
        (f"POSSIBILITY <1 {RAIN}", "possible", None),
        (f"NECESSITY <1 {RAIN}", "necessary", None),
        (f"snow.v.01 CONSEQUENCE <1 {RAIN}", "conditional", None),
        (f"NEGATION <1 snow.v.01 NEGATION <1 {RAIN}", "conditional", None),
        ("rain.v.01 Location +1 location.n.01 EQU ?", "questioned", None),
        (attitude("say.v.01"), "reported", "Tom"),
        (attitude("know.v.01"), "asserted", "Tom"),
    ],
)
@pytest.mark.parametrize("notation", ["sbn", "clauses"])
def test_statuses(text, status, source, notation):
    event = next(e for e in convert(sbn(text), notation).events() if e.concept == "rain.v.01")
    assert (event.status, event.source) == (status, source)


def test_a_question_mark_makes_a_question():
    drs = said("It rains. Does it snow?", "rains: rain.v.01 | -: CONTINUATION <1 | snow: snow.v.01")
    assert [each.status for each in drs.events()] == ["asserted", "questioned"]


def test_events_and_entities_go_into_pandas():
    assert list(pandas.DataFrame(SALE.events())["concept"]) == ["sell.v.01"]
    assert list(pandas.DataFrame(SALE.entities())["phrase"])[:2] == ["The old farmer", "Tom"]
    table = pandas.read_csv(io.StringIO(render(SALE, "events")), dtype=str)
    assert list(table["role"]) == [row["role"] for row in SALE.events()[0].rows()]
    assert set(table["status"]) == {"asserted"} and "three red cars" in list(table["phrase"])


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-2+3", "@sum"])
def test_a_cell_never_starts_a_formula(name):
    rows = csv.reader(
        io.StringIO(render(sbn(f'dog.n.01 Name "{name}" run.v.01 Agent -1'), "events"))
    )
    cells = [cell for row in rows for cell in row]
    assert any(name in cell.lower() for cell in cells)
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_the_placeholder_says_nothing():
    assert all(each.events() == each.entities() == [] for each in PLACEHOLDERS.values())


def assert_consistent(drs):
    entities = drs.entities()
    assert len({each.id for each in entities}) == len(entities)
    for event in drs.events():
        assert asdict(event)["status"] and len(event.rows()) >= len(event.participants)
    assert render(drs, "box", plain=True) and render(drs, "penman")


def test_any_well_formed_drs_has_events():
    for drs in random_well_formed(random.Random(7), 150):
        assert_consistent(drs)


@pytest.mark.parametrize("path", DEV_FILES[:4], ids=lambda path: path.parents[2].name)
def test_gold_drss_have_events(path, shared):
    drss = load(path)[::5]
    for drs in drss:
        assert_consistent(drs)
    assert sum(bool(drs.events()) for drs in drss) > 0.8 * len(drss)

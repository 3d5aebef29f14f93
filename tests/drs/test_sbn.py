import json
import random

import pytest
from examples import OTTER, SHARED, sbn

from fairseq_drs import Drs, check, dumps, load, loads, score
from fairseq_drs.corpus.layouts import LAYOUTS
from fairseq_drs.drs.sbn import items
from fairseq_drs.drs.sbn.tokens import constant

SPLIT = f"p00/d0001\nBo Lind did not hum. \n{OTTER}\n\np00/d0002\nA cat.\ncat.n.01\n\n"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "saved",
    [str, lambda t: "\ufeff" + t.replace("\n", "\r\n"), str.rstrip, lambda t: f"{t}\n\n\n"],
)
def test_each_layout_reads_the_same_however_it_was_saved(layout, saved, tmp_path):
    (tmp_path / "file").write_text(saved(dumps(loads(SPLIT), layout)), newline="")
    assert list(map(str, load(tmp_path / "file"))) == [OTTER, "cat.n.01"]


def test_a_table_that_a_spreadsheet_saved():
    (drs,) = loads('"Hi, ""Bo""."\t"otter.n.01 Name ""Bo"""\n')
    assert (drs.text, str(drs)) == ('Hi, "Bo".', 'otter.n.01 Name "Bo"')


def test_an_empty_line_is_an_ill_formed_prediction(cli, tmp_path):
    (tmp_path / "gold").write_text(SPLIT)
    (tmp_path / "predicted").write_text("\ncat.n.01\n")
    result = json.loads(cli("score", tmp_path / "predicted", tmp_path / "gold", "--json")[1])
    assert (result["f1"], result["ill_formed"], result["release"]) == (50, [1], "5.1.0")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("cat.n.01 Agnet +1 dog.n.01", "Did you mean 'Agent'"),
        ("cat.n.01 Agent", "needs an argument"),
        ("cat.n.01 Value -40", "points to no concept"),
        ("cat.n.01 Agent +1 dog.n.01 Theme -1", "cycle"),
        ('cat.n.01 Name "Bo', "no closing quote"),
        ("cat.n.01 EQU >1 NEGATION <1 dog.n.01", "cannot take a box"),
    ],
)
def test_faults_are_named(text, reason):
    (problem,) = check(loads(text))
    assert reason in problem.reason and problem.line == 1


def test_only_the_corrected_score_reads_a_whole_name(cli, tmp_path):
    (tmp_path / "gold").write_text(OTTER)
    (tmp_path / "predicted").write_text(OTTER.replace("Lind", "Berg"))
    files = tmp_path / "predicted", tmp_path / "gold"
    usual, corrected = (
        json.loads(cli("score", *files, "--json", *f)[1]) for f in ([], ["--corrected"])
    )
    assert usual["f1"] == 100 > corrected["f1"] and usual["signature"] != corrected["signature"]


def test_counter_refuses_sbn_and_the_report_takes_it(cli, tmp_path):
    (gold := tmp_path / "gold").write_text(SPLIT)
    (predicted := tmp_path / "predicted").write_text(f"{OTTER.replace('Agent', 'Theme')}\n\n")
    status, _, message = cli("counter", "-f1", gold, "-f2", gold)
    assert status == 2 and "fairseq-drs score" in message
    assert cli("report", gold, predicted, "-o", tmp_path / "page.html")[0] == 0
    page = (tmp_path / "page.html").read_text()
    assert "Theme(e1, x1)" in page and 'fill="#d9f5df"' in page


def test_any_text_is_one_constant():
    draw = random.Random(0)
    pieces = ["a", "+1", "-", "<1", '"', "%", "cat.n.01", "NEGATION", " ", " ", "196X", "?"]
    for _ in range(500):
        value = "".join(draw.choices(pieces, k=draw.randint(0, 5)))
        drs = sbn(f"cat.n.01 Name {constant(value, draw.random() < 0.5)} dog.n.01")
        read = items.read(drs.clauses)
        assert not read.faults and len(read.nodes) == 3, value
        assert [type(role.target) for role in read.roles] == [str], value


def test_official_sets_survive_reading_and_writing(shared):
    for path in (SHARED / "pmb/pmb-5.1.0").rglob("*.sbn"):
        drss = load(path)
        faulty = {problem.document for problem in check(drss)}
        drss = [drs for number, drs in enumerate(drss, 1) if number not in faulty]
        assert all(loads(dumps(drss, layout)) == drss for layout in LAYOUTS)
        rebuilt = [Drs(items.write(items.read(drs.clauses)), notation="sbn") for drs in drss[:300]]
        assert score(rebuilt, drss[:300], corrected=True).f1 == 100

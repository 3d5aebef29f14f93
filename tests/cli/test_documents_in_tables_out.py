import csv
import io
import json
import os
import pty
import subprocess
import sys
import unicodedata
from random import Random

import pytest
from examples import ROOT

import fairseq_drs

ARTICLES = [ROOT / "docs/articles.csv", "--text-field", "body", "--keep", "id", "date"]
OLD_COLUMNS = "document event word concept status source tense time place role phrase entity"
OLD_COLUMNS += " entity_concept name quantity"


@pytest.fixture
def table(cli):
    def run(*arguments, format="events"):
        status, output, message = cli("parse", *arguments, "--format", format)
        assert (status, message) == (0, "")
        return list(csv.DictReader(io.StringIO(output)))

    return run


def test_the_events_of_articles(table):
    rows = table(*ARTICLES, "--date-field", "date")
    new = "start end sentence confidence date number unit negated kind id document_date"
    assert list(rows[0]) == f"{OLD_COLUMNS} {new}".split()
    paid = next(row for row in rows if row["unit"])
    assert (paid["word"], paid["number"], paid["unit"]) == ("paid", "3500000", "dollar")
    assert paid["sentence"].startswith("She paid") and 0 < float(paid["confidence"]) <= 1
    assert (rows[0]["id"], rows[0]["date"], rows[0]["document_date"]) == (
        "a1",
        "2019-05-03",
        "2019-05-06",
    )
    assert "Storm hits Leeds" in {row["sentence"] for row in rows}
    assert {row["date"] for row in table(*ARTICLES)} == {"", "1998-05"}
    assert table(*ARTICLES, "--date", "2020-01-01")[0]["date"] == "2019-12-27"


def test_the_entities_of_articles(table):
    anna, *_ = rows = table(*ARTICLES, format="entities")
    assert (anna["name"], anna["mentions"], anna["id"]) == ("Anna Lind", "Anna Lind | She", "a1")
    assert anna["offsets"] == "[0...9] | [37...40]"
    assert len({(row["document"], row["offsets"]) for row in rows}) == len(rows)


@pytest.mark.parametrize("format", ["events", "entities"])
@pytest.mark.parametrize("flags", [[], ["--sentences"], ["--paragraphs"]])
def test_python_and_saved_json_give_the_same_rows(format, flags, table, cli, shipped, tmp_path):
    rows = table(*ARTICLES, "--date-field", "date", *flags, format=format)
    options = {"text_field": "body", "keep": ["id", "date"], "date_field": "date"}
    documents = fairseq_drs.read(ARTICLES[0], **options)
    parses = shipped("en-small").stream(documents, **{flag[2:]: True for flag in flags})
    own = fairseq_drs.rows(parses, format)
    assert [{k: "" if v is None else str(v) for k, v in row.items()} for row in own] == rows
    cli("parse", *ARTICLES, "--date-field", "date", *flags, "--json", "-o", tmp_path / "saved")
    assert json.loads((tmp_path / "saved").read_text().splitlines()[0])["id"] == "a1"
    again = list(csv.DictReader(io.StringIO(cli("convert", tmp_path / "saved", "--to", format)[1])))
    assert [row | {"confidence": 0} for row in again] == [row | {"confidence": 0} for row in rows]


@pytest.mark.parametrize("flags", [[], ["--sentences"], ["--paragraphs", "--sentences"]])
def test_offsets_cut_the_word_from_the_cell(flags, table, tmp_path):
    random = Random(1)
    parts = [
        "Zoe\u0308 sang.",
        "The ﬁrm didn’t pay 😀.",
        "Tom saute\u0301ed it.",
        "\u1112\u1161 won.",
    ]
    gaps = [" ", "\r\n", "\n\n", " " * 30, "\u200b ", " \x1b[32m", "\t"]
    texts = ["".join(random.choice(gaps) + random.choice(parts) for _ in "abc") for _ in range(12)]
    with open(tmp_path / "a.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    rows = table(tmp_path / "a.csv", "--keep", "id", *flags)
    assert len(rows) > 30
    for row in rows:
        cut = texts[int(row["id"])][int(row["start"]) : int(row["end"])]
        assert unicodedata.normalize("NFC", cut) == row["word"]


@pytest.mark.parametrize("mark", ["&#39;", "&#x27;", "&rsquo;", "&amp;#39;"])
def test_a_character_reference_is_read_as_its_character(mark, table, tmp_path):
    cell = f"Tom didn{mark}t sell the R&D of AT&amp;T."
    (tmp_path / "a.csv").write_text(f"text\n{cell}\n")
    (tmp_path / "a.txt").write_text(cell)
    for row in table(tmp_path / "a.txt") + (rows := table(tmp_path / "a.csv")):
        assert (row["status"], cell[int(row["start"]) : int(row["end"])]) == ("negated", "sell")
    assert rows[0]["sentence"].endswith("t sell the R&D of AT&T.")


@pytest.mark.parametrize("format", ["html", "events", "entities", "json", "clauses"])
def test_an_output_in_the_folder_is_not_read_the_next_time(format, cli, tmp_path):
    (tmp_path / "a.txt").write_text("Tom sang.")
    suffix = {"html": "html", "json": "jsonl", "clauses": "txt"}.get(format, "csv")
    output, written = tmp_path / f"out.{suffix}", []
    for _ in range(2):
        assert cli("parse", tmp_path, "--format", format, "-o", output) == (0, "", "")
        written.append(output.read_text())
    assert written[0] == written[1]


def test_i_is_the_speaker_of_the_turn(table, cli, tmp_path):
    (path := tmp_path / "talk").write_text("Anna Lind: I sang.\nTom: She helped me.\n" * 2)
    rows = table(path, "--transcript")
    assert {(row["word"], row["name"], row["speaker"]) for row in rows if row["name"]} == {
        ("sang", "Anna Lind", "Anna Lind"),
        ("helped", "Tom", "Tom"),
    }
    assert "Give --transcript" in cli("parse", path)[2]


def test_each_row_names_its_file_and_jobs_change_nothing(table, cli, tmp_path):
    (tmp_path / "a.md").write_text("# Tom sang\nAnn left.")
    (tmp_path / "b.txt").write_text("A dog barked.")
    rows = table(tmp_path)
    assert [(os.path.basename(row["file"]), row["sentence"]) for row in rows] == [
        ("a.md", "Tom sang"),
        ("a.md", "Ann left."),
        ("b.txt", "A dog barked."),
    ]
    assert table(tmp_path / "a.md", tmp_path / "b.txt", "--jobs", 2) == rows
    assert "one of the inputs" in cli("parse", tmp_path, "-o", tmp_path / "b.txt")[2]


def test_a_bad_record_sets_the_status_and_fields_stay_text(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("=id,line,text\n=1+1,-5,Tom sang.\n2,x,\n")
    status, output, message = cli("parse", path, "--keep", "=id", "line", "--format", "events")
    assert status == 1 and f"{path}:3: " in message
    assert [line.split(",")[-2:] for line in output.splitlines()] == [
        ["'=id", "line"],
        ["'=1+1", "-5"],
    ]
    written = json.loads(cli("parse", path, "--keep", "line", "--json")[1])
    assert (written["line"], written["document_line"]) == (2, "-5")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--keep", "id"], "only tables"), (["--date", "soon"], "not a whole date"), (["x"], "x: ")],
)
def test_flags_that_cannot_work_are_refused(arguments, cause, cli):
    status, _, message = cli("parse", ROOT / "LICENSE", *arguments)
    assert status == 2 and cause in message


def test_a_terminal_shows_progress(tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "fairseq_drs", "parse", *ARTICLES, "-o", tmp_path / "out"]
    subprocess.run(command, stderr=theirs, check=True, env={**os.environ, "TQDM_NROWS": "9"})
    assert b"documents" in os.read(ours, 4000)

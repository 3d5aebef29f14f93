"""A corpus as one database, which a later run completes."""

import csv
import io
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest
from examples import ROOT

import fairseq_drs

ARTICLES = {
    "a1": 'Mayor Rita Blom of Leeds opened a bridge. "It is safe," Blom said.',
    "a2": "Blom did not visit the school. Exports fell.",
    "a3": "Tom Berg was arrested by the police.",
}
TABLES = ("documents", "sentences", "events", "entities", "quotes", "names")


def ask(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def whole(path):
    assert ask(path, "PRAGMA integrity_check") == [("ok",)]
    assert not ask(path, "PRAGMA foreign_key_check")
    return {table: ask(path, f"SELECT * FROM {table}") for table in TABLES}


@pytest.fixture
def store(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(articles, *flags, output="a.db"):
        with open("a.csv", "w", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *articles])
        return cli("parse", "a.csv", "--keep", "id", "--format", "sqlite", "-o", output, *flags)

    return run


@pytest.mark.parametrize("flags", [[], ["--sentences"]])
@pytest.mark.parametrize("table", ["events", "entities", "quotes"])
def test_a_table_has_the_rows_of_its_csv(table, flags, store, cli):
    assert store(ARTICLES.items(), *flags) == (0, "", "")
    header, *rows = csv.reader(io.StringIO(cli("parse", "a.csv", "--format", table, *flags)[1]))
    columns = ", ".join(f'"{name}"' for name in header[1:])
    truths = {"True": "1", "False": "0"}
    stored = [
        ["" if cell is None else str(cell) for cell in row]
        for row in ask("a.db", f"SELECT {columns} FROM {table}")
    ]
    assert rows and stored == [[truths.get(cell, cell) for cell in row[1:]] for row in rows]


def test_names_events_and_sentences_can_be_asked_for(store):
    store(ARTICLES.items())
    assert ask("a.db", "SELECT name, kind, spellings, titles, documents FROM names") == [
        ("Rita Blom", "person", "Blom", "Mayor", 2),
        ("Leeds", "place", None, None, 1),
        ("Tom Berg", "person", None, None, 1),
    ]
    found = ask("a.db", "SELECT what, who, whom, status, source FROM who_did_what")
    assert {
        ("safe", "a bridge", None, "reported", "Rita Blom"),
        ("visit", "Rita Blom", "the school", "negated", None),
        ("fell", "Exports", None, "asserted", None),
        ("arrested", "the police", "Tom Berg", "asserted", None),
    } <= set(found)
    assert ask("a.db", "SELECT * FROM sentences_fts('export*')") == [("Exports fell.",)]


def test_only_what_is_missing_or_changed_is_parsed(store):
    store(ARTICLES.items())
    changed = {"a0": "Jan Blom sang.", **ARTICLES, "a3": "Tom Berg was freed."}
    assert "2 added, 2 unchanged, 1 outdated" in store(changed.items())[2]
    assert "0 added, 4 unchanged, 0 outdated" in store(changed.items())[2]
    found = ask("a.db", "SELECT id, text FROM documents ORDER BY line")
    assert found == list(changed.items()) and whole("a.db")
    assert not ask("a.db", "SELECT * FROM sentences_fts('arrested')")
    # With a second Blom in the corpus, the one of a2 could be either.
    assert ask("a.db", "SELECT documents FROM names WHERE name LIKE '%Blom'") == [(1,)] * 3


def test_a_file_with_other_articles_removes_none_and_equal_ones_both_stand(store):
    store(ARTICLES.items())
    store([("b1", "Ann sang.")] * 2)
    assert ask("a.db", "SELECT count(*) FROM documents") == [(5,)]


@pytest.mark.parametrize(
    "flags",
    [["--no-anaphora"], ["--sentences"], ["--model", ROOT / "tests/formats/2/folders/light"]],
)
def test_other_settings_are_refused(flags, store):
    store(ARTICLES.items())
    before = whole("a.db")
    status, _, message = store(ARTICLES.items(), *flags)
    assert status == 2 and "name a new file" in message and whole("a.db") == before


def test_another_file_is_left_as_it_is(store, tmp_path):
    (tmp_path / "notes").write_text("Some notes of mine, which are no database.")
    ask("theirs.db", "CREATE TABLE theirs (a)")
    store([], output="later.db")
    ask("later.db", "PRAGMA user_version = 99")
    for name, cause in (("notes", "another"), ("theirs.db", "another"), ("later.db", "newer")):
        before = (tmp_path / name).read_bytes()
        status, _, message = store(ARTICLES.items(), output=name)
        assert status == 2 and cause in message and (tmp_path / name).read_bytes() == before
    assert "--output" in store([], output="-")[2]


def test_python_and_jobs_give_the_same(store, shipped):
    store(ARTICLES.items())
    store(ARTICLES.items(), "--jobs", 2, output="b.db")
    for path, counts in (("c.db", (3, 0, 0)), ("b.db", (0, 3, 0))):
        assert shipped("en-small").store(fairseq_drs.read("a.csv", keep="id"), path) == counts
    assert whole("a.db") == whole("b.db") == whole("c.db")


def test_any_field_can_be_kept(shipped, tmp_path):
    fields = {"Text": "x", 'a"); DROP TABLE names; --': [1], "n": 10**30, "N": 2}
    shipped("en-small").store([fairseq_drs.Document("Tom sang.", fields)], path := tmp_path / "a")
    assert ask(path, "SELECT * FROM documents")[0][-4:] == ("x", "[1]", str(10**30), 2)


def many(random):
    names = ["Rita Blom", "Blom", "Jan Berg", "Berg"]
    return [(n % 20, f"{random.choice(names)} sold {n % 3} cars. Ann said so.") for n in range(24)]


# The command, which kills itself after as many of SQLite's own steps as its first argument says.
MORTAL = """
import os, signal, sys
from fairseq_drs.cli import main, parse
start, steps, parse.CHUNK_TEXTS = parse.Database.__init__, iter(range(int(sys.argv[1]))), 5
def mortal(self, connection, *arguments):
    step = lambda: next(steps, None) is None and os.kill(os.getpid(), signal.SIGKILL)
    connection.set_progress_handler(step, 1)
    start(self, connection, *arguments)
parse.Database.__init__ = mortal
main.main(sys.argv[2:])
"""
COMMAND = "parse a.csv --keep id --format sqlite -o a.db".split()


@pytest.mark.parametrize("flags", [[], ["--sentences"]])
def test_runs_that_are_killed_at_random_end_as_an_unbroken_one(flags, store):
    random = Random(1)
    store(articles := many(random), *flags, output="unbroken.db")
    counts = set()
    for steps in sorted(random.sample(range(1, 12_000), 6)):
        killed = subprocess.call([sys.executable, "-c", MORTAL, str(steps), *COMMAND, *flags])
        if killed and ask("a.db", "SELECT * FROM sqlite_master"):
            counts.add(count := len(whole("a.db")["documents"]))
            assert len(whole("a.db")["sentences"]) == 2 * count
    assert store(articles, *flags)[0] == 0
    assert len(counts) > 2 and whole("a.db") == whole("unbroken.db")


def test_a_full_disk_loses_nothing(store):
    articles = [(n, f"Tom sold {n} cars.") for n in range(300)]
    store(articles, output="unbroken.db")
    most = os.path.getsize("unbroken.db") - 4096
    done = subprocess.run(
        [sys.executable, "-m", "fairseq_drs", *COMMAND],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
    )
    assert done.returncode == 2 and "a.db: cannot write it" in done.stderr
    assert "256 unchanged" in store(articles)[2] and whole("a.db") == whole("unbroken.db")


def test_a_database_of_format_4_opens_and_takes_more(tmp_path):
    path = shutil.copy(ROOT / "tests/formats/4/corpus.db", tmp_path)
    parser = fairseq_drs.Parser.load(ROOT / "tests/formats/2/folders/light")
    before = whole(path)["events"]
    assert parser.store(["Tom sang.", "He laughed.", "A dog barked."], path) == (1, 2, 0)
    assert before and whole(path)["events"][: len(before)] == before

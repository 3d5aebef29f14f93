import doctest
import os
import re
import subprocess
import sys

import pytest
from commands import process
from examples import ROOT

from fairseq_drs import Document, entails, loads, render

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("fairseq_drs/*/*/*.md")]
PAGES.append(ROOT / "CHANGELOG.md")
# Commands that need no file of the reader's, each with the output that is shown.
QUICK = r"^\$ ((?:echo .*\| )fairseq-drs .*|fairseq-drs entails \".*)\n((?:(?!\$|```).*\n)*)"
EXAMPLES = {
    command: shown
    for page in PAGES
    for command, shown in re.findall(QUICK, page.read_text("utf-8"), re.MULTILINE)
}


def test_the_python_examples_run(shipped, monkeypatch):
    monkeypatch.chdir(ROOT)
    shipped("en-small"), shipped("multilingual")
    for page in ("README.md", "docs/python.md", "docs/events.md", "docs/documents.md"):
        result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
        assert result.attempted > 0 and result.failed == 0


@pytest.mark.parametrize("command", EXAMPLES)
def test_the_quick_commands_print_what_is_shown(command, shipped):
    shipped("multilingual" if "--lang" in command else "en-small")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    options = {"env": {**os.environ, "PATH": path}, "capture_output": True, "encoding": "utf-8"}
    output = subprocess.run(command, shell=True, check=True, **options).stdout.strip()
    assert output == EXAMPLES[command].strip()


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https)([^)#]*)#?([^)]*)\)", page.read_text()):
            text = (page.parent / file if file else page).read_text(errors="replace")
            titles = re.findall("#+ (.*)", text.replace("`", ""))
            headings = [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
            assert not anchor or anchor in headings, (page.name, file, anchor)


def test_the_example_for_dask_runs_on_a_local_cluster(shipped, tmp_path):
    texts = ["A dog barked.", "Tom is not asleep.", "It is raining."]
    (example,) = re.findall(
        r"python\n(import dask.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL
    )
    (tmp_path / "example.py").write_text(example)
    (tmp_path / "corpus.txt").write_text("\n".join(texts))
    expected = [str(each) for each in shipped("en-small").parse(texts)]
    done = process("python", "example.py", cwd=tmp_path)
    assert [str(each) for each in loads(done.stdout)] == expected, done.stderr


def cells(page, heading):
    """The rows of the first table under a heading of the manual."""
    section = (ROOT / "docs" / page).read_text("utf-8").split(f"## {heading}\n")[1]
    table = re.search(r"(?:^\|.*\n)+", section, re.MULTILINE)[0].splitlines()[2:]
    return [[cell.strip(" `") for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in table]


def test_the_table_of_statuses_is_true(shipped):
    for status, examples in cells("events.md", "Status"):
        for example in re.findall(r'"(.*?)"', examples):
            events = shipped("en-small").parse(example.replace("**", "")).events()
            for word in re.findall(r"\*\*(\w+)\*\*", example):
                assert [each.status for each in events if each.word == word] == [status], example


def test_the_table_of_amounts_is_true(shipped):
    for words, quantity, number in cells("events.md", "Amounts"):
        entities = shipped("en-small").parse(f"The firm lost {words[1:-1]}.").entities()
        assert (quantity, float(number) if number else None) in [
            (each.quantity, each.number) for each in entities
        ]


@pytest.mark.parametrize(("text", "date", "why"), cells("events.md", "Dates"))
def test_the_table_of_dates_is_true(text, date, why, shipped):
    events = shipped("en-small").parse(Document(text.replace("**", ""), date="2019-05-06")).events()
    assert [each.date or "" for each in events if f"**{each.word}**" in text] == [date]


@pytest.mark.parametrize("row", cells("logic.md", "The translation"), ids=lambda row: row[0])
def test_the_table_of_formulas_is_true(row, shipped):
    drs = shipped("en-small").parse(row[0])
    assert row[1] in str(drs) and row[2].replace("\\", "") in render(drs, "fol")


@pytest.mark.parametrize(
    "row", cells("logic.md", "Rewriting") + cells("logic.md", "Knowledge"), ids=lambda row: row[1]
)
def test_the_tables_of_verdicts_are_true(row, shipped):
    assert entails(*shipped("en-small").parse(row[1:3])).verdict == row[3]

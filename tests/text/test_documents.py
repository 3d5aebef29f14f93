import json
import textwrap

import pytest

from fairseq_drs import loads
from fairseq_drs.text.lines import paragraph_documents
from fairseq_drs.text.wrapping import WrapWatcher

WRAPPED = "The doctor did not\n  believe me. Tom was car-\nrying a bucket.\n \n\nAnna sleeps.\n"
SENTENCES = ["The doctor did not believe me.", "Tom was carrying a bucket.", "Anna sleeps."]
PLACES = [(1, 0, 2, 13), (2, 14, 3, 15), (6, 0, 6, 12)]


@pytest.mark.parametrize(
    ("language", "lines", "joined"),
    [
        ("en", "car-|rying", "carrying"),
        ("en", "car\xad|rying", "carrying"),
        ("en", "a well-|known man", "a well-known man"),
        ("en", "Anglo-|Saxon", "Anglo-Saxon"),
        ("en", "pre-|and post-war", "pre- and post-war"),
        ("en", "pages 4-|15", "pages 4-15"),
        ("en", "yes -|or no", "yes - or no"),
        ("de", "Kranken-|haus", "Krankenhaus"),
        ("de", "Ein-|und Ausgang", "Ein- und Ausgang"),
        ("de", "EU-|weit", "EU-weit"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(language, lines, joined):
    numbered = enumerate(lines.split("|"), 1)
    [document] = paragraph_documents(numbered, language, None, lambda *doubt: None)
    assert document.text == joined


@pytest.mark.parametrize(
    "given", [WRAPPED, WRAPPED.replace("\n", "\r\n"), WRAPPED.splitlines(True)]
)
def test_python_reads_paragraphs_and_sentences(given, shipped):
    parser = shipped("en-small")
    found = parser.parse(given, paragraphs=True, sentences=True)
    assert [each.text for each in found] == SENTENCES and [each.place for each in found] == PLACES
    assert found == parser.parse(SENTENCES)
    assert list(parser.stream(given, paragraphs=True, sentences=True)) == found
    paragraphs = parser.parse(given, paragraphs=True)
    assert [each.text for each in paragraphs] == [" ".join(SENTENCES[:2]), SENTENCES[2]]


def test_sentences_alone_stay_within_their_text(shipped):
    found = shipped("en-small").parse(["Tom ran. Anna sat", "", "down."], sentences=True)
    assert [(each.text, each.place.line) for each in found] == [
        ("Tom ran.", 1),
        ("Anna sat", 1),
        ("down.", 3),
    ]


def test_the_command_reads_paragraphs_and_sentences(cli, shipped, tmp_path):
    shipped("en-small")
    (path := tmp_path / "wrapped.txt").write_text(WRAPPED, encoding="utf-8-sig", newline="\r\n")
    status, output, messages = cli("parse", path, "--paragraphs", "--sentences", "--json")
    rows = [json.loads(line) for line in output.splitlines()]
    assert (status, messages) == (0, "") and [row["text"] for row in rows] == SENTENCES
    assert [(row["line"], row["start"], row["end_line"], row["end"]) for row in rows] == PLACES
    assert any("NEGATION" in clause for clause in rows[0]["clauses"])
    assert len(loads(cli("parse", path, "--paragraphs")[1])) == 2
    status, output, messages = cli("parse", path)
    assert (status, len(loads(output))) == (0, 4)
    assert messages.count("hint:") == 1 and f"{path}:1" in messages and "--paragraphs" in messages


def test_sentences_lift_the_limit_on_a_line(cli, shipped, tmp_path):
    shipped("en-small")
    (path := tmp_path / "long.txt").write_text(f"Tom sleeps.{' ' * 200_000}Anna sings.\n")
    assert cli("parse", path)[0] == 1
    status, output, _ = cli("parse", path, "--sentences")
    assert (status, len(loads(output))) == (0, 2)


def looks_wrapped(lines):
    watcher = WrapWatcher()
    for number, line in enumerate(lines, 1):
        watcher.see(number, line)
    watcher.judge()
    return watcher.line is not None


def test_only_wrapped_text_gets_the_hint(shared):
    lines = (shared / "corpora/gum/dev.conllu").read_text().splitlines()
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    files = [texts[start : start + 40] for start in range(0, len(texts), 40)]
    assert all(looks_wrapped(textwrap.wrap(" ".join(file), 72)) for file in files)
    assert not any(map(looks_wrapped, files))
    assert not looks_wrapped(["the dog barks", "a cat sleeps", "tom met mary"])

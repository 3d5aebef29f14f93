"""What `parse` makes of the files that people have."""

import csv
import json
import tracemalloc

import pytest
from examples import ROOT, SBN_DEV

from fairseq_drs import Parser, load
from fairseq_drs.text.languages import likeliest_language

TINY = ["--model", ROOT / "tests/formats/2/folders/light"]
SMALL = ["--model", "en-small"]


@pytest.fixture
def parse(cli, tmp_path):
    def run(content, *flags):
        (tmp_path / "text").write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("parse", tmp_path / "text", *flags)

    return run


@pytest.mark.parametrize("flags", [[], ["--paragraphs"], ["--sentences"]])
def test_a_row_of_events_has_the_line_of_its_json(flags, parse, cli, tmp_path):
    text = "A dog barked.\n\n\nTom sang. Ann left.\n"
    objects = parse(text, *SMALL, "--format", "json", *flags)[1]
    table = parse(text, *SMALL, "--format", "events", *flags)[1]
    rows = list(csv.DictReader(table.splitlines()))
    assert {json.loads(line)["line"] for line in objects.splitlines()} == {1, 4}
    assert [(row["document"], row["word"]) for row in rows] == [
        ("1", "barked"),
        ("4", "sang"),
        ("4", "left"),
    ]
    assert rows[1]["event"] != rows[2]["event"] and rows[1]["entity"] != rows[2]["entity"]
    (tmp_path / "parses").write_text(objects)
    assert cli("convert", tmp_path / "parses", "--to", "events")[1] == table


@pytest.mark.parametrize(("unit", "flags"), [("word ", []), ("a word\n", ["--paragraphs"])])
def test_a_huge_document_is_refused_without_being_held(unit, flags, parse, tmp_path, cli):
    parse("Hi.\n", *TINY)
    (tmp_path / "text").write_text(f"{unit * (4_000_000 if not flags else 150_000)}\n\nHe sang.\n")
    tracemalloc.start()
    status, output, message = cli("parse", tmp_path / "text", *TINY, "--format", "json", *flags)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == 1 and "text:1: " in message and "over the limit" in message
    assert json.loads(output.splitlines()[1])["text"] == "He sang."
    assert peak < 19e6 and len(output) < 1e6


def test_any_other_file_refuses_a_huge_line(cli, tmp_path):
    (tmp_path / "a").write_text("dog.n.01\n" + "cat.n.01 " * 3_400_000)
    status, _, message = cli("check", tmp_path / "a")
    assert status == 2 and "a:2: this line is over the limit" in message


def test_a_nul_is_called_by_its_name(parse):
    status, _, message = parse("Zoë sang.\nTom\0 left.\n", *TINY)
    assert status == 1 and "text:2: this line has a NUL" in message and "not UTF-8" not in message
    for encoding in ("utf-16", "utf-16-le", "cp1252"):
        assert "in the UTF-8 encoding" in parse("Zoë sang.\n".encode(encoding), *TINY)[2]


@pytest.mark.parametrize("blank", ["\u200b", " \u2060\u200e\t", "\xad", "\x1a", "\ufe0f", "\u3164"])
@pytest.mark.parametrize("flags", [[], ["--paragraphs"], ["--sentences"]])
def test_a_line_of_invisible_characters_is_blank(blank, flags, parse):
    found = parse(f"He sang.\n{blank}\nHe left.\n", *TINY, *flags)
    assert found == parse("He sang.\n\nHe left.\n", *TINY, *flags) and found[1].count("%%%") == 2


@pytest.mark.parametrize(
    ("broken", "other"),
    [("re-\nsign", "re-sign"), ("re-\ncovered", "re-covered"), ("co-\nop", "co-op")],
)
def test_a_broken_word_with_two_readings_is_named(broken, other, parse):
    text = f"Hello.\n\nThey will {broken} it.\n"
    assert "text:3: the broken word is read as" in (
        message := parse(text, *TINY, "--paragraphs")[2]
    )
    assert repr(other) in message
    with pytest.warns(UserWarning, match=f"line 3: .*{other}"):
        Parser.load(TINY[1]).parse(text, paragraphs=True)


@pytest.mark.parametrize("broken", ["rain-\ning", "well-\nknown", "re-\nmember", "re\xad\nsign"])
def test_a_broken_word_with_one_reading_is_not(broken, parse):
    assert parse(f"It is {broken} now.\n", *TINY, "--paragraphs")[2] == ""


@pytest.mark.parametrize(
    ("text", "lang"),
    [("Der Hund schläft nicht.", "de"), ("Il cane non dorme.", "it"), ("De hond slaapt.", "nl")],
)
def test_another_language_gets_one_hint(text, lang, parse, cli):
    status, _, message = parse(f"\n{text}\n" * 3, *TINY)
    assert status == 0 and message.count("hint") == 1
    assert "text:2: " in message and f"--lang {lang}" in message
    assert f"--lang {lang}" in cli("entails", text, text, *TINY)[2]


@pytest.mark.parametrize("text", ["Men die.", "Come, man.", "Leonardo da Vinci painted.", "xyzzy"])
def test_english_gets_none(text, parse):
    assert parse(text, *TINY)[2] == ""


@pytest.mark.parametrize("lang", SBN_DEV)
def test_the_language_of_dev_sentences_is_told(lang, shared):
    texts = [each.text for each in load(SBN_DEV[lang])]
    found = [likeliest_language([text], "en") for text in texts]
    assert found.count(lang) / len(found) > (0.995 if lang == "en" else 0.6)
    assert {likeliest_language(texts[n : n + 20], "en") for n in range(0, 400, 20)} == {lang}


def test_a_terminals_colour_codes_are_no_part_of_the_text(cli, tmp_path):
    (tmp_path / "text").write_text("\x1b[01;32m\x1b[KAnna\x1b[0m sleeps.\n")
    output = cli("parse", tmp_path / "text", "--model", "en-small", "--json")[1]
    assert json.loads(output)["text"] == "Anna sleeps."

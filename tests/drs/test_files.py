import io
import unicodedata

import pytest
from examples import TWO, two

from fairseq_drs import Drs, DrsError, dump, dumps, load, loads

SAVED_AS = {
    "crlf": TWO.replace("\n", "\r\n"),
    "cr": TWO.replace("\n", "\r"),
    "bom": "\ufeff" + TWO,
    "files with boms, joined": "\ufeff" + TWO.replace("\n\n%", "\n\n\ufeff%"),
    "tabs": TWO.replace(" ", "\t"),
    "no-break spaces": TWO.replace(" ", "\xa0"),
    "extra blank lines": "\n\n" + TWO.replace("\n\n", "\n \n\t\n\n"),
    "no final newline": TWO.rstrip(),
    "decomposed": unicodedata.normalize("NFD", TWO),
    "indented": TWO.replace("\n", " \n  "),
    "a comment on top": "% my outputs\n\n" + TWO,
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_ordinary_ways_of_saving_give_the_clean_result(text, tmp_path):
    (tmp_path / "f").write_bytes(text.encode())
    assert load(tmp_path / "f") == loads(text) == load(io.StringIO(text, None)) == two()


def test_clauses_lines_and_anchors_are_read():
    first, second = two()
    assert first.clauses[1] == ("b1", "Name", "x1", '"zoë"')
    assert first.anchors[1] == "Zoë [0...3]"
    assert second.lines == (12, 13)


def test_a_percent_sign_inside_a_constant_is_no_comment():
    assert loads('b1 Value x1 "50%" % fifty')[0].clauses == (("b1", "Value", "x1", '"50%"'),)


def test_writing_keeps_comments_and_anchors(tmp_path):
    dump(two(), tmp_path / "f")
    again = load(tmp_path / "f")
    assert [(d, d.comments, d.anchors) for d in again] == [
        (d, d.comments, d.anchors) for d in two()
    ]
    assert dumps(two()[1]) == '%%% A car.\nb1 REF x1\nb1 car "n.01" x1\n\n'


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(DrsError, match="without clauses"):
        dump([*two(), Drs(())], tmp_path / "f")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("f", "old")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TWO.encode("latin-1"), "f:1: this is not UTF-8"),
        (TWO.encode("utf-16"), "f:1: .*if the file is in UTF-16, save it in the UTF-8"),
        (b"b1 REF x1\n".decode().encode("utf-16-le"), "f:1: this line has a NUL.*UTF-16"),
        (b"", "f: the file is empty"),
        (b"% only a comment\n\n", "f: the file is empty"),
        (b"Tom is here.\nSo is Mary, it seems.\n", "f:1: this looks like raw text"),
        (b"Tom is here.\n" * 6000, "f:1: this looks like raw text"),
        (b"\n" + b"b1 REF x1\n" * 200_001, "f:2: this DRS is over the limit of 200,000"),
    ],
    ids=range(8),
)
def test_unusable_files_name_the_cause(content, message, tmp_path):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(DrsError, match=message):
        load(tmp_path / "f")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DrsError, match="absent: cannot read it: No such file"):
        load(tmp_path / "absent")

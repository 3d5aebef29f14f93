"""What `read` makes of tables and JSON, as people save them."""

import csv
import datetime
import io
import json
from random import Random

import pandas
import pytest

from fairseq_drs import Document, DrsError, read

ROWS = [["a1", "Tom sang, and left."], ["a2", 'Zoë said "no";\nAnn wept.']]


@pytest.fixture
def records(tmp_path):
    """Gives each document's line, id and text, and the errors."""

    def run(content, name="a.csv", **options):
        (path := tmp_path / name).write_bytes(content.encode(errors="surrogateescape"))
        errors, options = [], {"text_field": "body", "keep": "id", **options}
        found = list(read(path, on_error=errors.append, **options))
        told = [str(each).removeprefix(f"{path}:") for each in errors]
        return [(each.line, each.fields.get("id"), each.text) for each in found], told

    return run


def saved(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", ["", "\ufeff", "sep=;\n", "Articles, 2019\n,,\n\n"])
@pytest.mark.parametrize("header", [["id", "body"], [" ID", "Body ", "", ""]])
def test_a_table_as_spreadsheets_save_it(delimiter, above, header, records):
    table = [header, ROWS[0], [], ["", ""], header, ROWS[1]]
    found, errors = records(above + saved(table, delimiter=delimiter))
    assert [list(each[1:]) for each in found] == ROWS and not errors
    assert found[0][0] == 2 + above.count("\n")


def test_any_cells_come_back_as_they_were_written(records):
    random = Random(1)
    for _ in range(100):
        marks = [*"ab ,;\t\"'é", "\n", "\r\n", "e\u0301"]
        rows = [[f"n{n}", "x" + "".join(random.choices(marks, k=9))] for n in range(4)]
        style = {"delimiter": random.choice(",;"), "quoting": random.choice((0, 1))}
        found, errors = records(saved([["id", "body"], *rows], **style))
        assert [list(each[1:]) for each in found] == rows and not errors


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('2,"He left', "quote"),
        ('2,"No," he said', "quote"),
        ("2,He left, and wept", "3 cells"),
        ("2", "1 cell"),
        ("2, ", "nothing in 'body'"),
        ("2,Zo\udceb", "not UTF-8"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_go_on(row, cause, records):
    found, errors = records(f'id,body\n1,One.\n{row}\n3,Three.\n4,"Four,\nfive."\n6,Six.\n')
    assert [each[:2] for each in found] == [(2, "1"), (4, "3"), (5, "4"), (7, "6")]
    assert len(errors) == 1 and errors[0].startswith("3: ") and cause in errors[0]


def test_quotes_in_a_table_with_tabs_may_be_the_texts_own(records):
    texts = ['"No," he said.', '"It opens here', "Nothing.", 'and ends there"']
    found, errors = records("id\tbody\n" + "".join(f"1\t{each}\n" for each in texts), "a.tsv")
    assert [each[2] for each in found] == texts and not errors


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "Title\nid;story;date\n1;x;y\n"), ("a.jsonl", '{"id": 1, "story": "", "date": 1}')],
)
def test_a_missing_field_lists_the_fields(name, content, records):
    with pytest.raises(DrsError, match="no field 'body'. The fields are 'id', 'story', 'date'"):
        records(content, name)


def test_two_columns_of_one_name_are_refused(records):
    with pytest.raises(DrsError, match="several fields"):
        records("id,body,body\n1,a,b\n")


def test_json_lines(records):
    lines = ['{"Body": "One."}', "", "{oops", '{"id": [2], "body": "Two."}', '{"body": 3}', "4"]
    found, errors = records("\n".join(lines), "a.jsonl")
    assert found == [(1, None, "One."), (4, [2], "Two.")]
    assert [each.split(":")[0] for each in errors] == ["3", "5", "6"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [lambda items: items, lambda items: {"n": 2, "all": items}])
def test_an_array_of_json(indent, wrap, records):
    items = [{"id": float("nan"), "body": "One."}, 7, {"id": 3, "body": "Three."}]
    found, errors = records(json.dumps(wrap(items), indent=indent), "a.json")
    assert found == [(1, None, "One."), (3, 3, "Three.")] and errors[0].startswith("2: ")


def test_broken_json_is_refused_with_its_line(records):
    with pytest.raises(DrsError, match="a.json:3: this is not JSON"):
        records('\n[{"body": "One."},\n{"body" "Two."}]', "a.json")


@pytest.mark.parametrize("header", ['id,"the\nnote",body', '"the\nid,body\nnote",id,body'])
def test_a_title_may_have_a_line_break(header, records):
    found, errors = records(f"{header}\n1,1,One.\n")
    assert found == [(2 + header.count("\n"), "1", "One.")] and not errors


def test_an_empty_speaker_of_pandas_is_nobody():
    frame = pandas.DataFrame({"text": ["a", "b"], "who": ["Al", pandas.NA]}).convert_dtypes()
    assert [each.speaker for each in read(frame, speaker_field="who")] == ["Al", None]


def test_dictionaries_and_pandas_give_the_same():
    given = [{"body": "One.", "on": "2019-05-03", "who": "Al"}, {"body": "Two.", "on": None}]
    options = {"text_field": "body", "date_field": "on", "speaker_field": "who"}
    frame = pandas.DataFrame(given).assign(on=lambda table: pandas.to_datetime(table["on"]))
    expected = [
        Document("One.", {"speaker": "Al"}, datetime.date(2019, 5, 3), "Al", 1),
        Document("Two.", {"speaker": None}, line=2),
    ]
    assert list(read(given, **options)) == list(read(frame, **options)) == expected


@pytest.mark.parametrize(
    ("written", "order"),
    [
        *((each, None) for each in ("2019-05-03", "2019-05-03T23:10:00Z", "2019/5/3", "20190503")),
        *((each, None) for each in ("3 May 2019", "May 3rd, 2019", "03-May-19", "3.5.2019")),
        ("Fri, 03 May 2019 10:00:00 GMT", None),
        ("3. Mai 2019", None),
        ("20190503T140000Z", None),
        ("19-05-03", "ymd"),
        ("05/03/2019", "mdy"),
        ("3/5/19 9:30 AM", "dmy"),
    ],
)
def test_a_documents_date(written, order):
    (found,) = read([{"text": "a", "on": written}], date_field="on", date_order=order)
    assert found.date == datetime.date(2019, 5, 3)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("05/03/2019", "--date-order"),
        ("19-05-06", "--date-order"),
        ("5/16/65", "century"),
        ("43588", "not a"),
        ("May 2019", "not a"),
        ("2019-02-30", "not"),
    ],
)
def test_a_date_is_not_guessed(written, cause):
    with pytest.warns(UserWarning, match=f":1: .*{cause}"):
        (found,) = read([{"text": "a", "on": written}], date_field="on", date="2020-01-01")
    assert found.date is None

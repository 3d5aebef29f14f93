import csv
import io
import json
import random

import pytest

from fairseq_drs import DrsError
from fairseq_drs.data.pairs import Columns, read_pairs

PAIRS = [("A poodle, old, barks.", "A dog barks."), ('"Go," Tom said; Zoë left.', "Zoë left.")]
HEADERS = {
    "SICK": "pair_ID <sentence_A >sentence_B relatedness_score entailment_judgment",
    "SNLI": "gold_label sentence1_parse sentence2_parse <sentence1 >sentence2 captionID",
    "MNLI": "promptID pairID <premise premise_parse >hypothesis genre label",
    "RTE": "index <sentence1 >sentence2 label",
    "turned": ">Hypothesis id <TEXT",
}


def rows_of(header):
    titles = header.split()
    yield [each.lstrip("<>") for each in titles]
    for premise, hypothesis in PAIRS:
        yield [{"<": premise, ">": hypothesis}.get(each[0], "( 7 )") for each in titles]


def saved(rows, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def run(text, *columns):
        (tmp_path / "pairs").write_text(text, "utf-8", newline="")
        found = read_pairs(str(tmp_path / "pairs"), Columns(*columns))
        return [(each.line, each.fault) if each.fault else each[1:3] for each in found]

    return run


@pytest.mark.parametrize("name", HEADERS)
def test_a_table_is_read_by_its_header(name, read):
    titles, *rows = rows_of(HEADERS[name])
    assert read("".join("\t".join(row) + "\n" for row in (titles, *rows))) == PAIRS
    assert read("\n".join(json.dumps(dict(zip(titles, row, strict=True))) for row in rows)) == PAIRS
    for delimiter in "\t,;":
        empty = [""] * len(titles)
        assert (
            read("\ufeff" + saved([["My pairs"], empty, titles, *rows, empty], delimiter)) == PAIRS
        )


@pytest.mark.parametrize("delimiter", "\t,;")
def test_any_cells_come_back_as_a_spreadsheet_saved_them(delimiter, read):
    draw = random.Random(0)
    for _ in range(200):
        cells = [
            f"a{''.join(draw.choices(['b', ' ', ',', ';', chr(34), chr(10)], k=4))}z"
            for _ in range(6)
        ]
        rows = [cells[:3], cells[3:]]
        expected = [tuple(cell.replace("\n", " ") for cell in row[::2]) for row in rows]
        assert read(saved([["premise", "note", "hypothesis"], *rows], delimiter)) == expected


def test_open_quotes_of_a_corpus_join_no_rows(read):
    rows = [('"He left', "He left."), ('She said no"', "She spoke."), ("A cat.", '"A pet')]
    assert read("sentence1\tsentence2\n" + "\n".join(map("\t".join, rows))) == rows


@pytest.mark.parametrize(
    "text",
    [
        "A dog barks.\tA pet barks.\n",
        "dogs bark\tpets bark\n",
        "A dog barks.\tA pet barks.\tnot entailment\n",
        "A dog barks.,A pet barks.\n",
    ],
)
def test_plain_pairs_need_no_header(text, read):
    assert [tuple(cell.lower().count("bark") for cell in pair) for pair in read(text)] == [(1, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "id\tleft\tright\n1\tA dog barks.\tA pet barks.\n",
        "first one\tsecond one\nA dog barks.\tA pet barks.\n",
        "Source text,Summary\nA dog barks.,A pet barks.\n",
        "1\tA dog barks.\tA pet barks.\n",
        "1\tA dog barks.\n",
        "A dog barks.\tA cat sleeps.\tA pet barks.\n",
        "premise\tpremise\thypothesis\nA.\tB.\tC.\n",
        "sentence1\tsentence2\ttext1\ttext2\nA.\tB.\tC.\tD.\n",
        "If it rains, Tom stays.\n",
        '{"a": "A dog barks.", "b": "A pet barks."}\n',
    ],
)
def test_columns_in_doubt_are_refused_with_the_flags_that_choose(text, read):
    with pytest.raises(DrsError, match="pairs:1: .*--premise-column and --hypothesis-column"):
        read(text)


def test_the_flags_choose(read):
    header, row, pair = (
        "id;left;right\n",
        "1;A dog barks.;A pet barks.\n",
        ("A pet barks.", "A dog barks."),
    )
    assert read(header + row, "Right", "left") == read(header + row, "3", "2") == [pair]
    assert read(row, "3", "2") == [pair] and read("Run\tGo\n", None, None, False) == [("Run", "Go")]
    with pytest.raises(DrsError, match="among the columns 'id', 'left', 'right'"):
        read(header + row, "lft", "right")


def test_a_bad_row_is_unknown_and_the_others_are_decided(cli, tmp_path):
    rows = [
        "id,premise,hypothesis",
        "1,,dog.n.01",
        "2,poodle.n.01,dog.n.01",
        "3,a,b,c",
        "4,cat.n.01",
    ]
    (tmp_path / "p").write_text("\n".join(rows))
    status, output, message = cli("entails", "--drs", "--pairs", tmp_path / "p")
    bad = "unknown\tbad input"
    assert (status, output.splitlines()) == (1, [bad, "entailment", bad, bad])
    assert "p:2: the premise is empty" in message and "p:4: this row has 4 cells" in message

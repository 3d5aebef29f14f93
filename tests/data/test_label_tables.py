"""Tables of labels beside a treebank."""

import pytest
from real_text import ARGUMENTS, FACTUALITY, SUPERSENSES, conllu

from fairseq_drs import DrsError
from fairseq_drs.data.label_tables import Argument, Factuality, Supersense
from fairseq_drs.parsers.pointer.training.added import as_line, from_line
from fairseq_drs.parsers.pointer.training.additions import labelled_trees


@pytest.fixture
def read(tmp_path):
    def trees(*tables, treebank=None):
        (tmp_path / "trees").write_text(treebank or conllu())
        paths = [tmp_path / f"table{number}" for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            path.write_bytes(table.encode())
        return [tree for _, tree in labelled_trees([tmp_path / "trees"], paths)[0][1]]

    return trees


def test_each_kind_of_table_is_told_by_its_header(read):
    tree, *_ = read(SUPERSENSES, ARGUMENTS, FACTUALITY)
    assert tree.arguments[2] == Argument(7, "ARG1", 1, ["patient", "theme"], "PPT")
    assert tree.factuality == [Factuality(7, 1.0, 1.0)]
    assert tree.supersenses == [Supersense(8, "Agent")]
    assert from_line(as_line(tree))[1:] == tree[1:]


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same(read):
    header, rest = FACTUALITY.split("\n", 1)
    saved = "\ufeff" + header.upper() + "\n" + rest.replace("0,1", '"0,1"') + "\t\t\t\n"
    assert read(saved.replace("\n", "\r\n")) == read(FACTUALITY)


def test_a_vote_without_a_confidence_is_sure(read):
    tree, *_ = read("sent_id\ttoken\thappened_votes\nrelative\t4\t0\n")
    assert tree.factuality == [Factuality(3, 0.0, 1.0)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "table0:1: a table of labels has a header"),
        (FACTUALITY.replace("\t", ","), "table0:1: .* with tabs between"),
        (FACTUALITY.replace("report", "rumour"), "table0:3: none of the trees has .*'rumour'"),
        (
            FACTUALITY.replace("\t9\t", "\t11\t"),
            "table0:3: token is '11', and must be from 1 to 10",
        ),
        (FACTUALITY.replace("0,1", "no"), "table0:3: happened_votes is 'no'"),
        (FACTUALITY.replace("3,1", "3"), "table0:3: there must be as many confidences as votes"),
        (ARGUMENTS + "list\t2\n", "table0:12: this row has no label"),
    ],
)
def test_a_bad_row_is_named(read, table, message):
    with pytest.raises(DrsError, match=message):
        read(table)


def test_an_id_of_two_trees_is_refused(read):
    with pytest.raises(DrsError, match="table0:2: two of the trees have the sent_id 'relative'"):
        read(FACTUALITY, treebank=conllu("relative", "report", "relative"))

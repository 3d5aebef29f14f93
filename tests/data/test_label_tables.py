"""Tables of labels beside a treebank."""

import csv
import json
import zipfile

import build_label_tables
import label_names
import pytest
from real_text import ARGUMENTS, FACTUALITY, NAMES, SUPERSENSES, conllu

from fairseq_drs import DrsError
from fairseq_drs.data.label_tables import Argument, Factuality, Name, Supersense
from fairseq_drs.data.reserved import read_keys
from fairseq_drs.data.treebanks import read_trees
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
    tree, *_ = read(SUPERSENSES, ARGUMENTS, FACTUALITY, NAMES)
    assert tree.names == [Name(4, 5, "person")]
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
        (NAMES.replace("person", "PER"), "table0:2: kind is 'per', and must be one of person"),
        (ARGUMENTS + "list\t2\n", "table0:12: this row has no label"),
    ],
)
def test_a_bad_row_is_named(read, table, message):
    with pytest.raises(DrsError, match=message):
        read(table)


def test_an_id_of_two_trees_is_refused(read):
    with pytest.raises(DrsError, match="table0:2: two of the trees have the sent_id 'relative'"):
        read(FACTUALITY, treebank=conllu("relative", "report", "relative"))


def test_the_released_corpora_give_the_tables(shared, tmp_path):
    corpora = shared / "corpora"
    trees = {name: words for name, _, words in read_trees(corpora / "ewt/dev.conllu")}
    folders = (
        corpora / "releases" / each for each in ("propbank-release", "propbank-frames", "semlink")
    )
    roles = list(build_label_tables.role_rows(trees, *folders))
    supersenses = list(build_label_tables.supersense_rows(trees, corpora / "releases/streusle"))
    # The sample has the frames of only some verbs.
    framed = {row[2] for row in roles if row[-1] != "_"}
    for name, (titles, *rows) in (("roles", roles), ("supersenses", supersenses)):
        with open(corpora / f"ewt/dev.{name}.tsv", encoding="utf-8") as file:
            known = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        built = {tuple(map(str, row)) for row in rows}
        wanted = [row for row in known if name != "roles" or row["roleset"] in framed]
        assert len(rows) == len(known) and len(wanted) > 2000
        assert all(tuple(map(row.get, titles)) in built for row in wanted)
    keys = build_label_tables.reserved_keys([shared / "pmb/pmb-5.1.0"])
    assert keys[1000:] and {*keys} <= read_keys(shared / "pmb/extra-en/reserved.txt")


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-ORG I-ORG B-PER I-PER", [([0, 1], "organisation"), ([2, 3], "person")]),
        (
            "O B-MISC B-PER B-PER",
            [([0], "other"), ([1], "other"), ([2], "person"), ([3], "person")],
        ),
        # "Robbins said prices" has two heads in the tree, and "said" alone is no proper noun.
        ("B-ORG I-ORG I-ORG B-ORG I-ORG I-ORG", [([0, 1, 2], "organisation")]),
        ("B-ORG I-ORG I-ORG I-ORG B-MISC", [([0, 1, 2, 3], "organisation")]),
    ],
)
def test_a_tagger_s_names_must_fit_the_tree(tags, expected, tmp_path):
    (tmp_path / "trees").write_text(conllu("report"))
    ((_, _, words),) = read_trees(tmp_path / "trees")
    assert list(label_names.names_of(tags.split(), words)) == expected


def test_votes_are_joined_to_their_sentences(tmp_path):
    (tmp_path / "ud_ids.json").write_text('{"g": {"sentence_id": "s"}, "h": {"sentence_id": "t"}}')
    votes = {"factuality": {"factual": {"value": {"a": 1, "b": 0}, "confidence": {"a": 4, "b": 2}}}}
    graphs = {"g": {"g-semantics-pred-2": votes}, "h": {"h-semantics-pred-1": votes}}
    (folder := tmp_path / "2.0/raw/sentence/annotations").mkdir(parents=True)
    with zipfile.ZipFile(folder / "factuality.zip", "w") as archive:
        archive.writestr("factuality.json", json.dumps({"data": graphs}))
    _, *rows = build_label_tables.factuality_rows({"s": ["Tom", "left"]}, tmp_path)
    assert rows == [("s", 2, "1,0", "4,2")]

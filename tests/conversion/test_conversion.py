import random

import pytest
from examples import GOLD, OTTER, SBN_DEV, TWO, drs, random_well_formed, sbn

from fairseq_drs import DrsError, check, convert, load, loads, score


def test_names_are_presupposed_and_tense_leaves_the_negation():
    expected = drs(
        'b1 PRESUPPOSITION b2; b1 REF x; b1 otter "n.01" x; b1 Name x "bo~lind"; b2 NEGATION b3;'
        'b3 REF e; b3 hum "v.01" e; b3 Agent e x; b3 Time e t;'
        'b2 REF t; b2 time "n.08" t; b2 TPR t "now"'
    )
    clauses = convert(sbn(OTTER), "clauses")
    assert score(clauses, expected, "4.0.0").f1 == 100
    assert str(convert(clauses, "sbn")) == OTTER


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("time.n.08 TSU now", 'b1 TPR "now" t1'),
        ("time.n.08 TCT now", 'b1 TIN "now" t1'),
        ("time.n.08 MonthOfYear 4", 'b1 MonthOfYear t1 "04"'),
        ("time.n.08 Decade '196X'", 'b1 Decade t1 "196X"'),
        ("male.n.02 male.n.02 ANA -1", "b3 EQU x2 x1"),
        ("person.n.01 EQU speaker cat.n.01 User -1", 'b1 User x1 "speaker"'),
        ("say.v.01 Proposition >1 CONTINUATION <0 rain.v.01", "b1 Proposition e1 b2"),
    ],
)
def test_what_clauses_write_differently_comes_back(text, clause):
    clauses = convert(sbn(text), "clauses")
    assert clause in str(clauses).split("\n")
    assert str(convert(clauses, "sbn")) == text


def test_a_lemma_that_starts_with_a_mark_is_kept():
    assert """b1 '$5 "n.01" x1""" in str(convert(sbn("$5.n.01"), "clauses"))


def test_a_precondition_stays_the_antecedent():
    clauses = convert(sbn("stay.v.01 PRECONDITION <1 rain.v.01"), "clauses")
    assert str(convert(clauses, "sbn")) == "rain.v.01 CONSEQUENCE <1 stay.v.01"


def test_conversion_keeps_any_drs_well_formed():
    for each in random_well_formed(random.Random(0)):
        converted = convert(each, "sbn")
        assert not check(converted), each
        assert not check(convert(converted, "clauses"), "4.0.0"), each


def test_an_ill_formed_drs_is_reported_and_keeps_its_place(cli, tmp_path):
    (tmp_path / "file").write_text(TWO.replace("Agent", "Agnet"))
    status, output, message = cli("convert", tmp_path / "file", "--to", "sbn")
    assert (status, output) == (1, "NO_PARSE\ncar.n.01\n") and "file:9: 'Agnet'" in message
    with pytest.raises(DrsError, match="ill-formed: 'Agnet'"):
        convert(load(tmp_path / "file")[0], "sbn")


def test_the_command_keeps_texts_and_spelling(cli, tmp_path):
    (tmp_path / "file").write_text(TWO)
    output = cli("convert", tmp_path / "file", "--to", "sbn", "--layout", "seq2seq", "--old-sbn")[1]
    first = 'Zoë did not sneeze.\tfemale.n.02 Name "Zoë" NEGATION -1 sneeze.v.01 Agent -1'
    assert output.split("\n")[0] == first and len(loads(output)) == 2


def test_round_trips_on_dev(shared):
    gold = load(SBN_DEV["en"])
    clauses = [convert(each, "clauses") for each in gold]
    assert check(clauses, "4.0.0") == []
    assert score([convert(each, "sbn") for each in clauses], gold).f1 >= 99
    gold = load(GOLD["4.0.0"] / "dev.txt")
    assert score([convert(convert(each, "sbn"), "clauses") for each in gold], gold).f1 >= 92

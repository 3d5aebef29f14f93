import json
import os

import pytest
from commands import process
from examples import GOLD, TWO

WRONG = TWO.replace("Agent", "Theme").replace('car "n.01"', 'car "n.02"')
DAMAGED = TWO.replace("b3 Agent", "b3 Agnet")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"gold": TWO, "wrong": WRONG, "damaged": DAMAGED, "long": TWO * 2}.items():
        (tmp_path / name).write_text(text)


def test_score_as_json(cli):
    status, output, _ = cli("score", "wrong", "gold", "--json", "--train", "wrong")
    result = json.loads(output)
    assert (status, result["release"], result["ill_formed"]) == (0, "3.0.0", [])
    assert result["precision"] == result["recall"] == result["f1"] == pytest.approx(500 / 7)
    assert result["documents"] == [
        {"matched": 5, "predicted": 6, "gold": 6},
        {"matched": 0, "predicted": 1, "gold": 1},
    ]
    assert (result["perfect"], result["zero"], result["by_kind"]["roles"]["f1"]) == (0, 1, 50)
    assert (result["perfect_sense"]["matched"], result["infrequent_sense"]["gold"]) == (6, 1)
    assert "release:3.0.0" in result["signature"]


def test_score_says_which_release_it_took(cli):
    assert "PMB 3.0.0, told from the gold file" in cli("score", "wrong", "gold")[1]


def test_one_document_is_shown_side_by_side(cli):
    lines = [
        " ".join(line.split())
        for line in cli("score", "wrong", "gold", "--document", 1)[1].splitlines()
    ]
    assert "x1 -> x1" in lines[0]
    assert "matched b2 NEGATION b3 b2 NEGATION b3" in lines
    assert "unmatched b3 Theme e1 x1 b3 Agent e1 x1" in lines


def test_a_damaged_drs_scores_zero_and_in_gold_warns(cli):
    status, output, messages = cli("score", "damaged", "gold", "--json")
    assert (status, messages, json.loads(output)["ill_formed"]) == (0, "", [1])
    status, output, messages = cli("score", "gold", "damaged", "--json")
    assert (status, json.loads(output)["matched"], json.loads(output)["ill_formed"]) == (0, 1, [])
    assert messages.startswith("warning: damaged:9: 'Agnet' is not a role")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score long gold", "long has 4 DRSs and gold has 2"),
        ("counter -f1 long -f2 gold", "long has 4 DRSs and gold has 2"),
        ("report gold long", "long has 4 DRSs and gold has 2"),
        ("report gold wrong -o gold", "is one of the inputs"),
        ("score - -", "only one of the files"),
        ("score gold gold --document 3", "gold has 2 DRSs"),
        ("check .", "has no .clf"),
        ("counter -f1 damaged -f2 gold", "damaged:9: 'Agnet'"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, message, cli):
    status, output, messages = cli(*arguments.split())
    assert (status, output) == (2, "")
    assert message in messages


def test_check_lists_faults_and_exits_1(cli):
    assert cli("check", "gold")[0] == 0
    status, output, _ = cli("check", "damaged")
    assert (status, output[:33]) == (1, "damaged:9: 'Agnet' is not a role ")
    assert json.loads(cli("check", "damaged", "--json")[1])["ill_formed"] == [1]


def test_control_characters_do_not_reach_the_terminal(cli, tmp_path):
    (tmp_path / "escape").write_text(TWO.replace("zoë", "\x1b[2J"))
    output = cli("score", "escape", "gold", "--document", 1)[1]
    assert "\\x1b[2J" in output and "\x1b" not in output


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", (7, 7, 5)),
        ("-r 100 -s conc -runs 2 -p 2", (7, 7, 5)),
        ("-dse", (7, 7, 6)),
        ("-dc", (7, 7, 6)),
        ("-dr", (7, 7, 6)),
        ("-ic", (10, 10, 8)),
        ("-m 5", (1, 1, 0)),
        ("-f1 damaged -ill dummy", (2, 7, 1)),
        ("-f1 damaged -ill score", (7, 7, 6)),
        ("-g clf_signature_2.2.0.yaml -ill dummy", (2, 2, 0)),
    ],
)
def test_counter_flags(flags, expected, cli):
    output = cli("counter", "-f1", "wrong", "-f2", "gold", *flags.split())[1]
    assert (
        "Clauses prod : {}\nClauses gold : {}\nMatching clauses: {}\n".format(*expected) in output
    )


def test_counter_gives_each_document(cli, tmp_path):
    output = cli(*"counter -f1 wrong -f2 gold -ms -ms_file scores -sig 2 -prin".split())[1]
    assert [line[-4:] for line in output.splitlines() if "F-score" in line] == [
        "0.83",
        "0.00",
        "0.71",
    ]
    assert (tmp_path / "scores").read_text() == "0.83\n0.00\n"
    assert "operators" in output


def test_counter_prints_counters_lines(cli, shared):
    predicted = shared / "scoring/dev-3.0.0/bert_char_1enc/run1.txt"
    lines = cli("counter", "-f1", predicted, "-f2", GOLD["3.0.0"] / "dev.txt")[1].splitlines()
    assert [line for line in lines if ":" in line] == [
        "Clauses prod : 8979",
        "Clauses gold : 9185",
        "Matching clauses: 8004",
        "Precision: 0.8914",
        "Recall   : 0.8714",
        "F-score  : 0.8813",
    ]


def test_standard_input_gives_the_same_output_under_any_hash_seed(cli, tmp_path):
    expected = cli("score", "wrong", "gold", "--json")[1]
    for seed in "12":
        options = {"input": WRONG, "cwd": tmp_path, "env": {**os.environ, "PYTHONHASHSEED": seed}}
        assert process("fairseq-drs", "score", "-", "gold", "--json", **options).stdout == expected


def test_commands_without_a_model_import_neither_torch_nor_fairseq(tmp_path, pmb):
    program = f"""
import sys
from fairseq_drs.cli.main import main
for command in ("score gold gold", "check gold", "report gold gold", "counter -f1 gold -f2 gold",
                "prepare {pmb} prepared", "recipe 2020 {pmb} --dry-run"):
    assert main(command.split()) == 0
print({{"torch", "fairseq"}} & set(sys.modules))
"""
    assert process("python", "-c", program, cwd=tmp_path).stdout.endswith("set()\n")


def test_importing_the_package_leaves_numpy_for_later():
    program = "import sys, fairseq_drs; print('numpy' in sys.modules)"
    assert process("python", "-c", program).stdout == "False\n"

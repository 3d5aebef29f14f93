import json
import random
import sys

import pytest
import z3
from examples import random_well_formed, sbn

from fairseq_drs import entails

TOM = 'male.n.02 Name "Tom"'
TOM_SINGS = f"{TOM} sing.v.01 Agent -1"
TOM_IS_A_MAN = f"{TOM} be.v.01 Theme -1 Co-Theme +1 man.n.01"
PAST = "Time +1 time.n.08 TPR now"


def every(noun, verb):
    return f"NEGATION <1 {noun} NEGATION <1 {verb} Agent -1"


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ("run.v.01 Agent +1 poodle.n.01", "run.v.01 Agent +1 dog.n.01", "entailment"),
        ("run.v.01 Agent +1 dog.n.01", "run.v.01 Agent +1 poodle.n.01", "unknown"),
        ("dog.n.01", "domestic_animal.n.01", "entailment"),
        ("auto.n.01", "car.n.01", "entailment"),
        ("blorf.n.01", "NEGATION <1 entity.n.01", "contradiction"),
        (every("dog.n.01", "run.v.01"), every("poodle.n.01", "run.v.01"), "entailment"),
        (every("poodle.n.01", "run.v.01"), every("dog.n.01", "run.v.01"), "unknown"),
        (
            f"{TOM} NEGATION <1 run.v.01 Agent -1 {PAST}",
            f"{TOM} run.v.01 Agent -1 {PAST}",
            "contradiction",
        ),
        ("cat.n.01 NEGATION <1 run.v.01 Agent -1", "cat.n.01 run.v.01 Agent -1", "contradiction"),
        ("NECESSITY <1 rain.v.01", "POSSIBILITY <1 rain.v.01", "entailment"),
        ("NECESSITY <1 rain.v.01", "rain.v.01", "unknown"),
        ("POSSIBILITY <1 rain.v.01", "NECESSITY <1 NEGATION <1 rain.v.01", "contradiction"),
        ("say.v.01 Proposition >1 CONTINUATION <0 rain.v.01", "rain.v.01", "unknown"),
        ("rain.v.01 CONSEQUENCE <1 stay.v.01 CONTINUATION <2 rain.v.01", "stay.v.01", "entailment"),
        (
            "stay.v.01 PRECONDITION <1 rain.v.01 CONTINUATION <2 rain.v.01",
            "stay.v.01",
            "entailment",
        ),
        ("rain.v.01 CONSEQUENCE <1 stay.v.01", "rain.v.01", "unknown"),
        ("ALTERNATION <1 rain.v.01 ALTERNATION <2 snow.v.01", "rain.v.01", "unknown"),
        ("ALTERNATION <1 rain.v.01 ALTERNATION <2 snow.v.01", "precipitate.v.03", "entailment"),
        (
            f"{TOM_SINGS} CONSEQUENCE <1 rain.v.01 CONTINUATION <2 {TOM_SINGS}",
            "rain.v.01",
            "entailment",
        ),
        (
            f"{every('man.n.01', 'run.v.01')} CONTINUATION <3 {TOM_IS_A_MAN}",
            f"{TOM} run.v.01 Agent -1",
            "entailment",
        ),
    ],
)
def test_verdicts(premise, hypothesis, verdict):
    found = entails(sbn(premise), sbn(hypothesis))
    assert (found.verdict, found.reason) == (verdict, None)


def test_a_drs_follows_from_itself():
    for each in random_well_formed(random.Random(4), 40):
        found = entails(each, each)
        assert found.verdict == "entailment" or found.reason == "inconsistent premise", each


def test_a_premise_that_contradicts_itself_is_reported(cli):
    output = cli("entails", "--drs", "rain.v.01 NEGATION <1 rain.v.01", "cat.n.01")[1]
    assert output == "unknown\ninconsistent premise: the premise contradicts itself\n"


@pytest.mark.parametrize(("cause", "reason"), [("timeout", "timeout"), ("incomplete", "undecided")])
def test_only_a_timeout_is_called_one(cause, reason, cli, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda *_: z3.unknown)
    monkeypatch.setattr(z3.Solver, "reason_unknown", lambda _: cause)
    assert cli("entails", "--drs", "cat.n.01", "dog.n.01")[1].startswith(f"unknown\n{reason}")


def test_no_pair_ends_a_run(cli, monkeypatch, tmp_path):
    def failing(premise, *rest):
        return {}["x"] if "cat" in str(premise) else entails(premise, *rest)

    monkeypatch.setattr("fairseq_drs.corpus.inference.entails", failing)
    (tmp_path / "p").write_text("cat.n.01\tdog.n.01\npoodle.n.01\tdog.n.01\n")
    status, output, message = cli("entails", "--drs", "--pairs", tmp_path / "p")
    assert (status, output) == (1, "unknown\terror\nentailment\n") and "p:1: KeyError" in message


def test_files_of_drss_and_what_is_shown(cli, tmp_path):
    (tmp_path / "a").write_text("poodle.n.01\ncat.n.01 Agnet -1\n")
    (tmp_path / "b").write_text("dog.n.01\n\ndog.n.01\n")
    status, output, message = cli("entails", "--drs", tmp_path / "a", tmp_path / "b")
    assert (status, output) == (1, "entailment\nunknown\tbad input\n") and "a:2" in message
    shown = cli("entails", "--drs", "poodle.n.01", "dog.n.01", "--show")[1]
    assert shown.startswith("entailment\n") and "poodle_n_01(w1,x1) -> dog_n_01(w1,x1)" in shown


def test_pairs_as_a_spreadsheet_saves_them(cli, tmp_path):
    text = '\ufeffHypothesis\tPremise\t\r\nanimal.n.01\t"cat.n.01 Name ""Bo"""\tnote\r\n\r\n'
    (tmp_path / "pairs").write_text(text, newline="")
    result = json.loads(cli("entails", "--drs", "--pairs", tmp_path / "pairs", "--json")[1])
    assert (result["verdict"], result["drss"][0]) == ("entailment", 'cat.n.01 Name "Bo"')
    (tmp_path / "pairs").write_text("One sentence, another\n")
    assert "pairs:1: cannot tell the premise" in cli("entails", "--pairs", tmp_path / "pairs")[2]


def test_a_missing_prover_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    status, _, message = cli("entails", "A cat.", "A dog.")
    assert status == 2 and "z3-solver" in message

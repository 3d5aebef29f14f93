import json
import random

import pytest
from examples import GOLD, disguised, drs, random_drs

from fairseq_drs import Drs, DrsError, check, load, loads
from fairseq_drs.drs.detection import detect_release

FAULTS = [
    (
        "3.0.0",
        "b1 REF x1; b1 Agnet x1 x1",
        "'Agnet' is not a role of PMB 3.0.0. Did you mean 'Agent'?",
    ),
    ("2.2.0", "b1 NEGATION b2", "It belongs to 3.0.0 and 4.0.0"),
    ("3.0.0", "b1 REF", "3 or 4 fields"),
    ("3.0.0", "b1 REF x1 x2", "takes 1 argument"),
    ("3.0.0", 'b1 REF x1; b1 Name x1 "a', "neither a variable nor a constant"),
    ("3.0.0", "b1 REF x1; b1 Name x1 x1", "needs a constant"),
    ("3.0.0", 'b1 REF x1; b1 cat "n.1" x1', "needs a sense"),
    ("3.0.0", 'b1 REF x1; b1 -cat "n.01" x1', "must start with"),
    ("3.0.0", "b1 REF x1; x1 REF x2", "both as a box and as a referent"),
    ("3.0.0", 'b1 cat "n.01" x1', "'x1' is unbound"),
    ("3.0.0", "b1 NEGATION b2; b2 NEGATION b1", "loop"),
    ("3.0.0", "b1 NEGATION b2; b3 NEGATION b4", "'b3' is not connected"),
    ("2.2.0", "b1 REF x1; b2 REF x2", "no single main box"),
    ("2.2.0", "b1 DRS b2; b1 CONTRAST b2 b3", "segment 'b3'"),
]


@pytest.mark.parametrize(("release", "text", "reason"), FAULTS)
def test_each_fault_has_its_reason(release, text, reason):
    (problem,) = check(drs(text), release)
    assert reason in problem.reason


def test_a_problem_has_its_document_and_line():
    (problem,) = check(loads('b1 REF x1\n\n% c\nb1 REF x1\nb1 cat "n.01" x2\n'), "3.0.0")
    assert (problem.document, problem.line) == (2, 5)


@pytest.mark.parametrize("release", GOLD)
def test_verdicts_are_those_of_referee(release, shared):
    lines = (shared / f"scoring/well-formed-{release}.jsonl").read_text().splitlines()
    cases = list(map(json.loads, lines))
    drss = [Drs(tuple(tuple(clause.split()) for clause in case["clauses"])) for case in cases]
    expected = [number for number, case in enumerate(cases, 1) if not case["well_formed"]]
    assert [problem.document for problem in check(drss, release)] == expected


def test_names_and_order_do_not_change_the_verdict():
    generator = random.Random(1)
    verdicts = set()
    for _ in range(300):
        clauses = list(random_drs(generator, boxes=4).clauses)
        clauses.pop(generator.randrange(len(clauses)))
        clauses.append(generator.choice([("b2", "NOT", "b1"), ("b0", "IMP", "b1", "b3")]))
        damaged = Drs(tuple(clauses))
        verdicts.add(verdict := not check(damaged, "3.0.0"))
        assert verdict == (not check(disguised(damaged, generator), "3.0.0"))
    assert verdicts == {True, False}


def test_boxes_may_nest_deeper_than_python_recurses():
    assert check(Drs(tuple((f"b{n + 1}", "NOT", f"b{n}") for n in range(4000))), "2.2.0") == []


@pytest.mark.parametrize("release", GOLD)
def test_the_release_is_told_from_the_drss_alone(release, shared):
    assert detect_release(load(GOLD[release] / "dev.txt")).name == release


def test_a_release_is_asked_for_only_if_it_matters():
    gold = [drs("b1 NEGATION b2")]
    newer = [drs("b1 REF x1; b1 AgentOf x1 x1")]
    assert detect_release(gold, gold).name == "3.0.0"
    assert detect_release(gold, newer, name="exp_data_4.0.0/dev.txt").name == "4.0.0"
    with pytest.raises(DrsError, match="could be 3.0.0 or 4.0.0.*--release"):
        detect_release(gold, newer)

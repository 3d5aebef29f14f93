import random
import shutil
import subprocess
import sys

import pytest
from examples import DEV_FILES, HOSTILE_NAMES, drs, named, random_well_formed, sbn, two
from nltk.sem import Expression
from nltk.sem.drt import DRS

from fairseq_drs import DrsError, load, render
from fairseq_drs.drs.clauses import PLACEHOLDER


def assert_closed_everywhere(drss, folder):
    for each in drss:
        assert not Expression.fromstring(render(each, "fol")).free(), each
        box = each.to_nltk()
        assert isinstance(box, DRS) and not box.fol().free(), each
    if not shutil.which("eprover"):
        pytest.skip("needs eprover")
    (folder / "all.p").write_text("".join(f"{render(each, 'tptp')}\n" for each in drss), "ascii")
    done = subprocess.run(["eprover", "--cnf", "--silent", folder / "all.p"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_presupposition_leaves_the_negation():
    inside = drs(
        'b1 NEGATION b2; b3 PRESUPPOSITION b2; b3 REF x; b3 king "n.01" x;'
        'b2 REF s; b2 bald "a.01" s; b2 Attribute x s'
    )
    assert render(inside, "fol") == (
        "(exists x1.(king_n_01(actual,x1) & "
        "-(exists s1.(bald_a_01(actual,s1) & attribute(actual,x1,s1)))))"
    )


def test_a_bound_variable_holds_a_presupposition_down():
    bound = drs(
        'b1 NEGATION b2; b2 REF x; b2 boy "n.01" x; b2 NEGATION b3; b4 PRESUPPOSITION b3;'
        "b4 REF y; b4 Owner y x; b3 REF e; b3 Theme e y"
    )
    assert render(bound, "fol") == (
        "-(exists x1 x2.(boy_n_01(actual,x1) & owner(actual,x2,x1) & "
        "-(exists e1.theme(actual,e1,x2))))"
    )


def test_tptp_and_nltk():
    assert render(two()[1], "tptp") == "fof(drs_1, axiom, ? [X1] : car_n_01(actual,X1))."
    assert str(sbn("rain.v.01 CONSEQUENCE <1 NECESSITY <1 stay.v.01").to_nltk()) == (
        "([],[(([e1],[rain_v_01(actual,e1)]) -> ([],[(([w1],[accessible(actual,w1)]) -> "
        "([e2],[stay_v_01(w1,e2)]))]))])"
    )


def test_different_names_stay_different_symbols(tmp_path):
    names = [*HOSTILE_NAMES, "a_b", "a~b", "a-b", "a_u2d_b", "x1", "all"]
    assert len({render(named(name), "tptp") for name in names}) == len(names)
    assert_closed_everywhere(list(map(named, names)), tmp_path)


def test_any_drs_gives_a_closed_formula(tmp_path):
    assert_closed_everywhere(list(random_well_formed(random.Random(3))), tmp_path)


def test_refusals(monkeypatch):
    with pytest.raises(DrsError, match="placeholder"):
        render(PLACEHOLDER, "fol")
    monkeypatch.setitem(sys.modules, "nltk.sem", None)
    with pytest.raises(DrsError, match=r"fairseq-drs\[nltk\]"):
        two()[0].to_nltk()


@pytest.mark.parametrize("path", DEV_FILES, ids=lambda path: "-".join(path.parts[-5:-2]))
def test_every_dev_drs_gives_a_closed_formula(path, shared, tmp_path):
    assert_closed_everywhere(load(path), tmp_path)

import random
import shutil
import subprocess
import sys
import time

import pytest
from examples import DEV_FILES, HOSTILE_NAMES, drs, named, random_well_formed, sbn, two
from nltk.sem import Expression
from nltk.sem.drt import DRS

from fairseq_drs import DrsError, load, render
from fairseq_drs.corpus.value import PLACEHOLDER
from fairseq_drs.logic import grouping
from fairseq_drs.logic.prover import Prover
from fairseq_drs.logic.syntaxes import formula_of

RULED_OUT = ("impossible", "inconsistent")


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
    monkeypatch.delitem(sys.modules, "fairseq_drs.logic.in_nltk", raising=False)
    with pytest.raises(DrsError, match=r"fairseq-drs\[nltk\]"):
        two()[0].to_nltk()


@pytest.mark.parametrize("path", DEV_FILES, ids=lambda path: "-".join(path.parts[-5:-2]))
def test_every_dev_drs_gives_a_closed_formula(path, shared, tmp_path):
    assert_closed_everywhere(load(path), tmp_path)


def story(sentences):
    """Tom sees a new dog in each sentence, but for every third, in which he does not."""
    clauses = ['b0 REF x0; b0 male "n.02" x0']
    for n in range(1, sentences + 1):
        box = f"c{n}" if n % 3 == 0 else f"b{n}"
        clauses += [f"b{n - 1} CONTINUATION b{n}", *[f"b{n} NEGATION {box}"] * (n % 3 == 0)]
        own = (
            f'REF x{n}; dog "n.01" x{n}; REF e{n}; see "v.01" e{n}; Agent e{n} x0; Theme e{n} x{n}'
        )
        clauses += [f"{box} {each}" for each in own.split(";")]
    return drs(";".join(clauses))


def test_nltk_takes_the_formula_of_a_long_text():
    from nltk.sem import Expression

    long = story(600)
    for formula in (Expression.fromstring(render(long, "fol")), long.to_nltk().fol()):
        assert str(formula).count("dog_n_01") == 600 and not formula.free()
    assert len(long.to_nltk().refs) == 801


def test_grouping_keeps_the_meaning(monkeypatch):
    monkeypatch.setattr(grouping, "_FLAT", 2)
    for each in [story(5), *random_well_formed(random.Random(7), 30)]:
        flat = formula_of(each.clause_graph)
        shallow = grouping.grouped(flat)
        for one, other in ((flat, shallow), (shallow, flat)):
            assert Prover(other, [one]).check(False, time.monotonic() + 60).outcome in RULED_OUT

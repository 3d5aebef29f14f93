import random
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from examples import DEV_FILES, HOSTILE_NAMES, TWO, drs, named, random_well_formed, two

from fairseq_drs import Drs, DrsError, load, render
from fairseq_drs.drs.drawing.text import printable, width_of

NEGATED = """\
┌─ b1 ────────────────┐
│                     │
├─────────────────────┤
│   ┌─ b2 ──────────┐ │
│ ¬ │ e1            │ │
│   ├───────────────┤ │
│   │ rain.v.01(e1) │ │
│   └───────────────┘ │
└─────────────────────┘"""


def texts(svg):
    """The texts of a picture, after a check that none runs into another."""
    found = list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"))
    places = sorted(tuple(float(each.get(n)) for n in ("y", "x", "textLength")) for each in found)
    for (y, x, length), (next_y, next_x, _) in pairwise(places):
        assert next_y - y >= 18 or (next_y == y and x + length <= next_x)
    return [each.text for each in found]


def test_a_negation_in_the_terminal():
    assert render(drs('b1 NEGATION b2; b2 REF e1; b2 rain "v.01" e1'), "box") == NEGATED


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_name_stays_text_and_keeps_the_alignment(name):
    lines = render(named(name), "box").split("\n")
    assert len(set(map(width_of, lines))) == 1 and all(map(str.isprintable, lines))
    assert f'Name(x1, "{printable(name)}")' in texts(named(name)._repr_svg_())


def test_every_box_and_condition_is_drawn_once():
    for each in random_well_formed(random.Random(1)):
        shown = texts(render(each, "svg"))
        boxes = {field for clause in each.clauses for field in clause[::2] if field[0] == "b"}
        titles = [text.removesuffix(" presupposed") for text in shown]
        assert all(titles.count(box) == 1 for box in boxes), each
        assert sum(t.startswith("Agent(") for t in shown) == sum(
            c[1] == "Agent" for c in each.clauses
        )


def test_a_long_discourse_stays_flat_and_deep_nesting_is_refused():
    def chain(operator):
        return Drs(tuple((f"b{n}", operator, f"b{n + 1}") for n in range(1200)))

    assert max(map(len, render(chain("CONTINUATION"), "box").split("\n"))) < 40
    with pytest.raises(DrsError, match="over the limit of 60 boxes"):
        render(chain("NEGATION"), "box")


def test_many_referents_take_several_lines():
    names = [f"x{n}" for n in range(1, 41)]
    crowd = drs(";".join(f'b1 REF {name}; b1 cat "n.01" {name}' for name in names))
    lines = render(crowd, "box").split("\n")
    assert " ".join(line.strip("│ ") for line in lines[1:4]).split() == names
    assert lines[4].startswith("├") and {len(line) for line in lines} == {63}
    assert " ".join(t for t in texts(render(crowd, "svg")) if t[0] == "x").split() == names
    assert "x17 \\\\\nx18" in render(crowd, "latex")


def test_a_notebook_shows_the_clauses_of_what_cannot_be_drawn():
    assert drs("b1 Agent x y")._repr_svg_() is None


def test_several_drss_are_one_picture(cli, tmp_path):
    (tmp_path / "file").write_text(TWO)
    shown = texts(cli("convert", tmp_path / "file", "--to", "svg")[1])
    assert {"Zoë did not sneeze.", "A car.", "b1 presupposed", "¬"} <= set(shown)


def test_latex_compiles_without_packages(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    drss = [*two(), *map(named, HOSTILE_NAMES), *random_well_formed(random.Random(2), 30)]
    body = "\n\n".join(render(each, "latex") for each in drss)
    document = f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (tmp_path / "sample.tex").write_text(document, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "sample.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-600:]


@pytest.mark.parametrize("path", DEV_FILES, ids=lambda path: "-".join(path.parts[-5:-2]))
def test_every_dev_drs_draws(path, shared):
    for each in load(path):
        assert texts(render(each, "svg"))
        assert render(each, "box").startswith("┌") and "tabular" in render(each, "latex")

import re

import pytest
from examples import HOSTILE_NAMES, drs, named, sbn
from nltk.sem.drt import DrtExpression

from fairseq_drs import DrsError, render

DONKEY = sbn(
    "NEGATION <1 person.n.01 Role +1 farmer.n.01 own.v.01 Pivot -2 Time +1 Theme +2 "
    "time.n.08 EQU now donkey.n.01 NEGATION <1 beat.v.02 Agent -5 Patient -1"
)


def lines(drs):
    return [
        each.strip()
        for each in re.findall(r"[^│┌┐└┘├┤─\n]+", render(drs, "box", plain=True))
        if each.strip()
    ]


def test_the_donkey_sentence_reads_as_in_the_textbook():
    expected = ["x y", "⇒", "farmer(x)", "donkey(y)", "own(x, y)", "beat(x, y)"]
    assert sorted(lines(DONKEY)) == sorted(expected)


def test_presuppositions_merge_and_tense_goes():
    parse = drs(
        'b1 REF x; b1 male "n.02" x; b1 Name x "jones"; b1 PRESUPPOSITION b2; b2 REF t;'
        'b2 time "n.08" t; b2 TPR t "now"; b2 REF e; b2 sleep "v.01" e; b2 Agent e x; b2 Time e t'
    )
    assert lines(parse) == ["x", "Jones(x)", "sleep(x)"]


RAIN, STAY = 'REF e; {0} rain "v.01" e', 'REF f; {0} stay "v.01" f'
CONDITIONALS = [
    sbn("rain.v.01 CONSEQUENCE <1 stay.v.01"),
    sbn("stay.v.01 PRECONDITION <1 rain.v.01"),
    sbn("NEGATION <1 rain.v.01 NEGATION <1 stay.v.01"),
    drs(f"b1 IMP b2 b3; b2 {RAIN.format('b2')}; b3 {STAY.format('b3')}"),
    drs(f"b1 CONDITION b2; b2 CONSEQUENCE b3; b2 {RAIN.format('b2')}; b3 {STAY.format('b3')}"),
]
DISJUNCTIONS = [
    sbn("ALTERNATION <1 rain.v.01 ALTERNATION <2 stay.v.01"),
    sbn("NEGATION <1 NEGATION <1 rain.v.01 NEGATION <2 stay.v.01"),
    drs(f"b1 DIS b2 b3; b2 {RAIN.format('b2')}; b3 {STAY.format('b3')}"),
]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    ("sign", "parse"), [*(("⇒", e) for e in CONDITIONALS), *(("∨", e) for e in DISJUNCTIONS)]
)
def test_a_connective_stands_between_its_parts(sign, parse, plain):
    picture = render(parse, "box", plain=plain)
    columns = [
        next(line.index(each) for line in picture.split("\n") if each in line)
        for each in ("rain", sign, "stay")
    ]
    assert columns == sorted(columns) and picture.count(sign) == 1
    assert not re.search("¬|CONDITION|CONSEQUENCE|ALTERNATION", picture)


def test_only_drawings_are_plain(cli, tmp_path):
    assert "farmer(x)" in render(DONKEY, "svg", plain=True)
    assert r"\Rightarrow" in render(DONKEY, "latex", plain=True)
    with pytest.raises(DrsError, match="only box, svg, latex can be plain"):
        render(DONKEY, "sbn", plain=True)
    (tmp_path / "a").write_text(str(DONKEY))
    assert "beat(x, y)" in cli("convert", tmp_path / "a", "--to", "box", "--plain")[1]


@pytest.mark.parametrize(
    ("text", "boxes"),
    [
        (
            "If a farmer owns a donkey, he beats it.",
            "([],[(([x,y],[farmer(x), donkey(y), own(x,y)]) -> ([],[beat(x,y)]))])",
        ),
        ("Tom does not own a car.", "([x],[Tom(x), -([y],[car(y), own(x,y)])])"),
    ],
)
def test_nltk_gets_the_plain_boxes(text, boxes, shipped):
    found = shipped("en-small").parse(text).to_nltk(plain=True)
    assert str(found) == boxes and not found.fol().free()


def test_nltk_reads_back_any_name_and_asserts_no_modal(shipped):
    for name in (*HOSTILE_NAMES, "x", "all"):
        found = named(name).to_nltk(plain=True)
        assert DrtExpression.fromstring(str(found)) == found and not found.fol().free()
    modal = shipped("en-small").parse("Tom may sing.").to_nltk(plain=True)
    assert "possible(m1), prop(m1, ([],[sing(x)]))" in str(modal)
    with pytest.raises(NotImplementedError, match="modal"):
        modal.fol()

import random

import pytest
from examples import GOLD, drs, two

from fairseq_drs import Drs, check, score
from fairseq_drs.corpus.value import PLACEHOLDER
from fairseq_drs.drs import repair as repairing
from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.releases import RELEASES
from fairseq_drs.drs.repair import _break_each_tangle, _break_loops
from fairseq_drs.parsers.sequence import relative


def repair(broken, release):
    return Drs(repairing.repair(broken.clauses, release))


@pytest.mark.parametrize(
    ("release", "broken", "mended"),
    [
        ("3.0.0", 'b1 cat "n.01" x1', 'b1 REF x1; b1 cat "n.01" x1'),
        ("3.0.0", "b1 REF x1; b1 REF x1; b1 Agnet x1 x1; b1", "b1 REF x1"),
        ("3.0.0", "b1 NOT x1; b1 REF x1; b1 Of x1 x1", "b1 REF x1; b1 Of x1 x1"),
        ("3.0.0", "b1 NEGATION b2; b2 NEGATION b1", "b1 NEGATION b2"),
        ("3.0.0", "b1 NOT b2; b1 REF x1; b3 REF x2", "b1 NOT b2; b1 REF x1; b1 REF x2"),
        ("2.2.0", "b1 REF x1; b1 REF x2; b2 REF x3", "b1 REF x1; b1 REF x2; b1 REF x3"),
        ("2.2.0", "b1 CONTRAST b2 b3; b1 DRS b4", "b1 CONTRAST b2 b3; b1 DRS b2; b1 DRS b3"),
    ],
)
def test_repairs(release, broken, mended):
    assert repair(drs(broken), RELEASES[release]) == drs(mended)


def test_a_well_formed_drs_is_left_alone():
    assert [repair(each, RELEASES["3.0.0"]) for each in two()] == two()


@pytest.mark.parametrize("release", GOLD)
def test_a_hopeless_output_becomes_a_placeholder_that_scores_zero(release):
    assert (
        repair(Drs(()), RELEASES[release]) == repair(drs("a b"), RELEASES[release]) == PLACEHOLDER
    )
    assert check(PLACEHOLDER, release) == []
    result = score(PLACEHOLDER, two()[1], release)
    assert (result.matched, result.predicted) == (0, 1)


@pytest.mark.parametrize("release", GOLD)
def test_any_tokens_give_a_well_formed_drs(release):
    generator = random.Random(2)
    boxes, terms = ["$NEW", "$0", "$-1", "$-2", "$7"], ["@0", "@-1", "@1", '"now"', "<unk>"]
    shapes = [
        (["REF"],),
        (["NOT", "NEGATION", "DRS"], boxes),
        (["IMP", "CONTRAST", "DIS"], boxes, boxes),
        (["Agent", "EQU", "PRP"], terms, terms + boxes),
        (["cat", "\\", "\\%", '"'], ['"n.01"'], terms),
    ]
    for _ in range(200):
        tokens = [
            generator.choice(slot)
            for _ in range(generator.randrange(15))
            for slot in (boxes, *generator.choice(shapes), ["***"] * 9 + ["@0"])
        ]
        output = relative.decode(tokens)
        repaired = repair(output, RELEASES[release])
        assert check(repaired, release) == []
        sound = repair(
            relative.decode(["$NEW", "REF", "***", "$0", "REF", "***"] * 9 + tokens),
            RELEASES[release],
        )
        assert sound != PLACEHOLDER


def test_loops_broken_apart_are_those_broken_together():
    draw, release = random.Random(0), RELEASES["3.0.0"]
    looped = 0
    for _ in range(300):
        clauses = [(f"b{n}", "REF", f"x{n}") for n in range(9)]
        for _ in range(10):
            one, other = draw.sample(range(9), 2)
            role = (f"b{one}", "Theme", f"x{one}", f"x{other}")
            clauses.append(draw.choice([role, (f"b{one}", "NEGATION", f"b{other}")]))
        clauses = list(dict.fromkeys(clauses))
        expected = _break_loops(clauses, release)
        looped += expected != clauses
        tangles = BoxOrder(clauses, release).tangles()
        assert _break_each_tangle(clauses, tangles, release) == expected
    assert looped > 100

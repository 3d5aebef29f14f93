import random
from itertools import permutations

import pytest
from benchmarks.score import joined
from examples import GOLD, disguised, drs, random_drs

from fairseq_drs import Drs, DrsError, load, score
from fairseq_drs.scoring import matcher


def counts(predicted, gold, release="3.0.0"):
    result = score(predicted, gold, release)
    return result.matched, result.predicted, result.gold


def brute_force(predicted, gold, boxes, referents):
    """The best match under every mapping, straight from the rules."""

    def normal(document, names):
        kept = set()
        for index, clause in enumerate(document.clauses):
            others = [c for i, c in enumerate(document.clauses) if i != index and c[0] == clause[0]]
            if clause[1] == "REF" and any(clause[2] in c[-2:] for c in others):
                continue
            box, operator, *arguments = (names.get(field, field) for field in clause)
            if operator == "PartOf":
                operator, arguments = "Part", arguments[::-1]
            arguments = sorted(arguments) if operator == "EQU" else arguments
            kept.add((box, operator.replace("auto", "car"), *arguments))
        return kept

    box_names, referent_names = [f"b{n}" for n in range(boxes)], [f"x{n}" for n in range(referents)]
    target = normal(gold, {})
    best = max(
        len(target & normal(predicted, dict(zip(box_names + referent_names, b + x, strict=True))))
        for b in permutations(box_names)
        for x in permutations(referent_names)
    )
    return best, len(normal(predicted, {})), len(target)


@pytest.mark.parametrize("search_budget", [matcher.SEARCH_BUDGET, 0], ids=["search", "solver"])
def test_small_cases_agree_with_brute_force(search_budget, monkeypatch):
    monkeypatch.setattr(matcher, "SEARCH_BUDGET", search_budget)
    generator = random.Random(3)
    for _ in range(120):
        pair = random_drs(generator), random_drs(generator)
        assert counts(*pair) == brute_force(*pair, boxes=3, referents=4)


def test_renaming_and_reordering_change_nothing():
    generator = random.Random(4)
    for _ in range(100):
        pair = [random_drs(generator, 4, 6, 10) for _ in range(2)]
        assert counts(*pair) == counts(*(disguised(each, generator) for each in pair))
        assert counts(*pair)[0] == counts(*reversed(pair))[0]


@pytest.mark.parametrize("size", [(1, 1, 1), (3, 5, 8), (10, 30, 80)])
def test_a_well_formed_drs_scores_100_against_itself(size):
    generator = random.Random(5)
    for _ in range(30):
        original = random_drs(generator, *size)
        assert score(disguised(original, generator), original, "3.0.0").f1 == 100


def test_a_drs_at_the_limit_is_scored_and_a_larger_one_refused(monkeypatch):
    generator = random.Random(6)
    large = random_drs(generator, 2001, 6000, 12000)
    monkeypatch.setattr("fairseq_drs.corpus.files.MAX_CLAUSES", len(large.clauses))
    assert score(disguised(large, generator), large, "3.0.0").f1 == 100
    with pytest.raises(DrsError, match="over the limit"):
        score(Drs(large.clauses + large.clauses[:1]), large, "3.0.0")


def test_without_budget_both_bounds_enclose_the_best(monkeypatch):
    generator = random.Random(7)
    predicted, gold = ([random_drs(generator, 3, 6, 12) for _ in range(20)] for _ in range(2))
    exact = score(predicted, gold, "3.0.0")
    monkeypatch.setattr(matcher, "SEARCH_BUDGET", 0)
    monkeypatch.setattr(matcher, "MAX_SOLVER_PAIRS", 0)
    bounded = score(predicted, gold, "3.0.0")
    assert bounded.unproven and not exact.unproven
    for number, (low, best) in enumerate(zip(bounded.documents, exact.documents, strict=True), 1):
        assert low.matched <= best.matched <= bounded.unproven.get(number, low.matched)


def test_joined_documents_are_proven(shared):
    files = shared / "scoring/dev-3.0.0/bert_only/run1.txt", GOLD["3.0.0"] / "dev.txt"
    predicted, gold = (load(path)[:50] for path in files)
    long = score(*([joined(d[i : i + 10]) for i in range(0, 50, 10)] for d in (predicted, gold)))
    assert (long.unproven, long.ill_formed) == ({}, ())
    assert long.matched >= score(predicted, gold).matched


@pytest.mark.parametrize(
    ("predicted", "gold", "expected"),
    [
        ('b1 REF x; b1 auto "n.01" x', 'b1 REF x; b1 car "n.01" x', (1, 1, 1)),
        ('b1 REF x; b1 car "n.02" x', 'b1 REF x; b1 car "n.01" x', (0, 1, 1)),
        ('b1 REF x; b1 PartOf x "a"', 'b1 REF x; b1 Part "a" x', (1, 1, 1)),
        ('b1 REF x; b1 Of x "a"', 'b1 REF x; b1 Of "a" x', (0, 1, 1)),
        ('b1 REF x; b1 EQU x "a"; b1 EQU "a" x', 'b1 REF x; b1 EQU "a" x', (1, 1, 1)),
        ('b1 REF x; b1 TPR x "a"', 'b1 REF x; b1 TPR "a" x', (0, 1, 1)),
        ("b1 REF x; b1 Agent x x", "b1 REF y; b1 Agent y y", (1, 1, 1)),
        ("b1 REF x; b1 Agent x x", "b1 REF x; b1 REF y; b1 Agent x y", (0, 1, 1)),
        ("b1 REF x; b1 REF y", "b1 REF x", (1, 2, 1)),
        ('b1 car "n.01" x; b1 cat "n.01" x', 'b1 REF x; b1 car "n.01" x', (0, 1, 1)),
    ],
)
def test_rules(predicted, gold, expected):
    assert counts(drs(predicted), drs(gold)) == expected


def test_ill_formed_gold_matches_nothing_and_warns():
    with pytest.warns(UserWarning, match="unbound"):
        assert counts(drs('b1 car "n.01" x'), drs('b1 car "n.01" x')) == (0, 1, 1)


def test_the_solver_agrees_with_the_search_on_drss_with_many_equal_labels(monkeypatch):
    generator = random.Random(8)
    predicted, gold = ([random_drs(generator, 4, 8, 18) for _ in range(60)] for _ in range(2))
    monkeypatch.setattr(matcher, "SEARCH_BUDGET", 10**9)
    searched = score(predicted, gold, "3.0.0")
    monkeypatch.setattr(matcher, "SEARCH_BUDGET", 0)
    solved = score(predicted, gold, "3.0.0")
    assert solved.documents == searched.documents and not solved.unproven
    monkeypatch.setattr("fairseq_drs.scoring.integer_program.MOST_ITERATIONS", 1)
    bounded = score(predicted, gold, "3.0.0")
    for number, (low, best) in enumerate(zip(bounded.documents, solved.documents, strict=True), 1):
        assert low.matched <= best.matched <= bounded.unproven.get(number, low.matched)

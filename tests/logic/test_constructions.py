"""What each kind of word entails, given the right parse. The parses are model-labelled."""

from dataclasses import replace
from itertools import count

import pytest
from examples import amount, said, sbn

from fairseq_drs import entails
from fairseq_drs.corpus import inference

YES, NO, OPEN = "entailment", "contradiction", "unknown"


def sang(subject, loudly=False):
    """`subject` is like "at most 3 men"."""
    *words, noun = subject.split()
    concept = {"men": "man.n.01", "adults": "adult.n.01"}[noun]
    counted = words[-1].isdecimal()
    parts = f"{amount(' '.join(words))} | " if counted else ""
    parts += f"{noun}: {concept}{' Quantity -1' * counted} | sang: sing.v.01 Agent -1 Time +1"
    parts += " Manner +2; PAST | loudly: loudly.r.01" if loudly else "; PAST"
    return said(f"{subject} sang{' loudly' * loudly}.", parts)


@pytest.mark.parametrize(
    ("quantifier", "noun", "verb"),
    [
        ("many", None, "up"),
        ("most", None, "up"),
        ("few", None, "down"),
        ("several", "up", "up"),
        ("3", "up", "up"),
        ("at least 3", "up", "up"),
        ("more than 3", "up", "up"),
        ("at most 3", "down", "down"),
        ("fewer than 3", "down", "down"),
        ("exactly 3", None, None),
    ],
)
def test_monotonicity(quantifier, noun, verb):
    men = sang(f"{quantifier} men")
    for narrow, wide, direction in (
        (men, sang(f"{quantifier} adults"), noun),
        (sang(f"{quantifier} men", loudly=True), men, verb),
    ):
        assert entails(narrow, wide).verdict == (YES if direction == "up" else OPEN)
        assert entails(wide, narrow).verdict == (YES if direction == "down" else OPEN)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ("5", "3", OPEN),
        ("5", "at least 3", YES),
        ("at least 3", "3", OPEN),
        ("3", "5", OPEN),
        ("more than 4", "at least 5", YES),
        ("at most 3", "fewer than 4", YES),
        ("exactly 3", "4", NO),
        ("fewer than 3", "3", NO),
        ("at most 3", "3", OPEN),
        ("several", "at least 1", YES),
    ],
)
def test_numbers_have_an_order(premise, hypothesis, verdict):
    assert entails(sang(f"{premise} men"), sang(f"{hypothesis} men")).verdict == verdict


TOM, ANN = 'male.n.02 Name "Tom"', 'female.n.02 Name "Ann"'
PAST = "Time +1 time.n.08 TPR now"
RAINED, LEFT = f"rain.v.01 {PAST}", f"{TOM} leave.v.01 Theme -1 {PAST}"


def that(verb, negated=False):
    head = f"{TOM} {'NEGATION <1 ' * negated}{verb} Proposition >1 Experiencer -1 {PAST}"
    return f"{head} CONTINUATION <0 {RAINED}"


def to_leave(verb, negated=False):
    head = f"{TOM} {'NEGATION <1 ' * negated}{verb} Agent -1 Theme +2 {PAST}"
    return f"{head} leave.v.01 Theme -3"


def compared(one, adjective, other, degree="more"):
    state = f"{adjective} AttributeOf -3 Time -2 Degree -1"
    return f"{one} time.n.08 EQU now {degree}.r.01 Theme -2 Co-Theme +2 {state} {other}"


def being(adjective):
    return f"{TOM} time.n.08 EQU now {adjective} AttributeOf -2 Time -1"


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        (that("know.v.01"), RAINED, YES),
        (that("know.v.01", negated=True), RAINED, YES),
        (that("prove.v.01"), RAINED, YES),
        (that("prove.v.01", negated=True), RAINED, OPEN),
        (that("believe.v.01"), RAINED, OPEN),
        (to_leave("manage.v.01"), LEFT, YES),
        (to_leave("manage.v.01", negated=True), LEFT, NO),
        (to_leave("fail.v.01"), LEFT, NO),
        (to_leave("fail.v.01", negated=True), LEFT, YES),
        (to_leave("refuse.v.01"), LEFT, NO),
        (to_leave("want.v.01"), LEFT, OPEN),
        (compared(TOM, "tall.a.01", ANN), compared(ANN, "short.a.03", TOM), YES),
        (compared(TOM, "tall.a.01", ANN), compared(ANN, "tall.a.01", TOM), NO),
        (compared(TOM, "tall.a.01", ANN), compared(TOM, "tall.a.01", ANN, "as"), YES),
        (compared(TOM, "tall.a.01", ANN), being("tall.a.01"), OPEN),
        (being("dead.a.01"), being("alive.a.01"), NO),
        (f"{TOM} snore.v.01 Agent -1", f"{TOM} sleep.v.01 Agent -1", YES),
        (f"{TOM} dance.v.02 Agent -1", "dancer.n.01", OPEN),
        ("man.n.01 play.v.07 Agent -1", "man.n.01 play.v.03 Agent -1", OPEN),
        ("bat.n.05", "mammal.n.01", OPEN),
        ("bat.n.01", "mammal.n.01", YES),
        ("soldier.n.01", "man.n.01", OPEN),
        (f"{TOM} buy.v.01 Agent -1 Theme +1 car.n.01", "pay.v.01 Theme +1 car.n.01", OPEN),
        ("bank.n.01 flood.v.01 Theme -1", "bank.n.02 lend.v.02 Agent -1", OPEN),
        (f"{TOM} car.n.01 Owner -1", f"{TOM} have.v.01 Pivot -1 Theme +1 car.n.01", YES),
    ],
)
def test_kinds_of_words(premise, hypothesis, verdict):
    assert entails(sbn(premise), sbn(hypothesis)).verdict == verdict


def a(*words):
    """As in "a fake gun"."""
    *adjectives, noun = words
    parts = [
        f"{each}: {each}.a.01 AttributeOf +{len(words) - n - 1}"
        for n, each in enumerate(adjectives)
    ]
    return said(f"a {' '.join(words)}", "|".join([*parts, f"{noun}: {noun}.n.01"]))


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ("red gun", "gun", YES),
        ("fake gun", "gun", OPEN),
        ("alleged thief", "thief", OPEN),
        ("former famous actor", "actor", OPEN),
        ("fake gun", "fake gun", YES),
        ("hungry elephant", "hungry animal", YES),
        ("small elephant", "small animal", OPEN),
        ("large dog", "big dog", YES),
    ],
)
def test_modifiers(premise, hypothesis, verdict):
    assert entails(a(*premise.split()), a(*hypothesis.split())).verdict == verdict


def ordered(*sentences):
    """Each is like "Tom left before Ann left"."""
    parts = []
    for one, verb, _, other, _ in map(str.split, sentences):
        event = f"{verb}: {'leave' if verb == 'left' else 'swim'}.v.01 Theme -1 Time +1; PAST"
        parts.append(f"{one}: NAME | {event} | {other}: NAME | {event}")
    return said(". ".join(sentences) + ".", " | -: CONTINUATION <1 | ".join(parts))


@pytest.mark.parametrize(
    ("premises", "hypothesis", "verdict"),
    [
        (["Al left before Bo left"], "Bo left after Al left", YES),
        (["Al left before Bo left"], "Bo left before Al left", OPEN),
        (["Al swam after Bo swam"], "Bo swam before Al swam", OPEN),
        # Bo may have left twice.
        (["Al left before Bo left", "Cy left after Bo left"], "Al left before Cy left", OPEN),
    ],
)
def test_the_order_of_events(premises, hypothesis, verdict):
    assert entails(ordered(*premises), ordered(hypothesis)).verdict == verdict


def test_what_was_being_built_need_not_have_been_built():
    rest = "build.v.01 Agent -2 Time -1 Result +1 | house: house.n.01"
    ongoing = said("Tom was building a house.", f"Tom: NAME | was: PAST | building: {rest}")
    done = said("Tom built a house.", f"Tom: NAME | built: PAST; {rest}")
    assert (entails(done, ongoing).verdict, entails(ongoing, done).verdict) == (YES, OPEN)


def test_opposite_directions_differ():
    up, down, along = (
        said(
            f"Tom ran {word} a hill.",
            "Tom: NAME | ran: run.v.01 Theme -1 Path +1 | hill: hill.n.01",
        )
        for word in ("up", "down", "on")
    )
    assert [entails(up, each).verdict for each in (up, down, along)] == [YES, OPEN, OPEN]


TOM_LEFT = "Tom: NAME | left: leave.v.01 Theme -1 Time +1; PAST"


@pytest.mark.parametrize(
    ("text", "uncovered", "reason", "lost"),
    [
        ("Tom left.", (), None, ()),
        ("Tom left quietly.", ((9, 16),), None, ()),
        ("Tom allegedly left.", ((4, 13),), None, ()),
        ("Tom seldom left.", ((4, 10),), "lost word", ("seldom",)),
        ("Tom never left.", (), "lost word", ("never",)),
        ("Tom left?", (), "question", ()),
        ("Tom left. Why not?", (), None, ()),
    ],
)
def test_no_verdict_rests_on_a_lost_word_or_a_question(text, uncovered, reason, lost):
    premise = replace(said(text, TOM_LEFT), uncovered=uncovered)
    found = entails(premise, said("Tom left.", TOM_LEFT))
    assert (found.reason, found.lost) == (reason, lost)
    assert found.verdict == (OPEN if reason or "alleged" in text else YES)


def test_a_word_that_the_hypothesis_lost_leaves_it_open():
    hypothesis = replace(said("Tom left quietly.", TOM_LEFT), uncovered=((9, 16),))
    assert entails(said("Tom left.", TOM_LEFT), hypothesis).lost == ("quietly",)


def test_a_command_claims_nothing():
    command = said("Close a door.", "Close: close.v.01 Agent hearer Patient +1 | door: door.n.01")
    assert entails(command, sbn("door.n.01")).reason == "command"


def test_only_the_axioms_of_the_proof_are_named():
    found = entails(sbn("poodle.n.01 cat.n.01 feline.n.01"), sbn("dog.n.01"))
    assert len(found.axioms) > 1 and len(found.used) == 1 and "poodle" in found.used[0]


def test_the_timeout_covers_the_work_before_the_prover(monkeypatch):
    clock = count()
    monkeypatch.setattr(inference.time, "monotonic", lambda: next(clock))
    monkeypatch.setattr(inference, "_decide", pytest.fail)
    assert entails(sbn("poodle.n.01"), sbn("dog.n.01"), timeout=3).reason == "timeout"

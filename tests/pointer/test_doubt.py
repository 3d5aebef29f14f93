from dataclasses import replace

import numpy as np
import pytest

from fairseq_drs import convert, loads
from fairseq_drs.corpus.value import drs_of
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.pointer.calibration import Calibration
from fairseq_drs.parsers.pointer.decoding.coverage import uncovered
from fairseq_drs.scoring.verdicts import verdicts
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize

(GOLD,) = loads("red.a.01 ColourOf +1 cat.n.01 NEGATION <1 sleep.v.01 Agent -1")


@pytest.mark.parametrize(
    ("old", "new", "wrong"),
    [
        ("cat.n.01", "cat.n.02", 1),
        ("ColourOf", "PartOf", 0),
        ("NEGATION", "NECESSITY", 2),
        ("Agent", "Theme", 3),
    ],
)
def test_a_fault_belongs_to_the_item_that_spells_it(old, new, wrong):
    (predicted,) = loads(str(GOLD).replace(old, new))
    assert verdicts(predicted, GOLD, get_release("5.1.0")) == {n: n != wrong for n in range(4)}


def test_a_clause_that_is_not_scored_has_no_verdict():
    text = 'b1 REF x1\nb1 cat "n.01" x1\nb1 Name x1 "{}"'
    predicted, gold = (loads(text.format(name))[0] for name in ("bo", "al"))
    assert verdicts(predicted, gold, get_release("3.0.0")) == {1: True, 2: False}


def test_an_overconfident_model_is_calibrated():
    random = np.random.default_rng(1)
    odds = random.normal(1, 1, (2000, 4))
    parses = [
        replace(GOLD, text="a b", confidences=tuple(1 / (1 + np.exp(-3 * row)))) for row in odds
    ]
    true = 1 / (1 + np.exp(-odds))
    right = [dict(enumerate(row)) for row in random.random(odds.shape) < true]
    calibration = Calibration.fit(parses, right)
    found = np.array([drs_of(calibration.applied(drs.graph)).confidences for drs in parses])
    assert np.abs(found - true).mean() < 0.02


def test_the_verdict_on_an_item_of_sbn_is_not_taken_for_that_on_a_role(shipped):
    text = "Tom gave Ann a book, and Ann sold it to a man who collects old books."
    parses = [shipped("en-small", notation="sbn").parse(text)] * 20
    right = [{item: item % 2 == 0 for item in range(len(drs.clauses))} for drs in parses]
    assert Calibration.fit(parses, right).offsets == {}


def test_conversion_keeps_each_clause_with_its_confidence():
    clauses = convert(replace(GOLD, confidences=(0.1, 0.2, 0.3, 0.4)), "clauses")
    found = dict(zip((clause[1] for clause in clauses.clauses), clauses.confidences, strict=True))
    assert [found[name] for name in ("red", "cat", "NEGATION", "Agent")] == [0.1, 0.2, 0.3, 0.4]


def test_only_content_words_count_as_uncovered():
    text = "The florbuck won't give up 3 cats."
    drs = replace(GOLD, text=text, spans=((19, 23), (29, 33), None, None))
    found = uncovered([Segment.whole(tokenize(text, "en"))], drs.graph)
    assert [text[slice(*span)] for span in found] == ["florbuck", "3"]


@pytest.mark.parametrize(
    ("lang", "text", "role", "expected"),
    [
        ("en", "Two o'clock", "ClockTime", []),
        ("de", "Elf Uhr", "ClockTime", []),
        ("de", "Elf Uhren", "ClockTime", ["Uhren"]),
        ("nl", "Elf uur", "YearOfCentury", ["uur"]),
    ],
)
def test_a_clock_time_covers_the_word_that_marks_it(lang, text, role, expected):
    drs = replace(loads(f"time.n.08 {role} 11")[0], text=text, spans=((0, 3),))
    found = uncovered([Segment.whole(tokenize(text, lang))], drs.graph)
    assert [text[slice(*span)] for span in found] == expected


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", "Das Haus des Bauern soll verkauft worden sein.", "Haus Bauern soll verkauft"),
        ("it", "La casa dell'oste è stata venduta senza mobili.", "casa oste venduta senza mobili"),
        ("nl", "Het huis werd nooit verkocht.", "huis nooit verkocht"),
    ],
)
def test_auxiliaries_and_articles_are_no_content_in_any_language(lang, text, expected):
    drs = replace(GOLD, text=text, spans=(None,) * 4)
    found = uncovered([Segment.whole(tokenize(text, lang))], drs.graph)
    assert [text[slice(*span)] for span in found] == expected.split()

"""Amounts are computed from their words. The expected values are model-labelled."""

import random
from itertools import product

import pytest
from real_text import text_with_tree

from fairseq_drs.text.syntax.amounts import verb_lasting


@pytest.fixture(params=["clauses", "sbn"])
def parse(request, shipped):
    return shipped("en-small", notation=request.param).parse


def amounts(drs):
    found = (each for event in drs.events() for own in event.participants.values() for each in own)
    return [(each.quantity, each.number, each.unit) for each in found if each.quantity]


@pytest.mark.parametrize(
    ("text", "quantity", "number", "unit"),
    [
        ("At most 12 people died.", "at most 12", 12, None),
        ("No more than five people died.", "at most 5", 5, None),
        ("Under 50 people attended.", "less than 50", 50, None),
        ("Up to 40 people died.", "at most 40", 40, None),
        ("Twelve or more people died.", "at least 12", 12, None),
        ("Twelve or so people died.", "about 12", 12, None),
        ("Just shy of 100 runners finished.", "less than 100", 100, None),
        ("She paid 20 dollars at most.", "at most 20 dollar", 20, "dollar"),
        ("The firm paid less than $5 million.", "less than 5000000 dollar", 5000000, "dollar"),
        ("It hired 10 to 20 workers.", "at least 10 and at most 20", 10, None),
        ("Between 2 and 3 million people fled.", "at least 2000000 and at most 3000000", 2e6, None),
        ("Thousands marched.", "thousands", None, None),
        ("Tens of thousands of people marched.", "tens of thousands", None, None),
        ("Several hundred people marched.", "several hundred", None, None),
        ("A few thousand fans waited.", "a few thousand", None, None),
        ("Only 3 of 12 pumps worked.", "3", 3, None),
        ("Dozens of homes burned.", "dozens", None, None),
        ("Two of the 50 workers were injured.", "2", 2, None),
        ("Three quarters of the voters stayed.", "3/4", 0.75, None),
        ("One in five workers quit.", "1/5", 0.2, None),
        ("Nine out of ten doctors signed the petition.", "9/10", 0.9, None),
        ("The firm raised $1.2B.", "1200000000 dollar", 1200000000, "dollar"),
        ("It paid £5 million.", "5000000 pound", 5000000, "pound"),
        ("It paid US$4 million.", "4000000 dollar", 4000000, "dollar"),
        ("Sales rose 3.5 per cent.", "3.5 percent", 3.5, "percent"),
        ("It lost a billion and a half dollars.", "1500000000 dollar", 1500000000, "dollar"),
        ("It cut 200 more jobs.", "200", 200, None),
        # Here no bound, range or fraction may be read.
        ("Two dozen people came.", "24", 24, None),
    ],
)
def test_an_amount(text, quantity, number, unit, parse):
    drs = parse(text)
    assert amounts(drs) == [(quantity, number, unit)]
    assert all(event.status == "asserted" for event in drs.events())


@pytest.mark.parametrize(
    "text", ["A third man left.", "The war lasted from 1914 to 1918.", "Tom left around 1990."]
)
def test_a_rank_or_a_year_is_no_amount(text, parse):
    assert amounts(parse(text)) == []


@pytest.mark.parametrize("text", ["He owes a six-figure sum.", "It admitted 40 fewer pupils."])
def test_a_size_or_a_difference_is_no_count(text, parse):
    assert amounts(parse(text)) == []


def test_a_number_stands_once(parse):
    [(quantity, *_)] = amounts(parse("The field's daily quota is 90,000 barrels per day (bpd)."))
    assert quantity.count("90000") == 1


def test_a_currency_has_no_country_and_a_height_two_units(parse):
    assert [each.phrase for each in parse("It paid US$4 million.").entities()][1:] == [
        "US$4 million"
    ]
    assert [unit for *_, unit in amounts(parse("The guard is 6 ft 2 in tall."))] == ["foot", "inch"]


@pytest.mark.parametrize(
    ("tree", "is_length"),
    [
        ("sliep VERB 0 root; acht NUM 3 nummod; uur NOUN 1 obl", True),
        ("sliep VERB 0 root; acht NUM 1 nummod; uur X 2 fixed", True),
        ("komt VERB 0 root; om ADP 3 case; acht NUM 1 obl; uur X 3 fixed", False),
        ("komt VERB 0 root; om ADP 1 dep; circa ADV 4 advmod; 8 NUM 5 dep; uur X 1 obl", False),
        ("begint VERB 0 root; 20.15 NUM 3 nummod; uur NOUN 1 obl", False),
        ("wordt VERB 0 root; drie NUM 1 xcomp; uur X 2 fixed", False),
        ("is AUX 3 cop; twee NUM 3 nummod; uur NOUN 0 root", False),
    ],
)
def test_dutch_hours_are_a_length_unless_they_place_the_event(tree, is_length):
    words = text_with_tree(tree, "nl").tokens
    assert (verb_lasting(words[-1]) is words[0]) == is_length


MISREAD = pytest.mark.xfail(reason="a weakness in the card of multilingual", strict=True)


@pytest.mark.parametrize(
    ("lang", "text", "quantity"),
    [
        ("de", "Höchstens 12 Menschen starben.", "at most 12"),
        ("de", "Die Stadt pflanzte Tausende Bäume.", "tausende"),
        pytest.param("de", "Tausende demonstrierten in Berlin.", "tausende", marks=MISREAD),
        ("it", "Almeno 12 persone hanno protestato.", "at least 12"),
        pytest.param("it", "Almeno 12 persone sono morte.", "at least 12", marks=MISREAD),
        ("it", "Il comune ha speso un milione e mezzo.", "1500000"),
        ("it", "Il comune ha speso un milione e mezzo di euro.", "1500000 euro"),
        ("nl", "Hoogstens 12 mensen stierven.", "at most 12"),
        ("nl", "De bakker bakte honderdacht broden.", "108"),
    ],
)
def test_other_languages(lang, text, quantity, shipped):
    drs = shipped("multilingual", lang).parse(text)
    assert [each[0] for each in amounts(drs)] == [quantity] and len(drs.events()) == 1


BOUNDS = {
    **dict.fromkeys(["at most", "no more than", "not more than", "up to"], "at most"),
    **dict.fromkeys(["at least", "no less than"], "at least"),
    **dict.fromkeys(["less than", "under"], "less than"),
    **dict.fromkeys(["more than", "over", "in excess of"], "more than"),
    **dict.fromkeys(["about", "roughly"], "about"),
}
NUMBERS = {
    "12 cars": 12,
    "forty trucks": 40,
    "1,500 tickets": 1500,
    "two million barrels": 2e6,
    "$3 million": 3e6,
    "€2.5bn": 2.5e9,
    "30 percent": 30,
    "a dozen boats": 12,
}
FRAMES = ["The firm lost {}.", "{} vanished.", "Ann said that the city lost {} last year."]


@pytest.mark.parametrize(
    ("text", "is_fraction"), [("Add 3/4 cup of sugar.", True), ("He saw the 9/11 attacks.", False)]
)
def test_a_slash_makes_a_fraction_only_before_what_it_measures(text, is_fraction, parse):
    assert any("/" in (each.quantity or "") for each in parse(text).entities()) == is_fraction


def test_no_bound_comes_out_as_another(parse):
    cases = random.Random(0).sample(list(product(BOUNDS, NUMBERS, FRAMES)), 150)
    texts = [frame.format(f"{bound} {amount}") for bound, amount, frame in cases]
    for drs, (bound, amount, _) in zip(
        parse([t[0].upper() + t[1:] for t in texts]), cases, strict=True
    ):
        found = [(each.quantity, each.number) for each in drs.entities() if each.quantity]
        assert [(words.startswith(BOUNDS[bound]), n) for words, n in found] == [
            (True, NUMBERS[amount])
        ], drs.text
        assert not any(event.negated for event in drs.events()), drs.text

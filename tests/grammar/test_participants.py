"""Subjects, conjuncts and times, as grammar settles them.

The expected values are model-labelled.
"""

import pytest

from fairseq_drs import Document


@pytest.fixture(params=["clauses", "sbn"])
def parse(request, shipped):
    return shipped("en-small", notation=request.param).parse


def phrases(drs, word):
    return [
        sorted(each.phrase for own in event.participants.values() for each in own)
        for event in drs.events()
        if event.word == word
    ]


@pytest.mark.parametrize(
    ("text", "word", "phrase"),
    [
        ("Prosecutors accused Novak of bribing a judge.", "bribing", "Novak"),
        ("Tom was arrested on suspicion of stealing the car.", "stealing", "Tom"),
        ("Deciding to pursue drama, Winstone enrolled.", "Deciding", "Winstone"),
        ("Deciding to pursue drama, Winstone enrolled.", "pursue", "Winstone"),
        ("He was charged with stealing a van.", "stealing", "He"),
        ("Having lost the vote, the premier resigned.", "lost", "the premier"),
        ("Dora promised Emil to water the plants.", "water", "Dora"),
        ("Dora asked Emil to water the plants.", "water", "Emil"),
        ("The studio hired a crew to film a sequel.", "film", "a crew"),
        ("Nurses had the strength to keep working.", "keep", "Nurses"),
        (
            "The clerk was informed of the buyer's complaint by the manager.",
            "informed",
            "the manager",
        ),
        ("Senator Ann Pike, a Maine Republican, opposed the bill.", "opposed", "Senator Ann Pike"),
        (
            "They cancelled the flights because pilots were on strike.",
            "cancelled",
            "pilots were on strike",
        ),
        (
            "Okoye said the hospital will have to cut 90 jobs.",
            "said",
            "the hospital will have to cut 90 jobs",
        ),
    ],
)
def test_a_participant_is_there(text, word, phrase, parse):
    assert phrase in phrases(parse(text), word)[0]


@pytest.mark.parametrize(
    ("text", "word", "phrase"),
    [
        ("Soto added the Polar Fund had bought the mine.", "bought", "Soto"),
        ('"The ferry," snapped Rolf, "left without the mail."', "snapped", "The ferry"),
        ('"The ferry," snapped Rolf, "left without the mail."', "left", "Rolf"),
        ("There is no evidence that the vaccine caused the illness.", "caused", "no evidence"),
        ("Exports fell, according to the office.", "fell", "the office"),
        ("Dora promised Emil to water the plants.", "water", "Emil"),
        ('"The horse," muttered Sven, "threw its rider."', "threw", "Sven"),
        ("The studio scrapped plans to film a sequel.", "film", "plans"),
    ],
)
def test_a_participant_is_not_there(text, word, phrase, parse):
    assert phrase not in phrases(parse(text), word)[0]


@pytest.mark.parametrize(
    ("text", "word", "events"),
    [
        (
            "Greta ordered soup and Ivan a salad.",
            "ordered",
            [["Greta", "soup"], ["Ivan", "a salad"]],
        ),
        (
            "Ines and Karl bought a bike and a boat, respectively.",
            "bought",
            [["Ines", "a bike"], ["Karl", "a boat"]],
        ),
        ("Greta ordered soup and a salad.", "ordered", [["Greta", "a salad", "soup"]]),
        (
            "Greta met Ann and some friends from Rome.",
            "met",
            [["Ann", "Greta", "some friends from Rome"]],
        ),
        pytest.param(
            "Greta met Ann and friends from Rome.",
            "met",
            [["Ann", "Greta", "friends from Rome"]],
            marks=pytest.mark.xfail(reason="In SBN the tree gives Rome to Ann."),
        ),
    ],
)
def test_conjuncts_pair_off_only_where_grammar_says_so(text, word, events, parse):
    assert sorted(phrases(parse(text), word)) == events


def test_a_name_is_no_event(parse):
    assert [each.word for each in parse("Osei et al. (2016) tested the vaccine.").events()] == [
        "tested"
    ]


@pytest.mark.parametrize(
    ("text", "time", "date"),
    [
        ("The war ended before 1990.", "before 1990", None),
        ("The firm has grown since 2010.", "since 2010", None),
        ("The shop stayed open until May 2018.", "until May 2018", None),
        ("The plant was expected to open in June.", "June", None),
        ("The plant is expected to open in June.", "June", "2019-06"),
        ("The vote was scheduled for Friday.", "Friday", None),
        ("The city was founded in 1200 BC.", "1200 BC", None),
        ("Kovac et al. (2019) measured the glacier.", None, None),
        ("Many women participated in the march.", None, None),
        ("Tom left on 3/25/2018.", "3/25/2018", "2018-03-25"),
        ("Police raided the depot last week.", "last week", None),
        (
            "The harbour silted up in the late eighteenth century.",
            "the late eighteenth century",
            None,
        ),
        ("Byron composed a series of elegies. [25]", None, None),
    ],
)
def test_a_time_and_its_date(text, time, date, parse):
    events = parse(Document(text, date="2019-05-06")).events()
    assert {(e.time, e.date) for e in events} - {(None, None)} == {(time, date)} - {(None, None)}


def test_a_clock_time_is_no_year(parse):
    assert parse("Tom left at 1930 hours.").events()[0].date is None


@pytest.mark.parametrize(
    ("lang", "text", "time", "date"),
    [
        ("de", "Vor einem Monat kaufte Jana ein Fahrrad.", "Vor einem Monat", "2019-04"),
        ("de", "Die Sitzung begann um 14.30 Uhr.", "14.30 Uhr", None),
        ("de", "Die Fabrik schloss zwei Tage vor der Wahl.", "zwei Tage vor der Wahl", None),
        ("de", "Er wurde um 1450 geboren.", "um 1450", None),
        ("nl", "Hij werd rond 1450 geboren.", "rond 1450", None),
        ("it", "Ha firmato tre giorni fa.", "tre giorni fa", "2019-05-03"),
    ],
)
def test_a_time_in_another_language(lang, text, time, date, shipped):
    [event] = shipped("multilingual", lang).parse(Document(text, date="2019-05-06")).events()
    assert (event.time, event.date) == (time, date)


@pytest.mark.parametrize(
    ("lang", "text", "status", "source"),
    [
        (
            "de",
            "„Wir haben verloren“, sagte Marsh. „Das Werk wird schließen.“",
            "reported",
            "Marsh",
        ),
        ("de", "Laut Polizei starben drei Menschen.", "reported", "Polizei"),
        ("de", "Tom hätte das Auto gekauft.", "conditional", None),
        ("it", "Secondo la polizia, Tom ha rubato la macchina.", "reported", "la polizia"),
        ("it", "Tom ha cercato di vendere la macchina.", "possible", None),
        ("nl", "Tom weigerde de auto te verkopen.", "negated", None),
        ("nl", "Het bedrijf ontkende dat het de rivier vervuilde.", "denied", "Het bedrijf"),
        ("de", "Die Firma bestritt, dass sie den Fluss vergiftet hat.", "denied", "Die Firma"),
        ("nl", "Tom verkocht de auto.", "asserted", None),
    ],
)
def test_a_status_in_another_language(lang, text, status, source, shipped):
    event = shipped("multilingual", lang).parse(text).events()[-1]
    assert (event.status, event.source) == (status, source)


@pytest.mark.parametrize(
    ("lang", "text", "word", "expected"),
    [
        pytest.param(
            "de",
            "Tom kam statt Anna.",
            "kam",
            ["Tom"],
            marks=pytest.mark.xfail(reason="The tree has a particle.", strict=True),
        ),
        ("nl", "Tom dronk thee in plaats van koffie.", "dronk", ["Tom", "thee"]),
    ],
)
def test_an_exception_in_another_language(lang, text, word, expected, shipped):
    assert phrases(shipped("multilingual", lang).parse(text), word) == [expected]


def test_the_subject_of_a_passive_is_no_agent(parse):
    expecting, _, resigning = parse(
        "The minister is expected to announce cuts and resign."
    ).events()
    assert "Agent" not in expecting.participants and "Agent" in resigning.participants


def test_a_relative_clause_does_not_take_the_main_subject(parse):
    text = "Ms Varga, who was sacked in May, claims she was punished for exposing fraud."
    sources = {event.word: event.source for event in parse(text).events()}
    assert (sources["sacked"], sources["punished"]) == (None, "Ms Varga")


def test_a_title_is_no_remnant_of_a_gap(parse):
    (found,) = phrases(parse("Rita Blom met Dr. Lind and Mrs Olsen."), "met")
    assert found == ["Dr. Lind", "Mrs Olsen", "Rita Blom"]


def test_the_noun_of_a_conjunction_is_no_participant(parse):
    assert "order" not in phrases(parse("The team left in order to keep it secret."), "left")[0]
    assert "an order" in phrases(parse("The team gave an order to leave."), "gave")[0]


def test_a_short_month_before_a_day_ends_no_sentence(parse):
    roots = [
        sum(word.head is None for word in parse(text).words)
        for text in ("She spoke at the Sept. 11 ceremony.", "She left in May. 11 others stayed.")
    ]
    assert roots == [1, 2]


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("The ferry left without the mail.", "left", ["The ferry"]),
        ("The ferry left with the mail.", "left", ["The ferry", "the mail"]),
        ("Tom bought a car instead of a bike.", "bought", ["Tom", "a car"]),
        ("Tom paid the rent but not the bills.", "paid", ["Tom", "the rent"]),
        ("She chose tea rather than coffee.", "chose", ["She", "tea"]),
        ("Tom left without the coat that Ann bought.", "bought", ["Ann", "the coat"]),
        ("Neither the coach nor the players attended.", "attended", ["the coach", "the players"]),
        ("The plan, argued the mayor, wastes money.", "wastes", ["The plan", "money"]),
        ("The film, called Jaws, bores the audience.", "bores", ["The film", "the audience"]),
        ('Smith: "Ann will appeal the ruling."', "appeal", ["Ann", "the ruling"]),
    ],
)
def test_only_who_takes_part_is_a_participant(text, word, expected, parse):
    assert phrases(parse(text), word) == [expected]


def test_an_exception_is_neither_the_time_nor_the_number(parse):
    assert parse("The shop opens daily except on Sundays.").events()[0].time is None
    for text, number in (("All but two of the men left.", None), ("Two of the men left.", 2)):
        assert parse(text).events()[0].rows()[0]["number"] == number


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The firm was cleared of dumping waste.", {"dumping": ("possible", None)}),
        ("The film, wrote Ana Ruiz, bores the audience.", {"bores": ("reported", "Ana Ruiz")}),
        ("The film, called Jaws, bores the audience.", {"bores": ("asserted", None)}),
        ('Smith: "Ann won."', {"won": ("reported", "Smith")}),
        ("The victims, the lawyer insisted, were never paid.", {"paid": ("negated", "the lawyer")}),
        ("The new tax, critics warn, will close shops.", {"close": ("reported", "critics")}),
        ("The plant, its owners admit, has leaked.", {"leaked": ("reported", "its owners")}),
        ("The plant, which critics blame, has leaked.", {"leaked": ("asserted", None)}),
        ('"Who broke it?" the teacher asked.', {"broke": ("questioned", "the teacher")}),
        ("The fire, police believe, was started by a spark.", {"started": ("reported", "police")}),
        pytest.param(
            "The fire, police suspect, was started by a spark.",
            {"started": ("reported", "police")},
            marks=pytest.mark.xfail(reason="The tag is read as a noun."),
        ),
        ("The plan, said leader Ivo Kral, fails.", {"fails": ("reported", "leader Ivo Kral")}),
        ("Tom, a man people trust, left.", {"left": ("asserted", None)}),
        ("The plan, agreed last year, failed.", {"failed": ("asserted", None)}),
        ('"The roof leaked," Ingrid said. "We moved the books."', {"said": ("asserted", None)}),
        ("Police ruled out that lightning caused it.", {"caused": ("denied", "Police")}),
        ("Per the filing, the startup lost money.", {"lost": ("reported", "the filing")}),
        ("The pump lost 40 litres per minute.", {"lost": ("asserted", None)}),
        ("In Lisa's dream, the cat spoke.", {"spoke": ("reported", "Lisa")}),
        ("The minister dismissed claims that she lied to parliament.", {"claims": None}),
    ],
)
def test_a_misread_tag_or_gerund_is_mended(text, expected, parse):
    found = {event.word: (event.status, event.source) for event in parse(text).events()}
    assert {word: found.get(word) for word in expected} == expected


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Tom bought a car or a bike.", "bought", ["Tom", "a car or a bike"]),
        (
            "Either the cook or the maid took the ring.",
            "took",
            ["the cook or the maid", "the ring"],
        ),
        ("Some of the students cheated.", "cheated", ["Some of the students"]),
        ("Few of the students cheated.", "cheated", ["Few of the students"]),
        ("The flood destroyed much of the town.", "destroyed", ["The flood", "much of the town"]),
        ("One of the four gunmen surrendered.", "surrendered", ["One of the four gunmen"]),
        ("Some of the paintings were fakes.", "were", ["Some of the paintings", "fakes"]),
        ("The town lost 15 to 20 shops.", "lost", ["15 to 20 shops", "The town"]),
        ("Unlike Tom, Ann paid.", "paid", ["Ann"]),
        pytest.param(
            "Kovac et al. (2019) resigned.",
            "resigned",
            ["Kovac et al. (2019)"],
            marks=pytest.mark.xfail(reason="The tree has a conjunct without a concept."),
        ),
        ("Tom left (and Ann paid Bo).", "paid", ["Ann", "Bo"]),
        # Here each one takes part.
        ("Tom bought a car and a bike.", "bought", ["Tom", "a bike", "a car"]),
        ("Some students cheated.", "cheated", ["Some students"]),
    ],
)
def test_a_part_or_an_alternative_is_not_stated_as_the_whole(text, word, expected, parse):
    assert phrases(parse(text), word) == [expected]


def test_what_is_denied_of_all_is_not_denied_of_each(shipped):
    parse = shipped("en-small").parse
    assert phrases(parse("Not all of the students passed."), "passed") == [
        ["Not all of the students"]
    ]
    assert phrases(parse("Tom did not buy a car or a bike."), "buy") == [["Tom", "a bike", "a car"]]


def test_alternative_places_are_no_place_of_their_own(shipped):
    parse = shipped("en-small").parse
    either, both = (parse(f"Tom lives in Paris {link} Rome.").events()[0] for link in ("or", "and"))
    assert (either.place, either.places) == ("Paris or Rome", ())
    assert {place.name for place in both.places} == {"Paris", "Rome"}


@pytest.mark.parametrize(
    ("text", "time", "date"),
    [
        ("The factory closed two days before the election.", "two days before the election", None),
        ("He was born around 1450.", "around 1450", None),
        ("The ship will sail on Monday or Tuesday.", "Monday or Tuesday", None),
        ("The firm sold more cars than in May.", None, None),
        ("Sales were higher than last year.", None, None),
        ("The leaders will meet within a week.", "within a week", None),
        ("The deadline was extended to June 30.", "to June 30", None),
        pytest.param(
            "The mine flooded two years after it opened.",
            "two years after it opened",
            None,
            marks=pytest.mark.xfail(reason="The tree gives the measure to the main verb."),
        ),
        ("Tom woke at 3 a.m.", "3 a.m.", None),
        ("He was born in 1450.", "1450", "1450"),
    ],
)
def test_a_time_is_no_more_exact_than_its_words(text, time, date, shipped):
    event = shipped("en-small").parse(Document(text, date="2019-05-06")).events()[0]
    assert (event.time, event.date) == (time, date)


@pytest.mark.parametrize(("half", "hour"), [("a.m.", "06:00"), ("p.m.", "18:00")])
def test_the_words_say_which_half_of_the_day_it_is(half, hour, parse):
    assert hour in str(parse(f"The show airs from 6:00 {half} on weekdays."))


def test_a_relative_clause_can_hold_of_a_part(shipped):
    parse = shipped("en-small").parse
    for subject, expected in (("30 of which", False), ("which", True)):
        (found,) = phrases(parse(f"The hotel has 120 rooms, {subject} face the sea."), "face")
        assert ("120 rooms" in found) == expected


def test_a_tag_that_splits_its_clause_has_the_rest_as_its_topic(shipped):
    drs = shipped("en-small").parse("The general, his lawyer said, never saw the order.")
    assert phrases(drs, "said") == [["his lawyer", "never saw the order"]]


def test_later_does_not_count_from_now(shipped):
    parse = shipped("en-small").parse
    later, ago = (parse(f"The king died three years {word}.").clauses for word in ("later", "ago"))
    assert [any(c[1] == "TAB" and c[3] == '"now"' for c in each) for each in (later, ago)] == [0, 1]

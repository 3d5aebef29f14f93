"""Sentences of kinds that the PMB's gold data lacks, as the shipped models parse them."""

import pytest

from fairseq_drs import check, entails, score


@pytest.fixture
def parse(shipped):
    return shipped("en-small").parse


def roles(drs):
    """For each event's word, the phrase in each role."""
    return {
        event.word: {role: each[0].phrase for role, each in event.participants.items()}
        for event in drs.events()
    }


def values(drs):
    return {word.strip('"') for clause in drs.clauses for word in clause}


def count(drs, operator):
    return sum(clause[1] == operator for clause in drs.clauses)


@pytest.mark.parametrize(
    ("text", "verb", "phrases"),
    [
        ("Tom bought a Ferrari.", "bought", {"Tom", "a Ferrari"}),
        ("Tom bought an iPhone.", "bought", {"Tom", "an iPhone"}),
        ("The florbuck is asleep.", "asleep", {"The florbuck"}),
        ("Tom extinguished the ﬁre.", "extinguished", {"Tom", "the ﬁre"}),
        ("Prices will rise, the company said.", "rise", {"Prices"}),
    ],
)
def test_a_verb_has_its_participants(text, verb, phrases, parse):
    assert set(roles(parse(text))[verb].values()) == phrases


@pytest.mark.parametrize(
    ("text", "verb", "role", "phrase"),
    [
        ("Only John sleeps.", "sleeps", "Agent", "John"),
        ("John loves his mother.", "loves", "Stimulus", "his mother"),
        ("The man who shot Lincoln was killed by a soldier.", "killed", "Patient", "The man"),
        ("The prize was given to 212 people.", "given", "Recipient", "212 people"),
        pytest.param(
            "The prize was awarded to 212 people.",
            "awarded",
            "Recipient",
            "212 people",
            marks=pytest.mark.xfail(reason="The role is Destination."),
        ),
        ("If a farmer owns a donkey, he beats it.", "beats", "Agent", "a farmer"),
    ],
)
def test_a_participant_has_its_role(text, verb, role, phrase, parse):
    assert roles(parse(text))[verb][role] == phrase


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Tom visited Łódź.", {"Tom", "Łódź"}),
        ("Sandra O'Connor retired.", {"Sandra O'Connor"}),
        ("Maria D'Angelo met Muqtada al-Sadr.", {"Maria D'Angelo", "Muqtada al-Sadr"}),
        ("I think Tom's Ferrari is red.", {"Tom", "Ferrari"}),
        ("Cisco CEO Chuck Robbins resigned.", {"Cisco", "Chuck Robbins"}),
    ],
)
def test_each_name_has_its_bearer(text, names, parse):
    drs = parse(text)
    assert {entity.name for entity in drs.entities()} - {None} == names and not drs.uncovered


def test_a_name_after_a_nickname_is_kept(parse):
    assert any("olaf" in each for each in values(parse('They call him "Big" Olaf.')))


def test_lower_case_changes_nothing(parse):
    assert score(*parse(["tom met mary in paris.", "Tom met Mary in Paris."])).f1 == 100


def test_a_reflexive_has_two_roles(parse):
    (event,) = parse("Tom washed himself.").events()
    assert [each[0].name for each in event.participants.values()] == ["Tom", "Tom"]


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("The factory closed three years ago.", "three years ago"),
        ("The abbey was built in the 13th century.", "the 13th century"),
        ("The day was hot. Prices rose. Tom left that day.", "that day"),
    ],
)
def test_a_time_is_a_whole_phrase(text, time, parse):
    assert parse(text).events()[-1].time == time


def test_each_verb_has_its_own_time(parse):
    events = parse("Tom bought a car in 2019 and sold it in 2021.").events()
    assert [(each.word, each.time) for each in events] == [("bought", "2019"), ("sold", "2021")]


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("Only John sleeps.", {"sleeps": "asserted"}),
        ("The company said that prices will rise.", {"said": "asserted", "rise": "reported"}),
        ("Prices will rise, the company said.", {"rise": "reported", "said": "asserted"}),
        ("The mayor resigned, police said.", {"resigned": "reported", "said": "asserted"}),
        ("All 52 passengers survived.", {"survived": "asserted"}),
        ("The baby neither ate nor slept.", {"ate": "negated", "slept": "negated"}),
        ("The rain kept the children from playing.", {"kept": "asserted", "playing": "negated"}),
        ("The minister denied that she took the money.", {"denied": "asserted", "took": "denied"}),
        ("Sailors patrol the harbour.", {"patrol": "asserted"}),
        (
            "Do you still have the file that you created?",
            {"have": "questioned", "created": "asserted"},
        ),
        (
            "Please complete the form and forward it.",
            {"complete": "commanded", "forward": "commanded"},
        ),
        (
            "The bank will close the branch, which opened in 1990, if profits fall.",
            {"close": "conditional", "opened": "asserted", "fall": "conditional"},
        ),
        (
            "The tool does not use the cache but, instead, uses a local file.",
            {"use": "negated", "uses": "asserted"},
        ),
        ("Either Jones owns a Porsche or Smith owns a Ferrari.", {"owns": "possible"}),
    ],
)
def test_an_event_has_its_status(text, statuses, parse):
    assert {each.word: each.status for each in parse(text).events()} == statuses


@pytest.mark.parametrize(
    "text",
    [
        *(f"Tom doesn{mark}t swim." for mark in ("´", "ʼ", "`", "")),  # noqa: RUF001
        "They send packets without completing handshakes.",
    ],
)
def test_there_is_one_negation(text, parse):
    assert count(parse(text), "NEGATION") == 1


def test_a_relative_clause_restricts_its_quantifier(parse):
    clauses = parse("Every farmer who owns a donkey beats it.").clauses
    boxes = {clause[1]: clause[0] for clause in clauses}
    assert boxes["farmer"] == boxes["own"] == boxes["donkey"] != boxes["beat"]


def test_a_disjunction_asserts_neither_part(parse):
    either, one = parse(["A cat or dog is barking.", "A dog is barking."])
    assert count(either, "ALTERNATION") and entails(either, one).verdict == "unknown"


@pytest.mark.parametrize(
    ("text", "boxes"),
    [
        ("Tom sings or Ann dances.", 2),
        ("Tom sold the car or lost it.", 2),
        ("Tom sings and Ann dances.", 0),
        ("Tom did not eat or drink.", 0),
    ],
)
def test_each_clause_that_or_joins_has_its_box(text, boxes, parse):
    assert count(parse(text), "ALTERNATION") == boxes


@pytest.mark.parametrize("text", ["A poodle is not barking.", "A poodle is still barking."])
def test_a_progressive_is_about_one_individual(text, parse):
    assert count(parse(text), "CONDITION") == 0


def test_a_relative_clause_is_no_part_of_what_is_said(parse):
    drs = parse(
        "The company, which employs 4,500 people in Ohio, said on Tuesday that it would not close "
        "the plant."
    )
    employs, said, close = drs.events()
    assert (employs.status, said.time, close.concept[:8]) == ("asserted", "Tuesday", "close.v.")
    assert set(roles(drs)["employs"].values()) == {"The company", "4,500 people"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom was car\u00adrying a bucket.", {"carry"}),
        ("The meeting starts at 1:45 p.m.", {"13:45"}),
        ("The balance is \u221220 dollars.", {"-20"}),
        ("Tom ate 3/4 of the cake.", {"3/4"}),
        ("The dog weighs 4-15 kg.", {"4", "15"}),
        ("Tom won $3bn.", {"3000000000"}),
        ("Tom paid 10\u00a0000 dollars.", {"10000"}),
        ("Tom was born on 2001-03-04.", {"2001", "03", "04"}),
        ("Today is January 2nd.", {"01", "02"}),
        ("Shares rose 5%.", {"5", "percent"}),
    ],
)
def test_values_are_read(text, expected, parse):
    assert values(parse(text)) >= expected


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", "Tom kam am 3. Mai.", "MonthOfYear 5"),
        ("it", "Tom è nato a giugno.", "MonthOfYear 6"),
        ("it", "Tom è nato a luglio.", "MonthOfYear 7"),
        ("nl", "Tom is in juli geboren.", "MonthOfYear 7"),
        ("it", "Tom ha venti cani.", "20"),
        ("it", "Tom ha undici cani.", "11"),
        ("it", "Tom ha tredici cani.", "13"),
        ("de", "Tom hat dreizehn Hunde.", "13"),
        ("nl", "Tom heeft dertien honden.", "13"),
    ],
)
def test_values_are_read_outside_english(lang, text, expected, shipped):
    clauses = shipped("multilingual", lang).parse(text).clauses
    assert any(f" {expected} " in f"{' '.join(clause)} " for clause in clauses)


def test_a_sentence_of_120_words_is_parsed_whole(parse):
    clause = "the farmer sold a horse to the old baker and "
    drs = parse(f"{clause * 12}Mary left.".capitalize())
    words = [each.word for each in drs.events()]
    assert words == ["sold"] * 12 + ["left"] and check([drs]) == []


@pytest.mark.parametrize("model", ["en", "multilingual"])
def test_the_link_between_two_sentences_is_doubtful(model, shipped):
    drs = shipped(model).parse("A dog barked. Tom slept.")
    chances = dict(zip(drs.clauses, drs.confidences, strict=True))
    (link,) = (clause for clause in chances if "CONTINUATION" in clause)
    assert chances[link] < 0.75 < max(chances.values())

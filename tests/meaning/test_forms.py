"""Events from what a parser says of each word. The parses and their forms are model-labelled."""

import json
from dataclasses import replace

import pytest
from examples import said

from fairseq_drs import loads
from fairseq_drs.corpus import json_lines
from fairseq_drs.drs.forms import Form


def with_forms(drs, **words):
    """Each word has its tag, and then any of its phrase and its fields."""

    def span(part):
        return (start := drs.text.index(part)), start + len(part)

    forms = []
    for word, (tag, *rest) in words.items():
        phrase = next((each for each in rest if isinstance(each, str)), word)
        fields = {"mood": "statement"} if tag == "VERB" else {}
        fields |= next((each for each in rest if isinstance(each, dict)), {})
        forms.append(Form(span(word), span(phrase), tag=tag, **fields))
    return replace(drs, forms=tuple(forms))


def verb(happened, *phrase, **fields):
    return "VERB", *phrase, {"happened": happened, **fields}


def statuses(drs):
    return {each.word: (each.status, each.source) for each in drs.events()}


TOM = 'Tom: male.n.02 Name "Tom"'
LEFT = "left: leave.v.01 Theme -1 Time +1; PAST"


@pytest.mark.parametrize(("happened", "status"), [(0.9, "asserted"), (0.1, "possible")])
def test_the_parser_can_veto_a_fact(happened, status):
    drs = said(
        "Tom chose to sing.",
        f"{TOM} | chose: choose.v.01 Agent -1 Time +1 Theme +2; PAST | sing: sing.v.01 Agent -3",
    )
    found = statuses(with_forms(drs, chose=verb(0.9), sing=verb(happened)))
    assert found == {"chose": ("asserted", None), "sing": (status, None)}


@pytest.mark.parametrize(
    ("boxes", "happened", "status"),
    [
        ("-: NEGATION <1 | {} | -: NEGATION <1", 0.9, "asserted"),
        ("-: NEGATION <1 | {} | -: NEGATION <1", 0.1, "conditional"),
        ("{} | -: NEGATION <1", 0.9, "negated"),
        ("{} | -: POSSIBILITY <1", 0.9, "possible"),
        ("{}", 0.1, "possible"),
    ],
)
def test_a_negation_or_a_modal_outweighs_it(boxes, happened, status):
    drs = said("Guests left.", f"{boxes.format('Guests: guest.n.01')} | {LEFT}")
    assert with_forms(drs, left=verb(happened)).events()[0].status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("If Tom came, he left.", "conditional"),
        ("When Tom came, he left.", "asserted"),
    ],
)
def test_what_is_supposed_stays_conditional_however_likely(text, status):
    drs = said(text, "came: come.v.01 | -: CONSEQUENCE <1 | left: leave.v.01")
    drs = replace(drs, spans=(drs.spans[0], (0, text.index(" ")), drs.spans[2]))
    found = statuses(with_forms(drs, came=verb(0.9), left=verb(0.9)))
    assert found == dict.fromkeys(("came", "left"), (status, None))


@pytest.mark.parametrize(
    ("text", "mood", "status"),
    [
        ("Tom left?", "statement", "asserted"),
        ("Tom left", "question", "questioned"),
        ("Tom left", "command", "commanded"),
    ],
)
def test_the_parser_says_the_mood(text, mood, status):
    drs = with_forms(said(text, f"{TOM} | {LEFT}"), left=verb(0.9, mood=mood))
    assert drs.events()[0].status == status


@pytest.mark.parametrize(("box", "status"), [("", "denied"), ("| -: NEGATION <1", "possible")])
def test_what_is_denied_has_its_source(box, status):
    drs = said(
        "Tom denied that Ann left.",
        f"{TOM} {box} | denied: deny.v.01 Proposition >1 Agent -1 Time +1; PAST |"
        f'-: CONTINUATION <0 | Ann: female.n.02 Name "Ann" | {LEFT}',
    )
    assert statuses(drs)["left"] == (status, None if box else "Tom")


MONDAY = with_forms(
    said(
        "On Monday the night nurse said we left two hours ago.",
        "Monday: time.n.08 DayOfWeek monday | nurse: nurse.n.01 |"
        "said: say.v.01 Proposition >1 Agent -1 Time +1 Time -2; PAST | -: CONTINUATION <0 |"
        "we: person.n.01 Sub speaker | left: leave.v.01 Theme -1 Time +1 Time +2; PAST |"
        "hours: hour.n.01",
    ),
    Monday=("PROPN",),
    nurse=("NOUN", "the night nurse"),
    said=verb(0.9, "the night nurse said we left two hours ago"),
    left=verb(0.9, "we left two hours ago"),
    hours=("NOUN", "two hours ago"),
)


def test_a_cell_has_the_phrase_that_the_parser_found():
    saying, leaving = MONDAY.events()
    assert (saying.time, leaving.time) == ("Monday", "two hours ago")
    phrases = [each[0].phrase for each in saying.participants.values()]
    assert phrases == ["the night nurse", "we left two hours ago"]


def test_times_that_stand_apart_do_not_take_in_the_words_between():
    drs = said(
        "On Monday the old men left town at noon.",
        "Monday: time.n.08 DayOfWeek monday | men: man.n.01 |"
        "left: leave.v.01 Theme -1 Time +1 Time -2 Time +2; PAST | noon: noon.n.01",
    )
    formed = with_forms(drs, Monday=("PROPN",), left=verb(0.9), noon=("NOUN",))
    assert drs.events()[0].time == formed.events()[0].time == "Monday, noon"


@pytest.mark.parametrize(
    ("words", "status"),
    [("had to leave", "asserted"), ("has to leave", "necessary"), ("must have left", "necessary")],
)
def test_what_had_to_be_done_was_done(words, status, shipped):
    assert shipped("en-small").parse(f"Tom {words}.").events()[-1].status == status


def participants(drs):
    return {
        event.word: {
            role: [each.phrase for each in all_] for role, all_ in event.participants.items()
        }
        for event in drs.events()
    }


def test_a_proposition_without_words_takes_no_part():
    drs = said("Tom hopes.", f"{TOM} | hopes: hope.v.01 Experiencer -1 Theme +1; proposition.n.01")
    assert participants(with_forms(drs, hopes=verb(0.9))) == {"hopes": {"Experiencer": ["Tom"]}}


def test_the_question_that_a_verb_brings_is_no_entity():
    drs = said("Tom asked.", f"{TOM} | asked: ask.v.01 Agent -1 Topic +1; question.n.01")
    assert [each.phrase for each in with_forms(drs, asked=verb(0.9)).entities()] == ["Tom"]


def test_two_referents_of_one_word_are_one_participant():
    drs = said(
        "Someone left.", "Someone: person.n.01; someone.n.01 | left: leave.v.01 Theme -2 Theme -1"
    )
    (found,) = drs.events()[0].participants["Theme"]
    assert (found.phrase, found.concept) == ("Someone", "someone.n.01")


def test_a_beginning_has_what_begins():
    drs = said(
        "Tom began singing.",
        f"{TOM} | began: begin.v.01 Time +1 PartOf +2; PAST | singing: sing.v.01 Agent -3",
    )
    assert participants(with_forms(drs, began=verb(0.9), singing=verb(0.9))) == {
        "began": {"Theme": ["singing"]},
        "singing": {"Agent": ["Tom"]},
    }


def test_forms_survive_json():
    line = json_lines.as_line(MONDAY, MONDAY, 1)
    assert json.loads(line)["forms"][0] == {"span": [3, 9], "phrase": [3, 9], "tag": "PROPN"}
    assert loads(line)[0].forms == MONDAY.forms

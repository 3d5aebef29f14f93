"""What `multilingual` says of German, Italian and Dutch."""

import re

import pytest

from fairseq_drs import render, rows

MISREAD = pytest.mark.xfail(reason="a weakness in the model's card", strict=True)


@pytest.fixture
def parse(shipped):
    return lambda lang, text: shipped("multilingual", lang).parse(text)


def phrases(event, role):
    return [each.phrase for each in event.participants.get(role, ())]


def hours(number):
    """A quantity can stand before or after its unit."""
    return rf"EQU {number} hour.n.01 Quantity -1|hour.n.01 Quantity \+1 quantity.n.01 EQU {number}$"


def event_of(drs, word):
    (event,) = (each for each in drs.events() if each.word == word)
    return event


@pytest.mark.parametrize(
    ("lang", "text", "verb", "agent"),
    [
        ("de", "Den Mann biss der Hund.", "biss", "der Hund"),
        ("de", "Der Mann biss den Hund.", "biss", "Der Mann"),
        ("de", "Den Dieb verfolgte der Wächter.", "verfolgte", "der Wächter"),
        ("de", "Der Brief wurde vom Lehrer geschrieben.", "geschrieben", "Lehrer"),
        ("it", "La lettera è stata scritta da Anna.", "scritta", "Anna"),
        ("nl", "Volgens de politie stal de man een fiets.", "stal", "de man"),
    ],
)
def test_who_acts_does_not_depend_on_the_order(lang, text, verb, agent, parse):
    assert phrases(event_of(parse(lang, text), verb), "Agent") == [agent]


@pytest.mark.parametrize(
    ("lang", "text", "verb", "status"),
    [
        ("de", "Der Minister soll das Geld genommen haben.", "genommen", "reported"),
        ("de", "Der Minister hat das Geld genommen.", "genommen", "asserted"),
        ("de", "Laut Zeugen floh der Fahrer.", "floh", "reported"),
        ("de", "Regnet es, bleibt Anna zu Hause.", "Regnet", "conditional"),
        ("it", "Il ministro avrebbe preso i soldi.", "preso", "reported"),
        ("it", "Il ministro ha preso i soldi.", "preso", "asserted"),
        ("it", "Secondo i vicini, il ladro è scappato.", "scappato", "reported"),
        ("nl", "Volgens de politie stal de man een fiets.", "stal", "reported"),
        ("nl", "De directeur zou het geld gestolen hebben.", "gestolen", "reported"),
    ],
)
def test_status(lang, text, verb, status, parse):
    assert event_of(parse(lang, text), verb).status == status


@pytest.mark.parametrize(
    ("lang", "text", "part"),
    [
        ("de", "Die Schule beginnt um dreiviertel acht.", "ClockTime (07|19):45"),
        pytest.param("de", "Die Schule beginnt um dreiviertel acht.", "07:45", marks=MISREAD),
        ("it", "Il pastore ha cento pecore.", "EQU 100 sheep.n.01 Quantity -1"),
        ("it", "Tom ha aspettato mezz'ora.", "EQU 0.5 hour.n.01 Quantity -1"),
        ("nl", "Tom wachtte een half uur.", hours("0.5")),
        ("nl", "De reis duurt twee uur.", hours("2")),
        ("nl", "Anna sliep acht uur.", hours("8")),
        ("nl", "De trein vertrekt om twee uur.", "ClockTime (02|14):00$"),
    ],
)
def test_values_are_read_as_the_language_writes_them(lang, text, part, parse):
    written = str(parse(lang, text))
    assert re.search(part, written) and "NEGATION" not in written


@pytest.mark.parametrize(
    ("lang", "text", "antecedent"),
    [
        ("de", "Anna kaufte einen Tisch und eine Lampe. Er war teuer.", "Tisch"),
        ("de", "Lena hat einen Hund. Er bellt.", "Hund"),
        ("nl", "Anna zag Tom. Hij was moe.", "Tom"),
        ("it", "Maria ha scritto un libro. Lo ha venduto.", "libro"),
        pytest.param(
            "de", "Tom kaufte eine Lampe und einen Tisch. Sie war teuer.", "Lampe", marks=MISREAD
        ),
        ("de", "Anna kaufte eine Lampe. Dann ging sie nach Hause.", "Anna"),
    ],
)
def test_a_pronoun_follows_grammatical_gender(lang, text, antecedent, parse):
    (link,) = parse(lang, text).links
    assert text[slice(*link.antecedent)] == antecedent


def test_a_separable_verb_gets_the_concept_of_the_whole(parse):
    (event,) = parse("nl", "De politie pakte maandag een man op.").events()
    assert event.concept in ("collar.v.01", "arrest.v.01", "nab.v.02")


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", "Die alte Frau verkaufte drei Autos.", {"Die alte Frau", "drei Autos"}),
        ("it", "La vecchia signora ha venduto tre case.", {"La vecchia signora", "tre case"}),
        ("nl", "De oude vrouw verkocht drie huizen.", {"De oude vrouw", "drie huizen"}),
    ],
)
def test_tables_and_pages_have_whole_phrases(lang, text, expected, parse):
    drs = parse(lang, text)
    assert expected <= {row["phrase"] for row in rows(drs)}
    assert all(phrase in render(drs, "html") for phrase in expected)

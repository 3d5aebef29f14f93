import random

import pytest
from num2words import num2words

from fairseq_drs.text.sentences import tokenize
from fairseq_drs.text.values import values_at

MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
    "dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
}


def values(text, language, kind=""):
    words = [word.lower() for word in tokenize(text, language).words]
    found = (each for first in range(len(words)) for each in values_at(words, first, language))
    return {each.text for each in found if each.kind.startswith(kind)}


def whole_numbers(text, language):
    words = [word.lower() for word in tokenize(text, language).words]
    found = values_at(words, 0, language)
    return {each.text for each in found if (each.last, each.kind) == (len(words) - 1, "number")}


@pytest.mark.parametrize("language", MONTHS)
def test_every_number_to_a_thousand(language):
    # num2words drops a letter of "diciotto" after the hundreds.
    spelled = [num2words(n, lang=language).replace("dicotto", "diciotto") for n in range(1001)]
    assert [
        text for n, text in enumerate(spelled) if whole_numbers(text, language) != {str(n)}
    ] == []


@pytest.mark.parametrize("language", MONTHS)
def test_larger_numbers_and_ordinals(language):
    for number in random.Random(1).sample(range(1001, 5_000_000), 60):
        text = num2words(number, lang=language).replace("dicotto", "diciotto")
        assert str(number) in whole_numbers(text, language), text
    for day in range(1, 101):
        text = num2words(day, lang=language, to="ordinal")
        assert str(day) in values(text, language, "ordinal"), text


@pytest.mark.parametrize("language", MONTHS)
def test_every_month(language):
    found = [values(name, language, "month") for name in MONTHS[language].split()]
    assert found == [{f"{number:02}"} for number in range(1, 13)]


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        ("en", "1,250.5", "1250.5"),
        ("de", "1.250,5", "1250.5"),
        ("it", "1.250", "1250"),
        ("nl", "3,5 miljoen", "3500000"),
        ("de", "10'000 Franken", "10000"),
        ("de", "2 Mrd. Euro", "2000000000"),
        ("en", "-$20", "-20"),
        ("en", "+5", "5"),
        ("en", "minus five", "-5"),
        ("en", "2½ miles", "2.5"),
        ("en", "¾ of it", "3/4"),
        ("en", "two-thirds", "2/3"),
        ("de", "zwei Drittel", "2/3"),
        ("it", "due terzi", "2/3"),
        ("en", "half a million", "500000"),
        ("en", "a ten-year plan", "10"),
        ("en", "5kg", "5"),
        ("de", "dreimal", "3"),
        ("nl", "Eén hond", "1"),
        ("en", "1990\u20131995", "1995"),
        ("en", "won 3-1", "3-1"),
        ("en", "nineteen eighty-four", "1984"),
        ("en", "the sixties", "196X"),
        ("de", "die 80er", "198X"),
        ("nl", "op zaterdag", "saturday"),
        ("en", "ten past six", "18:10"),
        ("de", "um halb neun", "08:30"),
        ("de", "um 14.30 Uhr", "14:30"),
        ("nl", "kwart voor acht", "07:45"),
        ("it", "alle otto meno un quarto", "19:45"),
    ],
)
def test_each_languages_own_spelling(language, text, value):
    assert value in values(text, language)


@pytest.mark.parametrize(
    ("text", "times"),
    [("1:45 p.m.", {"13:45"}), ("7am", {"07:00"}), ("12:30 am", {"00:30"}), ("17:05", {"17:05"})],
)
def test_a_time_that_names_its_half_of_the_day_has_one_reading(text, times):
    words = [word.lower() for word in tokenize(text, "en").words]
    found = [each for each in values_at(words, 0, "en") if each.kind.startswith("clock")]
    assert {each.text for each in found if each.last == max(e.last for e in found)} == times


def test_a_range_is_no_time_and_a_date_is_only_a_date():
    assert "16:15" not in values("4-15 kg", "en")
    assert values("2001-03-04", "en") == {"2001", "03", "04"}
    assert values("4.3.2001", "de", "date month") == {"03"}


@pytest.mark.parametrize("language", MONTHS)
def test_any_digits_and_marks_are_read_without_failing(language):
    generator = random.Random(2)
    pieces = [*"0123456789" * 2, *" ,.-/:+'%$ ", "²", "٣", "½", "bn", "th", "pm", "e9", "9" * 40]
    for _ in range(1500):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 12)))
        assert not any(set(value) & set('" ') for value in values(text, language)), text


@pytest.mark.parametrize("language", MONTHS)
def test_no_word_that_begins_a_value_is_skipped(language):
    from fairseq_drs.text.values import _values_at

    words = "a an ein een un minus meno quarter viertel kwart half halb past to nach over".split()
    words += [*"dog . - , / anni years 's thirds million 3 1990 8:30".split(), MONTHS[language][:3]]
    words += [num2words(n, lang=language) for n in (1, 2, 10, 60, 100)]
    chance = random.Random(1)
    for _ in range(1500):
        some = [word.lower() for word in chance.choices(words, k=4)]
        assert list(values_at(some, 0, language)) == list(_values_at(some, 0, language)), some

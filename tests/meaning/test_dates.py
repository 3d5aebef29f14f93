import datetime

import pytest

from fairseq_drs import Document
from fairseq_drs.text.calendar import date_words
from fairseq_drs.text.sentences import tokenize

MONDAY = datetime.date(2019, 5, 6)


def iso(phrase, today=MONDAY, way=-1, lang="en"):
    said = date_words([tokenize(phrase, lang).words], lang)
    return said and said.iso(today, way)


@pytest.mark.parametrize(
    ("phrase", "date"),
    [
        *((e, "2001-03-04") for e in ("March 4, 2001", "the 4th of March 2001", "2001-03-04")),
        ("Sunday, 4 Mar. 2001, at 10:30", "2001-03-04"),
        ("March of 2001", "2001-03"),
        ("March 4-6, 2001", "2001-03"),
        ("early 2001", "2001"),
        ("3/4/2001", "2001"),
        *((each, None) for each in ("since 2001", "2001 and 2002", "the 1990s", "2000 years")),
        *((each, None) for each in ("30 February 2001", "1200 BC", "yesterday", "Friday", "May")),
    ],
)
def test_without_a_documents_date(phrase, date):
    assert iso(phrase, None) == date


@pytest.mark.parametrize(
    ("phrase", "way", "date"),
    [
        ("yesterday", -1, "2019-05-05"),
        ("the day before yesterday", -1, "2019-05-04"),
        ("tomorrow morning", 1, "2019-05-07"),
        ("on Friday", -1, "2019-05-03"),
        ("on Friday", 1, "2019-05-10"),
        ("on Friday", 0, None),
        ("on Monday", -1, "2019-05-06"),
        ("last Monday", -1, "2019-04-29"),
        ("Tuesday next week", 1, "2019-05-14"),
        ("in June", -1, "2018-06"),
        ("in June", 1, "2019-06"),
        ("last May", -1, "2018-05"),
        ("on May 7", -1, "2018-05-07"),
        ("on 29 February", -1, "2016-02-29"),
        ("in March last year", -1, "2018-03"),
        ("next month", 1, "2019-06"),
        ("six months ago", -1, "2018-11"),
        ("a year ago", -1, "2018"),
        ("about three days ago", -1, None),
        *(
            (each, -1, None)
            for each in ("on Fridays", "every Friday", "on Good Friday", "last week")
        ),
        *((each, -1, None) for each in ("the next year", "that May", "until tomorrow", "that day")),
    ],
)
def test_from_a_documents_date(phrase, way, date):
    assert iso(phrase, way=way) == date


@pytest.mark.parametrize(
    ("lang", "phrases"),
    [
        ("de", ["am 3. Mai 2019", "vor drei Tagen", "am Freitag", "3.5.2019"]),
        ("it", ["il 3 maggio 2019", "tre giorni fa", "venerdì scorso"]),
        ("nl", ["op 3 mei 2019", "drie dagen geleden", "afgelopen vrijdag"]),
    ],
)
def test_other_languages(lang, phrases):
    assert {iso(each, lang=lang) for each in phrases} == {"2019-05-03"}


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("On 3 May 2019 we left.", "3 May 2019"),
        ("We left on May 3, 2019.", "May 3, 2019"),
        ("In May, 30 people left.", "May"),
        ("In 2019, 30 people may leave.", "2019"),
    ],
)
def test_a_time_is_the_whole_date_and_no_more(text, time, shipped):
    assert shipped("en-small").parse(text).events()[0].time == time


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Tom left on Friday. He will return on Friday.", ["2019-05-03", "2019-05-10"]),
        ("Tom was born in 1950. His mother died in June.", ["1950", None]),
        ("Ann said yesterday that the river rose.", ["2019-05-05", None]),
        ("He did not close the bridge, which opened in May 1998.", [None, "1998-05"]),
    ],
)
def test_each_event_gets_its_own_date(text, dates, shipped):
    events = shipped("en-small").parse(Document(text, date=MONDAY)).events()
    assert [each.date for each in events] == dates

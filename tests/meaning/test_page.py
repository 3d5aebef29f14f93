import pytest
from browser import PHONE, chromium
from bs4 import BeautifulSoup
from examples import OTTER, sbn

from fairseq_drs import Document, render
from fairseq_drs.corpus.formats import Writer

HOSTILE = "</script><img src=x onerror=alert(1)> <b>&amp;"
TEXT = f"Anna Lind bought a bakery. She did not sell it. Tom saw {HOSTILE} there."
HEBREW = "דוד did not visit the farm."
DOCUMENTS = [
    Document(TEXT, {HOSTILE: HOSTILE}, "2019-05-06", HOSTILE),
    Document('Lind will cut jobs. "I lost money," she said.', date="2019-06-01"),
    Document("The police arrested Anna Lind in Leeds.", date="2018-01-01"),
    Document(HEBREW),
    *(Document(f"Tom Berg sold {number} cars.") for number in range(2, 120)),
]


@pytest.fixture(scope="module")
def open_file():
    with chromium() as opener:
        yield opener


@pytest.fixture(scope="module")
def page(shipped, tmp_path_factory):
    with open(path := tmp_path_factory.mktemp("page") / "page.html", "w", encoding="utf-8") as file:
        writer = Writer(file, "html")
        for drs in shipped("en-small").parse(DOCUMENTS):
            writer.write(drs)
        writer.finish()
    return path


@pytest.fixture
def tab(open_file, page):
    return open_file(page)


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def test_each_sentence_stands_beside_its_events_and_opens_into_boxes(tab):
    assert " ".join(texts(tab, "article:first-child section p")) == TEXT
    assert texts(tab, "article h2")[0].count(HOSTILE) == 2 and not texts(tab, "img")
    assert texts(tab, "article .status")[:3] == ["negated", "future", "reported"]
    tab.locator("section summary").first.click()
    assert "bakery" in tab.locator("section svg").text_content()


def test_a_long_corpus_is_shown_in_parts_and_has_an_index(tab):
    assert len(texts(tab, "article")) == 50 and texts(tab, "#count") == ["122 articles"]
    assert texts(tab, "#names li")[:2] == ["Tom Berg 118", "Anna Lind 6"]
    assert texts(tab, "#names h3")[0] == "People" and "Leeds 1" in texts(tab, "#names li")
    tab.locator("#articles li button").nth(70).click()
    assert texts(tab, "section p") == [DOCUMENTS[70].text]


@pytest.mark.parametrize(
    ("filters", "verbs"),
    [
        ({"words": "LIND bakery"}, ["bought"]),
        ({"status": "negated"}, ["sell", "visit"]),
        ({"status": "future"}, ["cut"]),
        ({"source": "Anna Lind"}, ["lost"]),
        ({"from": "2019-05-07"}, ["cut", "lost", "said"]),
        ({"to": "2018-12-31"}, ["arrested"]),
        ({"words": "farm", "status": "future"}, []),
    ],
)
def test_search_and_filters(filters, verbs, tab):
    for name, value in filters.items():
        control = tab.locator(f"form [name={name}]")
        control.select_option(value) if name in ("status", "source") else control.fill(value)
    assert texts(tab, "section li > b") == verbs


def test_a_name_shows_its_story_in_all_articles_by_keyboard(tab):
    (chosen := tab.locator("#names li button", has_text="Anna Lind")).focus()
    tab.keyboard.press("Enter")
    assert texts(tab, ":focus") == ["Anna Lind"] and tab.locator("#chosen :focus").count() == 1
    assert texts(tab, "#chosen h3") == [
        "What they did (5)",
        "What was done to them (1)",
        "What they said (1)",
        "Mentions (5)",
    ]
    assert texts(tab, "#chosen li > b") == ["bought", "sell", "cut", "lost", "said", "arrested"]
    assert texts(tab, "#chosen ul:last-of-type .link")[0] == f"2018-01-01: {DOCUMENTS[2].text}"
    tab.keyboard.press("Escape")
    assert chosen.evaluate("(button) => button === document.activeElement")
    tab.keyboard.press("Enter")
    tab.locator("#chosen .link", has_text="cut jobs").first.focus()
    tab.keyboard.press("Enter")
    assert texts(tab, "section:focus p") == ["Lind will cut jobs."]


def test_a_place_shows_what_happened_there_and_a_mention_its_entity(tab):
    tab.locator("#names li button", has_text="Leeds").click()
    assert texts(tab, "#chosen h3")[0] == "What happened there (1)"
    tab.keyboard.press("Escape")
    tab.locator(".mention", has_text="a bakery").click()
    assert (
        texts(tab, "main .mention.chosen")
        == texts(tab, "#chosen ul:last-of-type mark")
        == ["a bakery", "it"]
    )


def test_a_sentence_that_starts_in_hebrew_keeps_its_order(tab):
    spans = tab.locator("section p", has_text=HEBREW).locator("span").all()
    lefts = [span.bounding_box()["x"] for span in spans]
    assert lefts[2:] and lefts == sorted(lefts)


def test_it_fits_a_phone_and_follows_dark_mode(open_file, page):
    tab = open_file(page, color_scheme="dark", **PHONE)
    tab.locator("main .mention").first.click()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.locator("#chosen").bounding_box()["width"] <= 360
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 29)"


def test_the_page_needs_nothing_else(page):
    soup = BeautifulSoup(page.read_text("utf-8"), "html.parser")
    assert not soup.select("[src], [href]:not([href^='#']), img, script:not([type]) ~ script")


def test_a_notebook_shows_a_document_as_its_page_and_a_sentence_as_boxes(shipped):
    drs = shipped("en-small").parse(DOCUMENTS[0])
    frame = BeautifulSoup(drs._repr_html_(), "html.parser").iframe
    assert frame["srcdoc"].strip() == render(drs, "html") and frame["sandbox"] == ["allow-scripts"]
    assert shipped("en-small").parse("Tom sang.")._repr_html_() is None


def test_a_drs_without_a_text_has_its_events(open_file, tmp_path):
    (tmp_path / "page.html").write_text(render(sbn(OTTER), "html"), "utf-8")
    assert texts(open_file(tmp_path / "page.html"), "li > b") == ["hum"]

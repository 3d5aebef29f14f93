import json

import pytest
from browser import shown_by_chromium
from bs4 import BeautifulSoup
from examples import OTTER, sbn

from fairseq_drs import Document, render

HOSTILE = "</script><img src=x onerror=alert(1)> <b>&amp;"
TEXT = f"Anna Lind bought a bakery. She did not sell it. Tom saw {HOSTILE} there."
# The page lets no other script run, so a second page opens it and clicks.
DRIVER = """<iframe src="page.html"></iframe><script>
onload = () => {
  const page = frames[0].document, panel = page.getElementById("chosen"), all = (q) =>
    [...page.querySelectorAll(q)].map((each) => each.textContent);
  const seen = { before: panel.hidden, closed: page.querySelector("svg").checkVisibility() };
  [...page.querySelectorAll(".mention")].find((each) => each.textContent === "She").click();
  page.querySelector("summary").click();
  Object.assign(seen, { mentions: all(".mention.chosen"), events: all("#chosen li > b") });
  seen.opened = page.querySelector("svg").checkVisibility();
  seen.text = all("div > p");
  Object.assign(seen, { statuses: all("article .status"), images: all("img").length });
  panel.querySelector("button").click();
  document.body.textContent = JSON.stringify({ ...seen, after: panel.hidden });
};
</script>"""


@pytest.fixture
def drs(shipped):
    return shipped("en-small").parse(Document(TEXT, {HOSTILE: HOSTILE}, speaker=HOSTILE))


def test_in_a_browser_an_entity_shows_its_mentions_and_events(drs, tmp_path):
    (tmp_path / "page.html").write_text(render(drs, "html"), "utf-8")
    (tmp_path / "driver.html").write_text(DRIVER)
    shown = shown_by_chromium(tmp_path / "driver.html", "--allow-file-access-from-files")
    seen = json.loads(BeautifulSoup(shown, "html.parser").text)
    assert " ".join(seen.pop("text")) == TEXT and seen.pop("statuses")[0] == "negated"
    assert seen == {
        "before": True,
        "closed": False,
        "mentions": ["Anna Lind", "She"],
        "events": ["bought", "sell"],
        "opened": True,
        "images": 0,
        "after": True,
    }


def test_the_page_needs_nothing_else_and_fields_stay_text(drs):
    page = BeautifulSoup(render(drs, "html"), "html.parser")
    assert not page.select("[src], [href], img, h2 b") and len(page.select("script")) == 1
    assert page.h2.text.count(HOSTILE) == 2 and len(page.select("details svg")) == 3


def test_a_notebook_shows_a_document_as_its_page_and_a_sentence_as_boxes(drs, shipped):
    frame = BeautifulSoup(drs._repr_html_(), "html.parser").iframe
    assert frame["srcdoc"].strip() == render(drs, "html") and frame["sandbox"] == ["allow-scripts"]
    assert shipped("en-small").parse("Tom sang.")._repr_html_() is None


def test_a_drs_without_a_text_has_its_events():
    assert BeautifulSoup(render(sbn(OTTER), "html"), "html.parser").li.b.text == "hum"

import json
from html.parser import HTMLParser

import pytest
from browser import PHONE, chromium
from examples import GOLD, TWO

from fairseq_drs.scoring.report.statistics import slope, spread

HOSTILE = "<script>document.title='run'</script> & <img src=x> \"quoted\""


def test_the_published_runs_give_the_published_figures(cli, shared):
    runs = shared / "scoring/dev-3.0.0"
    systems = runs / "bert_only", runs / "bert_char_1enc"
    tags = shared / "pmb/layers-3.0.0/en/dev.conll"
    report = json.loads(
        cli("report", GOLD["3.0.0"] / "dev.txt", *systems, "--tags", tags, "--json")[1]
    )
    bert, characters = report["systems"]
    assert [round(s["f1"]["mean"], 1) for s in (bert, characters)] == [87.6, 88.1]
    assert [round(bound, 1) for bound in bert["f1"]["interval"]] == [87.3, 87.9]
    assert report["comparisons"][0]["p"] < 0.05
    keys = "perfect", "perfect_in_all_runs", "zero", "zero_in_all_runs", "same_in_all_runs"
    assert [bert[key] for key in keys] == pytest.approx([336.2, 212, 6.6, 2, 347])
    assert [round(s["by_kind"]["perfect_sense"]["f1"], 1) for s in (bert, characters)] == [
        89.6,
        90.3,
    ]
    found = {row["name"]: (row["documents"], *row["f1"].values()) for row in report["phenomena"]}
    assert len(found) == 11
    for name, expected in {
        "modality": (100, 86.9, 86.8),
        "logical": (209, 85.5, 86.3),
        "pronouns": (497, 88.2, 88.5),
        "attributes": (513, 87.3, 87.9),
        "comparatives": (21, 78.5, 82.5),
        "named entities": (320, 87.5, 87.8),
        "numerals": (66, 82.2, 83.8),
    }.items():
        assert found[name] == pytest.approx(expected, abs=0.1)
    assert sum(group["documents"] for group in report["lengths"]) == 885


@pytest.fixture
def arguments(tmp_path):
    (tmp_path / "gold").write_text(TWO * 10)
    (tmp_path / "gold.raw").write_text(f"{HOSTILE}\nA car.\n" * 10)
    wrong = TWO.replace("Agent", "Theme").replace('car "n.01"', 'car "n.02"').replace("zoë", "<b>")
    (tmp_path / "wrong").write_text(wrong * 10)
    (tmp_path / "tags").write_text("PER PST NOT EXS NIL\nDIS CON NIL\n" * 10)
    systems = ["--system", "<i>a</i>", tmp_path / "wrong", "--system", "b", tmp_path / "gold"]
    return ["report", tmp_path / "gold", "--tags", tmp_path / "tags", *systems]


def test_figures_confusions_and_examples(cli, arguments, tmp_path):
    arguments += ["--system", "c", tmp_path / "wrong", tmp_path / "wrong", "--json"]
    output = cli(*arguments)[1]
    assert output == cli(*arguments)[1]
    report = json.loads(output)
    assert [c["p"] for c in report["comparisons"]] == [1 / 1001, 1, 1 / 1001]
    assert report["systems"][0]["confusions"] == {
        "roles": [{"gold": "Agent", "predicted": "Theme", "count": 10}],
        "senses": [{"gold": "car.n.01", "predicted": "car.n.02", "count": 10}],
    }
    worst = report["systems"][0]["worst"][0]
    assert (worst["text"], worst["outputs"][0]["only_gold"]) == ("A car.", ['b1 car "n.01" x1'])
    assert report["comparisons"][0]["most_different"][0]["document"] == 2
    assert report["comparisons"][1]["most_different"] == []
    assert report["phenomena"][3] == {
        "name": "possibility",
        "documents": 0,
        "f1": dict.fromkeys(["<i>a</i>", "b", "c"]),
    }


def test_spread():
    assert spread([1.0, 2.0, 3.0])["interval"] == pytest.approx([2 - 2.4841, 2 + 2.4841], abs=1e-3)
    assert spread([1.0])["deviation"] is None


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_in_a_browser_the_page_is_whole_and_sentences_stay_text(cli, arguments, tmp_path):
    assert cli(*arguments, "--output", tmp_path / "page.html")[0] == 0
    with chromium() as open_file:
        tab = open_file(tmp_path / "page.html", **PHONE)
        page, f1 = (
            Page(tab.content()),
            tab.locator("#scores th", has_text="F1").first.bounding_box(),
        )
    assert f1["x"] + f1["width"] < PHONE["viewport"]["width"]
    assert all(word in page.text for word in ("red is predicted", "green is in the gold", "∂"))
    assert all(text in page.text for text in (HOSTILE, "<i>a</i>", 'Name x1 "<b>"'))
    assert not {"script", "img", "i", "b", "link"} & set(page.tags)
    assert "src" not in page.attributes
    assert (page.tags.count("section"), page.tags.count("polyline")) == (7, 2)


def test_the_regression_on_length_equals_scipys():
    from scipy.stats import linregress

    lengths, scores = [3, 5, 5, 8, 13, 21], [100, 90, 95, 70, 80, 55]
    expected = linregress(lengths, scores)
    assert list(slope(lengths, scores).values()) == pytest.approx(
        [expected.slope, expected.stderr, expected.pvalue]
    )
    assert slope(lengths, [0] * 6)["p"] == 1
    assert slope([4, 4, 4], [1, 2, 3]) is slope([1, 2], [1, 2]) is slope([], [1, 2, 3]) is None

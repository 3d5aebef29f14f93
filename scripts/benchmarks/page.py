"""How soon a page of many articles is usable in Chromium, and how soon it answers."""

import argparse
import shutil
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Playwright, sync_playwright

import fairseq_drs
from fairseq_drs.meaning.page import Page

# Runs an action, and gives the milliseconds until its result is laid out.
TIMED = """() => {{ const start = performance.now(), form = document.forms[0]; {};
    document.body.getBoundingClientRect(); return performance.now() - start; }}"""
FILTER = "form.reset(); form.elements.{}; form.dispatchEvent(new Event('input'))"
ACTIONS = {
    "a search": FILTER.format("words.value = 'the'"),
    "a filter by status": FILTER.format("status.value = 'reported'"),
    "a filter by source": FILTER.format("source.selectedIndex = 2"),
    "a filter by date": FILTER.format("from.value = '1990-01-01'"),
    "choosing the commonest name": "document.querySelector('#names li button').click()",
}


def timings(playwright: Playwright, page: Path) -> dict[str, float]:
    """The milliseconds of each step, in a new browser."""
    with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        tab, start = browser.new_page(), time.perf_counter()
        tab.goto(page.as_uri())
        tab.wait_for_selector("main section")
        opening = {"until it is usable": 1000 * (time.perf_counter() - start)}
        return opening | {name: tab.evaluate(TIMED.format(each)) for name, each in ACTIONS.items()}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("articles", type=Path, help="they are repeated to make up the number")
    arguments.add_argument("--number", type=int, default=500)
    arguments.add_argument("--rounds", type=int, default=3)
    args = arguments.parse_args()
    parses = fairseq_drs.Parser.load().parse(fairseq_drs.read(args.articles, date="2019-05-06"))
    page, analyses = Page(), [(drs.analysis(), drs) for drs in parses]
    chosen = list(islice(cycle(analyses), args.number))
    parts = [page.opening(), *(page.article(each, drs.document) for each, drs in chosen)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (path := Path(folder, "page.html")).write_text("".join([*parts, page.closing()]), "utf-8")
        words = sum(len((drs.text or "").split()) for _, drs in chosen)
        print(f"{args.number} articles, {words:,} words, {path.stat().st_size / 1e6:.0f} MB")
        rounds = [timings(playwright, path) for _ in range(args.rounds)]
    for name in rounds[0]:
        print(f"{name}: {median(each[name] for each in rounds):.0f} ms")


if __name__ == "__main__":
    main()

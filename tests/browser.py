import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 360, "height": 700}}


@contextmanager
def chromium():
    """Gives a function that opens a file in a tab. An error in a script fails the test."""
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])

        def open_file(path, **options):
            tab = browser.new_page(offline=True, **options)
            tab.on("pageerror", errors.append)
            tab.goto(path.as_uri())
            return tab

        yield open_file
        browser.close()
    assert not errors

import os
import shutil
import subprocess

import pytest


def shown_by_chromium(page, *flags):
    """The page's elements, once its scripts have run."""
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    own = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom"
    own += " --disable-background-networking --disable-component-update"
    own += " --no-sandbox" if os.geteuid() == 0 else ""
    profile = f"--user-data-dir={page.parent / 'profile'}"
    command = ["chromium", *own.split(), *flags, profile, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout

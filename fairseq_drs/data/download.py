"""Fetching an official PMB archive."""

import http.client
import shutil
import urllib.request
import zipfile
import zlib
from pathlib import Path

from tqdm import tqdm

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import scratch_folder
from fairseq_drs.drs.releases import RELEASES

OFFICIAL_SITE = "https://pmb.let.rug.nl/releases/"
_TIMEOUT_SECONDS = 60
_MARKS = ("en/gold", "split/en", "seq2seq/en")


def archive_name(release: str) -> str:
    """What the PMB calls a release's archive, and the folder within it."""
    return f"exp_data_{release}" if release in RELEASES else f"pmb-{release}"


def is_release(folder: Path) -> bool:
    """Whether it looks like an unpacked release."""
    return any((folder / inside).is_dir() for inside in _MARKS)


def download(release: str, output: Path, site: str = OFFICIAL_SITE) -> None:
    """Make `output` the folder that holds the release. It appears whole or not at all."""
    url = f"{site.rstrip('/')}/{archive_name(release)}.zip"
    output = output.resolve()
    with scratch_folder(output, output) as scratch:
        if output.exists() and any(output.iterdir()):
            raise DrsError(f"{output}: holds other files. Name a new or an empty folder.")
        _fetch(url, scratch / "archive.zip")
        try:
            with zipfile.ZipFile(scratch / "archive.zip") as archive:
                archive.extractall(scratch / "unpacked")
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise DrsError(f"{url}: not a whole zip archive: {error}.") from error
        found = (path for mark in _MARKS for path in scratch.glob(f"unpacked/**/{mark}"))
        if not (marks := [path for path in found if "__MACOSX" not in path.parts]):
            raise DrsError(f"{url}: the archive has no folder en/gold or split/en.")
        if output.exists():  # Windows moves no folder onto another.
            output.rmdir()
        min(marks, key=lambda mark: len(mark.parts)).parents[1].replace(output)


def _fetch(url: str, path: Path) -> None:
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            size = int(response.headers.get("Content-Length", 0)) or None
            with path.open("wb") as file, tqdm.wrapattr(file, "write", size, desc=url) as counted:
                shutil.copyfileobj(response, counted)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DrsError(f"{url}: cannot download it: {error}") from error
    if size and path.stat().st_size < size:
        raise DrsError(f"{url}: the connection closed after {path.stat().st_size} of {size} bytes.")

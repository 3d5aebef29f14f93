"""Sets up .venv with the tested versions. Needs nothing but Python."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "scripts" / "constraints.txt"


def run(program: str, *arguments: str | Path, text: str | None = None) -> None:
    """Run a program of the environment from the repository's root, and stop if it fails."""
    command = [str(PROGRAMS / program), *map(str, arguments)]
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    try:
        done = subprocess.run(
            command, cwd=ROOT, env={**os.environ, "PATH": path}, input=text, encoding="utf-8"
        )
    except KeyboardInterrupt:
        sys.exit(130)
    if done.returncode:
        sys.exit(done.returncode)


def set_up() -> None:
    """Install the project and its tools, unless that was done with the same requirements."""
    wanted = CONSTRAINTS.read_bytes() + (ROOT / "setup.cfg").read_bytes() + bytes(ROOT)
    digest, stamp = hashlib.sha256(wanted).hexdigest(), VENV / "installed"
    if stamp.exists() and stamp.read_text() == digest:
        return
    if not (3, 10) <= sys.version_info[:2] <= (3, 12):
        sys.exit("fairseq runs on Python 3.10, 3.11 and 3.12. Start this with one of those.")
    print(f"Installing into {VENV}", flush=True)
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make virtual environments. On Debian, install python3-venv.")
    # Later pips refuse the metadata of the omegaconf that official fairseq needs.
    pip = "pip<24.1" if sys.version_info[:2] == (3, 10) else "pip>=23.2"
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    run("python", *install, pip)
    run("python", *install, "--constraint", CONSTRAINTS, "--editable", ".[dev]")
    stamp.write_text(digest)


if __name__ == "__main__":
    set_up()

"""Sets up .venv with the tested versions. Needs nothing but Python."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "scripts" / "constraints.txt"


def run(program: str, *arguments: str | Path, text: str = "", log: Path | None = None) -> str:
    """Run a program of the environment from the repository's root, and stop if it fails.

    With a `log`, it gets `text` as its input, all that it prints goes there, and its output is
    returned.
    """
    command = [str(PROGRAMS / program), *map(str, arguments)]
    environment = {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    piped: dict[str, Any] = {"input": text, "capture_output": True} if log else {}
    try:
        done = subprocess.run(command, cwd=ROOT, env=environment, encoding="utf-8", **piped)
    except KeyboardInterrupt:
        sys.exit(130)
    if log:
        log.parent.mkdir(parents=True, exist_ok=True)
        with open(log, "a", encoding="utf-8") as file:
            file.write(f"$ {' '.join(command)}\n{done.stdout}{done.stderr}")
    if done.returncode:
        print(f"{done.stderr}{program} failed. See {log}\n" if log else "", end="", file=sys.stderr)
        sys.exit(done.returncode)
    return str(done.stdout or "")


def set_up() -> None:
    """Install the project and its tools, unless that was done with the same requirements."""
    wanted = CONSTRAINTS.read_bytes() + (ROOT / "setup.cfg").read_bytes() + bytes(ROOT)
    digest, stamp = hashlib.sha256(wanted).hexdigest(), VENV / "installed"
    if stamp.exists() and stamp.read_text() == digest:
        return
    if not (3, 10) <= sys.version_info[:2] <= (3, 12):
        sys.exit("fairseq runs on Python 3.10, 3.11 and 3.12. Start this with one of those.")
    print(f"Installing into {VENV}, which takes a few minutes ...", flush=True)
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make virtual environments. On Debian, install python3-venv.")
    # Later pips refuse the metadata of the omegaconf that official fairseq needs.
    pip = "pip<24.1" if sys.version_info[:2] == (3, 10) else "pip>=23.2"
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    log = VENV / "install.log"
    run("python", *install, pip, log=log)
    run("python", *install, "--constraint", CONSTRAINTS, "--editable", ".[dev]", log=log)
    stamp.write_text(digest)


if __name__ == "__main__":
    set_up()

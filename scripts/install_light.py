"""Install only what parsing with en-small, tables and scoring need, into this Python."""

import argparse
import configparser
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_ALONE = "tokenizers"  # It needs the packages that it asks for only to download.


def requirements() -> list[str]:
    """Those of setup.cfg that hold on every Python."""
    (setup := configparser.ConfigParser()).read(ROOT / "setup.cfg", "utf-8")
    lines = setup["options"]["install_requires"].splitlines()
    return [line for line in lines if line and "python_version" not in line]


def install(*arguments: str) -> None:
    # Python compiles the few modules that it uses. All of them would take 50 MB more.
    flags = ["--no-compile", "--no-warn-conflicts", "--disable-pip-version-check", "--quiet"]
    if status := subprocess.call([sys.executable, "-m", "pip", "install", *flags, *arguments]):
        sys.exit(status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", nargs="?", default=str(ROOT), help="a wheel; default: the clone")
    package, needed = parser.parse_args().package, requirements()
    install(*(each for each in needed if not each.startswith(_ALONE)))
    install("--no-deps", package, *(each for each in needed if each.startswith(_ALONE)))


if __name__ == "__main__":
    main()

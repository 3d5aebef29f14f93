"""What can be shown on Linux of other systems and other Pythons."""

import ast
import configparser
import subprocess
import sys
from pathlib import Path

import install_light
import numpy as np
import pytest
from commands import process
from examples import ROOT
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from fairseq_drs import Parser
from fairseq_drs.text.wordnet import synsets

POSIX_ONLY = set("fcntl grp posix pty pwd resource syslog termios tty".split())
LIGHT = ROOT / "tests/formats/2/folders/light"


def test_no_module_imports_what_windows_lacks():
    for path in [
        *ROOT.glob("fairseq_drs/**/*.py"),
        *(ROOT / "scripts" / f"{n}.py" for n in ("run", "test", "environment")),
    ]:
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        names = {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
        names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        assert names.isdisjoint(POSIX_ONLY), path


def test_prepare_runs_without_fcntl(pmb, tmp_path):
    program = "import sys; sys.modules['fcntl'] = None; import fairseq_drs.__main__"
    done = process("python", "-c", program, "prepare", pmb, tmp_path / "data")
    assert done.returncode == 0 and (tmp_path / "data/drs.json").exists(), done.stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone")
def test_a_clone_with_autocrlf_has_the_same_bytes(tmp_path):
    names = ["fairseq_drs/text/wordnet/data/synsets.txt", ".ci/run", "tests/formats/2/data/dev.raw"]
    names += ["fairseq_drs/pretrained/en-small/encoder/config.json"]
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    subprocess.run([*checkout, *names], cwd=ROOT, check=True)
    assert not any(b"\r" in (tmp_path / name).read_bytes() for name in names)


def test_a_table_that_got_crlf_anyway_gives_the_same_synsets(tmp_path, monkeypatch):
    (tmp_path / "table").write_text(Path(synsets.TABLE).read_text(), newline="\r\n")
    monkeypatch.setattr(synsets, "TABLE", tmp_path / "table")
    monkeypatch.setattr(synsets, "_table", synsets._table.__wrapped__)
    assert synsets.synset("auto.n.01") == "car.n.01"


def test_graphs_take_the_32_bit_integers_of_an_old_numpy(monkeypatch):
    from fairseq_drs.parsers.pointer.traced.session import Session

    parser, call = Parser.load(LIGHT), Session.start
    expected = parser.parse("He laughed. He sang.")

    def narrowed(session, **inputs):
        small = {n: a.astype(np.int32) if a.dtype == np.int64 else a for n, a in inputs.items()}
        return call(session, **small)

    monkeypatch.setattr(Session, "start", narrowed)
    assert parser.parse("He laughed. He sang.") == expected


def specifiers(lines, **system):
    found = (Requirement(line) for line in lines if line.strip() and line[0] != "#")
    return [each for each in found if not each.marker or each.marker.evaluate(system)]


@pytest.mark.parametrize("python", ["3.10", "3.11", "3.12"])
@pytest.mark.parametrize(
    ("platform", "machine"),
    [("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "arm64"), ("win32", "AMD64")],
)
def test_the_pins_fit_each_system(python, platform, machine):
    system = {"python_version": python, "sys_platform": platform, "platform_machine": machine}
    (setup := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    needed = specifiers(setup["options"]["install_requires"].splitlines(), **system)
    (fairseq,) = (each.name for each in needed if "fairseq" in each.name)
    if fairseq == "fairseq-fixed":  # As its metadata has them.
        needed += specifiers(["hydra-core==1.3.2", "omegaconf==2.3.0"])
    pins = specifiers((ROOT / "scripts/constraints.txt").read_text().splitlines(), **system)
    versions = {each.name: str(each.specifier).lstrip("=") for each in pins}
    assert len(versions) == len(pins)
    assert all(versions[e.name] in e.specifier for e in needed if e.name in versions)
    assert not any("1.0.0" in each.specifier for each in needed if each.name == "tokenizers")
    if python == "3.10":  # The last releases for it.
        assert (versions["peft"], versions["import-linter"]) == ("0.21.3", "2.15")


@pytest.mark.parametrize("python", ["3.13", "3.14"])
def test_a_python_without_fairseq_gets_just_the_light_install(python):
    (setup := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    needed = specifiers(setup["options"]["install_requires"].splitlines(), python_version=python)
    assert needed == specifiers(install_light.requirements())
    assert python in SpecifierSet(setup["options"]["python_requires"])
    assert {"torch", "scipy"}.isdisjoint(each.name for each in needed)


def without_training(*arguments, python=sys.version_info[:2]):
    program = f"""
import sys
sys.modules.update(dict.fromkeys("fairseq torch transformers peft scipy huggingface_hub".split()))
from fairseq_drs.base import installation
installation.sys = type("sys", (), {{"version_info": {python}}})
import fairseq_drs.__main__
"""
    return process("python", "-c", program, *arguments)


@pytest.mark.parametrize(
    ("arguments", "python", "advice"),
    [
        (["recipe", "pointer"], (3, 11), "run: pip install .\n"),
        (["--user-dir"], (3, 13), "does not run on Python 3.13"),
        (["report", "a", "b"], (3, 13), "Run: pip install scipy\n"),
        (
            ["parse", ROOT / "LICENSE", "--model", "en"],
            (3, 11),
            "install torch transformers peft\n",
        ),
    ],
)
def test_a_command_that_needs_more_says_what(arguments, python, advice):
    done = without_training(*arguments, python=python)
    assert done.returncode == 2 and advice in done.stderr and "Traceback" not in done.stderr


def test_the_manuals_user_dir_works_outside_a_clone(tmp_path):
    assert '--user-dir "$(fairseq-drs --user-dir)"' in (ROOT / "docs/training.md").read_text()
    folder = process("fairseq-drs", "--user-dir", cwd=tmp_path).stdout.strip()
    done = process("fairseq-train", "--user-dir", folder, "--help", cwd=tmp_path)
    assert done.returncode == 0 and "drs_pointer" in done.stdout

import shutil
import zipfile

from commands import process
from examples import ROOT


def test_the_wheel_has_every_file_and_the_one_command(tmp_path):
    source = tmp_path / "source"
    package = shutil.copytree(
        ROOT / "fairseq_drs", source / "fairseq_drs", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {path.relative_to(source).as_posix() for path in package.rglob("*.*")}
    program = f"from setuptools.build_meta import build_wheel; build_wheel({str(tmp_path)!r})"
    assert process("python", "-c", program, cwd=source).returncode == 0
    with zipfile.ZipFile(path := next(tmp_path.glob("fairseq_drs-*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
        assert expected | {"fairseq_drs/text/wordnet/data/LICENSE"} <= set(wheel.namelist())
        scripts = wheel.read(next(n for n in wheel.namelist() if n.endswith("entry_points.txt")))
    assert scripts.decode().split("\n\n") == [
        "[console_scripts]\nfairseq-drs = fairseq_drs.cli.main:main",
        "[spacy_factories]\nfairseq_drs = fairseq_drs.spacy_component:make\n",
    ]
    assert path.stat().st_size < 95e6

    program = f"""
import os, sys
os.environ.update(HF_HUB_OFFLINE="1", HF_HOME={str(tmp_path / "empty")!r})
import fairseq_drs
assert fairseq_drs.__file__.startswith({str(installed)!r})
print(fairseq_drs.Parser.load("en-small").parse("A dog barked.").clauses[1][1])
print(sorted({{"torch", "transformers", "fairseq"}} & sys.modules.keys()))
"""
    assert process("python", "-c", program, cwd=installed).stdout == "dog\n[]\n"

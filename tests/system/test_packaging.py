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
    with zipfile.ZipFile(next(tmp_path.glob("fairseq_drs-*.whl"))) as wheel:
        assert expected | {"fairseq_drs/wordnet/data/LICENSE"} <= set(wheel.namelist())
        scripts = wheel.read(next(n for n in wheel.namelist() if n.endswith("entry_points.txt")))
    assert scripts.decode().split()[1:] == ["fairseq-drs", "=", "fairseq_drs.cli.main:main"]

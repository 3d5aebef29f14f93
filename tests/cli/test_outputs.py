"""No command loses a file, whatever else lies or runs beside it."""

import os
import shutil
from pathlib import Path

import pytest
from examples import TWO

from fairseq_drs import DrsError
from fairseq_drs.base.outputs import replacing, write_lines, writing
from fairseq_drs.data.prepare import Preparation, prepare
from fairseq_drs.parsers.sequence.preparation import SequenceTokens


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_two_writers_of_one_file_each_write_it_whole():
    with writing("out") as first:
        first.write("first\n" * 5000)
        with writing("out") as second:
            second.write("second\n")
        assert Path("out").read_text() == "second\n"
    assert Path("out").read_text() == "first\n" * 5000 and os.listdir() == ["out"]


def test_an_input_that_is_named_like_a_scratch_file_stays(cli):
    Path("res.partial").write_text("A dog barked.\n")
    assert cli("parse", "res.partial", "-o", "res", "--model", "en-small")[0] == 0
    assert Path("res.partial").read_text() == "A dog barked.\n"
    assert 'dog "n.01"' in Path("res").read_text()


@pytest.mark.parametrize("output", ["folder", "new/"])
@pytest.mark.parametrize(
    "command",
    [
        "parse a -o",
        "convert a --to sbn -o",
        "report a a -o",
        "report a a --csv",
        "counter -f1 a -f2 a -ms_file",
        "average a -o",
    ],
)
def test_a_folder_is_refused_before_any_work(command, output, cli, monkeypatch):
    for work in ("parser.Parser.load", "scoring.alignment.best_match"):
        monkeypatch.setattr(f"fairseq_drs.{work}", None)
    Path("a").write_text(TWO)
    os.mkdir("folder")
    status, _, message = cli(*command.split(), output)
    assert status == 2 and f"{output}: is a folder" in message
    assert sorted(os.listdir()) == ["a", "folder"]


def test_a_new_file_has_the_usual_mode_and_any_name():
    Path("usual").touch()
    write_lines(name := "é" * 125, ["text"])
    assert os.stat(name).st_mode == os.stat("usual").st_mode


def test_a_failure_leaves_the_old_file_and_nothing_else():
    write_lines("out", ["old"])
    with pytest.raises(KeyError), replacing("out") as scratch:
        Path(scratch).write_text("new")
        raise KeyError
    assert os.listdir() == ["out"] and Path("out").read_text() == "old\n"


def test_a_second_prepare_into_one_folder_is_refused(pmb):
    refused = []

    class Meanwhile(SequenceTokens):
        def split_into_units(self, *arguments):
            with pytest.raises(DrsError, match="another run is preparing it") as caught:
                prepare(pmb, Path("data"), Preparation(), SequenceTokens(), print)
            refused.append(caught)
            super().split_into_units(*arguments)

    folder = prepare(pmb, Path("data"), Preparation(), Meanwhile(), print)
    assert refused and len(folder.gold("train")) == 24


def test_prepare_clears_what_a_killed_run_left_and_nothing_else(pmb, cli):
    (left := Path("data/data.0123456789ab.partial")).mkdir(parents=True)
    assert cli("prepare", pmb, "data")[0] == 0 and not left.exists()
    shutil.copytree(pmb, "mine/.partial")
    assert "holds other files" in cli("prepare", pmb, "mine")[2]
    assert Path("mine/.partial/en/gold/train.txt").exists()

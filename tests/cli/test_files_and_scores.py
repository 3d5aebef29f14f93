"""Files as other tools write them, and outputs that must do no harm."""

import csv
import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from commands import process
from examples import drs

from fairseq_drs import Counts, DrsError, check, convert, dumps, entails, load, loads, render, score
from fairseq_drs.drs.releases import get_release
from fairseq_drs.scoring.baseline import baseline_drs

BARKS = "dog.n.01 bark.v.01 Agent -1"
SLEEPS = 'cat.n.01 Name "100 % Wool" sleep.v.01 Agent -1'
DOG = 'b1 REF x1\nb1 dog "n.01" x1\n'
CAT = 'b1 REF x1\nb1 cat "n.01" x1\nb1 Name x1 "tom"\n'
PURPOSE = f'{DOG}b1 REF x2\nb1 bone "n.01" x2\nb1 Purpose x1 x2\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(contents):
        for name, content in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)

    return write


def f1(cli, *arguments):
    status, output, messages = cli("score", *arguments, "--json")
    assert status == 0, messages
    return json.loads(output)["f1"]


@pytest.mark.parametrize(
    "text",
    [
        f"p01/d0001,{BARKS}\np01/d0002,{SLEEPS}\n",
        f"a,{BARKS}\r\n7,{SLEEPS}",
        f"news/17\nA dog barks.\n{BARKS}\n\nnews/18\nWool\n{SLEEPS}\n",
        f"\ndoc 1\n\n{BARKS}\n\n\ndoc 2\nA cat sleeps.\n{SLEEPS}\n\n",
        'dog.n.01\nbark.v.01 Agent -1\n\ncat.n.01 Name "100 % Wool" % Wool\nsleep.v.01 Agent -1\n',
    ],
)
def test_layouts_of_sbn(text):
    found = loads(text)
    assert [str(each) for each in found] == [BARKS, SLEEPS] and check(found) == []
    for layout in ("line", "seq2seq", "split", "multiline", None):
        assert loads(dumps(found, layout)) == found


def test_ids_are_kept_and_pair_the_documents(cli, files):
    assert dumps(loads(f"news/17,{BARKS}\n")).startswith("news/17\n")
    files({"a": f"n/2,{SLEEPS}\nn/1,{BARKS}\n", "b": f"n/1\nA\n{BARKS}\n\nn/2\nB\n{SLEEPS}\n"})
    assert f1(cli, "a", "b") == 100
    assert [str(each) for each in loads("1,000.n.01\n2,500.n.01\n")] == ["1,000.n.01", "2,500.n.01"]


def test_lines_of_one_concept_are_a_drs_each_and_a_doubt_is_named(cli, files):
    assert len(loads("dog.n.01\ncat.n.01\n")) == 2
    files({"doubt": "dog.n.01\ncat.n.01\n\nbird.n.01\n"})
    status, _, messages = cli("check", "doubt")
    assert status == 2 and "--input-layout line or --input-layout multiline" in messages
    assert "0 of 2" in cli("check", "doubt", "--input-layout", "multiline")[1]
    assert "--gold-layout" in cli("score", "doubt", "doubt")[2]
    assert f1(cli, "doubt", "doubt", "--gold-layout", "multiline") == 100
    assert len(load("doubt", "line")) == 4


@pytest.mark.parametrize("text", ['"dog.n.01" bark.v.01 Agent -1', 'dog.n.01 "bark.v.01 Agent -1'])
def test_a_concept_in_quotes_is_ill_formed(text):
    (found,) = loads(text, "line")
    assert "concept with quotes" in check(found)[0].reason
    with pytest.raises(DrsError, match="concept with quotes"):
        convert(found, "clauses")


def test_a_repeated_constant_counts_once_unless_asked(cli, files):
    files({"four": "cat.n.01" + ' Name "A"' * 4, "one": 'cat.n.01 Name "A"'})
    assert f1(cli, "four", "one") == f1(cli, "four", "four") == score("four", "one").f1 == 100
    assert round(f1(cli, "four", "one", "--count-repeats")) == 127
    assert "repeats:counted" in score("four", "one", count_repeats=True).signature
    report = json.loads(cli("report", "one", "four", "--json")[1])
    assert report["systems"][0]["f1"]["runs"] == [100]


def test_no_default_score_passes_100():
    draw = random.Random(0)
    roles = ['Name "A"', 'Name "A b"', "Quantity 2", "Part +1", "PartOf +1", "Part -1", "PartOf -1"]
    for _ in range(300):
        items = [[f"cat.n.01 {' '.join(draw.choices(roles, k=3))}" for _ in "ab"] for _ in "pg"]
        predicted, gold = (loads(f"dog.n.01 {' '.join(each)} dog.n.01") for each in items)
        found = score(predicted, gold, score_ill_formed=True) if not check(gold) else Counts()
        assert found.matched <= min(found.predicted, found.gold)


def test_sbn_gets_both_scores_by_name(cli, files):
    files({"ours": 'cat.n.01 Name "Bo Lind"', "gold": 'cat.n.01 Name "Bo Berg"'})
    rows = {
        row.split()[0]: row.split()[3] for row in cli("score", "ours", "gold")[1].split("\n")[1:3]
    }
    assert rows == {"reference": "100.00", "corrected": "75.00"}
    found = json.loads(cli("score", "ours", "gold", "--json")[1])
    assert (found["f1"], found["corrected"]["f1"]) == (100, 75)


def test_folders_with_a_drs_in_each_file(cli, files):
    files({"pmb/p00/d0002/en.drs.clf": DOG, "pmb/p00/d0010/en.drs.clf": CAT})
    files({"pmb/p00/d0002/en.raw": "A dog.", "all": f"{DOG}\n{CAT}"})
    files({"ours/doc2.txt": DOG, "ours/doc10.txt": CAT, "ours/.hidden.txt": DOG})
    assert f1(cli, "ours", "pmb") == f1(cli, "all", "pmb") == f1(cli, "pmb", "all") == 100
    assert load("pmb") == load("all")
    report = json.loads(cli("report", "pmb", "ours", "--json")[1])
    assert report["systems"][0]["f1"]["runs"] == [100]

    shutil.copytree("ours", "other")
    files({"other/doc10.txt": "", "other/doc2.txt": DOG.replace("REF", "REFF")})
    assert "other/doc2.txt:1: " in cli("check", "other")[1] and f1(cli, "other", "ours") == 0
    os.rename("other/doc2.txt", "other/doc3.txt")
    assert "doc2 is in only one of" in cli("score", "other", "ours")[2]
    files({"other/doc3.txt": f"{DOG}\n{CAT}"})
    assert "doc3.txt: has 2 DRSs" in cli("check", "other")[2]
    files({"pmb/p00/d0002/en.drs.sbn": BARKS})
    assert "--gold-layout" in cli("score", "all", "pmb")[2]
    assert f1(cli, "all", "pmb", "--gold-layout", "clauses") == 100


@pytest.mark.parametrize("gold", [PURPOSE, "dog.n.01 Purpose +1 bone.n.01", "dog.n.01 Theme +0"])
def test_a_flag_scores_ill_formed_gold(gold, cli, files):
    files({"gold": gold, "other": gold.replace("Purpose", "Goal").replace("Theme", "Goal")})
    assert f1(cli, "gold", "gold") == 0 and "--score-ill-formed" in cli("score", "gold", "gold")[2]
    assert f1(cli, "gold", "gold", "--score-ill-formed") == 100
    assert 50 < f1(cli, "other", "gold", "--score-ill-formed") < 100


def test_the_rest_of_counters_flags(cli, files, tmp_path):
    files({"one": DOG, "two": f"{DOG}\n{CAT}", "bad": f"{DOG}\nb1 Agnet x1 x2\n"})

    def counter(flags):
        status, output, messages = cli("counter", *flags.split())
        assert status == 0, messages
        return output

    same = "-f1 two -f2 two --signature clf_signature_3.0.0.yaml"
    assert counter(f"{same} --restarts 9 -mem 9 --smart conc --parallel 1 -pa") == counter(same)
    counter("-f1 one -f2 two -b -ms_file ms -al -st stats -coda lab --release 3.0.0")
    assert (tmp_path / "ms").read_text() == "1 1 1\n0 1 2\n"
    assert (tmp_path / "lab.txt").read_text() == "f-score: 0.4000\n"
    stats = pickle.loads((tmp_path / "stats").read_bytes())
    assert stats["dog"] == {"matched": 1, "predicted": 2, "gold": 1}
    assert "Name" in counter(f"{same} -ds 1") and "Name" not in counter(f"{same} -ds 2")
    assert "mapping" in counter(f"{same} -ms -prin")
    assert "mapping" not in counter(f"{same} -ms -prin -nm")
    for release, clauses in (("3.0.0", 11), ("2.2.0", 7)):
        assert f"prod : {clauses}\n" in counter(f"-f1 bad -f2 two -ill spar --release {release}")


def test_the_baseline_is_the_published_one(shared):
    published = load(shared / "scoring/dev-3.0.0/spar.txt")[0]
    assert baseline_drs(get_release("3.0.0")) == published


@pytest.mark.parametrize(
    "command",
    [
        "counter -f1 a.txt -f2 gold.txt -ms_file gold.txt",
        "counter -f1 a.txt -f2 gold.txt -st link",
        "counter -f1 a.txt -f2 gold.txt -coda gold",
        "report gold.txt a.txt --csv gold.txt",
        "report gold.txt a.txt --latex ./a.txt",
        "report gold.txt a.txt -o gold.txt.raw",
        "report gold.txt folder -o folder/one.clf",
        "convert folder --to sbn -o folder/one.clf",
        "tagger gold.txt --train gold.txt gold.txt.raw",
        "parse gold.txt.raw -o gold.txt.raw",
    ],
)
def test_no_flag_overwrites_an_input(command, cli, files, tmp_path):
    contents = {"a.txt": DOG, "gold.txt": DOG, "gold.txt.raw": "A dog.\n", "folder/one.clf": DOG}
    files(contents)
    os.symlink("gold.txt", "link")
    status, _, messages = cli(*command.split())
    assert status == 2 and "is one of the inputs" in messages
    assert {name: (tmp_path / name).read_text() for name in contents} == contents


def test_outputs_append_keep_their_mode_and_say_when_they_fail(cli, files, tmp_path):
    files({"a": DOG, "log": "before\n", "private": ""})
    command = ["fairseq-drs", "convert", "a", "--to", "sbn"]
    options = {"cwd": tmp_path, "capture_output": False, "stderr": subprocess.PIPE}
    with open("log", "a") as log:
        process(*command, "-o", "/dev/stdout", stdout=log, **options)
    assert (tmp_path / "log").read_text() == "before\ndog.n.01\n"
    os.chmod("private", 0o600)
    assert cli(*command[1:], "-o", "private")[0] == 0 and os.stat("private").st_mode & 0o77 == 0
    with open("/dev/full", "w") as full:
        for more in ([], ["-o", "/dev/full"]):
            done = process(*command, *more, stdout=full, **options)
            assert (done.returncode, done.stderr.count("\n")) == (2, 1)
            assert "No space left" in done.stderr


def test_sigterm_leaves_no_scratch_file(files, tmp_path):
    files({"a": f"{CAT}\n" * 20_000})
    command = [sys.executable, "-m", "fairseq_drs", "convert", "a", "--to", "box", "-o", "out"]
    with subprocess.Popen(command) as running:
        while running.poll() is None and not any(tmp_path.glob("out.*.partial")):
            time.sleep(0.002)
        running.send_signal(signal.SIGTERM)
    assert running.returncode == 143 and os.listdir() == ["a"]


@pytest.mark.parametrize("wrong", [DOG, loads(DOG), None])
def test_functions_of_one_drs_name_another_type(wrong):
    for call in (render, convert):
        with pytest.raises(TypeError, match="expected a Drs"):
            call(wrong, "sbn")
    with pytest.raises(TypeError, match="expected a Drs"):
        entails(drs("b1 REF x1"), wrong)
    with pytest.raises(TypeError, match="expected a Drs"):
        dumps([wrong])


def test_the_main_table_as_csv_and_latex_keeps_names_as_text(cli, files, tmp_path):
    files({"gold": f"{DOG}\n{CAT}", "run": f"{DOG}\n{DOG}"})
    systems = ["--system", "=1+1, a_b & 東", "run", "gold", "--system", "single", "gold"]
    assert cli("report", "gold", *systems, "--csv", "t.csv", "--latex", "t.tex")[0] == 0
    first, second = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert (first["system"], float(first["f1"])) == ("'=1+1, a_b & 東", pytest.approx(70))
    assert (second["runs"], second["deviation"]) == ("1", "")
    assert r"a\_b \& " in (tmp_path / "t.tex").read_text()
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    files({"paper.tex": r"\documentclass{article}\begin{document}\input{t}\end{document}"})
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], check=True, capture_output=True)

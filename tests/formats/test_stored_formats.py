"""Files that each format version wrote, on the model-labelled sample corpus. Never rewrite them."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from commands import PLUGIN, TASK, fairseq, generate, interactive, saved, train

from fairseq_drs import DrsError, Parser

HERE = Path(__file__).parent
CHECKPOINTS = sorted(path.relative_to(HERE) for path in HERE.glob("*/*.pt"))


def enter(version, tmp_path, monkeypatch):
    """A sample may have been trained on from an older one, whose encoder it then uses."""
    monkeypatch.chdir(shutil.copytree(HERE, tmp_path / "copy") / version)


@pytest.mark.parametrize("path", CHECKPOINTS, ids=str)
def test_a_checkpoint_gives_its_recorded_probabilities(path, tmp_path, monkeypatch):
    enter(path.parent, tmp_path, monkeypatch)
    flags = ["--path", path.name, "--gen-subset", "dev", "--score-reference"]
    lines = map(str.split, fairseq("generate", "data", *TASK, *flags).splitlines())
    found = {words[0]: float(words[1]) for words in lines if words[0].startswith("H-")}
    expected = json.loads((HERE / path).with_suffix(".json").read_text())
    assert len(found) == 3 and found == pytest.approx(expected, abs=2e-3)
    assert len(interactive("data", path.name, "He laughed.\n", "--max-len-b", 9)) == 1


@pytest.mark.parametrize("version", sorted({str(path.parent) for path in CHECKPOINTS}))
def test_a_data_folder_still_trains(version, tmp_path, monkeypatch):
    enter(version, tmp_path, monkeypatch)
    checkpoint = train("data", tmp_path, "drs_lstm_word", "--sources", "piece+sem,char")
    assert generate("data", checkpoint)["documents"] == 3


def test_a_checkpoint_from_a_later_release_is_refused(tmp_path, monkeypatch):
    enter("1", tmp_path, monkeypatch)
    state = saved("lstm.pt")
    state["task_state"]["format_version"] = 99
    torch.save(state, "later.pt")
    with pytest.raises(DrsError, match="later.pt: format version 99 needs a newer"):
        generate("data", "later.pt")


@pytest.mark.parametrize("folder", sorted(HERE.glob("*/folders/*")), ids=lambda path: path.name)
def test_a_model_folder_gives_its_recorded_parse(folder):
    expected = json.loads((folder.parent.parent / "parses.json").read_text())[folder.name]
    drs = Parser.load(folder, lang=expected["lang"], exact=True).parse(expected["text"])
    assert str(drs) == expected["drs"]
    assert drs.confidence == pytest.approx(expected["confidence"], abs=2e-3)


@pytest.mark.parametrize(
    ("version", "name", "data"),
    [
        ("1", "clauses", "data"),
        ("1", "sbn", "sbn-data"),
        ("3", "clauses", "data"),
        ("3", "forms", "labelled-data"),
    ],
)
def test_a_pointer_checkpoint_gives_its_recorded_parse(version, name, data, tmp_path, monkeypatch):
    enter(version, tmp_path, monkeypatch)
    expected = json.loads(Path("parses.json").read_text())[name]
    path, text = f"pointer/{name}.pt", f"{expected['text']}\n"
    assert interactive(data, path, text, "--lang", expected["lang"]) == [expected["drs"]]
    assert generate(data, path)["ill_formed"] == 0


def test_added_parts_and_their_model_still_open(tmp_path, monkeypatch):
    enter("2", tmp_path, monkeypatch)
    expected = json.loads(Path("parses.json").read_text())["both"]
    parser = Parser.load("folders/both", exact=True, notation="sbn")
    assert str(parser.parse(expected["text"])) == expected["sbn"]
    assert generate("added-data", "pointer/both.pt")["documents"] == 3
    checkpoint = train("added-data", tmp_path, "drs_pointer", "--lm", "encoder", "--lm-layers", 1)
    assert generate("added-data", checkpoint)["ill_formed"] == 0


def test_tables_of_labels_and_a_model_with_forms_still_open(tmp_path, monkeypatch):
    enter("3", tmp_path, monkeypatch)
    expected = json.loads(Path("parses.json").read_text())["forms"]
    forms = Parser.load("folders/forms", exact=True).parse(expected["text"]).forms
    assert [[*each.span, *each.phrase, each.mood, each.tag] for each in forms] == expected["forms"]
    new = train("labelled-data", tmp_path, "drs_pointer", "--lm", "encoder", "--lm-layers", 1)
    assert "happened" in saved(new)["model_flags"]["inventory"]["traits"]


def test_a_folder_gives_its_recorded_tree():
    expected = json.loads((HERE / "4/parses.json").read_text())["trees"]
    drs = Parser.load(HERE / "4/folders/trees", exact=True).parse(expected["text"])
    assert [list(word) for word in drs.own_words] == expected["words"]


def test_coreference_a_head_and_a_light_model_still_open(cli, tmp_path, monkeypatch):
    enter("2", tmp_path, monkeypatch)
    expected = json.loads(Path("parses.json").read_text())["light"]
    task = ["--task", "drs_anaphora", "--arch", "drs_anaphora", "--encoder-of", "folders/light"]
    fairseq("train", "coreference-data", *PLUGIN, *task, "--max-update", 1, "--save-dir", "new")
    for head, known in (("new/checkpoint_last.pt", False), ("pointer/head.pt", True)):
        assert cli("export", head, "--data", "coreference-data", "-o", "folders/light")[0] == 0
        drs = Parser.load("folders/light", exact=True).parse(expected["text"])
        assert drs.clauses and (str(drs) == expected["drs"] or not known)


def test_a_head_of_the_first_version_is_not_trained_further(tmp_path, monkeypatch):
    enter("2", tmp_path, monkeypatch)
    task = ["--task", "drs_anaphora", "--arch", "drs_anaphora", "--encoder-of", "folders/light"]
    with pytest.raises(DrsError, match="head.pt: is no head of version 2"):
        fairseq("train", "coreference-data", *PLUGIN, *task, "--restore-file", "pointer/head.pt")


def test_a_head_that_weighs_entities_still_opens(cli, tmp_path, monkeypatch):
    enter("3", tmp_path, monkeypatch)
    expected = json.loads(Path("parses.json").read_text())["entities"]
    for exported in (False, True):
        if exported:
            flags = ["--data", "../2/coreference-data", "-o", "folders/entities"]
            assert cli("export", "pointer/head.pt", *flags)[0] == 0
        links = Parser.load("folders/entities", exact=True).parse(expected["text"]).links
        found = [[*each.anaphor, *each.antecedent, each.confidence] for each in links]
        assert found and found == [pytest.approx(each, abs=2e-3) for each in expected["links"]]


def test_a_model_with_later_inputs_is_refused(tmp_path, monkeypatch):
    enter("3", tmp_path, monkeypatch)
    state, path = saved("lstm.pt"), Path("folders/clauses/model.json")
    state["task_state"]["input_version"] = 99
    torch.save(state, "later.pt")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"input_version": 99}))
    for use in (lambda: generate("data", "later.pt"), lambda: Parser.load(path.parent)):
        with pytest.raises(DrsError, match="its inputs, version 99, need a newer"):
            use()

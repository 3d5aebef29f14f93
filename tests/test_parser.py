"""`Parser`, on the tiny stored models."""

import itertools
import json
import random
import shutil
import time

import pytest
from commands import process
from examples import ROOT

from fairseq_drs import DrsError, Parser

FOLDERS = ROOT / "tests/formats/3/folders"
TEXTS = ["He laughed.", "", "Anna did not open the door.", "A dog sings. The cat does not."]


@pytest.fixture(scope="module")
def parser():
    return Parser.load(FOLDERS / "clauses", exact=True)


def test_a_stream_gives_what_parse_gives(parser):
    expected = parser.parse(TEXTS * 3)
    for texts in (TEXTS * 3, iter(TEXTS * 3)):
        found = list(parser.stream(texts, batch_size=5))
        assert found == expected and [drs.text for drs in found] == TEXTS * 3


def test_an_endless_stream_is_read_only_a_batch_ahead(parser):
    read = itertools.count()
    stream = parser.stream((f"Anna has {n} dogs." for n in read), batch_size=8)
    assert next(stream).text == "Anna has 0 dogs."
    assert len(list(itertools.islice(stream, 40))) == 40 and next(read) <= 41 + 8


def test_a_slow_source_gets_each_answer_before_it_is_asked_again(parser):
    answers = []

    def typed():
        for number in range(4):
            assert len(answers) == number
            time.sleep(0.06)
            yield "He laughed."

    for drs in parser.stream(typed()):
        answers.append(drs)
    assert len(answers) == 4


def test_a_text_over_the_limit_is_reported_and_keeps_its_place(parser):
    texts, errors = ["Hi.", "Hi.", "word " * 20_001, "Hi."], {}
    found = list(parser.stream(iter(texts), on_error=errors.__setitem__))
    assert list(errors) == [2] and "text 3 is over the limit" in str(errors[2])
    assert found[2].confidence == 0 and found[3] == found[0]
    for parse in (parser.parse, parser.stream):
        with pytest.warns(UserWarning, match="text 3 is over the limit") as caught:
            list(parse(texts))
        assert caught[0].filename == __file__


def test_a_stream_refuses_a_single_string_and_an_empty_batch(parser):
    with pytest.raises(TypeError, match="several texts"):
        parser.stream("He laughed.")
    with pytest.raises(DrsError, match="batch_size"):
        parser.stream([], batch_size=0)


@pytest.mark.parametrize("name", ["clauses", "sbn", "lstm"])
def test_any_damaged_field_is_named_or_does_no_harm(name, tmp_path):
    folder = shutil.copytree(FOLDERS / name, tmp_path / name)
    whole, draw, refused = (folder / "model.json").read_text(), random.Random(0), 0
    for _ in range(40):
        fields = json.loads(whole)
        inner = [fields, fields["settings"], fields["settings"].get("inventory", fields)]
        key = draw.choice(list(place := draw.choice(inner)))
        if draw.random() < 0.3:
            del place[key]
        else:
            place[key] = draw.choice([[[]], {"a": []}])
        (folder / "model.json").write_text(json.dumps(fields))
        try:
            Parser.load(folder)
        except DrsError as error:
            refused += 1
            assert str(tmp_path) in str(error), key
    assert refused > 15


def test_a_bug_is_not_reported_as_a_damaged_folder(monkeypatch):
    monkeypatch.setattr(
        "fairseq_drs.parsers.pointer.loading.read_weights", lambda *_: {}["misspelt"]
    )
    with pytest.raises(KeyError, match="misspelt"):
        Parser.load(FOLDERS / "sbn")


def test_a_folder_is_decoded_by_the_thresholds_that_it_states(tmp_path):
    folder = shutil.copytree(FOLDERS / "clauses", tmp_path / "m")
    usual = Parser.load(folder).parse(TEXTS[2])
    fields = json.loads((folder / "model.json").read_text())
    fields["settings"]["thresholds"] |= {"edge": 2, "only_edge": 2}
    (folder / "model.json").write_text(json.dumps(fields))
    roles = {"Agent", "Theme", "Patient", "Time", "Name"}
    assert roles & {clause[1] for clause in usual.clauses}
    assert not roles & {clause[1] for clause in Parser.load(folder).parse(TEXTS[2]).clauses}
    fields["settings"]["candidate_version"] = 99
    (folder / "model.json").write_text(json.dumps(fields))
    with pytest.raises(DrsError, match="version 99, need a newer"):
        Parser.load(folder)


def test_importing_the_plugin_leaves_the_host_program_alone():
    program = """
import logging, sys, warnings, torch, fairseq_cli.train
def state():
    allowed = set(torch.serialization.get_safe_globals())
    logs = logging.root.level, logging.root.handlers[:]
    return sys.excepthook, logs, warnings.filters[:], allowed
before = state()
import fairseq_drs.fairseq_patches.registration
print(state() == before)
"""
    assert process("python", "-c", program).stdout.splitlines()[-1] == "True"

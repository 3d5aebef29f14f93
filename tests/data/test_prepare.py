import json
import random
import shlex
import unicodedata

import pytest
from commands import PLUGIN, binarised, fairseq, process

from fairseq_drs import DrsError
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.sequence.target import TargetCodec
from fairseq_drs.text.sentences import carry_over, locate, tokenize


def edit(path, change):
    path.write_bytes(change(path.read_bytes().decode()).encode())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_words_keep_their_offsets():
    sentence = tokenize("Zoë isn’t  here, R&D says.", "en")
    assert sentence.words == ["Zoë", "isn", "'t", "here", ",", "R", "&", "D", "says", "."]
    assert sentence.spans[:4] == [(0, 3), (4, 7), (7, 9), (11, 15)]


def test_every_word_of_any_text_is_found():
    generator = random.Random(10)
    bits = [
        "Tom",
        " ",
        " ",
        "’s",
        "...",
        "50%",
        "😀",
        "<unk>",
        "\t",
        "é",
        "24/7",
        '"',
        "-",
        "\u2028",
    ]
    for _ in range(300):
        sentence = tokenize("".join(generator.choices(bits, k=8)), "en")
        found = [sentence.text[a:b].replace("’", "'") for a, b in sentence.spans]
        assert found == sentence.words


def test_tags_are_carried_between_tokenisations():
    sentence = tokenize("Brad Pitt isn't a blow torch.", "en")
    spans = locate("Brad~Pitt is n't a blowtorch .".split(), sentence.text)
    tags = carry_over("PER NOW NOT DIS CON NIL".split(), spans, sentence.spans)
    assert tags == "PER PER NOW NOT DIS CON CON NIL".split()


def test_ill_formed_drss_are_reported_and_dropped_only_from_training(cli, own_pmb, tmp_path):
    for split in ("train", "dev"):
        edit(
            own_pmb / f"en/gold/{split}.txt", lambda text: text.replace("b1 REF x1", "b1 FER x1", 1)
        )
    status, _, messages = cli("prepare", own_pmb, tmp_path / "out", "--train-parts", "gold,silver")
    assert status == 0 and "train.txt:2: 'FER' is not an operator" in messages
    folder = DataFolder.open(tmp_path / "out")
    assert [(p.name, p.documents) for p in folder.manifest.splits["train"].parts] == [
        ("gold", 23),
        ("silver", 8),
    ]
    raw = (own_pmb / "en/gold/train.txt.raw").read_text().splitlines()
    assert folder.lines("train", "raw")[:23] == raw[1:]
    assert len(folder.gold("dev")) == 10


def test_files_saved_on_windows_give_the_same_folder(cli, pmb, own_pmb, tmp_path):
    for path in own_pmb.glob("en/gold/*"):
        edit(
            path,
            lambda t: "\ufeff" + unicodedata.normalize("NFD", t).replace("\n", "\r\n") + "\r\n",
        )
    cli("prepare", pmb, tmp_path / "clean")
    cli("prepare", own_pmb, tmp_path / "windows")
    assert contents(tmp_path / "clean") == contents(tmp_path / "windows")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("dev.txt.raw", None, "dev.txt.raw: no such file"),
        ("dev.txt", None, "dev.txt: no such file"),
        ("dev.txt.raw", lambda text: text + "One more.\n", "it has 11 texts for 10 DRSs"),
        ("train.txt.raw", lambda text: text.partition("\n")[2], "it has 23 texts for 24 DRSs"),
        ("train.txt", lambda text: "Just some text.\n", "train.txt:1: this looks like raw text"),
        ("train.txt", lambda text: text[: len(text) // 2], "train.txt.raw: misaligned"),
        (
            "train.txt",
            lambda text: text.replace("b1 REF x1", "b1 REF x1 % Bob [0...3]"),
            "anchored",
        ),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(name, change, message, cli, own_pmb, tmp_path):
    path = own_pmb / "en/gold" / name
    edit(path, change) if change else path.unlink()
    status, _, messages = cli("prepare", own_pmb, tmp_path / "out")
    assert status == 2 and message in messages
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_files_is_not_written_to(cli, pmb, tmp_path):
    (tmp_path / "train.src").write_text("mine")
    assert cli("prepare", pmb, tmp_path)[0] == 2
    assert contents(tmp_path) == {"train.src": b"mine"}


def test_the_manifest_travels_to_any_destination(cli, pmb, tmp_path):
    cli("prepare", pmb, tmp_path / "text", "--target-units", "wordpiece")
    flags = ["--task", "drs_parsing", "-s", "src", "-t", "tgt", "--destdir", tmp_path / "elsewhere"]
    prefixes = ["--trainpref", tmp_path / "text/train", "--testpref", tmp_path / "text/dev"]
    fairseq("preprocess", *PLUGIN, *flags, *prefixes)
    from fairseq_drs.tasks.dataset import load_binarised

    folder = DataFolder.open(tmp_path / "elsewhere")
    assert (folder.manifest.release, folder.manifest.target_units) == ("3.0.0", "wordpiece")
    assert load_binarised(folder, "test")[0] == "dev"
    assert len(folder.gold("dev")) == 10 and TargetCodec.of(folder).subwords.vocabulary()


def test_stale_or_newer_folders_are_refused(cli, pmb, tmp_path):
    data = binarised(pmb, tmp_path / "data")
    from fairseq_drs.tasks.dataset import load_binarised

    cli("prepare", pmb, data, "--target-units", "char")
    with pytest.raises(DrsError, match="not binarised from the files"):
        load_binarised(DataFolder.open(data), "train")
    edit(data / "drs.json", lambda text: json.dumps({**json.loads(text), "format_version": 99}))
    with pytest.raises(DrsError, match="drs.json: format version 99 needs a newer"):
        DataFolder.open(data)


def test_a_folder_of_just_the_splits_prepares_and_the_command_works_anywhere(
    pmb, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    status, output, _ = cli("prepare", pmb / "en/gold", "data")
    assert status == 0 and len(DataFolder.open(tmp_path / "data").gold("test")) == 3
    (tmp_path / "elsewhere").mkdir()
    done = process(*shlex.split(output.splitlines()[-1]), cwd=tmp_path / "elsewhere")
    assert done.returncode == 0 and (tmp_path / "data/bin/dict.tgt.txt").exists()

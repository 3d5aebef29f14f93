import json
import shlex
import shutil

import pytest
import sample_corpus
from commands import binarised, tiny
from examples import GOLD

import fairseq_drs
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data import silver
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.pmb import documents
from fairseq_drs.data.reserved import key_of
from fairseq_drs.drs.pmb_order import in_pmb_order
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.sequence.relative import encode

TEXTS = ["The old dog slept.", "Tom bought a car.", "She is not happy.", "Tom bought a bike."]
LONG = "Anna opened the door and then Omar carried a box to the old house near the river ."


@pytest.fixture
def unlabelled(pmb, tmp_path):
    held_out = [
        text for split in ("dev", "test") for text, _ in documents(pmb / f"en/gold/{split}.txt")
    ]
    gold = next(documents(pmb / "en/gold/train.txt"))[0]
    lines = [*TEXTS, "", "tom BOUGHT a car!", gold, *(text.upper() for text in held_out)]
    (tmp_path / "texts.txt").write_text("\n".join(lines))
    return tmp_path / "texts.txt"


def test_a_teacher_labels_each_new_text_once(cli, pmb, unlabelled, tmp_path):
    (reserved := tmp_path / "reserved").write_text(key_of(TEXTS[3]))
    flags = ["--unlabelled", unlabelled, "--reserved", reserved]
    status, output, _ = cli("silver", pmb, tmp_path / "silver", *flags)
    assert status == 0 and "3 model-labelled DRSs" in output
    labelled = list(documents(tmp_path / "silver/train.txt"))
    assert [text for text, _ in labelled] == TEXTS[:3]
    assert [clause[1] for clause in labelled[0][1].clauses] == (
        "REF PRESUPPOSITION REF Attribute Value old dog REF REF Agent TPR Time sleep time".split()
    )
    folder = DataFolder.open(binarised(pmb, tmp_path / "data", silver=tmp_path / "silver"))
    assert [(part.name, part.added) for part in folder.parts("train")[-3:]] == [
        ("silver", False)
    ] * 3


def test_silver_data_in_sbn(cli, sbn_pmb, tmp_path):
    (tmp_path / "texts").write_text("\n".join(TEXTS))
    assert cli("silver", sbn_pmb, tmp_path / "silver", "--unlabelled", tmp_path / "texts")[0] == 0
    folder = DataFolder.open(binarised(sbn_pmb, tmp_path / "data", silver=tmp_path / "silver"))
    assert folder.lines("train", "raw")[-4:] == TEXTS
    assert "bike.n" in str(folder.gold("train")[-1]) or "bicycle.n" in str(folder.gold("train")[-1])


def test_what_cannot_be_labelled_is_refused(cli, own_pmb, unlabelled, tmp_path):
    for output, flags, message in (
        (tmp_path / "s", ["--release", "2.2.0"], "is no pointer that writes PMB 2.2.0"),
        (tmp_path / "s", ["--longest", 1], "has no new text to label"),
        (own_pmb / "en/silver", [], "is one of the inputs"),
    ):
        status, _, messages = cli("silver", own_pmb, output, "--unlabelled", unlabelled, *flags)
        assert status == 2 and message in messages
    assert (
        "`fairseq-drs silver` writes it"
        in cli("prepare", own_pmb, tmp_path / "d", "--silver", tmp_path)[2]
    )


def test_a_covering_has_each_word_often_enough_and_no_more():
    texts = ["a cat sat down", "a cat", "a dog", "a cat sat", "a cat ran", "a gnu"]
    assert silver.covering(texts, ["a dog"], 2) == ["a cat sat down", "a cat", "a dog", "a cat sat"]
    assert silver.covering(texts, ["a dog", "a dog cat", "cat sat", "sat"], 2) == []


def test_a_parse_that_leaves_out_a_word_is_not_learned_from():
    drs = fairseq_drs.parse(TEXTS[0])
    lacking = Drs(drs.clauses, text=drs.text, uncovered=((4, 7),))
    assert [text for text, _ in silver.examples([lacking, drs], get_release("3.0.0"))] == TEXTS[:1]


def test_most_right_parses_become_the_very_sequence_of_the_gold(shared):
    release = get_release("3.0.0")
    texts, golds = zip(*list(documents(GOLD["3.0.0"] / "dev.txt"))[:300], strict=True)
    parses = fairseq_drs.Parser.load().parse(texts)
    right = [
        (p, g)
        for p, g in zip(parses, golds, strict=True)
        if fairseq_drs.score(p, g, "3.0.0").f1 == 100
    ]
    ordered = [(Drs(in_pmb_order(parse.graph)), gold) for parse, gold in right]
    assert all(
        set(new.clauses) == set(old.clauses)
        for (new, _), (old, _) in zip(ordered, right, strict=True)
    )
    assert (
        sum(encode(new, release) == encode(gold, release) for new, gold in ordered) > len(right) / 2
    )


@pytest.mark.parametrize(("parts", "least"), [(["gold"], 1), (["gold", "silver"], 3)])
def test_rare_target_words_are_dropped_only_with_silver_data(parts, least, pmb, tmp_path):
    lines = (binarised(pmb, tmp_path, train_parts=parts) / "dict.tgt.txt").read_text().splitlines()
    counts = [int(line.split()[1]) for line in lines if not line.startswith("madeupword")]
    assert least <= min(counts) < least + 2


def test_the_gpu_recipe_makes_its_silver_and_runs_in_pieces(cli, own_pmb, unlabelled, tmp_path):
    shutil.rmtree(own_pmb / "en/silver")
    flags = [*tiny("drs_transformer_nopt_8x512_small"), "--max-update", "2", "--num-workers", "0"]
    command = ["recipe", "2023-gpu", own_pmb, "--unlabelled", unlabelled, "-o", tmp_path / "out"]
    command += [
        "--small",
        "--test",
        f"--train-flags={shlex.join(flags)}",
        "--generate-flags=--max-len-b 9",
    ]
    status, _, messages = cli(*command, "--minutes", 0.001)
    assert status == 3 and "The time is over, in silver. Run the same command" in messages
    status, output, messages = cli(*command, "--minutes", 9)
    assert status == 0 and "model-labelled, by en-small" in output, messages
    assert "no silver" not in messages
    assert (
        "4 documents from"
        in (tmp_path / "out/logs")
        .joinpath("prepare-source-units-wordpiece-target-units-wordpiece.log")
        .read_text()
    )
    sizes = {
        name: json.loads((tmp_path / f"out/report-{name}.json").read_text())["documents"]
        for name in ("dev", "test", "dev+test")
    }
    assert sizes == {"dev": 10, "test": 3, "dev+test": 13}
    assert "model-labelled" in (tmp_path / "out/report-dev+test.html").read_text()


def test_long_silver_documents_are_held_out_of_training(cli, own_pmb, tmp_path):
    clauses = next(sample_corpus.documents())[1]
    texts = [f"{word} , {LONG}" for word in ("Well", "So", "Now")] + ["Too short.", "word " * 51]
    sample_corpus.write_split(
        path := own_pmb / "en/silver/train.txt", [(t, clauses) for t in texts]
    )
    folder = DataFolder.open(
        binarised(own_pmb, tmp_path / "a", train_parts=["gold", "silver"], long_silver=True)
    )
    assert folder.lines("long-silver", "raw") == texts[:3]
    assert not set(texts[:3]) & set(folder.lines("train", "raw"))

    blocks = path.read_text().strip().split("\n\n")
    path.write_text("".join(f"%%% p0{n}/d0001\n{block}\n\n" for n, block in enumerate(blocks)))
    (ids := tmp_path / "ids").write_text("p01/d0001\np03/d0001\n")
    command = ["prepare", own_pmb, tmp_path / "b", "--long-ids", ids]
    assert "no silver document has 15 to 50 tokens" in cli(*command)[2]
    assert cli(*command, "--train-parts", "gold,silver")[0] == 0
    assert DataFolder.open(tmp_path / "b").lines("long-silver", "raw") == texts[1:2]


def test_the_long_recipe_reports_on_them_without_senses(cli, own_pmb, tmp_path):
    clauses = next(sample_corpus.documents())[1]
    texts = [LONG, f"So {LONG}", f"And so {LONG}", "Too short."]
    sample_corpus.write_split(own_pmb / "en/silver/train.txt", [(text, clauses) for text in texts])
    flags = [*tiny("drs_lstm_word"), "--max-update", "1", "--max-target-positions", "60"]
    command = ["recipe", "2020-long", own_pmb, "--system", "bert", "--seeds", 1, "-o", tmp_path]
    assert cli(*command, f"--train-flags={shlex.join(flags)}", "--generate-flags=--beam 1")[0] == 0
    report = json.loads((tmp_path / "report-long-silver.json").read_text())
    assert report["documents"] == 3 and "senses:ignored" in report["signature"]

"""The pointer with added text, both notations, a tuned encoder, and a model to start from."""

import json
import math
import re
import shutil

import pytest
import torch
from commands import PLUGIN, TASK, binarised, fairseq, generate, on, saved, train
from real_text import ARGUMENTS, FACTUALITY, GAP, NAMES, SENSES, SUPERSENSES, TAGGED_NAMES, conllu
from safetensors.torch import load_file, save_file

from fairseq_drs import DrsError, Parser, check
from fairseq_drs.cli.main import main
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.sequence.preparation import preprocess_arguments

QUICK = ["--lr", 0.01, "--warmup-updates", 1, "--disable-validation"]


@pytest.fixture(scope="module")
def added(pmb, sbn_pmb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("added")
    tables = {"arguments": ARGUMENTS, "factuality": FACTUALITY, "supersenses": SUPERSENSES}
    tables |= {"names": NAMES}
    texts = {"trees": conllu(), "senses": SENSES, "tagged": TAGGED_NAMES, "gap": GAP}
    for name, text in (tables | texts).items():
        (folder / name).write_text(text)
    flags = ["--second-release", sbn_pmb, "--trees", folder / "trees"]
    flags += ["--senses", folder / "senses", "--labels", *(folder / name for name in tables)]
    flags += ["--names", folder / "tagged", "--coreference", folder / "gap", "--passages", 20]
    flags += ["--lower-case", 0.2]
    assert main(list(map(str, ["prepare", pmb, folder / "data", *flags]))) == 0
    splits = DataFolder.open(folder / "data").manifest.splits
    fairseq("preprocess", *PLUGIN, *preprocess_arguments(folder / "data", splits))
    return folder / "data/bin"


@pytest.fixture(scope="module")
def model(added, encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("both")
    flags = ["--lm", encoder, *QUICK, "--max-update", 150, "--dropout", 0, "--source-dropout", 0]
    last = train(
        added, folder, "drs_pointer", *flags, "--save-interval", 1000, "--repeat-parts", "trees=8"
    )
    assert main(list(map(str, ["export", last, "--data", added, "-o", folder / "model"]))) == 0
    return folder / "model"


def losses(caplog):
    lines = (record.getMessage() for record in caplog.records if record.name == "train")
    return [float(line.split("| loss ")[1].split()[0]) for line in lines if "| loss " in line]


@pytest.mark.parametrize("part", ["trees", "senses", "names", "passages"])
def test_each_kind_of_label_is_learned(part, added, encoder, tmp_path, caplog):
    caplog.set_level("INFO")
    flags = ["--lm", encoder, *QUICK, "--train-parts", part, "--max-update", 30, "--no-save"]
    train(added, tmp_path, "drs_pointer", *flags)
    found = losses(caplog)
    assert all(map(math.isfinite, found)) and found[-1] < found[0] / 2


@pytest.mark.parametrize("recipe", ["real-text", "student"])
def test_a_recipe_trains_on_every_part_that_is_prepared(recipe, added, cli, pmb, sbn_pmb):
    flags = ["--second-release", sbn_pmb, "--seeds", 1, "--dry-run"]
    for flag in ("--trees", "--senses", "--names", "--coreference"):
        flags += [flag, added.parent.parent / "file"]
    trained = re.findall(r"--train-parts '(.*?)'", cli("recipe", recipe, pmb, *flags)[1])[-1]
    prepared = {part.name for part in DataFolder.open(added).manifest.splits["train"].parts}
    assert "passages" in prepared and prepared <= set(trained.replace("?", "").split(","))


@pytest.fixture
def ordered_sums(monkeypatch):
    """CUDA otherwise adds gradients up in any order, so that no two runs agree exactly."""
    monkeypatch.setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True)
    yield
    torch.use_deterministic_algorithms(False)


@pytest.mark.usefixtures("ordered_sums")
def test_a_stopped_run_ends_with_the_same_weights(added, encoder, device, tmp_path):
    flags = ["--lm", encoder, *QUICK, "--repeat-parts", "trees=3", "--max-tokens", 60]
    flags += ["--total-num-update", 30, *on(device)]
    whole = train(added, tmp_path / "whole", "drs_pointer", *flags, "--max-update", 12)
    for updates in (5, 12):
        resumed = train(added, tmp_path / "resumed", "drs_pointer", *flags, "--max-update", updates)
    torch.testing.assert_close(saved(resumed)["model"], saved(whole)["model"], atol=0, rtol=0)


def test_a_sequence_model_leaves_added_parts_out(added, tmp_path, caplog):
    caplog.set_level("INFO")
    train(added, tmp_path, "drs_lstm_word_small", "--disable-validation")
    own = DataFolder.open(added).manifest.splits["train"].parts[0].documents
    assert f"train: {own} documents" in caplog.text


def test_one_folder_writes_both_notations_itself(model, cli, tmp_path):
    texts = ["The dog slept.", "Anna did not open the letter. She left."]
    for notation, release in ((None, "3.0.0"), ("sbn", "5.1.0")):
        parser = Parser.load(model, notation=notation)
        parses = parser.parse(texts)
        assert (parser.release, parses[0].notation) == (release, notation or "clauses")
        assert not check(parses, release)
        assert all(len(drs.confidences) == len(drs.clauses) for drs in parses)
    (path := tmp_path / "text").write_text("\n".join(texts))
    assert cli("parse", path, "--model", model, "--format", "sbn")[1].splitlines() == list(
        map(str, parses)
    )
    record = json.loads(cli("parse", path, "--model", model, "--json")[1].splitlines()[0])
    assert len(record["confidences"]) == len(record["clauses"]) and "uncovered" in record


def test_a_sentence_of_120_words_is_parsed_whole(model):
    from fairseq_drs.parsers.pointer.thresholds import FOR_NEW_MODELS
    from fairseq_drs.text.segments import segments_of
    from fairseq_drs.text.sentences import tokenize

    text = ", ".join(["the old dog slept"] * 30) + "."
    assert len(list(segments_of(tokenize(text, "en"), FOR_NEW_MODELS.longest_segment))) == 1
    assert not check(Parser.load(model).parse(text), "3.0.0")


def test_a_run_starts_from_a_model_folder(model, data, tmp_path, cli):
    flags = ["--arch", "drs_pointer", "--start-from", model, "--save-dir", tmp_path, "--lr", 1e-9]
    for updates in (1, 2):  # The second resumes.
        fairseq("train", data, *TASK, *flags, "--max-update", updates, "--warmup-updates", 0)
    last = tmp_path / "checkpoint_last.pt"
    started = {f"0.{name}": value for name, value in saved(last)["model"].items()}
    torch.testing.assert_close(started, load_file(model / "weights.safetensors"))
    assert generate(data, last)["f1"] > 0
    assert cli("export", last, "--data", data, "-o", tmp_path / "adapted")[0] == 0
    assert Parser.load(tmp_path / "adapted").parse("A dog slept.") == Parser.load(model).parse(
        "A dog slept."
    )
    with pytest.raises(DrsError, match="--start-from sets --model-dim"):
        fairseq("train", data, *TASK, *flags, "--model-dim", 64)


def test_a_student_has_its_teachers_network_over_other_vectors(model, data, encoder, tmp_path):
    flags = ["--arch", "drs_pointer", "--student-of", model, "--save-dir", tmp_path, "--lr", 1e-9]
    flags += ["--lm", encoder, "--lm-layers", 1, "--lm-pieces", "shaped", "--lm-lr-scale", 1]
    for updates in (1, 2):  # The second resumes.
        fairseq("train", data, *TASK, *flags, "--lm-dropout", 0, "--max-update", updates)
    own = saved(tmp_path / "checkpoint_last.pt")["model"]
    changed = {
        name.split(".")[2]
        for name, weight in load_file(model / "weights.safetensors").items()
        if weight.shape != own[name[2:]].shape or not weight.allclose(own[name[2:]], atol=1e-5)
    }
    assert changed == {"standardiser", "input", "direct_query"}
    for more, message in (
        (["--model-dim", 64], "--student-of sets --model-dim"),
        (["--start-from", model], "only one of --start-from and --student-of"),
    ):
        with pytest.raises(DrsError, match=message):
            fairseq("train", data, *TASK, *flags, *more)


def test_an_english_teacher_starts_a_model_that_learns_from_german_trees(
    model, sbn_pmb, encoder, tmp_path, cli
):
    (trees := tmp_path / "de.conllu").write_text(conllu(*["bites", "has slept"] * 5), "utf-8")
    status, _, message = cli("prepare", sbn_pmb, tmp_path / "english", "--trees", trees)
    assert status == 2 and "its sentences are German" in message
    assert cli("prepare", sbn_pmb, tmp_path / "data", "--lang", "en,de", "--trees", trees)[0] == 0
    splits, data = DataFolder.open(tmp_path / "data").manifest.splits, tmp_path / "data/bin"
    fairseq("preprocess", *PLUGIN, *preprocess_arguments(data.parent, splits))
    flags = ["--arch", "drs_pointer", "--student-of", model, *QUICK]
    flags += ["--lm", encoder, "--lm-layers", "1,2"]
    flags += ["--save-dir", tmp_path, "--save-interval", 1000, "--dropout", 0, "--max-update", 150]
    fairseq("train", data, *TASK, *flags)
    last = tmp_path / "checkpoint_last.pt"
    assert cli("export", last, "--data", data, "-o", tmp_path / "model")[0] == 0
    drs = Parser.load(tmp_path / "model", lang="de").parse("Der Hund biss die Frau nicht.")
    genders = {drs.text[slice(*form.span)]: form.gender for form in drs.forms}
    assert (genders["Hund"], genders["Frau"]) == ("masculine", "feminine") and not check(drs)


@pytest.mark.parametrize("share", [0.0, 0.3])
def test_a_tuned_encoder_can_have_its_own_dropout(share, data, encoder, tmp_path):
    from fairseq import checkpoint_utils

    flags = ["--lm", encoder, "--tune-lm", "--lm-dropout", share, "--max-update", 1]
    last = train(data, tmp_path, "drs_pointer", *flags, "--disable-validation")
    (tuned,), _ = checkpoint_utils.load_model_ensemble([str(last)], {"data": str(data)})
    vectors = [tuned.train().embedder.embed([["a", "dog"]])[0] for _ in range(2)]
    assert torch.equal(*vectors) == (share == 0)


def test_a_model_refuses_data_in_a_language_that_it_lacks(model, sbn_data, tmp_path):
    flags = ["--arch", "drs_pointer", "--start-from", model, "--save-dir", tmp_path]
    with pytest.raises(DrsError, match="not trained on de"):
        fairseq("train", sbn_data, *TASK, *flags)


@pytest.mark.parametrize("rate", [0.1, 0.01])
def test_the_encoder_moves_at_its_own_rate(rate, data, encoder, tmp_path):
    from fairseq import checkpoint_utils

    flags = ["--lm", encoder, "--lm-lr-scale", rate, "--lr", 0.01, "--lr-scheduler", "fixed"]
    flags += ["--warmup-updates", 0, "--max-update", 1, "--disable-validation"]
    last = train(data, tmp_path, "drs_pointer", *flags)
    overrides = {"data": str(data)}
    (tuned,), _ = checkpoint_utils.load_model_ensemble([str(last)], overrides)
    name = "encoder.layer.0.output.dense"
    before = load_file(encoder / "model.safetensors")[f"{name}.weight"]
    moved = (tuned.embedder.network.get_submodule(name).weight - before).abs().max().item()
    assert moved == pytest.approx(0.01 * rate, rel=0.02)  # Adam's first step is its rate.


@pytest.mark.parametrize("tuning", [["--lm-adapters", 2], ["--lm-lr-scale", 0.5]])
def test_a_tuned_multilingual_folder_parses_as_its_checkpoint(
    tuning, sbn_data, encoder, tmp_path, cli
):
    last = train(
        sbn_data, tmp_path, "drs_pointer", "--lm", encoder, *QUICK, *tuning, "--max-update", 20
    )
    stored = [name for name in saved(last)["model"] if name.startswith("embedder.")]
    assert stored and not any("word_embeddings" in name for name in stored)
    assert all("lora" in name for name in stored) == ("--lm-adapters" in tuning)
    generate(sbn_data, last, "--gen-subset", "dev-de", "--drs-output", tmp_path / "dev.sbn")
    assert cli("export", last, "--data", sbn_data, "-o", tmp_path / "model")[0] == 0
    texts = DataFolder.open(sbn_data).lines("dev-de", "raw")
    parses = Parser.load(tmp_path / "model", lang="de", exact=True).parse(texts)
    assert list(map(str, parses)) == (tmp_path / "dev.sbn").read_text().splitlines()


def test_layers_below_the_adapters_stay_as_they_are(sbn_data, encoder, tmp_path, cli):
    flags = ["--lm", encoder, *QUICK, "--lm-adapters", 2, "--lm-adapters-from", 2]
    last = train(sbn_data, tmp_path, "drs_pointer", *flags, "--max-update", 20)
    stored = [name for name in saved(last)["model"] if name.startswith("embedder.")]
    assert stored and all(".encoder.layer.1." in name for name in stored)
    generate(sbn_data, last, "--gen-subset", "dev-de", "--drs-output", tmp_path / "dev.sbn")
    assert cli("export", last, "--data", sbn_data, "-o", tmp_path / "model")[0] == 0
    texts = DataFolder.open(sbn_data).lines("dev-de", "raw")
    parses = Parser.load(tmp_path / "model", lang="de", exact=True).parse(texts)
    assert list(map(str, parses)) == (tmp_path / "dev.sbn").read_text().splitlines()
    flags = ["--arch", "drs_pointer", "--start-from", tmp_path / "model", "--max-update", 1]
    fairseq("train", sbn_data, *TASK, *flags, *QUICK, "--save-dir", tmp_path / "further")
    further = saved(tmp_path / "further/checkpoint_last.pt")["model"]
    assert [name for name in further if name.startswith("embedder.")] == stored


@pytest.mark.parametrize(
    ("flags", "cause"), [([], "needs --lm-adapters"), (["--lm-adapters", 2], "no layer so high")]
)
def test_a_lowest_layer_without_adapters_is_refused(flags, cause, data, encoder, tmp_path):
    with pytest.raises(DrsError, match=cause):
        train(data, tmp_path, "drs_pointer", "--lm", encoder, "--lm-adapters-from", 3, *flags)


def test_export_calibrates_the_notation_of_its_gold(model, added, pmb, cli, tmp_path):
    last, gold = model.parent / "checkpoint_last.pt", pmb / "en/gold/dev.txt"
    assert cli("export", last, "--data", added, "-o", tmp_path, "--calibrate", gold)[0] == 0
    for notation in ("clauses", "sbn"):
        raw, fitted = (
            Parser.load(m, notation=notation).parse("A dog slept.") for m in (model, tmp_path)
        )
        assert raw == fitted and (raw.confidences == fitted.confidences) == (notation == "sbn")


def test_export_calibrates_on_the_arguments_of_trees(model, added, cli, tmp_path):
    last, given = model.parent / "checkpoint_last.pt", added.parent.parent
    command = ["export", last, "--data", added, "-o", tmp_path, "--trees", given / "trees"]
    assert "trees: has no arguments to judge by" in cli(*command)[2]
    assert cli(*command, "--labels", given / "arguments")[0] == 0
    raw, fitted = (Parser.load(each).parse("A dog slept.") for each in (model, tmp_path))
    assert raw == fitted and raw.confidences != fitted.confidences


def test_what_the_tables_say_is_in_the_parse(model):
    texts = ["The man who shot Abraham Lincoln was killed by a soldier.", "She fed cats and dogs."]
    killing, feeding = Parser.load(model).parse(texts)
    forms = {killing.text[slice(*form.span)]: form for form in killing.forms}
    assert forms["killed"].happened > 0.9 and forms["killed"].voice == "passive"
    assert (forms["man"].definite, forms["soldier"].definite) == (True, False)
    assert [each.phrase for each in killing.events()[-1].participants["Agent"]] == ["a soldier"]
    assert [each.phrase for each in feeding.events()[0].participants["Agent"]] == ["She"]


def test_a_new_role_is_learned_and_the_old_ones_stay(model, own_pmb, tmp_path, cli):
    for name in ("train", "dev"):
        path = own_pmb / f"en/gold/{name}.txt"
        path.write_text(path.read_text().replace(" Agent ", " Player "))
    data = binarised(own_pmb, tmp_path / "data")
    flags = ["--arch", "drs_pointer", "--start-from", model, "--save-dir", tmp_path, *QUICK]
    flags += [
        "--dropout",
        0,
        "--source-dropout",
        0,
        "--total-num-update",
        60,
        "--save-interval",
        99,
    ]
    text, found = (data / "train.raw").read_text().splitlines()[0], []
    for more in (["--max-update", 1, "--lr", 1e-9], ["--max-update", 40]):  # The second resumes.
        fairseq("train", data, *TASK, *flags, *more)
        cli("export", tmp_path / "checkpoint_last.pt", "--data", data, "-o", tmp_path / "m")
        found.append(str(Parser.load(tmp_path / "m").parse(text)))
    assert found[0] == str(Parser.load(model).parse(text)) and " Agent " in found[0]
    assert " Player " in found[1] and " Agent " not in found[1]


def test_a_run_can_start_from_fewer_layers_of_a_bundled_encoder(data, tmp_path, cli, caplog):
    flags = ["--arch", "drs_pointer", "--start-from", "en-small", "--lm-layers", 1, *QUICK]
    for updates in (1, 2):
        fairseq("train", data, *TASK, *flags, "--save-dir", tmp_path, "--max-update", updates)
    last = tmp_path / "checkpoint_last.pt"
    assert saved(last)["model"]["network.input.weight"].size(1) == 384 + 6
    assert cli("export", last, "--data", data, "-o", tmp_path / "m")[0] == 0
    assert "head for anaphora of en-small is left out" in caplog.text
    assert Parser.load(tmp_path / "m").parse("A man sang. He left.").links == ()


@pytest.mark.parametrize("tuning", [[], ["--lm-adapters", 2], ["--tune-lm"]])
def test_another_encoder_is_refused_and_a_moved_one_is_not(tuning, data, encoder, tmp_path, cli):
    own = shutil.copytree(encoder, tmp_path / "encoder")
    flags = ["--lm", own, *QUICK, *tuning]
    last = train(data, tmp_path, "drs_pointer", *flags)
    moved = shutil.copytree(own, tmp_path / "moved")
    weights = load_file(own / "model.safetensors")
    save_file({name: -each for name, each in weights.items()}, own / "model.safetensors")
    refusal = "is not the encoder that this model was trained with.*--model-overrides"
    with pytest.raises(DrsError, match=refusal):
        generate(data, last)
    with pytest.raises(DrsError, match=refusal):
        train(data, tmp_path, "drs_pointer", *flags, "--max-update", 3)
    assert "is not the encoder" in cli("export", last, "--data", data, "-o", tmp_path / "m")[2]
    assert generate(data, last, "--model-overrides", str({"lm": str(moved)}))["documents"] == 10


def test_a_small_share_of_max_tokens_skips_no_document(added, encoder, tmp_path, caplog):
    caplog.set_level("INFO")
    flags = ["--lm", encoder, *QUICK, "--train-parts", "gold", "--max-tokens", 12, "--no-save"]
    train(added, tmp_path, "drs_pointer", *flags)
    assert "will be skipped" not in caplog.text and "done training" in caplog.text

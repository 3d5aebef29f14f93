"""Training drs_pointer, training on SBN, and the folders that `export` makes."""

import json

import pytest
from commands import generate, interactive, train

from fairseq_drs import DrsError, Parser, check, load, loads, score

LEARN = ["--max-update", 250, "--lr", 0.01, "--warmup-updates", 20, "--dropout", 0]
LEARN += ["--source-dropout", 0, "--validate-interval", 1000, "--save-interval", 1000]


@pytest.fixture(scope="module")
def multilingual(sbn_data, encoder, tmp_path_factory):
    return train(sbn_data, tmp_path_factory.mktemp("model"), "drs_pointer", "--lm", encoder, *LEARN)


@pytest.fixture
def folder(multilingual, sbn_data, cli, tmp_path):
    assert (
        cli("export", multilingual, multilingual, "--data", sbn_data, "-o", tmp_path / "m")[0] == 0
    )
    return tmp_path / "m"


def test_the_pointer_learns_two_languages_and_its_folder_parses_alike(
    multilingual, folder, sbn_data, sbn_pmb, tmp_path
):
    flags = ["--gen-subset", "dev-de", "--drs-output", tmp_path / "out"]
    figures = generate(sbn_data, multilingual, *flags)
    gold = load(sbn_pmb / "split/de/dev/standard.sbn")
    parses = Parser.load(folder, lang="de", exact=True).parse([drs.text for drs in gold])
    assert parses == load(tmp_path / "out")
    assert figures["f1"] == pytest.approx(score(parses, gold).f1, abs=0.01) and figures["f1"] > 80
    typed = interactive(sbn_data, multilingual, f"{gold[0].text}\n", "--lang", "de")
    assert typed == [str(parses[0])]


def test_an_ensemble_differs_from_each_of_its_members(data, encoder, cli, tmp_path):
    flags = ["--lm", encoder, *LEARN, "--max-update", 25, "--disable-validation"]
    one, other = (train(data, tmp_path / n, "drs_pointer", *flags, "--seed", n) for n in "12")
    texts, found = (data / "dev.raw").read_text().splitlines(), []
    for number, members in enumerate([[one], [other], [one, other], [other, one], [one, one]]):
        assert cli("export", *members, "--data", data, "-o", tmp_path / f"m{number}")[0] == 0
        found.append(Parser.load(tmp_path / f"m{number}", exact=True).parse(texts))
    assert found[0] != found[2] != found[1] and found[2] == found[3] and found[0] == found[4]
    generate(data, f"{one}:{other}", "--drs-output", tmp_path / "out")
    assert score(tmp_path / "out", found[2]).f1 == 100


@pytest.mark.parametrize("arch", ["drs_lstm_bert_char_2enc_small", "drs_transformer_small"])
def test_sequence_models_train_on_sbn(arch, sbn_data, encoder, cli, tmp_path):
    flags = ["--lm", encoder, "--max-target-positions", 20, "--max-update", 60, "--lr", 0.02]
    checkpoint = train(
        sbn_data, tmp_path, arch, *flags, "--warmup-updates", 9, "--validate-interval", 99
    )
    figures = generate(sbn_data, checkpoint, "--drs-output", tmp_path / "out")
    assert figures["documents"] == len(load(tmp_path / "out")) == 10 and figures["f1"] > 20
    assert cli("export", checkpoint, "--data", sbn_data, "-o", tmp_path / "m")[0] == 0
    assert Parser.load(tmp_path / "m", lang="de").parse("Der Hund lacht.").notation == "sbn"


def test_a_tuned_encoder_travels_in_the_weights(data, encoder, cli, tmp_path):
    checkpoint = train(data, tmp_path, "drs_pointer", "--lm", encoder, "--tune-lm")
    assert cli("export", checkpoint, "--data", data, "-o", tmp_path / "m")[0] == 0
    (typed,) = interactive(data, checkpoint, "Anna laughed.\n")
    assert Parser.load(tmp_path / "m", exact=True).parse("Anna laughed.") == loads(typed)[0]


def test_a_line_over_the_limit_shifts_nothing(folder, cli, tmp_path):
    (tmp_path / "text").write_text(f"The dog sings.\n\n{'word ' * 20_001}\nThe cat sings.\n")
    status, output, message = cli("parse", tmp_path / "text", "--model", folder, "--format", "json")
    rows = list(map(json.loads, output.splitlines()))
    assert (status, [row["line"] for row in rows]) == (1, [1, 3, 4]) and "text:3: " in message
    assert rows[1]["confidence"] == 0 and len(rows[2]["clauses"]) == len(rows[2]["spans"])
    output = cli("parse", tmp_path / "text", "--model", folder)[1]
    assert len(loads(output)) == 3 and check(loads(output), "4.0.0") == []


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.json", "{", "damaged"),
        ("model.json", '{"format_version": 99}', "needs a newer"),
        ("weights.safetensors", "", "damaged"),
    ],
)
def test_a_damaged_folder_is_named(file, content, message, folder):
    (folder / file).write_text(content)
    with pytest.raises(DrsError, match=f"{file}: .*{message}"):
        Parser.load(folder)


def test_a_language_that_the_model_lacks_is_refused(folder):
    with pytest.raises(DrsError, match="trained on en, de, not on it"):
        Parser.load(folder, lang="it")

"""From a file with coreference to a model folder that resolves."""

import json
import shutil

import pytest
import torch
from commands import PLUGIN, fairseq, on, saved, train
from coreference import CONLL_2012, CONLLU, GAP

from fairseq_drs import DrsError, Parser, check
from fairseq_drs.cli.main import main
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.sequence.preparation import preprocess_arguments

TEXT = "Anna opened the door. She laughed."
STORY = "#begin document (a); part 0\n" + "".join(
    f"a 0 0 {word} {'(1)' if word in ('Anna', 'She') else '-'}\n"
    for word in TEXT.replace(".", " .").split()
)


@pytest.fixture(scope="module")
def prepared(pmb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("coreference")
    files = [folder / name for name in "abcd"]
    for path, content in zip(files, (CONLLU, CONLL_2012, GAP, STORY), strict=True):
        path.write_text(content)
    assert main(list(map(str, ["prepare", pmb, folder / "data", "--coreference", *files]))) == 0
    splits = DataFolder.open(folder / "data").manifest.splits
    fairseq("preprocess", *PLUGIN, *preprocess_arguments(folder / "data", splits))
    return folder / "data/bin"


def pointer(data, folder, encoder, *flags):
    flags = ["--lm", encoder, "--lr", 0.01, "--warmup-updates", 1, "--disable-validation", *flags]
    last = train(data, folder, "drs_pointer", *flags, "--save-interval", 1000)
    assert main(list(map(str, ["export", last, "--data", data, "-o", folder / "model"]))) == 0
    return folder / "model"


@pytest.fixture(scope="module")
def base(prepared, encoder, tmp_path_factory):
    flags = ["--max-update", 150, "--dropout", 0, "--source-dropout", 0]
    return pointer(prepared, tmp_path_factory.mktemp("pointer"), encoder, *flags)


def head(data, model, folder, *flags):
    task = [*PLUGIN, "--task", "drs_anaphora", "--arch", "drs_anaphora", "--encoder-of", model]
    sizes = ["--model-dim", 16, "--pair-dim", 16, "--lr", 0.02, "--warmup-updates", 1]
    fairseq("train", data, *task, *sizes, "--save-dir", folder, "--no-epoch-checkpoints", *flags)
    return folder / "checkpoint_last.pt"


def test_a_head_joins_a_folder_and_resolves(prepared, base, device, cli, tmp_path):
    flags = ["--max-update", 60, "--dropout", 0, "--source-dropout", 0, "--save-interval", 60]
    last = head(prepared, base, tmp_path, *flags, *on(device))
    model = shutil.copytree(base, tmp_path / "model")
    # A head needs no binarised data.
    assert cli("export", last, "--data", prepared.parent, "-o", model, "--half")[0] == 0
    drs = Parser.load(model, device=device).parse(TEXT)
    assert [link[:2] for link in drs.links] == [((22, 25), (0, 4))] and not check(drs, "3.0.0")
    assert Parser.load(model, anaphora=False).parse(TEXT) == Parser.load(base).parse(TEXT) != drs
    (path := tmp_path / "text").write_text(TEXT)
    for flags, count in (([], 1), (["--no-anaphora"], 0)):
        record = json.loads(cli("parse", path, "--model", model, "--json", *flags)[1])
        assert [link["antecedent"] for link in record["links"]] == [[0, 4]] * count


def test_a_stopped_run_ends_with_the_same_weights(prepared, base, tmp_path):
    flags = ["--batch-size", 1, "--total-num-update", 20, "--max-update"]
    whole = head(prepared, base, tmp_path / "whole", *flags, 7)
    for updates in (4, 7):
        resumed = head(prepared, base, tmp_path / "resumed", *flags, updates)
    torch.testing.assert_close(saved(resumed)["model"], saved(whole)["model"], atol=0, rtol=0)


def test_a_head_fits_only_the_encoder_that_it_learned_over(prepared, base, encoder, cli, tmp_path):
    tuned = pointer(prepared, tmp_path, encoder, "--lm-adapters", 2)
    last = head(prepared, tuned, tmp_path / "head", "--max-update", 1)
    assert cli("export", last, "--data", prepared, "-o", tuned)[0] == 0
    assert not check(Parser.load(tuned).parse(TEXT), "3.0.0")
    status, _, message = cli("export", last, "--data", prepared, "-o", base)
    assert status == 2 and "another encoder" in message


def test_data_without_coreference_is_refused(data, base, tmp_path):
    with pytest.raises(DrsError, match="Prepare it with --coreference"):
        head(data, base, tmp_path)

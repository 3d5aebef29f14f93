"""A parse writes nothing but its output, and opens no connection."""

import os
import shutil
import sys

import pytest
from commands import process

from fairseq_drs import Parser
from fairseq_drs.parsers.encoders.language_model import LanguageModel


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize(
    ("model", "lang"), [("en-small", "en"), ("en", "en"), ("multilingual", "de")]
)
def test_a_parse_leaves_no_trace(model, lang, shipped, tmp_path):
    from huggingface_hub import constants

    shipped(model, lang)
    (home := tmp_path / "home").mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "OMP_NUM_THREADS")}
    places = dict.fromkeys(["HOME", "TMPDIR"], str(home)) | {"HF_HUB_CACHE": constants.HF_HUB_CACHE}
    trace = [
        shutil.which("strace"),
        "-f",
        "--seccomp-bpf",
        "-e",
        "connect,sendto",
        "-o",
        tmp_path / "calls",
    ]
    command = [sys.executable, "-m", "fairseq_drs", "parse", "--model", model, "--lang", lang]
    done = process(*trace, *command, input="Tom.\n", env=kept | places)
    if "ptrace" in done.stderr.lower():
        pytest.skip("this system lets no process trace another")
    assert (done.returncode, done.stderr) == (0, "") and "tom" in done.stdout
    assert "AF_INET" not in (tmp_path / "calls").read_text()
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_a_download_sends_no_telemetry_and_logs_nothing(encoder, monkeypatch, capfd):
    from huggingface_hub import constants

    seen = []

    def fetched(name, file, **options):
        seen.append(constants.HF_HUB_DISABLE_TELEMETRY)
        return str(encoder / file)

    monkeypatch.setattr("transformers.utils.cached_file", fetched)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(LanguageModel, "_is_downloaded", False)
    monkeypatch.setattr(LanguageModel, "_origin", {"pretrained_model_name_or_path": encoder})
    capfd.readouterr()
    LanguageModel("somebody/encoder").load_network()
    assert seen == [True, True] and not constants.HF_HUB_DISABLE_TELEMETRY
    assert capfd.readouterr() == ("", "")


def test_without_a_network_the_message_names_the_model_that_needs_none(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    (tmp_path / "text").write_text("A dog barked.\n")
    status, _, message = cli("parse", tmp_path / "text", "--model", "en")
    assert status == 2 and "cannot be reached" in message and "--model en-small" in message
    assert Parser.load().parse("A dog barked.").confidence > 0.5

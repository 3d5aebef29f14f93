import pytest
from hub import skipping_without_the_hub

from fairseq_drs import DrsError
from fairseq_drs.parsers.encoders.language_model import LanguageModel


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.delenv("CI", raising=False)


def load(name):
    with skipping_without_the_hub():
        LanguageModel(str(name)).load_network()


def test_a_hub_out_of_reach_skips_a_test_except_in_ci(offline, monkeypatch):
    with pytest.raises(pytest.skip.Exception):
        load("nobody/nothing")
    monkeypatch.setenv("CI", "true")
    with pytest.raises(DrsError, match="nobody/nothing: cannot load this encoder"):
        load("nobody/nothing")


def test_a_damaged_encoder_fails_a_test(offline, tmp_path):
    (tmp_path / "config.json").write_text("{")
    with pytest.raises((DrsError, pytest.skip.Exception)) as caught:
        load(tmp_path)
    assert caught.type is DrsError


def test_a_bug_is_not_put_down_to_the_encoder(encoder, monkeypatch):
    monkeypatch.setattr(LanguageModel, "_origin", property(lambda self: self.misspelt))
    with pytest.raises(AttributeError, match="misspelt"):
        load(encoder)

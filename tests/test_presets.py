"""The papers' settings, as their authors' code has them."""

import pytest
import torch
from commands import TASK, parsed, tiny

from fairseq_drs.parsers.encoders.embedders import LayerMix
from fairseq_drs.parsers.presets import PRESETS


def build(data, arch, *flags):
    cfg = parsed(data, *TASK, *tiny(arch), *flags)
    from fairseq import tasks

    return tasks.setup_task(cfg.task).build_model(cfg.model)


@pytest.mark.parametrize(
    ("arch", "flags", "cells"),
    [
        ("drs_lstm_bert", [], 1),
        ("drs_lstm_bert_char_1enc", [], 1),
        ("drs_lstm_bert_char_2enc", [], 2),
        ("drs_lstm_bert", ["--decoder-cells", 2], 2),
    ],
)
def test_the_2020_lstm_mixes_all_layers_and_has_a_cell_for_one_encoder(
    arch, flags, cells, data, encoder
):
    modules = list(build(data, arch, "--lm", encoder, *flags).modules())
    assert sum(isinstance(each, torch.nn.LSTMCell) for each in modules) == cells
    assert [len(each.weights) for each in modules if isinstance(each, LayerMix)] == [2]


def test_the_mix_is_a_scaled_weighted_mean():
    mix = LayerMix("lm", dim=2, layers=2)
    mix.weights.data, mix.scale.data = torch.tensor([1.0, 3.0]).log(), torch.tensor([2.0])
    found = mix({"values": torch.tensor([[[4.0, 0, 0, 4]]])})
    torch.testing.assert_close(found, torch.tensor([[[2.0, 6.0]]]))


def test_the_2023_transformers_clip_at_one():
    papers = [preset for preset in PRESETS.values() if preset.get("layer_style") == "bert"]
    assert [preset["clip_norm"] for preset in papers] == [1.0] * 4

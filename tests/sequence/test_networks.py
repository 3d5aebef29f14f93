import pytest
import torch
from commands import batch, build

from fairseq_drs.parsers.sequence.embedders import EmbeddingTable

KINDS = [
    ("drs_lstm_bert_small", "lm+charcnn,char,word"),
    ("drs_transformer_2020", "lm+charcnn,char"),
    ("drs_transformer", "lm+word"),
]


@pytest.mark.parametrize(("arch", "sources"), KINDS)
def test_a_sentence_does_not_depend_on_its_batch(arch, sources, data, encoder):
    _, model, dataset = build(data, arch, "--lm", encoder, "--sources", sources)
    together = batch(dataset, range(10))
    for index, logits in zip(
        together["id"].tolist(), model(**together["net_input"])[0], strict=True
    ):
        (alone,) = model(**batch(dataset, [index])["net_input"])[0]
        torch.testing.assert_close(logits[: len(alone)], alone, atol=1e-4, rtol=0)


@pytest.mark.parametrize(("arch", "sources"), KINDS)
def test_step_by_step_decoding_equals_the_whole(arch, sources, data, encoder):
    _, model, dataset = build(data, arch, "--lm", encoder, "--sources", sources)
    inputs = batch(dataset, range(3))["net_input"]
    tokens, expected = inputs["prev_output_tokens"], model(**inputs)[0]
    memory, state = model.encoder(**inputs), {}
    # The search drops finished sentences, and so reorders the others.
    for step, order in enumerate(map(torch.tensor, ([0, 1, 2], [2, 0], [0, 1], [1], [0]))):
        logits = model.decoder(tokens[:, : step + 1], memory, incremental_state=state)[0]
        torch.testing.assert_close(logits[:, -1], expected[:, step], atol=1e-4, rtol=0)
        tokens, expected = tokens[order], expected[order]
        memory = model.encoder.reorder_encoder_out(memory, order)
        model.decoder.reorder_incremental_state_scripting(state, order)


def test_full_scheduled_sampling_reads_the_models_own_predictions(data):
    _, model, dataset = build(data, "drs_lstm_word", "--scheduled-sampling", 1)
    inputs = batch(dataset, range(4))["net_input"]
    sampled = model.train()(**inputs)[0]
    inputs["prev_output_tokens"][:, 1:] = sampled.argmax(2)[:, :-1]
    torch.testing.assert_close(model.eval()(**inputs)[0], sampled)


def test_transformers_share_no_settings(data):
    first = build(data, "drs_transformer_2020", "--sources", "word")[1]
    second = build(data, "drs_transformer_2020", "--sources", "word", "--model-dim", 8)[1]
    assert (first.decoder.cfg.decoder.embed_dim, second.decoder.cfg.decoder.embed_dim) == (16, 8)


def test_an_architecture_sets_only_the_flags_that_are_left_out(data):
    cfg = build(data, "drs_lstm_word")[0]
    assert (cfg.optimization.lr, cfg.optimization.clip_norm) == ([0.001], 0.9)
    assert cfg.checkpoint.best_checkpoint_metric == "f1"
    assert cfg.checkpoint.maximize_best_checkpoint_metric
    flags = "--lr 0.25 --clip-norm 0 --best-checkpoint-metric loss --criterion cross_entropy"
    cfg = build(data, "drs_lstm_word", *flags.split())[0]
    assert (cfg.optimization.lr, cfg.optimization.clip_norm) == ([0.25], 0)
    assert not cfg.checkpoint.maximize_best_checkpoint_metric
    assert cfg.criterion._name == "cross_entropy"


def test_long_embeddings_are_shortened_without_touching_the_weights():
    table = EmbeddingTable(3, 2, padding=0, scale=1, limit=3)
    table.weight.data = torch.tensor([[0.0, 0], [6, 8], [1, 1]])
    found = table(torch.tensor([[0, 1, 2]]))
    torch.testing.assert_close(found, torch.tensor([[[0, 0], [1.8, 2.4], [1, 1]]]))
    assert table.weight[1].tolist() == [6, 8]


@pytest.mark.parametrize("arch", ["drs_transformer", "drs_transformer_2020"])
def test_a_grown_decoder_starts_with_the_shallow_ones_outputs(arch, data):
    _, shallow, dataset = build(data, arch, "--sources", "word", "--decoder-layers", 2)
    with torch.no_grad():
        for weight in shallow.parameters():
            weight.add_(torch.randn_like(weight) / 5)
    inputs = batch(dataset, range(4))["net_input"]
    deep = build(data, arch, "--sources", "word", "--decoder-layers", 6, "--grow-decoder")[1]
    deep.load_state_dict(shallow.state_dict())
    torch.testing.assert_close(deep(**inputs)[0], shallow(**inputs)[0], atol=1e-3, rtol=0)
    for flags in (["--decoder-layers", 6], ["--decoder-layers", 5, "--grow-decoder"]):
        with pytest.raises((RuntimeError, KeyError)):
            build(data, arch, "--sources", "word", *flags)[1].load_state_dict(shallow.state_dict())

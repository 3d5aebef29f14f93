"""Each fast computation gives what the plain one of torch or fairseq gives."""

import copy

import pytest
import torch
from commands import batch, build
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

import fairseq_drs.tasks  # noqa: F401
from fairseq_drs.parsers.sequence.attentive_lstm import BiLstm, DoubleCell, SingleCell
from fairseq_drs.parsers.sequence.memory import Memory
from fairseq_drs.tasks import sampled_softmax

TRANSFORMERS = ["drs_transformer", "drs_transformer_2020"]


def assert_same_with_gradients(fast, plain, weights):
    torch.testing.assert_close(fast, plain, atol=1e-5, rtol=1e-4)
    direction = torch.randn_like(fast)
    found, expected = (
        torch.autograd.grad(each, weights, direction, retain_graph=True) for each in (fast, plain)
    )
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-3)


def padding_of(lengths):
    return torch.arange(max(lengths)) >= torch.tensor(lengths).unsqueeze(1)


@pytest.mark.parametrize("lengths", [[1], [3, 5, 1, 5], [4, 4]])
def test_the_encoder_equals_torchs_lstm(lengths):
    torch.manual_seed(1)
    encoder = BiLstm(6, 0, 5)
    vectors = torch.randn(len(lengths), max(lengths), 6, requires_grad=True)
    packed = pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
    plain = pad_packed_sequence(encoder.lstm(packed)[0], batch_first=True)[0]
    fast = encoder(vectors, padding_of(lengths))
    assert_same_with_gradients(fast, plain, [vectors, *encoder.parameters()])


def plain_step(cell, embedding, state, memories):
    def contexts(query):
        for states, padding, _ in memories:
            scores = (states * query.unsqueeze(1)).sum(2).masked_fill(padding, -torch.inf)
            yield (scores.softmax(1).unsqueeze(2) * states).sum(1)

    if isinstance(cell, SingleCell):
        return cell.lstm(torch.cat([*contexts(state[0]), embedding], 1), state)
    state = cell.reading(embedding, state)
    return cell.attending(torch.cat(list(contexts(state[0])), 1), state)


@pytest.mark.parametrize("kind", [SingleCell, DoubleCell])
@pytest.mark.parametrize("steps", [1, 5, 12])  # No source, one or both are shorter than this.
def test_a_decoders_steps_equal_the_papers_equations(kind, steps):
    torch.manual_seed(steps)
    cell, embeddings = kind(4, 6, 2), torch.randn(steps, 3, 4, requires_grad=True)
    memories = [
        Memory(torch.randn(3, max(lengths), 6, requires_grad=True), padding_of(lengths))
        for lengths in ([2, 3, 1], [9, 4, 7])
    ]
    step, fast, plain = cell.unrolled(memories, steps), cell.start(memories), cell.start(memories)
    for embedding in embeddings:
        fast = step(torch.nn.functional.linear(embedding, *cell.token_weights()), fast)
        plain = plain_step(cell, embedding, plain, memories)
    weights = [embeddings, *cell.parameters(), *(memory.states for memory in memories)]
    assert_same_with_gradients(torch.cat(fast), torch.cat(plain), weights)


@pytest.mark.parametrize("arch", TRANSFORMERS)
def test_the_transformers_decoder_equals_fairseqs(arch, data):
    flags = ["--sources", "word", "--decoder-layers", 2, "--target-embed-dim", 8]
    _, model, dataset = build(data, arch, *flags)
    inputs, decoder = batch(dataset, range(6))["net_input"], model.decoder
    tokens, memory = inputs["prev_output_tokens"], model.encoder(**inputs)
    encoded = {
        "encoder_out": [memory.states.transpose(0, 1)],
        "encoder_padding_mask": [memory.padding],
    }
    plain = decoder.output_layer(decoder.extract_features(tokens, encoded)[0])
    real = tokens != decoder.padding_idx
    assert not real.all()
    weights = list(model.parameters())
    assert_same_with_gradients(decoder(tokens, memory)[0][real], plain[real], weights)


@pytest.mark.parametrize("arch", ["drs_lstm_bert_char_2enc", *TRANSFORMERS])
def test_a_beam_search_scores_each_hypothesis_as_training_would(arch, data):
    from fairseq.sequence_generator import SequenceGenerator

    cfg, model, dataset = build(data, arch, "--sources", "word,char")
    dictionary = model.decoder.dictionary
    with torch.no_grad():  # Sentences should end at different steps.
        for weight in model.parameters():
            weight.normal_(std=0.5)
    model.prepare_for_inference_(cfg)
    sample = batch(dataset, range(5))
    search = SequenceGenerator([model], dictionary, beam_size=3, max_len_a=3, max_len_b=20)
    for index, ranked in zip(sample["id"].tolist(), search.generate([model], sample), strict=True):
        inputs = batch(dataset, [index])["net_input"]
        for hypothesis in ranked:
            tokens = hypothesis["tokens"].unsqueeze(0)
            logits = model(**inputs | {"prev_output_tokens": tokens.roll(1)})[0]
            expected = logits.log_softmax(2).gather(2, tokens.unsqueeze(2)).flatten()
            torch.testing.assert_close(hypothesis["positional_scores"], expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize("arch", ["drs_lstm_bert_char_2enc", *TRANSFORMERS])
def test_every_weight_gets_a_gradient_under_autocast(arch, data):
    _, model, dataset = build(data, arch, "--sources", "word,char")
    with torch.autocast("cpu", torch.bfloat16):
        loss = model.train()(**batch(dataset, range(8))["net_input"])[0].float().square().mean()
    loss.backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def test_fused_adam_equals_fairseqs():
    from fairseq.optim.adam import Adam

    torch.manual_seed(0)
    fused = [torch.randn(30, 7, requires_grad=True), torch.randn(5, requires_grad=True)]
    plain = copy.deepcopy(fused)
    ours, theirs = (Adam(each, lr=0.1, eps=1e-3, weight_decay=0.1) for each in (fused, plain))
    for step in range(6):
        for number, (one, other) in enumerate(zip(fused, plain, strict=True)):
            one.grad = other.grad = None if (step, number) == (2, 1) else torch.randn_like(one) / 99
        ours.step()
        theirs.step(lambda: None)  # A closure is left to fairseq.
    torch.testing.assert_close(fused, plain)
    assert [ours.state[weight]["step"] for weight in fused] == [6, 5]


def test_a_sample_of_rare_tokens_estimates_the_softmax():
    torch.manual_seed(0)
    output, features = torch.nn.Linear(8, 3000), torch.randn(5, 8)
    totals = [sampled_softmax.sampled_logits(features, output).exp().sum(1) for _ in range(200)]
    exact = output(features).exp().sum(1)
    torch.testing.assert_close(torch.stack(totals).mean(0), exact, atol=0, rtol=0.02)


@pytest.mark.parametrize("arch", ["drs_lstm_word", "drs_transformer"])
def test_the_sampled_loss_is_near_the_exact_one(arch, data, monkeypatch):
    monkeypatch.setattr(sampled_softmax, "FREQUENT", 12)
    monkeypatch.setattr(sampled_softmax, "SAMPLED", 8)
    _, model, dataset = build(data, arch, "--sources", "word")
    task = type("Task", (), {"target_dictionary": model.decoder.dictionary})
    criterion, sample = sampled_softmax.SampledSoftmax(task, False, 0.0), batch(dataset, range(8))
    exact, size, _ = criterion(model, sample)
    model.training = True  # Dropout and scheduled sampling stay off.
    sampled, same_size, _ = criterion(model, sample)
    assert sampled != exact and same_size == size
    torch.testing.assert_close(sampled, exact, atol=0, rtol=0.02)

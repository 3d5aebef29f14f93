"""Time `fairseq-generate` beside Transformers' `generate`, with one model's weights in both.

Each side runs the frozen encoder and then the search, in batches of like lengths. Loading is not
timed. Our time also covers reading and repairing each DRS.
"""

import argparse
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache

import fairseq_drs.fairseq_patches.registration  # noqa: F401
from fairseq_drs.base.version import PACKAGE
from fairseq_drs.tasks.parsing import open_task

# Transformers runs a batch until its last output ends, so one that loops would decide its time.
_LONGEST = 150
# From the names of fairseq's weights to those of BERT's, in this order.
_RENAMED = {
    "layers.": "bert.encoder.layer.",
    "self_attn_layer_norm": "attention.output.LayerNorm",
    "encoder_attn_layer_norm": "crossattention.output.LayerNorm",
    "self_attn": "attention",
    "encoder_attn": "crossattention",
    "q_proj": "self.query",
    "k_proj": "self.key",
    "v_proj": "self.value",
    "out_proj": "output.dense",
    "fc1": "intermediate.dense",
    "fc2": "output.dense",
    "final_layer_norm": "output.LayerNorm",
    "embed_tokens": "bert.embeddings.word_embeddings",
    "embed_positions": "bert.embeddings.position_embeddings",
    "layernorm_embedding": "bert.embeddings.LayerNorm",
    "output_projection.0": "cls.predictions.transform.dense",
    "output_projection.2": "cls.predictions.transform.LayerNorm",
    "output_projection.3": "cls.predictions.decoder",
}


def as_bert(decoder: Any) -> Any:
    """Transformers' BERT decoder with the weights of ours."""
    weights = {}
    for name, weight in decoder.state_dict().items():
        for ours, theirs in _RENAMED.items():
            name = name.replace(ours, theirs)
        weights[name] = weight
    positions = "bert.embeddings.position_embeddings.weight"
    weights[positions] = weights[positions][decoder.padding_idx + 1 :]
    sizes = decoder.cfg.decoder
    config = transformers.BertConfig(
        vocab_size=len(decoder.dictionary),
        hidden_size=sizes.embed_dim,
        num_hidden_layers=sizes.layers,
        num_attention_heads=sizes.attention_heads,
        intermediate_size=sizes.ffn_embed_dim,
        max_position_embeddings=len(weights[positions]),
        layer_norm_eps=1e-5,
        is_decoder=True,
        add_cross_attention=True,
    )
    bert = transformers.BertLMHeadModel(config).eval()
    bert.load_state_dict(weights, strict=False)
    bert.bert.embeddings.token_type_embeddings.weight.data.zero_()
    return bert


@torch.inference_mode()
def with_transformers(
    args: argparse.Namespace, numbers: Iterable[int]
) -> tuple[float, dict[int, str]]:
    from fairseq import checkpoint_utils

    state, task = checkpoint_utils.load_checkpoint_to_cpu(args.checkpoint), open_task(args.data)
    model = task.build_model(state["cfg"].model, from_checkpoint=True).eval()
    model.load_state_dict(state["model"])
    (source,), dictionary = task.inputs.sources.values(), task.target_dictionary
    encoder, decoder = source.model.load_network().eval(), as_bert(model.decoder)  # type: ignore[attr-defined]
    texts = [sentence.words for sentence in task.folder.sentences("dev")]
    order = sorted(numbers, key=lambda index: len(texts[index]))
    outputs: dict[int, torch.Tensor] = {}
    start = time.perf_counter()
    for first in range(0, len(order), args.batch_size):
        batch = order[first : first + args.batch_size]
        pieces = [torch.tensor(source.model.split(texts[n]).windows[0]) for n in batch]  # type: ignore[attr-defined]
        ids = pad_sequence(pieces, batch_first=True)
        states = encoder(ids, attention_mask=ids != 0).last_hidden_state
        found = decoder.generate(
            torch.full((len(batch), 1), dictionary.eos()),
            encoder_hidden_states=model.encoder.stacks[0].project(states),
            encoder_attention_mask=ids != 0,
            cache=EncoderDecoderCache(DynamicCache(), DynamicCache()),
            num_beams=args.beam,
            max_new_tokens=_LONGEST,
            eos_token_id=dictionary.eos(),
            pad_token_id=dictionary.pad(),
        )
        outputs.update(zip(batch, found, strict=True))
    seconds = time.perf_counter() - start
    return seconds, {
        n: dictionary.string(row[row != dictionary.pad()]) for n, row in outputs.items()
    }


def with_fairseq(args: argparse.Namespace) -> tuple[float, dict[int, str]]:
    command = [sys.executable, "-m", "fairseq_cli.generate", str(args.data), "--cpu"]
    command += ["--user-dir", PACKAGE, "--task", "drs_parsing", "--path", args.checkpoint]
    command += ["--gen-subset", "dev", "--scoring", "drs", "--no-vector-cache"]
    command += ["--beam", str(args.beam), "--batch-size", str(args.batch_size)]
    # fairseq-generate takes its number of shards from the world size, and parses the first shard.
    command += ["--distributed-world-size", str(args.every), "--max-len-b", str(_LONGEST)]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    (seconds,) = re.findall(r"Translated .* in ([\d.]+)s", run.stdout + run.stderr)
    outputs = re.findall(r"^H-(\d+)\t\S+\t(.*)$", run.stdout, re.MULTILINE)
    return float(seconds), {int(number): tokens for number, tokens in outputs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the binarised folder, whose dev set is parsed")
    parser.add_argument("checkpoint", help="of drs_transformer or drs_transformer_8x512")
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--beam", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="parse every Nth batch")
    args = parser.parse_args()
    ours, found = with_fairseq(args)
    theirs, expected = with_transformers(args, found)
    same = sum(found[number] == tokens for number, tokens in expected.items())
    print(f"fairseq-generate: {len(found) / ours:.1f} documents a second")
    print(f"Transformers: {len(found) / theirs:.1f}. Ours is {theirs / ours:.2f} times as fast.")
    print(f"{same} of {len(found)} outputs are the same.")


if __name__ == "__main__":
    main()

"""Rebuild the shipped vectors of WordNet 3.0's glosses. It takes seven minutes of one core."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from build_lexicon import lemmas_of
from build_synsets import PARTS_OF_SPEECH, entries
from transformers import AutoModel, AutoTokenizer

from fairseq_drs.text.wordnet.glosses import DIM, GLOSSES, STEPS

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_PIECES, _AT_ONCE = 40, 64
_LARGEST = 3  # In standard deviations.


def encoded(texts: list[str]) -> np.ndarray:
    tokenizer = AutoTokenizer.from_pretrained(_ENCODER)
    network = AutoModel.from_pretrained(_ENCODER).eval()
    vectors = np.zeros((len(texts), network.config.hidden_size), np.float32)
    order = np.argsort([len(ids) for ids in tokenizer(texts)["input_ids"]], kind="stable")
    for batch in np.array_split(order, len(order) // _AT_ONCE):
        own = [texts[n] for n in batch]
        pieces = tokenizer(own, padding=True, truncation=True, max_length=_PIECES)
        pieces.convert_to_tensors("pt")
        with torch.inference_mode():
            states = network(**pieces).last_hidden_state * pieces["attention_mask"].unsqueeze(2)
        vectors[batch] = torch.nn.functional.normalize(states.sum(1))
    return vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder with data.noun")
    parser.add_argument("--output", type=Path, default=GLOSSES, help="the file to write")
    args = parser.parse_args()
    rows = [row for part in PARTS_OF_SPEECH for row in entries(args.wordnet / f"data.{part}")]
    uses = Counter(lemma.lower() for row in rows for lemma in lemmas_of(row))
    # A synset that shares none of its lemmas never competes with another.
    kept = [n for n, row in enumerate(rows) if any(uses[e.lower()] > 1 for e in lemmas_of(row))]
    texts = [
        ", ".join(lemmas_of(row)).replace("_", " ") + ": " + " ".join(row[row.index("|") + 1 :])
        for row in (rows[n] for n in kept)
    ]
    vectors = encoded(texts)
    vectors -= vectors.mean(0)
    variances, directions = np.linalg.eigh(vectors.T @ vectors / len(vectors))
    white = (vectors @ directions / np.sqrt(variances.clip(1e-9)))[:, ::-1][:, :DIM]
    table = np.zeros((len(rows), DIM), np.int8)
    table[kept] = (white.clip(-_LARGEST, _LARGEST) * STEPS).round()
    np.savez_compressed(args.output, table)


if __name__ == "__main__":
    main()

"""Training, measuring and applying the semantic tagger on files."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

import torch

from fairseq_drs.data.folder import TAGGER, DataFolder
from fairseq_drs.encoders.language_model import LanguageModel
from fairseq_drs.tagging.files import Tagged
from fairseq_drs.tagging.layers import FROM_TAGGER, documents_in, on_our_words, store_tags
from fairseq_drs.tagging.tagger import Tagger
from fairseq_drs.text.sentences import Sentence, carry_over, locate, tokenize
from fairseq_drs.textfiles import FilePath, read_lines


class TaggedText(NamedTuple):
    """Sentences with their gold tags."""

    sentences: list[Sentence]
    documents: list[Tagged]

    @classmethod
    def read(cls, tags: FilePath, raw: FilePath, language: str) -> TaggedText:
        sentences = [tokenize(line, language) for line in read_lines(raw) if line.strip()]
        return cls(sentences, documents_in(tags, "sem", sentences))


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def train_tagger(text: TaggedText, encoder: str, folds: int) -> Tagger:
    """Train a tagger on the encoder's middle layers."""
    name = os.path.abspath(encoder) if os.path.isdir(encoder) else encoder
    tags = list(map(on_our_words, text.documents, text.sentences))
    return Tagger.train(
        text.sentences, tags, LanguageModel(name, layers="middle"), folds, _device()
    )


def accuracy(tagger: Tagger, text: TaggedText) -> tuple[int, int]:
    """How many of the file's own tokens get their tag, and how many there are."""
    right = total = 0
    predictions = tagger.tag(text.sentences, _device())
    for sentence, gold, tags in zip(text.sentences, text.documents, predictions, strict=True):
        if gold.tokens is not None:
            tags = carry_over(tags, sentence.spans, locate(gold.tokens, sentence.text))
        right += sum(ours == theirs for ours, theirs in zip(tags, gold.tags, strict=True))
        total += len(gold.tags)
    return right, total


def tag_folder(folder: DataFolder, path: Path) -> None:
    """Tag every split, and keep the tagger in the folder for raw text."""
    tagger = Tagger.load(path)
    tags = {
        split: tagger.tag(folder.sentences(split), _device()) for split in folder.manifest.splits
    }
    tagger.save(folder.path / TAGGER)
    store_tags(folder, "sem", tags, FROM_TAGGER)

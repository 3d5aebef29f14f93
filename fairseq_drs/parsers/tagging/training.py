"""Training, measuring and applying a tagger on files."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

import torch

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import FilePath, read_lines
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.tagging.layers import FROM_TAGGER, documents_in, on_our_words, store_tags
from fairseq_drs.parsers.tagging.tagger import Tagger
from fairseq_drs.text.reading.tag_files import Tagged
from fairseq_drs.text.sentences import Sentence, carry_over, locate, tokenize


class TaggedText(NamedTuple):
    """Sentences with their gold tags."""

    sentences: list[Sentence]
    documents: list[Tagged]
    layer: str

    @classmethod
    def read(cls, tags: FilePath, raw: FilePath, language: str, layer: str) -> TaggedText:
        sentences = [tokenize(line, language) for line in read_lines(raw) if line.strip()]
        return cls(sentences, documents_in(tags, layer, sentences), layer)


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def train_tagger(text: TaggedText, encoder: str, folds: int) -> Tagger:
    """Train a tagger on the encoder's middle layers."""
    name = os.path.abspath(encoder) if os.path.isdir(encoder) else encoder
    tags = list(map(on_our_words, text.documents, text.sentences))
    model = LanguageModel(name, layers="middle")
    return Tagger.train(text.sentences, tags, model, folds, _device(), text.layer)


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


def tag_folder(folder: DataFolder, layer: str, path: Path) -> None:
    """Tag every split, and keep the tagger in the folder for raw text."""
    tagger = Tagger.load(path)
    if tagger.layer != layer:
        raise DrsError(f"{path}: this tagger gives {tagger.layer} tags, not {layer}.")
    tags = {
        split: tagger.tag(folder.sentences(split), _device()) for split in folder.manifest.splits
    }
    tagger.save(folder.tagger_file(layer))
    store_tags(folder, layer, tags, FROM_TAGGER)

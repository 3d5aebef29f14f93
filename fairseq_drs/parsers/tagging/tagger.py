"""A tagger of semantic tags or CCG categories: small classifiers over a frozen encoder.

There is one classifier for each fold of the training sentences, trained on the other folds. A
sentence that the tagger was trained on is tagged by the one classifier that never saw it, so a
parser learns from tags as noisy as those it will meet. Any other sentence gets the vote of all.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import replacing
from fairseq_drs.base.records import record_of
from fairseq_drs.data.locations import portable, resolved
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.tagging.tagger_file import About, naming_damage
from fairseq_drs.text.sentences import Sentence

_HIDDEN = 256
_EPOCHS = 10
_BATCH_WORDS = 128
_LEARNING_RATE = 0.002
_SENTENCES_AT_ONCE = 1024


def _classifiers(count: int, dim: int, tags: int) -> nn.ModuleList:
    return nn.ModuleList(
        nn.Sequential(nn.Dropout(0.1), nn.Linear(dim, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, tags))
        for _ in range(count)
    )


def _key(sentence: Sentence) -> int:
    text = "".join(sentence.words).lower()
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7], "big")


def _word_vectors(
    model: LanguageModel, sentences: Sequence[Sentence], device: torch.device
) -> Iterator[Tensor]:
    with tqdm(total=len(sentences), desc="tagger", unit="doc", disable=len(sentences) < 100) as bar:
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            chunk = [s.readable.words for s in sentences[start : start + _SENTENCES_AT_ONCE]]
            yield from (rows[:-1].cpu() for rows in model.frozen_vectors(chunk, device))
            bar.update(len(chunk))


@dataclass(frozen=True)
class Tagger:
    """Linear classifiers over a frozen encoder, with one for each fold of its training text."""

    model: LanguageModel
    tags: Sequence[str]
    classifiers: nn.ModuleList
    seen: frozenset[int]
    layer: str

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        tags: Sequence[Sequence[str]],
        model: LanguageModel,
        folds: int,
        device: torch.device,
        layer: str,
    ) -> Tagger:
        numbers = {tag: n for n, tag in enumerate(sorted({t for line in tags for t in line}))}
        vectors = torch.cat(list(_word_vectors(model, sentences, device)))
        words = [
            (numbers[tag], _key(sentence) % folds)
            for sentence, line in zip(sentences, tags, strict=True)
            for tag in line[: len(sentence.readable.words)]
        ]
        targets, fold_of = torch.tensor(words).unbind(1)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(1)
            classifiers = _classifiers(folds, model.dimensions, len(numbers))
            for fold, classifier in enumerate(classifiers):
                if (fold_of == fold).all():
                    raise DrsError(f"{len(sentences)} sentences are too few for {folds} folds.")
                _fit(classifier, vectors[fold_of != fold], targets[fold_of != fold])
        seen = frozenset(map(_key, sentences))
        return cls(model, list(numbers), classifiers.eval(), seen, layer)

    @torch.no_grad()
    def tag(self, sentences: Sequence[Sentence], device: torch.device) -> list[list[str]]:
        lines = []
        vectors = _word_vectors(self.model, sentences, device)
        for sentence, rows in zip(sentences, vectors, strict=True):
            voters = list(self.classifiers)
            if (key := _key(sentence)) in self.seen:
                voters = [voters[key % len(voters)]]
            votes = torch.stack([voter(rows.float()).log_softmax(1) for voter in voters]).sum(0)
            line = [self.tags[number] for number in votes.argmax(1).tolist()]
            lines.append(line or ["_"] * len(sentence.words))  # No model reads an overlong one.
        return lines

    def save(self, path: Path) -> None:
        model = self.model
        if Path(model.name).is_dir():  # So that the two can move together.
            model = replace(model, name=portable(model.name, path.parent))
        about = About(asdict(model), self.tags, len(self.classifiers), self.layer)
        tensors = {**self.classifiers.state_dict(), "seen": torch.tensor(sorted(self.seen))}
        with replacing(path) as scratch:
            save_file(tensors, scratch, {"tagger": json.dumps(asdict(about))})

    @classmethod
    def load(cls, path: Path) -> Tagger:
        about = About.read(path)
        with naming_damage(path):
            model, tensors = record_of(LanguageModel, about.model), load_file(path)
        model = replace(model, name=resolved(model.name, path.parent))
        seen = frozenset(tensors.pop("seen").tolist())
        with torch.device("meta"):
            classifiers = _classifiers(about.folds, model.dimensions, len(about.tags))
        classifiers.load_state_dict(tensors, assign=True)
        return cls(model, about.tags, classifiers.eval(), seen, about.layer)


def _fit(classifier: nn.Module, vectors: Tensor, targets: Tensor) -> None:
    batches = [b for _ in range(_EPOCHS) for b in torch.randperm(len(targets)).split(_BATCH_WORDS)]
    optimizer = torch.optim.AdamW(classifier.parameters(), _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        logits = classifier(vectors[batch].float())
        functional.cross_entropy(logits, targets[batch], label_smoothing=0.05).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()

"""Running a folder of an LSTM or a Transformer, with fairseq's search."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from fairseq_drs.base.records import DamageError, checked
from fairseq_drs.corpus.value import Drs
from fairseq_drs.parsers.encoders.batching import like_lengths
from fairseq_drs.parsers.model_folders.description import WEIGHTS, Description
from fairseq_drs.parsers.model_folders.weights import read_weights
from fairseq_drs.parsers.presets import PRESETS
from fairseq_drs.text.sentences import Sentence

_BEAM = 5  # As in fairseq-generate.
_WORDS_AT_ONCE = 400


class SequenceDecoder:
    """Parses with fairseq's search, through a task that is opened on the folder's data."""

    def __init__(self, task: Any, folder: Path, about: Description, device: torch.device) -> None:
        self._device, self._task = device, task
        _check_settings(about)
        settings = {**about.settings, "arch": about.architecture, "_name": about.architecture}
        with torch.random.fork_rng(devices=[]):
            self._models = [
                self._task.build_model(Namespace(**settings), from_checkpoint=True)
                for _ in range(about.members)
            ]
        read_weights(folder / WEIGHTS, self._models)
        for model in self._models:
            model.to(device).eval()
        self._generator = self._task.build_generator(self._models, Namespace(beam=_BEAM))

    def parse(self, sentences: Sequence[Sentence]) -> list[Drs]:
        lengths = [len(sentence.readable.words) for sentence in sentences]
        parses: dict[int, Drs] = {}
        for batch in like_lengths(lengths, lambda length: _WORDS_AT_ONCE // (length + 5)):
            texts = [sentences[n] for n in batch]
            found = self._task.search(self._generator, self._models, texts, self._device)
            for n, ranked in zip(batch, found, strict=True):
                drs = self._task.reader.best(ranked)
                trust = float(ranked[0]["score"].exp()) if ranked else 0.0
                parses[n] = replace(drs, confidence=trust)
        return [parses[n] for n in range(len(sentences))]


def _check_settings(about: Description) -> None:
    if about.architecture not in PRESETS:
        raise DamageError(f"{about.architecture!r} is not an architecture")
    if "sources" not in about.settings:
        raise DamageError("sources is missing")
    for name, usual in PRESETS[about.architecture].items():
        if isinstance(usual, int | float | str):
            checked(type(usual) | None, about.settings.get(name), name)

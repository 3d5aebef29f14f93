"""A layer of tags as a source."""

from collections.abc import Sequence
from functools import cached_property

import torch

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import TAGGER_LAYERS, DataFolder
from fairseq_drs.parsers.sequence.dictionaries import DrsDictionary
from fairseq_drs.parsers.sequence.sources import Symbols
from fairseq_drs.parsers.tagging.layers import FROM_TAGGER
from fairseq_drs.parsers.tagging.tagger import Tagger
from fairseq_drs.text.sentences import Sentence


def require_layer(folder: DataFolder, layer: str, split: str) -> None:
    """Refuse a split that lacks these tags, and say how to add them."""
    if layer not in folder.manifest.splits[split].tags:
        raise DrsError(
            f"{folder.path}: the split {split} has no {layer} tags. "
            f"Add them with `fairseq-drs tags {folder.path} {layer}`."
        )


class Tags(Symbols):
    """A tag for each word, from the folder or from its tagger."""

    def __init__(
        self, dictionary: DrsDictionary, layer: str, folder: DataFolder, device: torch.device
    ) -> None:
        super().__init__(dictionary)
        self._layer = layer
        self._folder = folder
        self._device = device
        self._lines: dict[str, list[str]] = {}

    def load(self, folder: DataFolder, split: str, documents: Sequence[int]) -> None:
        require_layer(folder, self._layer, split)
        lines = self._lines[split] = folder.lines(split, self._layer)
        for number, (line, sentence) in enumerate(
            zip(lines, folder.sentences(split), strict=True), 1
        ):
            if len(line.split()) != len(sentence.words):
                raise DrsError(
                    f"{folder.file(split, self._layer)}:{number}: needs one tag for each word of "
                    f"{' '.join(sentence.words)!r}."
                )

    def require_raw_text(self) -> None:
        origins = [split.tags.get(self._layer) for split in self._folder.manifest.splits.values()]
        if FROM_TAGGER not in origins:
            tagger = " Or add a tagger with `fairseq-drs tags`." * (self._layer in TAGGER_LAYERS)
            raise DrsError(
                f"this model needs {self._layer} tags, which raw text cannot give. Prepare the "
                f"sentences as a test set, and use fairseq-generate.{tagger}"
            )

    @cached_property
    def _tagger(self) -> Tagger:
        return Tagger.load(self._folder.tagger_file(self._layer))

    def split(self, sentence: Sentence) -> Sequence[Sequence[str]]:
        if sentence.origin is None:
            (tags,) = self._tagger.tag([sentence], self._device)
        else:
            tags = self._lines[sentence.origin[0]][sentence.origin[1]].split()
        return [[tag] for tag in tags[: len(sentence.words)]]

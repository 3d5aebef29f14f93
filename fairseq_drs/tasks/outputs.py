"""Where parses go in ``fairseq-generate`` and ``fairseq-interactive``."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_drs.corpus import files
from fairseq_drs.corpus.value import Drs, with_text
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.sequence.relative import SEPARATOR
from fairseq_drs.parsers.sequence.target import TargetCodec
from fairseq_drs.tasks.generator import FINISHED


@dataclass
class GeneratedSplit:
    """Collects a split's parses, which come in batch order, and writes them once all are in."""

    folder: DataFolder
    split: str
    output: str | None
    parses: dict[int, Drs] = field(default_factory=dict)

    def add(self, parses: Mapping[int, Drs]) -> None:
        self.parses.update(parses)
        if self.output and len(self.parses) == len(self.folder.manifest.splits[self.split]):
            texts = self.folder.lines(self.split, "raw")
            drss = (with_text(self.parses[index], text) for index, text in enumerate(texts))
            files.dump(drss, self.output, "line")


class InteractiveOutput(NamedTuple):
    """Stands in for a BPE, and turns a hypothesis into a block of clauses."""

    codec: TargetCodec

    def encode(self, text: str) -> str:
        return text

    def decode(self, hypothesis: str) -> str:
        if hypothesis.startswith(FINISHED):
            clauses = hypothesis.removeprefix(FINISHED).replace(f" {SEPARATOR} ", "\n")
            return f"\n{clauses}\n"
        return f"\n{self.codec.decode(hypothesis.split())}\n"

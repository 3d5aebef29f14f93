"""``fairseq-generate --scoring drs``."""

from dataclasses import dataclass
from typing import Any, ClassVar

from fairseq.dataclass import FairseqDataclass
from fairseq.scoring import BaseScorer, register_scorer

from fairseq_drs.base.errors import DrsError
from fairseq_drs.tasks.evaluation import Tally
from fairseq_drs.tasks.outputs import GeneratedSplit


@dataclass
class DrsScorerConfig(FairseqDataclass):
    """It has no flags, but fairseq's parser fails on a scorer without a config."""


@register_scorer("drs", dataclass=DrsScorerConfig)
class DrsScorer(BaseScorer):
    """fairseq gives a scorer no ids, and references with unknown tokens blanked out.

    So this one ignores those strings, and scores the parses that the task has collected.
    """

    generated: ClassVar[GeneratedSplit | None] = None  # Set by the task as it loads the split.

    def __init__(self, cfg: Any) -> None:
        super().__init__(cfg)
        if self.generated is None:
            raise DrsError("--scoring drs needs --task drs_parsing.")
        self._generated = self.generated

    def _figures(self) -> dict[str, float]:
        folder = self._generated.folder
        gold = folder.gold(self._generated.split)
        return Tally.of(self._generated.parses, gold, folder.release).figures()

    def score(self) -> float:
        return self._figures()["f1"]

    def result_string(self) -> str:
        return " | ".join(f"{name} {value}" for name, value in self._figures().items())

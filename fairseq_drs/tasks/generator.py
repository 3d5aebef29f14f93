"""`drs_pointer` in the place of fairseq's search."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from fairseq_drs.base.errors import DrsError
from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.pointer.network.torch_runtime import TorchRuntime, as_array
from fairseq_drs.parsers.pointer.parsing import PointerParser
from fairseq_drs.parsers.sequence.dictionaries import DrsDictionary
from fairseq_drs.parsers.sequence.relative import SEPARATOR

FINISHED = "DRS: "  # Starts a hypothesis that spells a DRS itself, and not in a model's notation.


def is_pointer_ensemble(models: Sequence[Any]) -> bool:
    """Whether these are of `drs_pointer`. Raises a `DrsError` if they cannot work together."""
    if not any(hasattr(model, "setup") for model in models):
        return False
    first, *others = models
    if not all(hasattr(model, "setup") for model in models):
        raise DrsError("drs_pointer joins an ensemble only with others of its kind.")
    for model in others:
        if model.embedder.source != first.embedder.source or model.args.tune_lm:
            raise DrsError(
                "an ensemble of drs_pointer needs one frozen encoder, at the same layers."
            )
        if model.setup != first.setup:
            raise DrsError("an ensemble of drs_pointer must be trained on the same data.")
    return True


def refuse_search_flags(args: Any) -> None:
    """Refuse the flags that ask for other outputs than the best one."""
    unused = {"nbest": 1, "sampling": False, "score_reference": False, "prefix_size": 0}
    unused["retain_dropout"] = False
    for name, default in unused.items():
        if getattr(args, name, default) != default:
            flag = name.replace("_", "-")
            raise DrsError(f"drs_pointer writes one DRS and no sequence, so it has no --{flag}.")


class PointerGenerator(NamedTuple):
    """The pointer as fairseq's generator. It has no beam and no length limit."""

    dictionary: DrsDictionary
    release: Release

    @property
    def eos(self) -> int:
        return int(self.dictionary.eos())

    def generate(self, models: Sequence[Any], sample: Any, **unused: Any) -> list[list[Any]]:
        first = models[0]
        networks = [model.network for model in models]
        runtime = TorchRuntime(networks, first.embedder.embed, first.space, first.untuned)
        cached = sample["net_input"]["sources"][first.embedder.source].get("values")
        parses = PointerParser(runtime, first.setup, self.release).parse(
            sample["sentences"], None if cached is None else as_array(cached)
        )
        return [[self._hypothesis(drs)] for drs in parses]

    def _hypothesis(self, drs: Drs) -> dict[str, Any]:
        score = math.log(max(drs.confidence or 0, 1e-9))
        text = FINISHED + str(drs).replace("\n", f" {SEPARATOR} ")
        return {
            "drs": drs,
            "tokens": self.dictionary.pack_text(text),
            "score": score,
            "positional_scores": torch.tensor([score]),
            "alignment": None,
        }

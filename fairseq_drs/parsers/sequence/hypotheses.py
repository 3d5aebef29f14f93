"""Reading what the search found."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

from fairseq.data import Dictionary

from fairseq_drs.corpus.value import Drs
from fairseq_drs.parsers.sequence.target import TargetCodec
from fairseq_drs.text.sentences import Sentence

Hypothesis = dict[str, Any]
Hypotheses = list[list[Hypothesis]]  # For each sentence, from best to worst.

logger = logging.getLogger(__name__)


class HypothesisReader(NamedTuple):
    """From fairseq's hypotheses to a DRS."""

    dictionary: Dictionary
    codec: TargetCodec

    def best(self, ranked: Sequence[Hypothesis]) -> Drs:
        if ranked and isinstance(finished := ranked[0].get("drs"), Drs):
            return finished
        pieces = self.dictionary.string(ranked[0]["tokens"].tolist()) if ranked else ""
        return self.codec.decode(pieces.split())

    def discard_unread(self, hypotheses: Hypotheses, sentences: Sequence[Sentence]) -> None:
        """Empty the output for a blank or overlong line, so that it becomes the placeholder."""
        for ranked, sentence in zip(hypotheses, sentences, strict=True):
            if sentence.too_long:
                origin = sentence.origin
                place = f"{origin[0]}.raw:{origin[1] + 1}: " if origin else ""
                logger.warning(
                    f"{place}{sentence.text[:40]!r}... is {sentence.limit}, and gets the "
                    "placeholder DRS."
                )
            if not sentence.readable.words:
                for hypothesis in ranked:
                    hypothesis.pop("drs", None)
                    for name in ("tokens", "positional_scores"):
                        hypothesis[name] = hypothesis[name][-1:]  # Just the end of sentence.

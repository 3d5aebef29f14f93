"""The settings that change a score, and the signature that states them."""

from __future__ import annotations

from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.version import __version__
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import Release


class Rules(NamedTuple):
    """All the settings that can change a score."""

    release: Release
    score_ill_formed: bool = False
    ignore_senses: bool = False
    ignore_roles: bool = False
    ignore_concepts: bool = False
    keep_refs: bool = False
    corrected: bool = False  # Smatch without the accidents of its reference scorer.
    ignore_depth: bool = False
    count_repeats: bool = False  # Pair each copy of a constant with each on the other side.

    @classmethod
    def usual(
        cls,
        release: Release,
        corrected: bool,
        score_ill_formed: bool = False,
        count_repeats: bool = False,
    ) -> Rules:
        """The scoring rules that the flags of `score` and `report` choose."""
        if count_repeats and (corrected or release.notation != SBN):
            raise DrsError("only the uncorrected score of SBN can count repeats.")
        if corrected and release.notation != SBN:
            raise DrsError("the corrected score is for SBN, and these DRSs are clauses.")
        return cls(
            release,
            score_ill_formed,
            corrected=corrected,
            ignore_depth=corrected,
            count_repeats=count_repeats,
        )

    @property
    def smatch(self) -> bool:
        return self.release.notation == SBN


def signature(rules: Rules) -> str:
    """The rules as one line, to publish beside a score."""
    settings = {
        "version": __version__,
        "metric": "smatch" if rules.smatch else "clauses",
        "release": rules.release.name,
        "ill-formed": "scored" if rules.score_ill_formed else "zero",
    }
    if rules.smatch:
        settings |= {"rules": "corrected" if rules.corrected else "reference", "mean": "documents"}
        settings["repeats"] = "counted" if rules.count_repeats else "once"
    else:
        settings |= {
            "synsets": "wordnet-3.0",
            "senses": "ignored" if rules.ignore_senses else "scored",
            "roles": "ignored" if rules.ignore_roles else "scored",
            "concepts": "ignored" if rules.ignore_concepts else "scored",
            "refs": "all" if rules.keep_refs else "needed",
        }
    return "|".join(f"{name}:{value}" for name, value in settings.items())

"""Telling from DRSs which PMB release they belong to."""

from collections import Counter
from collections.abc import Sequence

from fairseq_drs.base.errors import DrsError
from fairseq_drs.drs.clauses import SBN, SENSES, Written
from fairseq_drs.drs.releases import RELEASES, SBN_RELEASES, Release, get_release, releases_named_in
from fairseq_drs.drs.sbn.tokens import SEPARATORS
from fairseq_drs.drs.wellformed import find_fault


def detect_release(
    gold: Sequence[Written], others: Sequence[Written] = (), name: str = ""
) -> Release:
    """The release that fits `gold` best, or else the one that the file's `name` gives.

    Releases that fit equally well are no problem as long as they agree on which DRSs of `gold`
    and `others` are well-formed, since the score is then the same. The oldest is returned.
    """
    if gold and gold[0].notation == SBN:
        return _sbn_release(gold, name)
    used = _operators(gold)
    unknown = {
        release.name: sum(count for use, count in used.items() if _types(release, use) is None)
        for release in RELEASES.values()
    }
    fitting = [RELEASES[key] for key, count in unknown.items() if count == min(unknown.values())]
    fitting = [release for release in releases_named_in(name) if release in fitting] or fitting
    if len(fitting) == 1:
        return fitting[0]
    used += _operators(others)
    if len({(r.segmented, *(_types(r, use) for use in used)) for r in fitting}) == 1:
        return fitting[0]
    verdicts = {release.name: _ill_formed(gold, release) for release in fitting}
    fewest = min(map(len, verdicts.values()))
    fitting = [release for release in fitting if len(verdicts[release.name]) == fewest]
    if len({(verdicts[r.name], _ill_formed(others, r)) for r in fitting}) > 1:
        raise DrsError(
            f"{name or 'the gold DRSs'}: the release could be "
            f"{' or '.join(release.name for release in fitting)}, and they give different "
            "results. Name it with --release."
        )
    return fitting[0]


def fitting_release(drs: Written) -> Release:
    """A release in which the DRS is well-formed. If there is none, raises a `DrsError`."""
    for name in ("3.0.0", "4.0.0", "2.2.0") if drs.notation != SBN else ("5.1.0",):
        if find_fault(drs, release := get_release(name)) is None:
            return release
    fault = find_fault(drs, detect_release([drs]))
    raise DrsError(f"this DRS is ill-formed: {fault.reason if fault else ''}")


def _sbn_release(drss: Sequence[Written], name: str) -> Release:
    """All are read and scored alike, but 4.0.0 writes its separators as ``NEGATION -1``."""
    signs = Counter(c[1][0] for drs in drss for c in drs.clauses if c[1:] and c[0] in SEPARATORS)
    usual = SBN_RELEASES["4.0.0" if signs["-"] > signs["<"] else "5.1.0"]
    return (releases_named_in(name, SBN) or [usual])[-1]


def _operators(drss: Sequence[Written]) -> Counter[tuple[str, int]]:
    return Counter(
        [(c[1], len(c) - 2) for d in drss for c in d.clauses if len(c) > 2 and c[2] not in SENSES]
    )


def _types(release: Release, use: tuple[str, int]) -> str | None:
    types = release.operators.get(use[0])
    return types if types and len(types) == use[1] else None


def _ill_formed(drss: Sequence[Written], release: Release) -> tuple[int, ...]:
    return tuple(index for index, drs in enumerate(drss) if find_fault(drs, release))

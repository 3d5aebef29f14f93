"""DRSs together with the name that messages about them use."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import STANDARD_STREAM, FilePath, display_name, read_lines
from fairseq_drs.corpus import files
from fairseq_drs.corpus.folders import name_in
from fairseq_drs.corpus.layouts import id_of
from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.detection import detect_release
from fairseq_drs.drs.releases import NOTATION_NAMES, Release, get_release

Documents = Drs | Iterable[Drs] | FilePath
_ADVICE = {
    CLAUSES: "Blank lines separate DRSs, so an empty output needs a placeholder.",
    SBN: "With one DRS a line, an empty output needs an empty line.",
}


class Corpus(NamedTuple):
    """The DRSs of one file or folder, or those that a caller gave."""

    name: str
    drss: Sequence[Drs]
    paths: Sequence[Path] = ()  # Of each DRS, if they come from a folder.

    @classmethod
    def of(
        cls,
        documents: Documents,
        name: str,
        gold: Corpus | None = None,
        layout: str | None = None,
        flag: str = "--input-layout",
        in_json: str | None = None,
    ) -> Corpus:
        """Read a file or a folder, or take DRSs as they are and call them `name`."""
        if isinstance(documents, str | os.PathLike):
            name = display_name(documents)
            if os.path.isdir(documents):
                found = files.read_folder(documents, layout, gold.notation if gold else None)
                return cls(name, [drs for _, drs in found], [path for path, _ in found])
            usual, count = (gold.notation, len(gold.drss)) if gold else (CLAUSES, 0)
            drss = list(
                files.parse(read_lines(documents), name, usual, count, layout, flag, in_json)
            )
            return cls(name, _fitted(drss, count))
        drss = [documents] if isinstance(documents, Drs) else list(documents)
        for number, drs in enumerate(drss, 1):
            if not isinstance(drs, Drs):
                raise TypeError(f"expected Drs values, not {type(drs).__name__}; see loads().")
            if len(drs.clauses) > files.MAX_CLAUSES:
                limit = f"{files.MAX_CLAUSES:,}"
                raise DrsError(f"{name}: DRS {number} is over the limit of {limit} clauses.")
            if drs.notation != drss[0].notation:
                raise DrsError(f"{name}: DRS {number} is in another notation than DRS 1.")
        return cls(name, drss)

    def file_of(self, number: int) -> str:
        """The file that holds the DRS with this number, counted from 1."""
        return str(self.paths[number - 1]) if self.paths else self.name

    def ids(self) -> list[str | None]:
        if self.paths:
            return [name_in(self.name, path) for path in self.paths]
        return list(map(id_of, self.drss))

    def in_order_of(self, gold: Corpus) -> Corpus:
        """Reorder to match another corpus, by ids if both have the same ones."""
        ours, theirs = self.ids(), gold.ids()
        odd = sorted(map(str, set(ours) ^ set(theirs)))
        if self.paths and gold.paths and odd and set(ours) & set(theirs):
            raise DrsError(f"{odd[0]} is in only one of {self.name} and {gold.name}.")
        places = {name: place for place, name in enumerate(ours)}
        if None in places or len(places) < len(ours) or Counter(ours) != Counter(theirs):
            return self
        order = [places[name] for name in theirs]
        paths = [self.paths[place] for place in order if self.paths]
        return Corpus(self.name, [self.drss[place] for place in order], paths)

    @property
    def notation(self) -> str:
        return self.drss[0].notation if self.drss else CLAUSES

    def release(self, given: str | None, others: Iterable[Corpus] = ()) -> Release:
        if given is not None:
            try:
                return get_release(given, self.notation if self.drss else None)
            except DrsError as error:
                raise DrsError(f"{self.name}: {error}") from None
        return detect_release(self.drss, [drs for each in others for drs in each.drss], self.name)


def _fitted(drss: list[Drs], count: int) -> list[Drs]:
    """An empty line of SBN is a DRS, unless the file has `count` DRSs only without it."""
    trimmed = list(files.without_last_blanks(drss))
    if len(trimmed) <= count <= len(drss):
        return drss[:count]
    filled = [drs for drs in trimmed if not files.is_blank_line(drs)]
    spaced = len(trimmed) == 2 * len(filled) - 1 and filled == trimmed[::2]
    return (
        filled if spaced and (len(filled) == count or (not count and len(filled) > 3)) else trimmed
    )


def read_against(
    predictions: Sequence[Documents],
    gold: Documents,
    layout: str | None = None,
    gold_layout: str | None = None,
) -> tuple[list[Corpus], Corpus]:
    """Read predictions and the gold DRSs, which must be equally many."""
    if [*predictions, gold].count(STANDARD_STREAM) > 1:
        raise DrsError("standard input (-) can stand for only one of the files.")
    reference = Corpus.of(gold, "the gold", layout=gold_layout, flag="--gold-layout")
    corpora = [
        Corpus.of(documents, "the prediction", reference, layout).in_order_of(reference)
        for documents in predictions
    ]
    for corpus in corpora:
        if corpus.drss and corpus.notation != reference.notation:
            raise DrsError(
                f"{corpus.name} is in {NOTATION_NAMES[corpus.notation]} and {reference.name} in "
                f"{NOTATION_NAMES[reference.notation]}. Use `fairseq-drs convert --to "
                f"{reference.notation}`, or parse with `--format {reference.notation}`."
            )
        if len(corpus.drss) != len(reference.drss):
            raise DrsError(
                f"the files differ in length: {corpus.name} has {len(corpus.drss):,} DRSs and "
                f"{reference.name} has {len(reference.drss):,}. {_ADVICE[reference.notation]}"
            )
    return corpora, reference

"""The 2020 paper's evaluation set of long silver documents (Figure 5)."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.corpus.layouts import id_of
from fairseq_drs.data import pmb
from fairseq_drs.data.reserved import key_of
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.text.sentences import tokenize

SPLIT = "long-silver"
_TOKENS = range(15, 51)
_DOCUMENTS = 128


def choose(
    files: Iterable[Path], language: str, release: Release, id_file: Path | None
) -> frozenset[str]:
    """The keys of the documents to hold out.

    The paper takes those whose semantic tags or CCG categories are gold, which a release's DRS
    files do not say. `id_file` can list them. Without it, as many are drawn at random.
    """
    ids = {line.strip() for line in read_lines(id_file)} if id_file else None
    keys = {
        key_of(text)
        for path in files
        for text, drs in pmb.documents(path)
        if (ids is None or id_of(drs) in ids)
        and len(tokenize(text, language).words) in _TOKENS
        and not find_fault(drs, release)
    }
    if not keys:
        listed = f" and an id in {id_file}" if id_file else ""
        raise DrsError(f"no silver document has {_TOKENS[0]} to {_TOKENS[-1]} tokens{listed}.")
    return frozenset(keys if ids else Random(1).sample(sorted(keys), min(len(keys), _DOCUMENTS)))

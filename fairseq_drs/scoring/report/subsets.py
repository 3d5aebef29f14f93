"""Groups of documents that are scored apart: by phenomenon and by length."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import FilePath, read_lines
from fairseq_drs.corpus.corpus import Corpus
from fairseq_drs.text.reading.tag_files import read_tags

# The rows of Table 7 in van Noord et al. (2020), with the semantic tags of their Table 9.
PHENOMENA = {
    "modality": "NOT NEC POS",
    "negation": "NOT",
    "possibility": "POS",
    "necessity": "NEC",
    "logical": "ALT XCL DIS AND IMP BUT",
    "pronouns": "PRO HAS REF EMP",
    "attributes": "QUC QUV COL IST SST PRI DEG INT REL SCO",
    "comparatives": "EQU APX MOR LES TOP BOT ORD",
    "named entities": "PER GPE GPO GEO ORG ART HAP UOM CTC LIT NTH",
    "numerals": "QUC MOY SCO ORD DAT DOM YOC DEC CLO",
}
_SMALLEST_GROUP = 10


def texts_of(gold: Corpus, path: FilePath | None) -> list[str] | None:
    """The sentences: from `path`, the ``.raw`` file beside the gold file, or that file itself."""
    if path is None and os.path.isfile(f"{gold.name}.raw"):
        path = f"{gold.name}.raw"
    if path is not None:
        texts = [line for line in read_lines(path) if line.strip()]
        _require_one_each(len(texts), path, gold)
        return texts
    if all(drs.text for drs in gold.drss):
        return [drs.text or "" for drs in gold.drss]
    headers = [[c[3:] for c in drs.comments if c.startswith("%%%")] for drs in gold.drss]
    if not all(headers):
        return None
    return [" ".join(word for word in lines[-1].split() if word != "ø") for lines in headers]


def by_phenomenon(path: FilePath, gold: Corpus) -> dict[str, list[int]]:
    """The numbers, from 0, of the documents whose semantic tags show each phenomenon."""
    tags = [set(sentence.tags) for sentence in read_tags(path, "sem")]
    _require_one_each(len(tags), path, gold)
    groups = {
        name: [index for index, found in enumerate(tags) if found.intersection(wanted.split())]
        for name, wanted in PHENOMENA.items()
    }
    return {"all sentences": list(range(len(tags))), **groups}


def lengths_of(texts: Sequence[str]) -> list[int]:
    """The number of words in each."""
    return [len(re.findall(r"\S*\w\S*", text)) for text in texts]


def by_length(lengths: Sequence[int]) -> dict[str, list[int]]:
    """Documents by their number of words. A rare length joins its neighbour."""
    documents = defaultdict(list)
    for index, length in enumerate(lengths):
        documents[length].append(index)
    smallest = max(min(_SMALLEST_GROUP, len(lengths) // 4), len(lengths) // 40)
    groups: list[list[int]] = [[]]
    for length in sorted(documents):
        if groups[-1] and len(groups[-1]) >= smallest:
            groups.append([])
        groups[-1] += documents[length]
    if len(groups) > 1 and len(groups[-1]) < smallest:
        groups[-2:] = [groups[-2] + groups[-1]]
    return {
        "–".join(map(str, sorted({lengths[group[0]], lengths[group[-1]]}))): group
        for group in groups
    }


def _require_one_each(count: int, path: FilePath, gold: Corpus) -> None:
    if count != len(gold.drss):
        raise DrsError(
            f"the files differ in length: {os.fspath(path)} has {count:,} sentences and "
            f"{gold.name} has {len(gold.drss):,} DRSs."
        )

"""Silver data from a teacher: which texts it labels, and which of its parses are kept."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fairseq_drs.base.outputs import writing
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.reserved import key_of
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.pmb_order import in_pmb_order
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.wellformed import find_fault


def new_texts(lines: Iterable[str], barred: set[str], longest: int | None) -> list[str]:
    """Each text once, without those whose key is barred or that have over `longest` words."""
    texts: dict[str, str] = {}
    for words in map(str.split, lines):
        if words and (longest is None or len(words) <= longest):
            texts.setdefault(key_of(text := " ".join(words)), text)
    return [text for key, text in texts.items() if key not in barred]


def covering(texts: Sequence[str], gold: Sequence[str], times: int) -> list[str]:
    """Few and short texts that, with the gold ones, have each word `times` times.

    A model learns a concept only after it has met it several times, and most texts add nothing but
    more of the commonest words. A word that is too rare to reach that count chooses no text.
    """
    available = Counter(word for text in (*gold, *texts) for word in _words(text))
    seen = Counter(word for text in gold for word in _words(text))
    chosen = set()
    for text in sorted(texts, key=lambda text: len(text.split())):
        words = _words(text)
        if any(seen[word] < times <= available[word] for word in words):
            chosen.add(text)
            seen.update(words)
    return [text for text in texts if text in chosen]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def examples(parses: Iterable[Drs], release: Release) -> Iterator[tuple[str, Drs]]:
    """The parses that are fit to learn from, each with its text and written as the PMB would.

    One that leaves out a content word would teach a model to do so too.
    """
    for drs in parses:
        if drs.text and not (drs.is_placeholder or drs.uncovered):
            clauses = drs.clauses if drs.notation == SBN else in_pmb_order(drs.graph)
            if not find_fault(example := Drs(clauses, notation=drs.notation), release):
                yield drs.text, example


def file_in(folder: Path, notation: str) -> Path:
    """Where a folder of silver data has its DRSs. Their texts are in ``train.txt.raw``."""
    return folder / ("train.txt.sbn" if notation == SBN else "train.txt")


def write(documents: Iterable[tuple[str, Drs]], folder: Path, notation: str) -> int:
    """Write texts and DRSs as a part of a release, and return their number."""
    count = 0
    with writing(file_in(folder, notation)) as drss, writing(folder / "train.txt.raw") as texts:
        for text, drs in documents:
            count += 1
            print(text, file=texts)
            print(drs, end="\n" if notation == SBN else "\n\n", file=drss)
    return count

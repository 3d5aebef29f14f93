"""The training text that `prepare` adds to a release for `drs_pointer`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data import pmb
from fairseq_drs.data.coreference import read_coreference
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.label_tables import LabelTables
from fairseq_drs.data.names import read_names
from fairseq_drs.data.prepare import AddedPart, Report
from fairseq_drs.data.reserved import key_of
from fairseq_drs.data.senses import read_senses
from fairseq_drs.data.treebanks import read_trees, with_elisions
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.releases import NOTATION_NAMES
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.parsers.anaphora import examples
from fairseq_drs.parsers.anaphora.pmb_links import links_of
from fairseq_drs.parsers.pointer.training.added import (
    DERIVED,
    FOREIGN,
    GOLD,
    LONG,
    PASSAGES,
    SILVER,
    TAUGHT,
    Labels,
    Senses,
    Tree,
    Whole,
    as_line,
    graph_of,
)
from fairseq_drs.parsers.pointer.training.passages import passages_of
from fairseq_drs.parsers.pointer.training.teaching import Teacher, sentences_of, taught
from fairseq_drs.parsers.pointer.training.trees.variations import varied
from fairseq_drs.text.languages import NAMES, likeliest_language
from fairseq_drs.text.sentences import tokenize

Labelled = list[tuple[str, Labels]]
_SHORT = 10  # In words.
_SAMPLE = 200  # The sentences from which the language of a treebank is told.


@dataclass(frozen=True)
class RealText:
    """The parts that `prepare` adds to a release for the pointer."""

    report: Report
    second: Path | None = None  # A release in the other notation.
    drss: Sequence[Path] = ()  # Labelled by a model.
    trees: Sequence[Path] = ()
    labels: Sequence[Path] = ()  # Tables about the words of the trees.
    senses: Sequence[Path] = ()
    names: Sequence[Path] = ()
    coreference: Sequence[Path] = ()
    unlabelled: Sequence[Path] = ()
    teacher: Teacher | None = None
    lower_case: float = 0.0  # The share of documents that get a copy in lower case.
    passage_words: int = 0  # The most in a passage of `coreference`. With 0 there are none.

    def __bool__(self) -> bool:
        files = (
            self.second,
            self.drss,
            self.trees,
            self.labels,
            self.senses,
            self.names,
            self.coreference,
            self.unlabelled,
            self.teacher,
        )
        return any((*files, self.lower_case))

    def held_out(self) -> Iterable[str]:
        return pmb.Pmb(self.second).held_out_texts(["en"]) if self.second else ()

    def parts(self, folder: DataFolder, reserved: set[str]) -> Iterator[AddedPart]:
        if "en" not in folder.languages:
            raise DrsError("added training text is English, so --lang must include en.")
        if self.unlabelled and not self.teacher:
            raise DrsError("--unlabelled needs a --teacher to label it.")

        def usable(documents: Iterable[tuple[str, Labels]]) -> Labelled:
            return [
                (text, labels)
                for text, labels in documents
                if key_of(text) not in reserved and tokenize(text, "en").readable.words
            ]

        gold, known = _own_documents(folder)
        found: list[tuple[str, str, Labelled]] = []
        if self.second:
            path = self._second_gold(self.second, folder)
            found.append(("gold", str(path), usable(self._graphs(path, folder, GOLD, known))))
            gold += found[-1][2]
        for path in self.drss:
            found.append(("labelled", str(path), usable(self._graphs(path, folder, SILVER, known))))
        foreign: list[AddedPart] = []
        for path, trees in labelled_trees(self.trees, self.labels):
            language = likeliest_language((text for text, _ in trees[:_SAMPLE]), "en")
            if language == "en":
                found.append(("trees", str(path), usable(trees)))
            elif language not in folder.languages:
                raise DrsError(f"{path}: its sentences are {NAMES[language]}. Add that to --lang.")
            else:
                kept = [(text, list(e.tokens)) for text, e in trees if key_of(text) not in reserved]
                kept = [with_elisions(*each) for each in kept] if language == "it" else kept
                kept += varied(list(kept), language)
                usable_trees = usable((text, Tree(tokens)) for text, tokens in kept)
                lines = [(text, as_line(tree)) for text, tree in usable_trees]
                foreign.append(AddedPart(FOREIGN, str(path), lines, language))
        lowered = _in_lower_case(
            gold + [each for name, _, part in found if name == "trees" for each in part],
            self.lower_case,
        )
        for path in self.senses:
            senses = ((text, Senses(words, names)) for text, words, names in read_senses(path))
            found.append(("senses", str(path), usable(senses)))
        for path in self.names:
            named = ((text, Senses((), names)) for text, names in read_names(path))
            found.append(("names", str(path), usable(named)))
        for _, origin, documents in found:
            if not documents:
                raise DrsError(f"{origin}: has no new document to train on.")
        for path in self.coreference if self.passage_words else ():
            texts_of_file = (e for e in read_coreference(path) if key_of(e.text) not in reserved)
            passages = (each for e in texts_of_file for each in passages_of(e, self.passage_words))
            found.append((PASSAGES, str(path), usable(passages)))
        found = [each for part in found for each in _long_apart(*part) if each[2]]
        if self.lower_case:
            found.append(("lowered", "copies in lower case", lowered))
        if self.teacher:
            texts = [text for name, _, part in found if name == "trees" for text, _ in part]
            texts += [each.text for path in self.coreference for each in read_coreference(path)]
            texts += [line for path in self.unlabelled for line in read_lines(path)]
            barred = reserved | {key_of(text) for text, _ in gold}
            allowed = (text for text in texts if key_of(text) not in reserved)
            sentences = [each for each in sentences_of(allowed) if key_of(each) not in barred]
            self.report(f"the teacher labels {len(sentences):,} sentences")
            labelled: Labelled = list(taught(sentences, self.teacher, folder.releases))
            found.append(
                (TAUGHT, "the teacher", labelled + _in_lower_case(labelled, self.lower_case))
            )
        for name, origin, documents in found:
            yield AddedPart(name, origin, [(text, as_line(each)) for text, each in documents])
        yield from foreign

    def coreferent(self, folder: DataFolder, reserved: set[str]) -> list[str]:
        found = []
        for path in self.coreference:
            documents = [
                each for each in read_coreference(path) if key_of(each.text) not in reserved
            ]
            if not any(each.mentions for each in documents):
                raise DrsError(f"{path}: has no coreference to train on.")
            self.report(f"coreference: {len(documents):,} documents from {path}")
            found += documents
        if found:
            gold = (each for each in self._gold_sbn(folder) if key_of(each[0]) not in reserved)
            linked = list(filter(None, (links_of(*each) for each in gold)))
            self.report(f"coreference: {len(linked):,} documents from the PMB's gold SBN")
            found += linked
        return list(map(examples.as_line, found))

    def _gold_sbn(self, folder: DataFolder) -> Iterator[tuple[str, Drs, str]]:
        """Each with its text and its language."""
        if folder.release.notation == SBN:
            columns = (
                folder.lines("train", "raw"),
                folder.stream_gold("train"),
                folder.parts("train"),
            )
            for text, drs, part in zip(*columns, strict=True):
                if part.name == "gold" and not part.added:
                    yield text, drs, part.language
        elif self.second:
            documents = pmb.documents(self._second_gold(self.second, folder))
            yield from ((text, drs, "en") for text, drs in documents)

    @staticmethod
    def _second_gold(second: Path, folder: DataFolder) -> Path:
        notation = CLAUSES if folder.release.notation == SBN else SBN
        path = pmb.Pmb(second, notation).require("en", "gold", "train")
        folder.manifest.second_release = pmb.release_of(path).name
        return path

    def _graphs(
        self, path: Path, folder: DataFolder, quality: str, known: dict[str, set[str]]
    ) -> Iterator[tuple[str, Labels]]:
        """`known` has the keys of each notation's texts so far. The first DRS of a text stays."""
        releases = {release.notation: release for release in folder.releases}
        ill_formed = 0
        for text, drs in pmb.documents(path):
            if (release := releases.get(drs.notation)) is None:
                raise DrsError(
                    f"{path}: is in {NOTATION_NAMES[drs.notation]}, and the release is not. "
                    "Convert it, or add a release in that notation with --second-release."
                )
            if find_fault(drs, release):
                ill_formed += 1
            elif (key := key_of(text)) not in known[drs.notation]:
                known[drs.notation].add(key)
                yield text.strip(), Whole(graph_of(drs, release), drs.notation, quality)
        if ill_formed:
            self.report(f"{path}: {ill_formed:,} ill-formed (dropped); `check` lists them")


def labelled_trees(
    treebanks: Sequence[Path], tables: Sequence[Path]
) -> list[tuple[Path, list[tuple[str, Tree]]]]:
    """The sentences of each treebank, with what the tables say of them."""
    labels = LabelTables(tables)

    def trees(path: Path) -> Iterator[tuple[str, Tree]]:
        for name, text, tokens in read_trees(path):
            yield text, Tree(tokens, **vars(labels.marks(name, len(tokens))))

    found = [(path, list(trees(path))) for path in treebanks]
    labels.require_all_taken()
    return found


def _own_documents(folder: DataFolder) -> tuple[Labelled, dict[str, set[str]]]:
    """The English gold ones, and the keys of all."""
    release, gold = folder.release, Labelled()
    known: dict[str, set[str]] = defaultdict(set)
    columns = folder.lines("train", "raw"), folder.stream_gold("train"), folder.parts("train")
    for text, drs, part in zip(*columns, strict=True):
        known[release.notation].add(key_of(text))
        if (part.name, part.language) == ("gold", "en"):
            gold.append((text, Whole(graph_of(drs, release), release.notation, GOLD)))
    return gold, known


def _long_apart(name: str, origin: str, documents: Labelled) -> list[tuple[str, str, Labelled]]:
    """Whole DRSs of long texts are scarce, so they are a part that can be weighed."""
    if name != "labelled":
        return [(name, origin, documents)]
    short = [each for each in documents if len(each[0].split()) <= _SHORT]
    long = [each for each in documents if len(each[0].split()) > _SHORT]
    return [(name, origin, short), (LONG, origin, long)]


def _in_lower_case(documents: Labelled, share: float) -> Labelled:
    """Labels have no case, and hold as long as every character keeps its place."""
    drawn = Random(1).sample(documents, round(share * len(documents)))
    return [
        (text.lower(), _as_copy(labels))
        for text, labels in drawn
        if text.lower() != text and len(text.lower()) == len(text)
    ]


def _as_copy(labels: Labels) -> Labels:
    is_gold = isinstance(labels, Whole) and labels.quality == GOLD
    return labels._replace(quality=DERIVED) if isinstance(labels, Whole) and is_gold else labels

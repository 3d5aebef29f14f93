"""From a PMB release to the text files that `fairseq-preprocess` binarises."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from filelock import FileLock, Timeout

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import is_scratch, scratch_folder, write_lines, writing
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.corpus.layouts import id_of
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs
from fairseq_drs.data import long_silver, pmb, silver
from fairseq_drs.data.folder import (
    ADDED,
    COREFERENCE,
    MANIFEST,
    SOURCE,
    TARGET,
    DataFolder,
    Manifest,
    Part,
    Split,
    shape_of,
)
from fairseq_drs.data.reserved import key_of, read_keys
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.releases import NOTATION_NAMES, Release, get_release
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.text.sentences import tokenize

Report = Callable[[str], None]
_LOCK = "lock"


@dataclass(frozen=True)
class Preparation:
    """What to take from a release, and how to split it."""

    release: str | None = None
    languages: Sequence[str] = ("en",)
    train_parts: Sequence[str] = ("gold",)
    source_units: str = "word"
    target_units: str = "word"
    vocabulary_size: int = 25_000
    notation: str | None = None
    reserved: Path | None = None
    silver: Path | None = None  # A folder of model-labelled DRSs, in the first language.
    long_silver: bool = False  # Whether to hold out long silver documents.
    long_ids: Path | None = None  # Which ones may be, by their ids.


class Tokens(Protocol):
    """How a parser turns a DRS into the tokens that fairseq binarises."""

    def of(self, drs: Drs, release: Release) -> list[str]: ...

    def split_into_units(self, folder: DataFolder, splits: Iterable[str], size: int) -> None:
        """Learn at most `size` units for each side, and rewrite the splits' targets in them."""


class AddedPart(NamedTuple):
    """Training documents from outside the release, each as its text and its labels."""

    name: str
    origin: str  # For the report.
    documents: Iterable[tuple[str, str]]  # Each a text, and its labels on one line.
    language: str = "en"


class Additions(Protocol):
    """Training text that a parser adds to a release, such as treebanks."""

    def held_out(self) -> Iterable[str]:
        """The dev and test texts that come with it."""

    def parts(self, folder: DataFolder, reserved: set[str]) -> Iterable[AddedPart]:
        """The added parts of a prepared folder, without the texts whose key is `reserved`."""

    def coreferent(self, folder: DataFolder, reserved: set[str]) -> Sequence[str]:
        """Documents with coreference, each on one line."""


class _File(NamedTuple):
    path: Path
    part: str
    language: str
    only: frozenset[str] | None = None  # The keys of the texts to take, unless it is all.


def prepare(
    release_folder: Path,
    output: Path,
    settings: Preparation,
    tokens: Tokens,
    report: Report,
    additions: Additions | None = None,
) -> DataFolder:
    """Write a data folder. Ill-formed training DRSs are dropped, and each is reported."""
    source, languages = pmb.Pmb(release_folder, settings.notation), settings.languages
    inputs = {
        "train": [
            _File(source.require(language, part, "train"), part, language)
            for part, language in source.training_sets(languages, settings.train_parts)
        ]
    }
    for split, present in source.held_out_splits(languages).items():
        name = split.split("-")[0].replace(pmb.UNSEEN, "dev")
        inputs[split] = [
            _File(source.require(each, "gold", name), "gold", each) for each in present
        ]
    first = inputs["train"][0].path
    notation = SBN if first.suffix == ".sbn" else CLAUSES
    release = get_release(settings.release, notation) if settings.release else pmb.release_of(first)
    report(f"PMB {release.name}, {', '.join(languages)}")
    if settings.silver:
        labelled = silver.file_in(settings.silver, notation)
        if not labelled.is_file():
            raise DrsError(f"{labelled}: no such file. `fairseq-drs silver` writes it.")
        inputs["train"].append(_File(labelled, "silver", languages[0]))

    manifest = Manifest(release.name, {}, settings.source_units, settings.target_units)
    manifest.notation = SBN if notation == SBN else manifest.notation
    reserved = read_keys(settings.reserved) if settings.reserved else set()
    if additions or settings.silver:
        held_out = [*(additions.held_out() if additions else ()), *source.held_out_texts(languages)]
        reserved.update(map(key_of, held_out))
    if settings.long_silver:
        files = [file for file in inputs["train"] if file[1:3] == ("silver", languages[0])]
        paths = (file.path for file in files)
        keys = long_silver.choose(paths, languages[0], release, settings.long_ids)
        inputs[long_silver.SPLIT] = [file._replace(only=keys) for file in files]
        reserved |= keys
    trained: set[str | None] = set()
    with _staged(output) as scratch:
        folder = DataFolder(scratch, manifest)
        written = {
            split: _write_split(folder, split, files, trained, reserved, tokens, report)
            for split, files in inputs.items()
        }
        tokens.split_into_units(folder, written, settings.vocabulary_size)
        for split, split_parts in written.items():
            manifest.splits[split] = Split(split_parts, _shape(folder, split))
        if additions:
            _add(folder, list(additions.parts(folder, reserved)), report)
            if documents := additions.coreferent(folder, reserved):
                write_lines(folder.file("train", COREFERENCE), documents)
                manifest.coreference = len(documents)
        folder.save_manifest()
    return DataFolder(output, manifest)


@contextmanager
def _staged(output: Path) -> Iterator[Path]:
    """Build in a scratch folder, then move the files in. The manifest, moved last, commits them."""
    present = list(output.iterdir()) if output.is_dir() else []
    if present and not any(is_scratch(path) or path.name == MANIFEST for path in present):
        raise DrsError(f"{output}: holds other files. Name a new or an empty folder.")
    try:
        with scratch_folder(output / "data", output) as scratch, _alone_in(scratch):
            yield scratch
            (output / MANIFEST).unlink(missing_ok=True)
            for path in sorted(scratch.glob("*.*"), key=lambda path: path.name == MANIFEST):
                path.replace(output / path.name)
    except DrsError:
        with suppress(OSError):
            output.rmdir()  # Only if it is empty.
        raise


@contextmanager
def _alone_in(scratch: Path) -> Iterator[None]:
    """Two runs would mix their files. Each locks its scratch folder, so a killed one's can go."""
    with FileLock(scratch / _LOCK):
        for other in filter(is_scratch, scratch.parent.iterdir()):
            if other != scratch and other.is_dir():
                try:
                    FileLock(other / _LOCK, blocking=False).acquire().lock.release()
                except Timeout:
                    raise DrsError(f"{scratch.parent}: another run is preparing it.") from None
                shutil.rmtree(other)
        yield


def _write_split(
    folder: DataFolder,
    split: str,
    inputs: Sequence[_File],
    trained: set[str | None],
    reserved: set[str],
    tokens: Tokens,
    report: Report,
) -> list[Part]:
    """`trained` collects the ids of the training documents, which the unseen split leaves out."""
    parts, release = [], folder.release
    with (
        writing(folder.file(split, "raw")) as texts,
        writing(folder.file(split, SOURCE)) as sources,
        writing(folder.file(split, TARGET)) as targets,
        writing(folder.file(split, "clf")) as golds,
    ):
        for path, part, language, only in inputs:
            total = ill_formed = left_out = 0
            # Held-out sets stay whole, so that outputs line up with the official files.
            action = "dropped" if split == "train" else "kept, scoring zero"
            for text, drs in pmb.documents(path):
                if drs.notation != release.notation:
                    raise DrsError(f"{path}: is not in {NOTATION_NAMES[release.notation]}.")
                if only is not None and key_of(text) not in only:
                    continue
                if split == "train" and reserved and key_of(text) in reserved:
                    left_out += 1
                    continue
                if split == "train" and drs.notation == SBN:
                    trained.add(id_of(drs))
                elif split.startswith(pmb.UNSEEN) and id_of(drs) in trained:
                    continue
                total += 1
                if fault := find_fault(drs, release):
                    ill_formed += 1
                    report(f"{path}:{drs.lines[fault.clause]}: {fault.reason} ({action})")
                    if split == "train":
                        continue
                placeholder = PLACEHOLDERS[release.notation]
                print(text, file=texts)
                print(" ".join(tokenize(text, language).words), file=sources)
                print(" ".join(tokens.of(placeholder if fault else drs, release)), file=targets)
                print(drs, end="\n" if drs.notation == SBN else "\n\n", file=golds)
            if left_out:
                report(f"{split}: {left_out:,} texts of {path} are reserved (dropped)")
            if left_out and not total:
                raise DrsError(f"{path}: all its texts are reserved, or are dev or test texts.")
            if ill_formed == total and only is None and not split.startswith(pmb.UNSEEN):
                raise DrsError(f"{path}: no DRS in it is well-formed in PMB {release.name}.")
            kept = total - ill_formed if split == "train" else total
            report(f"{split}: {kept:,} documents from {path}; {ill_formed:,} ill-formed ({action})")
            parts.append(Part(part, language, kept))
    return parts


def _add(folder: DataFolder, parts: Sequence[AddedPart], report: Report) -> None:
    """Where the release's documents have their DRS, an added one has the placeholder."""
    train, placeholder = folder.manifest.splits["train"], PLACEHOLDERS[folder.release.notation]
    gold = f"{placeholder}\n" if placeholder.notation == CLAUSES else str(placeholder)
    suffixes = ("raw", SOURCE, TARGET, "clf", ADDED)
    with ExitStack() as stack:
        files = [stack.enter_context(writing(folder.file("train", end))) for end in suffixes]
        for suffix, file in zip(suffixes[:-1], files, strict=False):
            file.writelines(f"{line}\n" for line in read_lines(folder.file("train", suffix)))
        for name, origin, documents, language in parts:
            count = 0
            for text, labels in documents:
                count += 1
                words = " ".join(tokenize(text, language).words)
                for line, file in zip((text, words, "", gold, labels), files, strict=True):
                    print(line, file=file)
            report(f"train: {count:,} documents from {origin}, as the part {name}")
            train.parts.append(Part(name, language, count, added=True))
    train.shape = _shape(folder, "train")


def _shape(folder: DataFolder, split: str) -> str:
    source, target = (
        [len(line.split()) for line in read_lines(folder.file(split, side))]
        for side in (SOURCE, TARGET)
    )
    return shape_of(source, target)

"""Layers of tags in a data folder: one tag for each of our words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from filelock import FileLock

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import check_output, write_lines
from fairseq_drs.base.textfiles import FilePath, display_name
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.folder import MANIFEST, DataFolder
from fairseq_drs.text.reading.tag_files import Tagged, read_tags
from fairseq_drs.text.sentences import Sentence, carry_over, locate

FROM_FILE, FROM_TAGGER = "file", "tagger"
TREE_LAYERS = {"pos": "tag", "lem": "lemma", "dep": "relation"}  # With their fields of a `Word`.
_MIN_COVERAGE = 0.8  # Tools rewrite a few tokens, such as brackets.


def import_tags(folder: DataFolder, layer: str, files: Mapping[str, FilePath]) -> None:
    """Add the tags in a file for each split. Nothing is written unless all of them fit."""
    if unknown := files.keys() - folder.manifest.splits.keys():
        known = ", ".join(folder.manifest.splits)
        raise DrsError(f"{folder.path}: has no split {min(unknown)!r}, only {known}.")
    tags = {}
    for split, path in files.items():
        sentences = folder.sentences(split)
        documents = documents_in(path, layer, sentences)
        if any(document.tokens for document in documents):  # It would lose all but the tags.
            check_output(folder.file(split, layer), [path], "file, outside the data folder")
        tags[split] = [on_our_words(*pair) for pair in zip(documents, sentences, strict=True)]
    store_tags(folder, layer, tags, FROM_FILE)


def tag_from_trees(
    folder: DataFolder, layer: str, parse: Callable[[list[str], str], Sequence[Drs]]
) -> None:
    """Add a layer to every split from the trees that `parse` gives for texts in a language."""
    if layer not in TREE_LAYERS:
        raise DrsError(f"a tree gives only {', '.join(TREE_LAYERS)}. For {layer}, use --tagger.")
    tags: dict[str, list[list[str]]] = defaultdict(list)
    for split in folder.manifest.splits:
        for language, group in groupby(folder.sentences(split), lambda each: each.language):
            sentences = list(group)
            parses = parse([sentence.text for sentence in sentences], language)
            for sentence, words in zip(sentences, (drs.words for drs in parses), strict=True):
                values = ["_".join(getattr(word, TREE_LAYERS[layer]).split()) for word in words]
                spans = [(word.start, word.end) for word in words]
                tags[split].append(carry_over(values, spans, sentence.spans))
    store_tags(folder, layer, tags, FROM_FILE)


def store_tags(
    folder: DataFolder, layer: str, tags: Mapping[str, Sequence[Sequence[str]]], origin: str
) -> None:
    """Write a layer into a data folder. `origin` says where it came from."""
    for split, lines in tags.items():
        write_lines(folder.file(split, layer), map(" ".join, lines))
    if "train" in tags:
        folder.write_dictionary(layer, Counter(tag for line in tags["train"] for tag in line))
    with FileLock(folder.path / f"{MANIFEST}.lock"):  # Another process may add another layer.
        folder.manifest = DataFolder.open(folder.path).manifest
        for split in tags:
            folder.manifest.splits[split].tags[layer] = origin
        folder.save_manifest()


def on_our_words(document: Tagged, sentence: Sentence) -> list[str]:
    """The tags of another tokenisation, carried over to ours."""
    if document.tokens is None:
        return document.tags
    return carry_over(document.tags, locate(document.tokens, sentence.text), sentence.spans)


def documents_in(path: FilePath, layer: str, sentences: Sequence[Sentence]) -> list[Tagged]:
    """The file's tags for each sentence, with the file's own tokens if it has them."""
    name = display_name(path)
    entries = iter(read_tags(path, layer))
    documents = []
    for number, sentence in enumerate(sentences, 1):
        which = f"sentence {number}, {' '.join(sentence.words)[:200]!r}"
        if not sentence.words:
            documents.append(Tagged(0, []))
            continue
        if (entry := next(entries, None)) is None:
            raise DrsError(f"{name}: ends before {which}.")
        if entry.tokens is not None:
            entry = _completed(entry, entries, sentence.text)
            if _coverage(entry.tokens or (), sentence.text) < _MIN_COVERAGE:
                raise DrsError(f"{name}:{entry.line}: these are not the tokens of {which}.")
        elif len(entry.tags) != len(sentence.words):
            raise DrsError(
                f"{name}:{entry.line}: has {len(entry.tags)} tags for the {len(sentence.words)} "
                f"words of {which}. A file in CoNLL-U may have tokens of its own."
            )
        documents.append(entry)
    if extra := next(entries, None):
        raise DrsError(
            f"{name}:{extra.line}: goes on after the last of {len(sentences)} sentences."
        )
    return documents


def _completed(entry: Tagged, rest: Iterator[Tagged], text: str) -> Tagged:
    """Join on the next entries while text is left, since a tool may split a line in sentences."""
    tags, tokens = list(entry.tags), list(entry.tokens or ())
    while (spans := locate(tokens, text)) and spans[-1][0] < spans[-1][1]:
        if not any(c.isalnum() for c in text[spans[-1][1] :]) or not (more := next(rest, None)):
            break
        tags += more.tags
        tokens += more.tokens or ()
    return Tagged(entry.line, tags, tokens)


def _coverage(tokens: Sequence[str], text: str) -> float:
    """The share of letters and digits, in the text or the tokens, that both have."""

    def letters(string: str) -> int:
        return sum(map(str.isalnum, string))

    found = sum(letters(text[start:end]) for start, end in locate(tokens, text))
    words = [token for token in tokens if not (token.startswith("-") and token.endswith("B-"))]
    most = max(letters(text), letters("".join(words)))
    return found / most if most else 1.0

"""Fitting a model's confidences to labels that it did not learn from."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fairseq_drs.base.errors import DrsError
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data import pmb
from fairseq_drs.drs.clauses import CLAUSES
from fairseq_drs.drs.graph import Role
from fairseq_drs.drs.releases import NOTATION_NAMES, get_release
from fairseq_drs.parsers.pointer.calibration import Calibration
from fairseq_drs.parsers.pointer.training.added import Tree
from fairseq_drs.parsers.pointer.training.additions import labelled_trees
from fairseq_drs.parsers.pointer.training.trees import roles
from fairseq_drs.parsers.pointer.training.trees.syntax import Syntax
from fairseq_drs.scoring.verdicts import verdicts
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize

Judge = Callable[[Drs], dict[int, bool]]  # Whether each clause that it can judge is right.
Parse = Callable[[Sequence[str], str], Sequence[Drs]]  # Takes texts and a notation.


@dataclass(frozen=True)
class HeldOut:
    """Files of DRSs with their texts, and treebanks with the tables of their arguments."""

    drss: Sequence[Path] = ()
    trees: Sequence[Path] = ()
    labels: Sequence[Path] = ()

    def __bool__(self) -> bool:
        return any((self.drss, self.trees, self.labels))

    def calibrations(self, releases: Mapping[str, str], parse: Parse) -> dict[str, Calibration]:
        """Fit a calibration for each notation. `releases` has the model's release for each."""
        by_notation: dict[str, list[tuple[str, Judge]]] = defaultdict(list)
        for notation, text, judge in self._documents(releases):
            by_notation[notation].append((text, judge))
        found = {}
        for notation, documents in by_notation.items():
            texts, judges = zip(*documents, strict=True)
            parses = parse(texts, notation)
            pairs = zip(parses, judges, strict=True)
            right: list[dict[int, bool]]
            right = [judge(drs) if drs.confidences else {} for drs, judge in pairs]
            found[notation] = Calibration.fit(parses, right)
        return found

    def _documents(self, releases: Mapping[str, str]) -> Iterator[tuple[str, str, Judge]]:
        def require(notation: str, path: Path) -> None:
            if notation not in releases:
                raise DrsError(f"{path}: this model writes no {NOTATION_NAMES[notation]}.")

        for path in self.drss:
            for text, gold in pmb.documents(path):
                require(gold.notation, path)
                release = get_release(releases[gold.notation], gold.notation)
                yield gold.notation, text, partial(verdicts, gold=gold, release=release)
        for path, trees in labelled_trees(self.trees, self.labels):
            require(CLAUSES, path)
            if not (framed := [(text, tree) for text, tree in trees if tree.arguments]):
                raise DrsError(f"{path}: has no arguments to judge by. Give them with --labels.")
            yield from ((CLAUSES, text, partial(role_verdicts, tree=t)) for text, t in framed)


def role_verdicts(drs: Drs, tree: Tree) -> dict[int, bool]:
    """Whether each role from a verb to a word that is no verb is one of the verb's arguments."""
    segment = Segment.whole(tokenize(drs.text or "", "en").readable)
    syntax = Syntax(tree, segment)
    spans = {each.referent: each.span for each in drs.graph.predicates}

    def words(span: tuple[int, int] | None) -> list[int]:
        return [
            w
            for w, word_span in enumerate(segment.spans)
            if span and span[0] <= word_span[0] < span[1]
        ]

    found = {}
    for place, node in enumerate(drs.graph.nodes):
        if isinstance(node, Role) and (verb := words(spans.get(node.source))):
            word_span = words(spans.get(node.target, node.span))
            tags = {syntax.tokens[word].tag for word in word_span}
            if verb[0] in syntax.frames and word_span and tags.isdisjoint(("VERB", "AUX")):
                fitting = (
                    roles.of_argument(syntax, each)
                    for each in syntax.frames[verb[0]]
                    if {each.head, syntax.joiner(each.head)}.intersection(word_span)
                )
                found[place] = any(each == roles.ONWARD or node.label in each for each in fitting)
    return found

"""The boxes that negate, suppose or report, and which of them each clause stands in."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fairseq_drs.data.treebanks import ROOT
from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.training.conventions import (
    ATTRIBUTION,
    CONDITION,
    CONSEQUENCE,
    IF,
    MODALS,
    NECESSITY,
    NEGATION,
    PRECONDITION,
)
from fairseq_drs.parsers.pointer.training.trees.languages import OPENS_CONDITION
from fairseq_drs.parsers.pointer.training.trees.syntax import Syntax

Box = tuple[int, str]  # A word, and the label of a box that it brings.
ANY = ""  # In place of a label: any operator that the network has this word bring.
_NEGATIVE_PRONOUNS = frozenset("nobody nothing none no-one".split())
_ONLY = ("only", "just", "nur", "solo", "soltanto", "alleen")  # After which "not" denies nothing.
_NEGATIVE_MARKS = frozenset("without instead rather".split())
_OUTSIDE_A_NOUN = "nsubj csubj cop aux advcl conj parataxis obl advmod mark".split()


class Within(NamedTuple):
    """The operators that must stand above a node, and all those that may."""

    required: tuple[Box, ...] = ()
    allowed: frozenset[Box] = frozenset()

    def under(self, *boxes: Box) -> "Within":
        return Within((*self.required, *boxes), self.allowed.union(boxes))

    def or_as(self, other: "Within") -> "Within":
        return Within(self.required, self.allowed | other.allowed)

    def loosened(self, *more: Box) -> "Within":
        """The same constraint for a node that may be presupposed, and so may leave its box."""
        reports = tuple(box for box in self.required if box[1] == PROPOSITION)
        return Within(reports, self.allowed.union(more))


class Nesting:
    """`boxes` has the operators that a word must bring, and `of_boxes` where each of those stands.

    `of_words` says where a word's other nodes stand.
    """

    def __init__(self, syntax: Syntax, sbn: bool) -> None:
        self._syntax, self._sbn = syntax, sbn
        self.report = PROPOSITION if sbn else ATTRIBUTION
        self.boxes: dict[int, tuple[str, ...]] = defaultdict(tuple)
        self.of_boxes: dict[Box, Within] = {}
        # Of each predicate: outside its own condition, and inside all its own operators.
        self._outer: dict[int, Within] = {}
        self._inner: dict[int, Within] = {}
        self._sources: dict[int, Within] = {}  # Of the words that say whose report it is.
        for predicate in sorted(set(syntax.clauses), key=lambda word: len(syntax.paths[word])):
            self._place(predicate)
        narrow = list(filter(self._is_narrow, range(len(syntax.words))))
        self.of_words = []
        for word, clause in enumerate(syntax.clauses):
            within = self._inner[clause] if self._is_bound(word) else self._inner[clause].loosened()
            within = self._sources.get(word, within)
            above = (w for w in narrow if w != word and syntax.tokens[w].head in syntax.paths[word])
            self.of_words.append(within.or_as(Within(allowed=frozenset((w, ANY) for w in above))))

    def is_report(self, word: int) -> bool:
        """Whether this clause is what its head says, thinks or knows."""
        syntax, head = self._syntax, self._syntax.tokens[word].head
        governed = syntax.is_a(word, "ccomp") and syntax.tokens[head].tag in ("VERB", "ADJ")
        return governed and syntax.lemma(head) != "be"

    def _is_bound(self, word: int) -> bool:
        """Whether it stays within its clause's operators, as a tense or a name does not."""
        syntax, tag = self._syntax, self._syntax.tokens[word].tag
        if syntax.is_a(word, "obj") and tag == "NOUN":
            return not syntax.is_definite(word) and set(syntax.lemmas_of(word, "det")) <= {"a"}
        return syntax.is_a(word, "cop") or syntax.clauses[word] == word and tag in ("VERB", "ADJ")

    def _bring(self, box: Box, within: Within) -> None:
        if box not in self.of_boxes:
            self.boxes[box[0]] += (box[1],)
            self.of_boxes[box] = within

    def _place(self, predicate: int) -> None:
        syntax = self._syntax
        within = self._entry(predicate)
        for word in syntax.reporters(predicate):
            head = syntax.tokens[word].head if syntax.is_a(word, "case") else word
            self._sources |= {w: within for w, path in enumerate(syntax.paths) if head in path}
            self._bring((word, self.report), within)
            within = within.under((word, self.report))
        self._outer[predicate] = within
        clause_words = [word for word, clause in enumerate(syntax.clauses) if clause == predicate]
        free = Within(
            allowed=frozenset((word, ANY) for word in clause_words if self._is_free(word))
        )
        for clause in syntax.dependents(predicate, "advcl"):
            if (mark := self._if_of(clause)) is not None:
                within = self._supposed(mark, within, first=clause < predicate)
        # "Or" belongs to the later clause, and opens a box for this one too.
        later = (syntax.dependents(each, "cc") for each in syntax.dependents(predicate, "conj"))
        alternatives = ((w, ANY) for each in later for w in each if syntax.lemma(w) == "or")
        within = within.or_as(free).or_as(Within(allowed=frozenset(alternatives)))
        operators = list(self._operators(predicate))
        for box in operators:
            self._bring(box, within.or_as(Within(allowed=frozenset(operators))))
        self._inner[predicate] = within.under(*operators)

    def _is_narrow(self, word: int) -> bool:
        """The negations of "tea, not coffee" and "tea without milk" hold only their own phrase."""
        syntax = self._syntax
        below = syntax.clauses[word] not in (word, syntax.tokens[word].head)
        return below and syntax.lemma(word) in ("not", "without")

    def _is_free(self, word: int) -> bool:
        plain = word != self._syntax.clauses[word] and word not in self.boxes
        return plain and not self._is_narrow(word)

    def _if_of(self, clause: int) -> int | None:
        syntax = self._syntax
        if syntax.has(0, OPENS_CONDITION) and syntax.finite_word(clause) == 0:
            return 0
        marks = syntax.dependents(clause, "mark") if syntax.is_predicate(clause) else []
        if len(marks) != 1 or "even" in syntax.lemmas_of(clause, "advmod"):
            return None
        return marks[0] if syntax.lemma(marks[0]) in IF else None

    def _supposed(self, mark: int, within: Within, first: bool) -> Within:
        """Where the consequent stands. SBN leaves the earlier clause in the box that it was in."""
        if not self._sbn:
            self._bring((mark, CONDITION), within)
            within = within.under((mark, CONDITION))
        elif not first:
            self._bring((mark, PRECONDITION), within)
            return within
        self._bring((mark, CONSEQUENCE), within)
        return within.under((mark, CONSEQUENCE))

    def _entry(self, word: int) -> Within:
        syntax, head = self._syntax, self._syntax.tokens[word].head
        if head == ROOT:
            return Within()
        governor = syntax.clauses[head]
        outer, inner = self._outer[governor], self._inner[governor]
        if self.is_report(word):
            self._bring((head, self.report), inner)
            return inner.under((head, self.report))
        if syntax.is_a(word, "xcomp"):  # In clauses, "want" may have a box for what is wanted.
            return inner.under((head, self.report))
        if syntax.is_a(word, "conj"):
            return self._of_conjunct(word, outer, inner)
        if syntax.is_a(word, "advcl") and (mark := self._if_of(word)) is not None:
            marked = (
                box for box in ((mark, CONDITION), (mark, PRECONDITION)) if box in self.of_boxes
            )
            return outer.under(*marked)
        if self._is_aside(word):
            return Within()
        if syntax.is_a(word, "parataxis"):
            return Within().or_as(outer)
        if syntax.is_a(word, "advcl", "csubj"):
            fact = syntax.factuality.get(word)
            return outer if fact and fact.chance == 1 else outer.or_as(inner)
        return inner.loosened((head, ANY))

    def _of_conjunct(self, word: int, outer: Within, inner: Within) -> Within:
        syntax = self._syntax
        others = frozenset(box for box in inner.allowed if box[1] in (ANY, CONDITION, CONSEQUENCE))
        if not syntax.shares_auxiliaries(word):
            return outer.or_as(Within(allowed=others))
        negated = any(label == NEGATION for _, label in self._operators(word))
        if negated or "but" in syntax.lemmas_of(word, "cc"):
            negations = {box for box in inner.allowed - outer.allowed if box[1] == NEGATION}
            return Within(
                tuple(e for e in inner.required if e not in negations), inner.allowed - negations
            )
        return inner

    def _is_aside(self, word: int) -> bool:
        """A parenthesis, or a relative clause that its noun does not need."""
        syntax = self._syntax
        first = min(each for each, path in enumerate(syntax.paths) if word in path)
        opening = syntax.words[max(first - 1, 0) : first + 1]
        if not syntax.is_a(word, "acl:relcl", "advcl:relcl"):
            return "(" in opening
        known = not self._sbn and syntax.is_definite(syntax.tokens[word].head)
        return known or "(" in opening or "," in opening

    def _operators(self, predicate: int) -> Iterator[Box]:
        syntax, fact = self._syntax, self._syntax.factuality.get(predicate)
        for word in syntax.dependents(predicate, "aux", "cop", "advmod", "cc"):
            after = "".join(syntax.words[word + 1 : word + 2]).lower()
            lemmas = syntax.lemmas[word] - ({"not"} if after in _ONLY else set())
            if lemmas & {"not", "never", "neither", "nor"}:
                yield word, NEGATION
            if syntax.is_a(word, "aux") and syntax.lemma(word) in MODALS:
                yield word, MODALS[syntax.lemma(word)]
        for word in syntax.dependents(predicate, "mark"):
            # What one is kept from did not happen. What one gains from did.
            kept = syntax.lemma(word) == "from" and fact and fact.chance < 1
            if kept or syntax.lemma(word) in _NEGATIVE_MARKS:
                yield word, NEGATION
        # In Italian, "non ... nessuno" is one negation.
        concord = not syntax.is_english and "not" in syntax.lemmas_of(predicate, "advmod")
        nouns = (predicate, *syntax.dependents(predicate, "nsubj", "obj", "iobj"))
        for noun in () if concord else nouns:
            for word in (noun, *syntax.dependents(noun, "det")):
                if syntax.lemma(word) in _NEGATIVE_PRONOUNS.union(["no"] * (word != noun)):
                    yield word, NEGATION
        if is_have_to(syntax, predicate):
            yield predicate, NECESSITY


def is_have_to(syntax: Syntax, word: int) -> bool:
    """Whether this "have" is a modal."""
    infinitive = any("to" in syntax.lemmas_of(e, "mark") for e in syntax.dependents(word, "xcomp"))
    return syntax.lemma(word) == "have" and infinitive and not syntax.dependents(word, "obj")


def reaches(syntax: Syntax) -> np.ndarray:
    """(2, words, words): whether a box that the second word brings can hold the first one's nodes.

    The second table is for a presupposition, which holds only the phrase of its noun.
    """
    words = range(len(syntax.words))
    below = np.zeros((len(words), len(words)), bool)
    for word, path in enumerate(syntax.paths):
        below[word, path] = True
    clauses = []
    for word, path in enumerate(syntax.paths):
        above = list(filter(syntax.is_predicate, path))
        # "If" and "either" open a box for the next clause too.
        opens = syntax.is_a(word, "mark", "punct", "cc") or syntax.has(word, OPENS_CONDITION)
        outer = opens and not syntax.is_a(above[0], "ccomp")
        clauses.append(above[min(outer, len(above) - 1)])
    phrases = below.copy()
    for word in words:
        if syntax.is_a(word, *_OUTSIDE_A_NOUN) and syntax.tokens[word].head != ROOT:
            phrases[:, syntax.tokens[word].head] &= ~below[:, word]
    return np.stack([below[:, clauses], phrases[:, syntax.groups] | np.eye(len(words), dtype=bool)])

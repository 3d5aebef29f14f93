"""The edges that a sentence's nodes must have, and the pairs that may have one."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from fairseq_drs.data.label_tables import Argument
from fairseq_drs.parsers.pointer.training.trees import roles
from fairseq_drs.parsers.pointer.training.trees.languages import DROPS_SUBJECT
from fairseq_drs.parsers.pointer.training.trees.nesting import Nesting
from fairseq_drs.parsers.pointer.training.trees.roles import ANY, DATES, ONWARD, WHEN, Roles
from fairseq_drs.parsers.pointer.training.trees.syntax import NOMINAL, Syntax, is_numbered

_LINKED = frozenset("nsubj obj iobj obl nmod amod appos compound advmod".split())
_UNRELATED = frozenset("parataxis list discourse vocative ccomp ref".split())
_WITHOUT_ROLE = ("R-", "C-V", "ARGM-MOD", "ARGM-NEG")
_PAST, _PRESENT, _FUTURE = Roles(["TPR"]), Roles(["EQU"]), Roles(["TSU", "-TPR"])


class Part(IntEnum):
    """Some of the nodes that a word brings."""

    TERM = 0  # Any concept or constant that is none of the last three, and no name.
    CONCEPT = 1  # Of those, the concepts.
    OWN = 2  # The concept that the word itself spells.
    DATED = 3  # That, or a tense.
    CLAUSE = 4  # A term. But if the head has a concept for its content, that one.
    TENSE = 5
    NOW = 6


class Count(IntEnum):
    """How many of a link's pairs have an edge."""

    ONE = 0
    SOME = 1
    MAYBE = 2


class End(NamedTuple):
    """The nodes at one end of a link."""

    words: Sequence[int]
    part: Part = Part.TERM


class Link(NamedTuple):
    """Two sets of nodes, and the roles that may join them."""

    head: End
    dependent: End
    roles: Roles
    edges: Count


class Links:
    """The edges that a tree demands. Words that are not `related` must have none."""

    def __init__(self, syntax: Syntax, nesting: Nesting, sbn: bool) -> None:
        self._syntax, self._nesting, self._sbn = syntax, nesting, sbn
        self._joiners = set(map(syntax.joiner, range(len(syntax.words))))
        self._apart = self._joiners | set(filter(syntax.report_of, range(len(syntax.words))))
        self._framed = {
            (verb, each.head) for verb, arguments in syntax.frames.items() for each in arguments
        }
        self.related: np.ndarray = np.equal.outer(syntax.groups, syntax.groups)
        self.all = [*self._of_frames(), *self._of_tree(), *self._of_groups(), *self._of_tenses()]

    def _group(self, word: int) -> list[int]:
        groups = self._syntax.groups
        return [w for w, g in enumerate(groups) if g == groups[word] and w not in self._apart]

    def _stand_ins(self, word: int, measured: bool) -> list[int]:
        """The words that a role to this one may reach."""
        syntax = self._syntax
        if (joiner := syntax.joiner(word)) is not None:
            return [joiner]
        found = syntax.conjuncts(word)
        if syntax.lemma(word) == "lot" or measured and syntax.is_measure(word):
            found += syntax.dependents(word, "nmod")
        elif syntax.tokens[word].tag == "ADV":  # As in "three years ago".
            found += syntax.dependents(word, "obl")
        return [each for head in found for each in self._group(head)]

    def _tense_words(self, predicate: int) -> list[int]:
        syntax = self._syntax
        while syntax.shares_auxiliaries(predicate):
            predicate = syntax.clauses[syntax.tokens[predicate].head]
        return [predicate, *syntax.dependents(predicate, "aux", "cop", "advmod")]

    def _of_time(self, predicate: int, word: int, allowed: Roles, count: Count) -> Iterator[Link]:
        """SBN gives a time its own concept. Clauses say a date, and each part, of the tense."""
        syntax, stand_ins = self._syntax, self._stand_ins(word, measured=False)
        if self._sbn or "Time" not in allowed:
            yield Link(
                End(self._group(predicate), Part.OWN), End(stand_ins, Part.CONCEPT), allowed, count
            )
            return
        heads = [predicate, *syntax.dependents(predicate, "aux", "cop")]
        yield Link(End(heads, Part.DATED), End(stand_ins), allowed | DATES, count)
        parts = [w for w, path in enumerate(syntax.paths) if word in path and w not in stand_ins]
        yield Link(End(heads, Part.TENSE), End(parts), DATES, Count.MAYBE)

    def _of_frames(self) -> Iterator[Link]:
        for verb, arguments in self._syntax.frames.items():
            # Of two arguments with one head, the numbered one counts.
            by_head = {each.head: each for each in sorted(arguments, key=is_numbered)}
            for argument in by_head.values():
                if not argument.label.startswith(_WITHOUT_ROLE):
                    yield from self._of_argument(verb, argument)

    def _of_argument(self, verb: int, argument: Argument) -> Iterator[Link]:
        syntax, word, head = self._syntax, argument.head, End([verb], Part.OWN)
        allowed, token = roles.of_argument(syntax, argument), syntax.tokens[word]
        # The noun of a relative clause is no clause here, even if it is a predicate above.
        below = word not in syntax.paths[verb] or token.tag == "VERB"
        clausal = below and (syntax.is_predicate(word) or self._nesting.is_report(word))
        if not clausal and argument.label == "ARGM-TMP":
            manner = Roles(["Manner"] * (token.tag == "ADV"))
            yield from self._of_time(verb, word, allowed | manner, Count.SOME)
        elif not clausal:
            stand_ins, due = self._stand_ins(word, measured=False), argument.label[:3] == "ARG"
            several = len({syntax.groups[each] for each in stand_ins}) > 1
            count = Count.MAYBE if not due else Count.SOME if several else Count.ONE
            manner = Roles(["Manner"] * (token.tag in ("ADV", "ADP") and not is_numbered(argument)))
            yield Link(head, End(stand_ins), allowed | manner, count)
        elif not (self._sbn and self._nesting.is_report(word) and token.head == verb):
            complement = token.head == verb and syntax.is_a(word, "xcomp", "ccomp")
            due = complement or is_numbered(argument) or argument.label == "ARGM-PRP"
            stand_ins = [word] if token.tag == "VERB" else self._group(word)
            if argument.label == "ARGM-TMP":
                allowed = Roles(["-TIN"])  # As SBN writes "when".
            part = Part.CLAUSE if complement else Part.OWN if token.tag == "VERB" else Part.TERM
            yield Link(head, End(stand_ins, part), allowed, Count.ONE if due else Count.MAYBE)

    def _of_tree(self) -> Iterator[Link]:
        syntax, seen = self._syntax, set()
        for word, head, relation in syntax.links():
            kind, token = relation.partition(":")[0], syntax.tokens[word]
            if kind == "nummod":
                number = [w for w, path in enumerate(syntax.paths) if word in path]
                noun = [each for each in self._group(head) if each not in number]
                yield Link(End(noun), End(number), ANY, Count.SOME)
            known = (word, head) in seen or (head, word) in seen or (word, head) in self._framed
            if known or syntax.groups[word] != word or head in syntax.frames:
                continue
            seen.add((word, head))
            if self._nesting.is_report(word) and token.head == head:
                content = End(self._group(word), Part.CLAUSE)
                yield from [Link(End([head], Part.OWN), content, ONWARD, Count.ONE)] * (
                    not self._sbn
                )
            elif kind not in _UNRELATED and not self._is_joined(word, head, kind):
                yield from self._of_dependency(word, head, relation)

    def _is_joined(self, word: int, head: int, kind: str) -> bool:
        """Whether it is a further clause, or a member of a group whose role is the group's."""
        syntax, first = self._syntax, self._syntax.tokens[word].head
        if syntax.is_a(word, "conj") and word in syntax.conjuncts(first):
            return syntax.joiner(first) is not None
        return kind == "conj"

    def _of_dependency(self, word: int, head: int, relation: str) -> Iterator[Link]:
        syntax, kind = self._syntax, relation.partition(":")[0]
        heads, stand_ins = self._group(head), self._stand_ins(word, measured=True)
        for reporter in set(syntax.reporters(head)).intersection(syntax.children[word]):
            yield Link(End([reporter], Part.OWN), End(stand_ins), Roles(["Source"]), Count.SOME)
            return
        if word in syntax.frames:  # An edge back would be one more argument.
            yield Link(End(heads), End([word], Part.OWN), ONWARD, Count.MAYBE)
            return
        if kind in ("obl", "advmod") and syntax.is_predicate(head):
            if roles.is_date(syntax, word):
                yield from self._of_time(head, word, WHEN, Count.SOME)
                return
            yield Link(End(heads, Part.TENSE), End(stand_ins), DATES, Count.MAYBE)
        others = [*self._stand_ins(head, measured=True), *heads]
        for one, other in product(others, stand_ins):
            self.related[one, other] = self.related[other, one] = True
        participle = relation == "acl" and syntax.tokens[word].tag == "VERB"
        due = kind in _LINKED and relation != "nsubj:outer"
        if (due or participle and not syntax.dependents(word, "mark")) and not {*heads} & {
            *stand_ins
        }:
            nominal = syntax.tokens[word].tag in NOMINAL and not roles.is_date(syntax, word)
            allowed = roles.of_dependency(syntax, word, head, relation) if nominal else ANY
            yield Link(End(heads), End(stand_ins), allowed, Count.SOME)

    def _of_groups(self) -> Iterator[Link]:
        for word in range(len(self._syntax.words)):
            if (joiner := self._syntax.joiner(word)) is not None:
                for member in self._syntax.conjuncts(word):
                    yield Link(End([joiner]), End(self._group(member)), Roles(["Sub"]), Count.ONE)

    def _of_tenses(self) -> Iterator[Link]:
        syntax = self._syntax
        for predicate in set(syntax.clauses):
            tense = End(self._tense_words(predicate), Part.TENSE)
            verb = syntax.tokens[predicate].tag == "VERB"
            event = End([predicate], Part.OWN) if verb else End(self._group(predicate))
            yield Link(event, tense, Roles(["Time"]), Count.SOME)
            # "Going to" and "have to" bring no concept, and leave their tense to what follows.
            for each in syntax.dependents(predicate, "xcomp") * (predicate not in syntax.frames):
                yield Link(End(self._group(each)), tense, Roles(["Time"]), Count.MAYBE)
            if (word := syntax.finite_word(predicate)) is not None:
                ends = End([word], Part.TENSE), End([word], Part.NOW)
                yield Link(*ends, _tenses(syntax, predicate, word), Count.ONE)
                if verb and syntax.has(word, DROPS_SUBJECT):
                    subject = roles.of_dependency(syntax, word, predicate, "nsubj")
                    yield Link(event, End([word], Part.CONCEPT), subject, Count.SOME)


def _tenses(syntax: Syntax, predicate: int, finite: int) -> Roles:
    """How the clause's time may relate to now."""
    if syntax.lemma(finite) in ("will", "shall") or syntax.has(finite, "Tense=Fut"):
        return _FUTURE
    if syntax.report_of(finite) and syntax.tokens[predicate].tag == "VERB":
        return _PAST
    if not syntax.is_english and not syntax.has(finite, "Mood=Ind"):
        return _PAST | _PRESENT | _FUTURE
    if syntax.lemma(predicate) == "go" and syntax.dependents(predicate, "xcomp"):
        return _FUTURE | _PAST if syntax.has(finite, "Tense=Past") else _FUTURE
    if syntax.has(finite, "Tense=Past"):
        return _PAST
    if finite != predicate and syntax.lemma(finite) == "have":  # "Has been ill" may still hold.
        return _PAST | _PRESENT if "be" in syntax.lemmas_of(predicate, "aux", "cop") else _PAST
    # Dutch "is gebouwd" is "has been built".
    return _PRESENT | (_PAST if not syntax.is_english and syntax.is_passive(predicate) else ANY)

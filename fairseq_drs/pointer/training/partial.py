"""What a tree or a sense says about a sentence's graph, which otherwise is unknown.

Each rule states a convention of the PMB. Where it has none, the network is left to choose.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from fairseq_drs.data.senses import MarkedSense
from fairseq_drs.data.treebanks import Token
from fairseq_drs.pointer import patterns
from fairseq_drs.pointer.arrays import Proposals
from fairseq_drs.pointer.candidates.candidate import Candidate
from fairseq_drs.pointer.labels import Kind
from fairseq_drs.pointer.training import tree_roles
from fairseq_drs.pointer.training.syntax import Syntax
from fairseq_drs.text.segments import Segment


class Need(IntEnum):
    """What a word must bring."""

    FREE = 0
    NOTHING = 1
    TERM = 2  # A concept or a constant.
    NOUN = 3  # Units are constants in clauses, and "today" is a listed time.
    NAME = 4
    VERB = 5
    TENSED_VERB = 6
    TENSELESS_VERB = 7
    TENSE = 8
    BOX = 9


# (needs, patterns)
MEETS = np.stack(
    [
        np.ones_like(patterns.TERM),
        patterns.NOTHING,
        patterns.TERM,
        patterns.PROPOSED_CONCEPT | patterns.LISTED_CONCEPT | patterns.PROPOSED_CONSTANT,
        patterns.PROPOSED_CONCEPT | patterns.PROPOSED_CONSTANT & patterns.LISTED_CONCEPT,
        patterns.PROPOSED_CONCEPT,
        patterns.PROPOSED_CONCEPT & patterns.LISTED_CONCEPT,
        patterns.PROPOSED_CONCEPT & ~patterns.LISTED_CONCEPT,
        patterns.LISTED_CONCEPT,
        patterns.BOX,
    ]
)
_PARTS_OF_SPEECH = {"NOUN": "n", "PROPN": "na", "VERB": "va", "AUX": "v", "ADJ": "anr", "ADV": "ra"}
_PARTS_OF_SPEECH |= dict.fromkeys(("NUM", "SYM", "X", "DET", "INTJ", "PRON"), "nar")
_LIGHT_VERBS = frozenset("be have do let".split())
_LINKED = frozenset("nsubj obj iobj obl nmod amod appos compound".split())
_IN_NAMES = frozenset("of and for the de on in & - 's".split())


class TreeTarget(NamedTuple):
    """Each square array is (words, words)."""

    proposals: Proposals
    needs: np.ndarray  # (words,)
    accepted: np.ndarray  # (candidates,): whether it fits the tree.
    related: np.ndarray  # Whether the two words' nodes may have a role.
    other_clause: np.ndarray  # Whether the second is a predicate that the first's tense is not of.
    anaphoric: np.ndarray  # Whether one is a pronoun of the third person.
    scope: np.ndarray  # Whether a box that the second brings may hold the first's nodes.
    reportable: np.ndarray  # (words,): whether it may stand in reported speech.
    enclosed: np.ndarray  # (words,): whether it is negated or reported, and so not in the main box.
    linked: np.ndarray  # (links, 2, words): two sets of words that some role must join.
    kinds: np.ndarray  # (links,): places in `tree_roles.KINDS`. The first set is the dependent.


class SenseTarget(NamedTuple):
    """What a sentence with senses teaches."""

    proposals: Proposals
    accepted: np.ndarray  # (candidates,): whether it is its word's sense.


def sense_target(
    segment: Segment,
    candidates: Sequence[Candidate],
    proposals: Proposals,
    senses: Sequence[MarkedSense],
) -> SenseTarget:
    """Accepts the candidates that have the corpus's concept at their word."""
    wanted = set(senses)
    accepted = [(segment.spans[each.first][0], each.label.text) in wanted for each in candidates]
    return SenseTarget(proposals, np.array(accepted, bool))


def tree_target(
    segment: Segment, candidates: Sequence[Candidate], proposals: Proposals, tokens: Sequence[Token]
) -> TreeTarget:
    """What a dependency tree says of its sentence's nodes and edges."""
    syntax, words = Syntax(tokens, segment.spans), range(len(segment.words))
    names = dict(_names(syntax, segment.words))
    needs = [Need.NAME if word in names else _need(syntax, word) for word in words]
    accepted = [_fits(each, syntax, names, segment.words) for each in candidates]
    groups, paths = np.array(syntax.groups), [syntax.path(word) for word in words]
    predicates = np.array([syntax.is_predicate(group) for group in syntax.groups])
    shares_tense = groups[:, None] == groups
    for word in words:
        for conjunct in syntax.dependents(word, "conj", "xcomp"):
            if not _is_finite(syntax.tokens[conjunct]) and not syntax.dependents(conjunct, "nsubj"):
                shares_tense |= np.outer(groups == word, groups == conjunct)
    pronouns = np.array([t.tag == "PRON" and "Person=3" in t.features for t in syntax.tokens])
    quoted = any(syntax.is_a(word, "parataxis") for word in words)
    reportable = [
        quoted
        or any(
            syntax.is_a(w, "ccomp", "xcomp", "csubj") or syntax.tokens[w].relation == "acl"
            for w in path
        )
        for path in paths
    ]
    enclosed = [
        syntax.tokens[word].tag == "VERB"
        and (syntax.is_a(word, "ccomp") or Need.BOX in (needs[c] for c in syntax.children[word]))
        for word in words
    ]
    clauses, linked = _scope_of(syntax), list(_linked(syntax))
    scope = [[clause in path for clause in clauses] for path in paths]
    return TreeTarget(
        proposals,
        np.array(needs, np.int8),
        np.array(accepted, bool),
        _related(syntax)[np.ix_(groups, groups)],
        predicates & ~shares_tense,
        pronouns[:, None] | pronouns,
        np.array(scope),
        np.array(reportable),
        np.array(enclosed),
        np.array([sets for sets, _ in linked], bool).reshape(-1, 2, len(words)),
        np.array([tree_roles.KINDS.index(kind) for _, kind in linked], int),
    )


def _is_finite(token: Token) -> bool:
    return all(each in token.features for each in ("VerbForm=Fin", "Mood=Ind", "Tense="))


def _need(syntax: Syntax, word: int) -> Need:
    token = syntax.tokens[word]
    if any(relation == "ref" for _, relation in token.enhanced):
        return Need.NOTHING  # A relative pronoun: its noun has the role.
    if token.lemma in ("not", "never") and syntax.is_predicate(max(token.head, 0)):
        return Need.BOX
    if token.tag == "AUX":
        # In SBN a perfect has its tense on the participle.
        return Need.TENSE if _is_finite(token) and token.lemma != "have" else Need.FREE
    if token.tag == "VERB":
        return _need_of_verb(syntax, word)
    if syntax.is_a(word, "expl", "fixed", "goeswith", "reparandum") or syntax.dependents(
        word, "fixed"
    ):
        return Need.FREE
    if token.tag in ("NOUN", "PROPN") and not syntax.is_measure(word):
        return Need.NOUN
    personal = "PronType=Prs" in token.features and "Reflex" not in token.features
    return Need.TERM if token.tag in ("ADJ", "NUM") or personal else Need.FREE


def _need_of_verb(syntax: Syntax, word: int) -> Need:
    token = syntax.tokens[word]
    opens = syntax.dependents(word, "xcomp", "ccomp")
    if syntax.is_a(word, "case", "mark", "fixed") or token.lemma == "be":
        return Need.FREE
    if token.lemma in (*_LIGHT_VERBS, "go", "use", "need", "get", "suppose") and opens:
        return Need.FREE  # As in "have to" and "going to".
    if _is_finite(token):
        return Need.TENSED_VERB
    perfect = any(syntax.tokens[each].lemma == "have" for each in syntax.dependents(word, "aux"))
    plain = "VerbForm=Fin" not in token.features and "VerbForm" in token.features
    return Need.TENSELESS_VERB if plain and not perfect and not opens else Need.VERB


def _names(syntax: Syntax, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The first and last word of each name. What stands before "Chuck Robbins" is no part of it."""
    covered = len(words)
    for head in reversed(range(len(words))):
        token = syntax.tokens[head]
        if token.tag != "PROPN" or syntax.is_a(head, "flat", "goeswith") or head >= covered:
            continue
        first = last = head
        while last + 1 < len(words) and head in syntax.path(last + 1):
            if not syntax.is_a(last + 1, "flat", "goeswith"):
                break
            last += 1
        while last == head and first and head in syntax.path(first - 1):
            before = syntax.tokens[first - 1]
            proper = (
                before.tag == "PROPN" or before.lemma[:1].isupper() or words[first - 1].istitle()
            )
            if not proper or not syntax.is_a(first - 1, "compound", "amod", "flat"):
                break
            first -= 1
        covered = first
        yield first, last


def _fits(
    candidate: Candidate, syntax: Syntax, names: dict[int, int], words: Sequence[str]
) -> bool:
    first, last, label, features = candidate
    token = syntax.tokens[first]
    if first in names and last < names[first]:
        return False
    if label.kind == Kind.CONCEPT:
        return last > first or label.pos in _PARTS_OF_SPEECH.get(token.tag, "")
    if "name" not in features:
        return True
    if first not in names:
        return first == last and token.tag in ("NOUN", "PROPN", "NUM", "SYM", "X")
    # A name may go on, as in "Bank of England" or "Apollo 11".
    rest = range(names[first] + 1, last + 1)
    within = all(any(first <= above <= names[first] for above in syntax.path(w)) for w in rest)
    proper = all(syntax.tokens[w].tag in ("PROPN", "NUM") or words[w] in _IN_NAMES for w in rest)
    own = not any(syntax.is_a(w, "conj", "appos") for w in rest)
    return within and proper and own and words[last] not in _IN_NAMES


def _related(syntax: Syntax) -> np.ndarray:
    """The dependencies between the heads of groups."""
    related = np.eye(len(syntax.tokens), dtype=bool)
    for word, head, relation in syntax.links():
        ends = syntax.groups[word], syntax.groups[head]
        if relation not in ("parataxis", "list"):
            for one, other in product(*map(syntax.stand_ins, ends)):
                related[one, other] = True
    return related | related.T


def _linked(syntax: Syntax) -> Iterator[tuple[np.ndarray, str]]:
    groups, seen = np.array(syntax.groups), set()
    for word, head, relation in syntax.links():
        token, kind = syntax.tokens[word], relation.partition(":")[0]
        nominal = not syntax.is_predicate(word) and token.tag in ("NOUN", "PROPN", "PRON")
        joined = any(syntax.tokens[each].lemma == "and" for each in syntax.dependents(word, "cc"))
        if (word, head) in seen or groups[word] != word:
            if kind == "nummod":
                number = np.array([word in syntax.path(w) for w in range(len(groups))])
                yield np.stack([number, (groups == groups[head]) & ~number]), tree_roles.ANY
            continue
        seen.add((word, head))
        if kind == "conj" and nominal and joined:
            yield np.stack([groups == word, groups == groups[head]]), tree_roles.ANY
        elif (
            kind in _LINKED
            and relation != "nsubj:outer"
            or relation == "acl"
            and token.tag == "VERB"
            and not syntax.dependents(word, "mark")
        ):
            # Any conjunct may carry the entity that stands for them all.
            whole = token.head if syntax.is_a(word, "conj") and nominal else word
            ends = (np.isin(groups, syntax.stand_ins(each)) for each in (whole, groups[head]))
            if not ((pair := np.stack(list(ends))).all(0)).any():
                yield pair, tree_roles.kind_of(syntax, whole, head, relation)


def _scope_of(syntax: Syntax) -> list[int]:
    """For each word, the predicate whose clause a box of that word can cover at most."""
    found = []
    for word in range(len(syntax.tokens)):
        clauses = [each for each in syntax.path(word) if syntax.is_predicate(each)]
        # "If" and "either" open a box for the next clause too.
        outer = syntax.is_a(word, "mark", "punct", "cc") and not syntax.is_a(clauses[0], "ccomp")
        found.append(clauses[min(outer, len(clauses) - 1)])
    return found

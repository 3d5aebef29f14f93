"""The nodes that each word must bring, and the candidates that fit it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fairseq_drs.meaning.kinds import kind_of
from fairseq_drs.parsers.pointer import patterns
from fairseq_drs.parsers.pointer.candidates.bridge import is_guess
from fairseq_drs.parsers.pointer.candidates.candidate import Candidate
from fairseq_drs.parsers.pointer.candidates.dictionary import PARTICLE
from fairseq_drs.parsers.pointer.candidates.inventory import NONE
from fairseq_drs.parsers.pointer.labels import NOW, SOMETHING, TIME, Kind, Label
from fairseq_drs.parsers.pointer.training.conventions import (
    ATTRIBUTION,
    CONTENTS,
    OPERATORS,
    UNSAID_SUBJECTS,
)
from fairseq_drs.parsers.pointer.training.trees.languages import DROPS_SUBJECT, HAS_CLITIC
from fairseq_drs.parsers.pointer.training.trees.nesting import Nesting, is_have_to
from fairseq_drs.parsers.pointer.training.trees.syntax import NOMINAL, Syntax, is_numbered
from fairseq_drs.text.values import values_at


class Need(IntEnum):
    """Which slots a word must fill."""

    FREE = 0
    NOTHING = 1
    TERM = 2  # A concept or a constant.
    NOUN = 3  # Units are constants in clauses, and "today" is a listed time.
    NAME = 4
    OWN_CONCEPT = 5
    ANY_CONCEPT = 6


# (needs, patterns)
MEETS = np.stack(
    [
        np.ones_like(patterns.TERM),
        patterns.NOTHING,
        patterns.TERM,
        patterns.PROPOSED_CONCEPT | patterns.LISTED_CONCEPT | patterns.PROPOSED_CONSTANT,
        patterns.PROPOSED_CONCEPT | patterns.PROPOSED_CONSTANT & patterns.LISTED_CONCEPT,
        patterns.PROPOSED_CONCEPT,
        patterns.PROPOSED_CONCEPT | patterns.LISTED_CONCEPT,
    ]
)

Filler = tuple[str, ...]  # The labels that one slot may have. The empty one is for none.
_NO_OPERATOR: tuple[Filler, ...] = (("*",),) * 2
_PARTS_OF_SPEECH = {"NOUN": "n", "PROPN": "na", "VERB": "v", "AUX": "v", "ADJ": "anr", "ADV": "ra"}
_PARTS_OF_SPEECH |= dict.fromkeys(("NUM", "SYM", "X", "DET", "INTJ", "PRON"), "nar")
_AUXILIARY_VERBS = frozenset("be have do let go use need get suppose".split())
_PLAIN_PREPOSITIONS = frozenset("of to for with by from at in on about as into".split())
_PLAIN_WORDS = frozenset("the and but do be have will to that".split())
_BESIDE_A_TRANSLATION = tuple(
    "person.n.01 country.n.02 measure.n.02 quantity.n.01 more.r.01 most.r.01".split() + [""]
)
_LONGEST_PARTICLE = 5  # Letters of a word like "doch" or "schon", which need bring nothing.
_IN_NAMES = frozenset("of and for the de on in & - 's von van der di del della".split())


class Brings(NamedTuple):
    """The nodes that a word must bring. A field that is None allows any."""

    need: Need = Need.FREE
    concepts: tuple[Filler, ...] | None = None
    constants: tuple[Filler, ...] | None = None
    boxes: tuple[Filler, ...] | None = None
    bearer: str | None = None  # The kind of thing that a name's concept is of.


@lru_cache(maxsize=1 << 10)
def listed_fits(brings: Brings, labels: Sequence[str]) -> np.ndarray:
    """A mask (listed slots, labels) of what fits. A kind that the inventory lacks is free."""
    fits = np.ones((len(Kind), 2, len(labels)), bool)
    for kind, fillers in zip(Kind, (brings.concepts, brings.constants, brings.boxes), strict=True):
        if fillers == _NO_OPERATOR:
            fits[kind] = [label not in OPERATORS for label in labels]
        elif fillers is not None and len(fillers) <= 2 and all(e[0] in labels for e in fillers):
            fits[kind] = np.arange(len(labels)) == NONE
            # The commoner label takes the first slot.
            for slot, filler in enumerate(sorted(fillers, key=lambda each: labels.index(each[0]))):
                fits[kind, slot] = [label in filler for label in labels]
    if brings.bearer:
        fits[Kind.CONCEPT] &= [not each or _bears(Label.of(each), brings.bearer) for each in labels]
    return fits.reshape(-1, len(labels))


def _bears(label: Label, kind: str) -> bool:
    return label.pos == "n" and kind_of(label.concept) == kind


class Words:
    """What each word must bring. `conceptless` are the words that the PMB gives no concept."""

    def __init__(self, syntax: Syntax, nesting: Nesting, conceptless: Collection[str]) -> None:
        self._syntax, self._nesting, self._conceptless = syntax, nesting, conceptless
        words = range(len(syntax.words))
        self._names = dict(_names(syntax))
        self._joiners = set(map(syntax.joiner, words))
        arguments = [each for frame in syntax.frames.values() for each in frame]
        self._arguments = {each.head for each in arguments if is_numbered(each)}
        self._untensed_times = {
            each.head
            for each in arguments
            if each.label == "ARGM-TMP" and syntax.finite_word(each.predicate) is None
        }
        self.brings = [self._terms(word)._replace(boxes=self._boxes(word)) for word in words]

    def _terms(self, word: int) -> Brings:
        syntax, token = self._syntax, self._syntax.tokens[word]
        if word in self._names:
            return Brings(Need.NAME, bearer=syntax.kinds.get(word))
        if any(relation == "ref" for _, relation in token.enhanced):
            return Brings(Need.NOTHING)  # A relative pronoun: its noun has the role.
        if syntax.report_of(word) and word in self._nesting.boxes:
            tense = (((TIME.text,),), ((NOW.text,),)) if token.tag == "AUX" else ((), ())
            return Brings(Need.OWN_CONCEPT, *tense)
        if token.tag in ("VERB", "AUX"):
            return self._with_pronouns(word, self._of_verb(word))
        if word in self._joiners:
            return Brings(Need.FREE, ((SOMETHING.text,),), ())
        if self._is_empty(word):
            return Brings(Need.FREE, (), ())
        if syntax.is_a(word, "expl", "fixed", "goeswith", "reparandum"):
            return Brings()
        if token.tag == "ADJ" and ATTRIBUTION in self._nesting.boxes.get(word, ()):
            return Brings(Need.OWN_CONCEPT, (CONTENTS,))
        need = Need.FREE if syntax.dependents(word, "fixed") else self._need(word)
        if need in (Need.NOUN, Need.TERM) and self._is_translated(word):
            return Brings(Need.NAME, (_BESIDE_A_TRANSLATION,))
        return Brings(need)

    def _is_translated(self, word: int) -> bool:
        """Whether a word of another language must bring a candidate.

        If a listed label would do, an untrained network would settle on one for all such words.
        """
        syntax, lower = self._syntax, self._syntax.words[word].lower()
        if syntax.is_english or syntax.tokens[word].tag not in ("NOUN", "ADJ", "ADV"):
            return False
        if not lower[0].isalpha() or any(values_at([lower], 0, syntax.language)):
            return False
        counted = syntax.dependents(word, "nummod") and not syntax.dependents(word, "case")
        return bool(counted) or lower not in self._conceptless

    def _with_pronouns(self, word: int, brings: Brings) -> Brings:
        """An Italian verb can also bring the subject that it drops, or a pronoun at its end."""
        syntax = self._syntax
        if syntax.has(word, HAS_CLITIC):
            return Brings(brings.need)
        if not syntax.has(word, DROPS_SUBJECT) or brings.concepts != ((TIME.text,),):
            return Brings(brings.need) if syntax.has(word, DROPS_SUBJECT) else brings
        # In the third person, the verb may be impersonal.
        subject = (*UNSAID_SUBJECTS, *[""] * syntax.has(word, "Person=3"))
        return Brings(brings.need, ((TIME.text,), subject))

    def _is_empty(self, word: int) -> bool:
        syntax, lemma = self._syntax, self._syntax.lemma(word)
        if syntax.tokens[word].tag == "PUNCT" or lemma in ("the", "not"):
            return not syntax.words[word][0].isalnum() or syntax.tokens[word].tag != "PUNCT"
        fused = "the" in syntax.lemmas[word]  # As in "zum" and "della".
        plain = syntax.is_a(word, "case") and (lemma in _PLAIN_PREPOSITIONS or fused)
        return plain or syntax.is_a(word, "mark", "compound:prt") or lemma in ("and", "but")

    def _need(self, word: int) -> Need:
        syntax, tag = self._syntax, self._syntax.tokens[word].tag
        if word in self._untensed_times and tag in NOMINAL:
            return Need.ANY_CONCEPT
        if tag in ("NOUN", "PROPN") and not syntax.is_measure(word):
            return Need.NOUN
        if tag == "ADV" and word not in self._arguments:
            plain = syntax.words[word].lower() in self._conceptless or syntax.has(word, "PronType")
            plain |= not syntax.is_english and len(syntax.words[word]) <= _LONGEST_PARTICLE
            return Need.FREE if plain or word in self._nesting.boxes else Need.TERM
        if syntax.has(word, "Reflex") or syntax.lemma(word) == "lot":
            return Need.FREE
        filling = word in self._arguments and tag in (*NOMINAL, "DET", "ADV")
        return Need.TERM if filling or tag in ("ADJ", "NUM", "PRON") else Need.FREE

    def _of_verb(self, word: int) -> Brings:
        syntax, lemma = self._syntax, self._syntax.lemma(word)
        if syntax.is_a(word, "case", "mark", "fixed") or is_have_to(syntax, word):
            return Brings()
        opens = syntax.dependents(word, "xcomp", "ccomp") and word not in syntax.frames
        helps = lemma in _AUXILIARY_VERBS and opens or "'s" in syntax.words[word + 1 : word + 2]
        is_main_verb = syntax.tokens[word].tag == "VERB" and lemma != "be" and not helps
        need, content = Need.OWN_CONCEPT if is_main_verb else Need.FREE, self._content(word)
        if syntax.has(word, "VerbForm=Fin", "Mood=Ind", "Tense=") or lemma in ("will", "shall"):
            return Brings(need, ((TIME.text,), *content), ((NOW.text,),))
        if syntax.has(word, "VerbForm=Fin") or not syntax.has(word, "VerbForm"):
            return Brings(need, (CONTENTS,) if content == (CONTENTS,) and not self._sbn else None)
        return Brings(need, content, ())

    @property
    def _sbn(self) -> bool:
        return self._nesting.report != ATTRIBUTION

    def _content(self, word: int) -> tuple[Filler, ...]:
        if ATTRIBUTION in self._nesting.boxes.get(word, ()):
            return (CONTENTS,)
        return ((*CONTENTS, ""),) if self._may_want(word) else ()

    def _may_want(self, word: int) -> bool:
        infinitives = filter(self._syntax.is_predicate, self._syntax.dependents(word, "xcomp"))
        return not self._sbn and any(True for _ in infinitives)

    def _boxes(self, word: int) -> tuple[Filler, ...] | None:
        syntax, token = self._syntax, self._syntax.tokens[word]
        if labels := self._nesting.boxes.get(word):
            return tuple((label,) for label in labels)
        if token.tag == "VERB":
            return ((ATTRIBUTION, ""),) if self._may_want(word) else _NO_OPERATOR
        if token.tag == "NOUN" and any(
            "that" in syntax.lemmas_of(each, "mark") for each in syntax.dependents(word, "acl")
        ):
            return None  # As in "the claim that it rained".
        plain = token.tag in ("NOUN", "PROPN", "NUM", "PUNCT") or syntax.has(word, "PronType=Prs")
        return _NO_OPERATOR if plain or syntax.lemma(word) in _PLAIN_WORDS else None

    def accepted(self, candidates: Sequence[Candidate]) -> np.ndarray:
        """A mask of the candidates that fit the tree. A verb must have the tree's lemma."""
        syntax = self._syntax
        verbs = [e for e in candidates if e.label.pos == "v" and syntax.is_english]
        spelled = {e.first for e in verbs if e.label.name == syntax.lemma(e.first)}
        other = {
            each
            for each in verbs
            if each.first in spelled
            and not each.label.name.replace("-", "_").startswith(syntax.lemma(each.first))
        }
        fitting = [each not in other and self._fits(each) for each in candidates]
        if not syntax.is_english:
            ranks = [
                self._rank(each) * fits for each, fits in zip(candidates, fitting, strict=True)
            ]
            best: dict[tuple[int, Kind], int] = defaultdict(int)
            for each, rank in zip(candidates, ranks, strict=True):
                best[each.first, each.label.kind] = max(best[each.first, each.label.kind], rank)
            fitting = [
                0 < rank == best[each.first, each.label.kind]
                for each, rank in zip(candidates, ranks, strict=True)
            ]
        return np.array(fitting, bool)

    def _rank(self, candidate: Candidate) -> int:
        """Of a word's translations, only the best attested count. Its own lemma beats a guess."""
        syntax, word, features = self._syntax, candidate.first, candidate.features
        tag, is_untranslated = syntax.tokens[word].tag, features[0].startswith("untranslated")
        if tag == "NOUN" and "name" in features:
            return 0  # Every German noun looks like a name.
        if candidate.label.kind != Kind.CONCEPT:  # An hour without "at" is no time of day.
            head = syntax.tokens[word].head
            counts = syntax.is_a(word, "nummod") and not syntax.dependents(head, "case")
            return 1 if counts and "reading clocks" in features else 2
        helps = syntax.is_a(word, "aux") and not syntax.report_of(word)
        if helps or word in self._names or (tag in ("PRON", "DET", "AUX") and is_guess(candidate)):
            return 0
        if f"wordnet {PARTICLE}" in features:
            return 4 if syntax.dependents(word, "compound:prt") else 1
        if "wordnet reporting" in features:
            return 4 if syntax.report_of(word) else 1
        return 2 if is_untranslated else 1 if is_guess(candidate) else 3

    def _fits(self, candidate: Candidate) -> bool:
        (first, last, label, features), syntax, names = candidate, self._syntax, self._names
        tag = syntax.tokens[first].tag
        if first in syntax.names:
            return last == names[first] and "name" in features
        if first in names and last < names[first]:
            return False
        if syntax.report_of(first) and first in self._nesting.boxes:
            return label.text == syntax.report_of(first)
        if label.kind == Kind.CONCEPT and last > first:
            return self._is_one_lemma(range(first, last + 1), label.pos)
        if label.kind == Kind.CONCEPT:
            modifies = tag == "VERB" and syntax.is_a(first, "amod") and first not in syntax.frames
            return label.pos in _PARTS_OF_SPEECH.get(tag, "") + "a" * modifies
        if "name" not in features:
            return tag not in ("VERB", "AUX")
        if first not in names:
            return first == last and tag in ("NOUN", "PROPN", "NUM", "SYM", "X")
        # A name may go on, as in "Bank of England" or "Apollo 11".
        rest, words = range(names[first] + 1, last + 1), syntax.words
        within = all(any(first <= above <= names[first] for above in syntax.paths[w]) for w in rest)
        proper = all(
            syntax.tokens[w].tag in ("PROPN", "NUM") or words[w] in _IN_NAMES for w in rest
        )
        is_plain = not any(syntax.is_a(w, "conj", "appos") for w in rest)
        return within and proper and is_plain and words[last] not in _IN_NAMES

    def _is_one_lemma(self, words: range, pos: str) -> bool:
        """The words hang together, and none but the first has something of its own to bring."""
        syntax = self._syntax
        for word in words[1:]:
            personal = syntax.tokens[word].tag == "PRON" and not syntax.is_a(word, "nmod:poss")
            if personal or word in self._nesting.boxes or syntax.has(word, "VerbForm=Fin"):
                return False
        if pos == "v" or syntax.tokens[words[0]].tag == "VERB" and words[0] in syntax.frames:
            return pos == "v" and syntax.tokens[words[0]].tag in ("VERB", "AUX")
        return sum(syntax.tokens[word].head not in words for word in words) == 1


def _names(syntax: Syntax) -> Iterator[tuple[int, int]]:
    """The first and last word of each name: a table's, and then those that only the tree shows."""
    yield from syntax.names.items()
    for first, last in _proper_nouns(syntax):
        if all(last < start or end < first for start, end in syntax.names.items()):
            yield first, last


def _proper_nouns(syntax: Syntax) -> Iterator[tuple[int, int]]:
    """What stands before "Chuck Robbins" is no part of that name."""
    words, covered = syntax.words, len(syntax.words)
    for head in reversed(range(len(words))):
        token = syntax.tokens[head]
        if token.tag != "PROPN" or syntax.is_a(head, "flat", "goeswith") or head >= covered:
            continue
        first = last = head
        while last + 1 < len(words) and head in syntax.paths[last + 1]:
            if not syntax.is_a(last + 1, "flat", "goeswith"):
                break
            last += 1
        while last == head and first and head in syntax.paths[first - 1]:
            before = syntax.tokens[first - 1]
            proper = (
                before.tag == "PROPN" or before.lemma[:1].isupper() or words[first - 1].istitle()
            )
            if not proper or not syntax.is_a(first - 1, "compound", "amod", "flat"):
                break
            first -= 1
        covered = first
        yield first, last

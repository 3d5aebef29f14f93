"""The words of a text with their dependency tree, and what tables and logic may ask of them.

No package above this one reads characters or steps from a word to the next. Where a language has no
list for a class, none of its words is in that class, and so no reading rests on it.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple

from fairseq_drs.text.characters import plain
from fairseq_drs.text.languages import likeliest_language
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import entry_words, last_words, members

AMOUNTS = (Is.SOME, Is.FEW, Is.MOST, Is.MANY)
_LONGEST_ENTRY = 4  # In words, as in "at least a few".
_MOST_AROUND = 100  # Words of a sentence that are shown on each side of one.
_PLACE, _SUBTYPE = attrgetter("place"), attrgetter("subtype")
_CLIPPED = {
    "n't": "not",
    "'ll": "will",
    "'ve": "have",
    "wo": "will",
    "ca": "can",
    "ai": "is",
    "sha": "shall",
}
_QUOTED_QUESTION = re.compile(r'["“„«][^"“”„«»]*\?[!?]*["”“»]')
_ADDRESS = re.compile(r"\w@\w[\w-]*\.\w|https?://|www\.\w")
_LONGEST_ADDRESS = 100  # Characters that are read on each side of a word.
_ENDS_ASKING = re.compile(r"\?[!?)\]\s]*$")


class Word(NamedTuple):
    """A word or a mark of a parsed text, as in Universal Dependencies.

    Attributes:
        text: As it is written.
        start: Where it starts in the text.
        end: Where it ends.
        lemma: Such as ``"sell"`` for "sold".
        tag: Its universal part of speech, such as ``"VERB"``.
        head: The index of the word that it depends on, or None for the root of a sentence.
        relation: Its relation to the head, such as ``"nsubj"``, or ``"nsubj:pass"`` with a subtype.
    """

    text: str
    start: int
    end: int
    lemma: str
    tag: str
    head: int | None
    relation: str


class Cue(NamedTuple):
    """An entry of a word class where it stands, such as the "at most" of "at most three"."""

    kind: Is
    words: Sequence[Token]

    @property
    def span(self) -> Span:
        return self.words[0].span[0], self.words[-1].span[1]


@dataclass(frozen=True)
class Text:
    """A text with its language and its tree. `parsed` is None if its parser gave no tree."""

    string: str
    given_language: str | None = None
    parsed: tuple[Word, ...] | None = field(default=(), repr=False)
    # Parses a text in a language with a shipped model. `fairseq_drs.parser` sets it.
    borrow: ClassVar[Callable[[str, str], tuple[Word, ...]]]

    def __reduce__(self) -> tuple[type[Text], tuple[object, ...]]:
        """A pickle leaves out all that is cached."""
        return Text, (self.string, self.given_language, self.parsed)

    @cached_property
    def language(self) -> str:
        return self.given_language or likeliest_language([self.string], "en")

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """Without a tree of its own, a text borrows that of the shipped model when first asked."""
        if self.parsed is None and self.string.strip():
            return Text.borrow(self.string, self.language)
        return self.parsed or ()

    @cached_property
    def tokens(self) -> list[Token]:
        """Its words, linked to their heads and their dependents."""
        tokens = [Token(self, word, place) for place, word in enumerate(self.words)]
        for token, word in zip(tokens, self.words, strict=True):
            if word.head is not None:
                token.head = tokens[word.head]
                token.head.children.append(token)
        for number, root in enumerate(token for token in tokens if not token.head):
            for token in (below := [root]):
                token.sentence = number
                below += token.children
        return tokens

    @cached_property
    def sentences(self) -> list[list[Token]]:
        return [root.subtree() for root in self.tokens if not root.head]

    @cached_property
    def analyses(self) -> dict[type, Any]:
        """What the modules of syntax have worked out about it, each under its own class."""
        return {}

    @cached_property
    def _starts(self) -> list[int]:
        return [word.start for word in self.words]

    def word_at(self, offset: int) -> Token:
        """The last word that starts at or before an offset. Without words, an empty one."""
        place = bisect_right(self._starts, offset)
        return self.tokens[place and place - 1] if self.words else self.nothing

    @cached_property
    def nothing(self) -> Token:
        """An empty word, which stands in where there is none. It is in no class."""
        return Token(self, Word("", 0, 0, "", "", None, ""), 0)

    def words_in(self, start: int, end: int) -> Sequence[Token]:
        """The words that start between these offsets."""
        return self.tokens[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def head_of(self, span: Span) -> Token:
        """The word of a span that stands highest in the tree."""
        if not (head := self._heads.get(span)):
            words = self.words_in(*span) or [self.word_at(span[0])]
            head = self._heads[span] = min(words, key=lambda word: len(word.path()))
        return head

    @cached_property
    def _heads(self) -> dict[Span, Token]:
        return {word.span: word for word in self.tokens if word.span[0] < word.span[1]}

    @cached_property
    def questions(self) -> list[Span]:
        """The spans of the sentences and quotations that are questions."""
        if "?" not in self.string:
            return []
        spans = []
        sentences = [(words[0].span[0], words[-1].span[1]) for words in self.sentences]
        for start, end in sentences or [(0, len(self.string))]:
            quoted = [found.span() for found in _QUOTED_QUESTION.finditer(self.string, start, end)]
            spans += [(start, end)] if _ENDS_ASKING.search(self.string, start, end) else quoted
        return spans

    def cues(self, *kinds: Is) -> Iterator[Cue]:
        """Each entry of these classes in the text."""
        return filter(None, (word.ending(*kinds) for word in self.tokens))

    @cached_property
    def amounts(self) -> dict[Token, Cue]:
        """For each noun that has them, its words for an amount, as in "a few dogs"."""
        return {
            word.head: cue
            for cue in self.cues(*AMOUNTS)
            for word in cue.words
            if word.head and word.head.place > cue.words[-1].place and not word.is_argument
        }

    def lists(self, kind: Is) -> bool:
        """Whether its language has a list for that class."""
        return bool(members(self.language, kind))

    def joined(
        self, spans: Iterable[Span], bridges: Callable[[Sequence[Token]], bool]
    ) -> list[Span]:
        """Sorts the spans, and joins two of one sentence if `bridges` accepts the words between."""
        found: list[Span] = []
        for start, end in sorted(spans):
            near = found and self.word_at(found[-1][0]).sentence == self.word_at(start).sentence
            if near and bridges(self.words_in(found[-1][1], start)):
                found[-1] = found[-1][0], max(found[-1][1], end)
            else:
                found.append((start, end))
        return found

    def sentence_around(self, span: Span) -> str:
        """The sentence of these words. Of a very long one, only the part near them."""
        word = self.word_at(span[0])
        words = self.sentences[word.sentence] if self.words else [word]
        here = word.place - words[0].place
        near = words[max(here - _MOST_AROUND, 0) : here + _MOST_AROUND]
        start = max(min(near[0].span[0], span[0]), span[0] - 20 * _MOST_AROUND)
        return self.string[start : min(max(near[-1].span[1], span[1]), span[1] + 20 * _MOST_AROUND)]

    def shown(self, span: Span) -> str:
        return self.string[slice(*span)]


class Token:
    """A word in its tree. `form` is in lower case and plain spelling, with "not" for "n't".

    `relation` is without its `subtype`, which is empty where the model has learned none.
    """

    __slots__ = "children form head lemma place relation sentence span subtype tag text".split()

    def __init__(self, text: Text, word: Word, place: int) -> None:
        form = (word.text if word.text.isascii() else plain(word.text).text).lower()
        self.form = _CLIPPED.get(form, form) if word.tag in ("AUX", "PART", "ADV") else form
        self.text, self.span, self.place, self.sentence = text, (word.start, word.end), place, 0
        self.lemma, self.tag = word.lemma, word.tag
        self.relation, _, self.subtype = word.relation.partition(":")
        self.head: Token | None = None
        self.children: list[Token] = []

    def __repr__(self) -> str:
        return f"<{self.form} {self.relation}>"

    # Its place in the tree

    def dependents(self, *relations: str) -> list[Token]:
        found = []
        for child in self.children:  # Most words have so few that a comprehension is slower.
            if child.relation in relations:
                found.append(child)
        return found

    def has(self, kind: Is, *relations: str) -> bool:
        """Whether a dependent with one of these relations is in a class."""
        for child in self.children:
            if child.relation in relations and child.is_a(kind):
                return True
        return False

    def path(self) -> list[Token]:
        """This word and each one above it, up to the root."""
        path = [self]
        while head := path[-1].head:
            path.append(head)
        return path

    def subtree(self, keeps: Callable[[Token], bool] = bool) -> list[Token]:
        """This word and all below it, in order, without the branches that `keeps` refuses."""
        found = [self]
        for word in found:
            if word.children:
                found += filter(keeps, word.children)
        return sorted(found, key=_PLACE) if self.children else found

    def top(self, *relations: str) -> Token:
        """The word that is reached by going up for as long as the relation is one of these."""
        word = self
        while word.head and word.relation in relations:
            word = word.head
        return word

    @property
    def predicate(self) -> Token:
        """The head of its clause, for a copula or an auxiliary. Any other word is its own."""
        return self.top("cop", "aux")

    @property
    def is_argument(self) -> bool:
        return self.relation in ("nsubj", "obj", "iobj")

    @property
    def preposition(self) -> Token | None:
        """The preposition of its phrase or clause. A conjunct may share the first one's."""
        word = self.predicate.top("flat", "compound", "nummod", "fixed", "appos")
        word = word.head or word if word.relation == "cc" else word
        for phrase in (word, word.top("conj")):
            marks = [
                mark for mark in phrase.dependents("case", "mark") if mark.is_a(Is.PREPOSITION)
            ]
            # That of a subject or an object is a bound, as in "Under 50 people came".
            if marks and not phrase.is_argument:
                return marks[0] if marks[-1].ending(Is.MORE_THAN, Is.ABOUT) else marks[-1]
        return None

    @property
    def subject(self) -> Token | None:
        """The subject of its clause, which a conjunct or a relative clause may share."""
        word = self.predicate
        while not (subjects := word.dependents("nsubj")) and word.relation == "conj" and word.head:
            word = word.head
        if word.relation == "acl" and all(subject.is_a(Is.RELATIVE) for subject in subjects):
            return word.head
        return subjects[0] if subjects else None

    # Its classes

    def is_a(self, *kinds: Is) -> bool:
        return self.form in members(self.text.language, *kinds)

    def ending(self, *kinds: Is) -> Cue | None:
        """The longest entry of these classes that ends in this word, as "at most" does."""
        if self.form not in last_words(self.text.language, kinds):
            return None
        words = self.text.tokens[max(self.place - _LONGEST_ENTRY + 1, 0) : self.place + 1]
        for first in range(len(words)):
            entry = "_".join([word.form for word in words[first:]])
            for kind in kinds:
                if entry in members(self.text.language, kind):
                    return Cue(kind, words[first:])
        return None

    def within(self, *kinds: Is) -> Cue | None:
        """An entry of these classes that holds this word, at any place in the entry."""
        if self.form not in entry_words(self.text.language, kinds):
            return None
        later = self.text.tokens[self.place : self.place + _LONGEST_ENTRY]
        cues = filter(None, (word.ending(*kinds) for word in reversed(later)))
        return next((cue for cue in cues if self in cue.words), None)

    @property
    def is_mark(self) -> bool:
        return not (self.form.isalnum() or any(map(str.isalnum, self.form)))

    @property
    def is_function_word(self) -> bool:
        return self.is_a(Is.FUNCTION_WORD)

    @property
    def is_capitalised(self) -> bool:
        return not self.text.shown(self.span)[:1].islower()

    @property
    def is_in_address(self) -> bool:
        """Whether it is an e-mail or web address, or a part of one."""
        start, string = self.span[0], self.text.string
        before = re.split(r"[\s<(\[]", string[max(start - _LONGEST_ADDRESS, 0) : start])[-1]
        after = re.split(r"[\s<(\[]", string[start : start + _LONGEST_ADDRESS])[0]
        return bool(_ADDRESS.search(before + after))

    @property
    def is_verbal(self) -> bool:
        return self.tag in ("VERB", "AUX")

    @property
    def is_number(self) -> bool:
        return self.form[:1].isdecimal() or self.is_a(Is.NUMBER)

    @property
    def may_reverse(self) -> bool:
        """Whether losing this word could reverse its sentence. Without a list, any word could."""
        return self.is_a(Is.REVERSING) or not self.text.lists(Is.REVERSING)

    # What its dependents say of a verb

    @property
    def is_progressive(self) -> bool:
        endings = tuple(members(self.text.language, Is.PROGRESSIVE_ENDING))
        return self.form.endswith(endings) and not (self.is_verbal and self.form == self.lemma)

    @property
    def is_passive(self) -> bool:
        is_marked = "pass" in map(_SUBTYPE, self.children)
        return (is_marked or self.has(Is.PASSIVE, "aux")) and not self.is_progressive

    @property
    def is_infinitive(self) -> bool:
        """As "leave" is in "to leave", and both "be" and "right" in "to be right"."""
        return self.predicate.has(Is.INFINITIVE, "mark")

    @property
    def is_questioned(self) -> bool:
        questions = self.text.questions
        place = bisect_right(questions, (self.span[0] + 1,))
        return place > 0 and self.span[0] < questions[place - 1][1]

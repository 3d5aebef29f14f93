"""A text as words, each with all that tables and logic may know of its form.

Nothing after this package reads characters, but to cut a phrase for display. Where a language has
no list for a class, none of its words is in that class, and so no reading rests on it.
"""

from __future__ import annotations

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fairseq_drs.text.boundaries import sentence_places
from fairseq_drs.text.function_words import FUNCTION_WORDS
from fairseq_drs.text.languages import likeliest_language
from fairseq_drs.text.sentences import Limit, Sentence, tokenize
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_lists import WordClass as Is
from fairseq_drs.text.word_lists import lists_of

BOUNDS = (Is.AT_MOST, Is.AT_LEAST, Is.LESS_THAN, Is.MORE_THAN, Is.EXACTLY, Is.ABOUT)
AMOUNTS = (Is.SOME, Is.FEW, Is.MOST, Is.MANY)
_LONGEST_ENTRY = 4  # In words, as in "at least a few".
_MOST_AROUND = 100  # Words of a sentence that are shown on each side of one.
_BEFORE_NOT = {"won": "will", "can": "can", "ain": "is", "shan": "shall"}  # Others lose their n.
_QUOTED_QUESTION = re.compile(r'["“„«][^"“”„«»]*\?[!?]*["”“»]')
_ENDS_ASKING = re.compile(r"\?[!?)\]\s]*$")


class Cue(NamedTuple):
    """An entry of a list where it stands, such as the "at most" of "at most three"."""

    kind: Is
    first: Word
    span: Span


@dataclass(frozen=True)
class Text:
    """A text with its language. Its words are found when asked for, or from a parser's `tokens`."""

    string: str
    given_language: str | None = None
    tokens: Sequence[str] | None = field(default=None, compare=False, repr=False)

    @cached_property
    def language(self) -> str:
        return self.given_language or likeliest_language([self.string], "en")

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """All its words and marks."""
        if not self.string:
            return ()
        tokens = (
            self.tokens or tokenize(self.string, self.language, Limit(*[sys.maxsize] * 3)).words
        )
        whole = Sentence(self.string, tokens, language=self.language)
        spans, forms = whole.spans, [token.lower() for token in tokens]
        for place, form in enumerate(forms):
            if form == "'t" and place and self.language == "en":
                verb = forms[place - 1]
                forms[place - 1 : place + 1] = _BEFORE_NOT.get(verb, verb.removesuffix("n")), "not"
            elif form == "s" and place and forms[place - 1] == "'":  # As in "Tom 's".
                forms[place] = "'s"
        sentences = sentence_places(tokens, whole.spaced, self.language, whole.openings(spans))
        return tuple(
            Word(forms[place], spans[place], number, place, self)
            for number, places in enumerate(sentences)
            for place in places
        )

    @cached_property
    def _starts(self) -> list[int]:
        return [word.span[0] for word in self.words]

    def word_at(self, offset: int) -> Word:
        """The last that starts at or before it. A text without words gives an empty one."""
        place = max(bisect_right(self._starts, offset) - 1, 0)
        return self.words[place] if self.words else Word("", (0, 0), 0, 0, self)

    def words_in(self, start: int, end: int) -> Sequence[Word]:
        """The words that start between these offsets."""
        return self.words[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    @cached_property
    def sentences(self) -> list[list[Word]]:
        found: dict[int, list[Word]] = {}
        for word in self.words:
            found.setdefault(word.sentence, []).append(word)
        return list(found.values())

    @cached_property
    def questions(self) -> list[Span]:
        """Sentences and quotations that ask. The PMB marks only the words that do, like "who"."""
        spans = []
        for words in self.sentences if "?" in self.string else ():
            start, end = words[0].span[0], words[-1].span[1]
            if _ENDS_ASKING.search(self.string, start, end):
                spans.append((start, end))
            else:
                spans += [
                    each.span() for each in _QUOTED_QUESTION.finditer(self.string, start, end)
                ]
        return spans

    def cues(self, *kinds: Is) -> Iterator[Cue]:
        """Each entry of these classes in the text."""
        return filter(None, (word.ending(*kinds) for word in self.words))

    def lists(self, kind: Is) -> bool:
        """Whether its language has that class."""
        return kind in lists_of(self.language)

    def sentence_around(self, span: Span) -> str:
        """Of a very long one, only the words near these."""
        word = self.word_at(span[0])
        near = self.words[max(word.place - _MOST_AROUND, 0) : word.place + _MOST_AROUND]
        own = [each.span for each in near if each.sentence == word.sentence] or [span]
        start = max(min(own[0][0], span[0]), span[0] - 20 * _MOST_AROUND)
        return self.string[start : min(max(own[-1][1], span[1]), span[1] + 20 * _MOST_AROUND)]

    def shown(self, span: Span) -> str:
        return self.string[slice(*span)]


@dataclass(frozen=True, slots=True)
class Word:
    """`form` is in lower case and plain spelling, and "isn't" is "is" and "not"."""

    form: str
    span: Span
    sentence: int
    place: int
    text: Text = field(compare=False, repr=False)

    def _neighbour(self, step: int) -> Word:
        """Past either end of the sentence there are only empty words."""
        words, place = self.text.words, self.place + step
        if 0 <= place < len(words) and words[place].sentence == self.sentence:
            return words[place]
        return Word("", self.span, self.sentence, place, self.text)

    @property
    def before(self) -> Word:
        return self._neighbour(-1)

    @property
    def after(self) -> Word:
        return self._neighbour(1)

    def is_a(self, *kinds: Is) -> bool:
        lists = lists_of(self.text.language)
        return any((self.form,) in lists.get(kind, ()) for kind in kinds)

    def ending(self, *kinds: Is) -> Cue | None:
        """The longest entry of these classes that ends with this word."""
        lists, found, first, phrase = lists_of(self.text.language), None, self, tuple[str, ...]()
        while first.form and len(phrase) < _LONGEST_ENTRY:
            phrase = (first.form, *phrase)
            for kind in kinds:
                if phrase in lists.get(kind, ()):
                    found = Cue(kind, first, (first.span[0], self.span[1]))
            first = first.before
        return found

    def _ends_in(self, kind: Is) -> bool:
        return any(self.form.endswith(each) for each in lists_of(self.text.language).get(kind, ()))

    # What the word is

    @property
    def is_mark(self) -> bool:
        return not any(map(str.isalnum, self.form))

    @property
    def is_function_word(self) -> bool:
        return self.form in FUNCTION_WORDS[self.text.language]

    @property
    def is_capitalised(self) -> bool:
        return not self.text.shown(self.span)[:1].islower()

    @property
    def looks_plural(self) -> bool:
        return self._ends_in(Is.PLURAL_ENDING)

    @property
    def may_reverse(self) -> bool:
        """Whether losing it could turn its sentence round. Without a list, any word could."""
        return self.is_a(Is.REVERSING) or not self.text.lists(Is.REVERSING)

    @property
    def is_number(self) -> bool:
        return self.form[:1].isdecimal() or self.is_a(Is.NUMBER)

    @property
    def is_before_a_number(self) -> bool:
        return self.after.is_number or self.after.form in tuple("$£€")

    @property
    def is_owner(self) -> bool:
        """Whether it stands as "Tom" does in "Tom's car" or "Tom 's car"."""
        return (self.after.after if self.after.form == "'" else self.after).is_a(Is.OWNING)

    @property
    def is_stranded_particle(self) -> bool:
        """Whether it is a particle with no noun after it, as in "looks up."."""
        return self.is_a(Is.PARTICLE) and (
            self.after.form in (*".,;!?", "") or self.after.is_a(Is.AND)
        )

    # What a verb's neighbours say of its aspect, voice and mood

    @property
    def is_progressive(self) -> bool:
        return self._ends_in(Is.PROGRESSIVE_ENDING)

    @property
    def is_past_progressive(self) -> bool:
        """As in "was not slowly building"."""
        word = self.before
        word = word.before if word.is_a(Is.STILL) or word._ends_in(Is.ADVERB_ENDING) else word
        return self.is_progressive and word._before_any_not.is_a(Is.PAST_BE)

    @property
    def is_passive(self) -> bool:
        return not self.is_progressive and self.before._before_any_not.is_a(Is.BE)

    @property
    def _before_any_not(self) -> Word:
        return self.before if self.is_a(Is.NOT) else self

    @property
    def is_existential(self) -> bool:
        """Whether it is the verb of "there is"."""
        opener = self.before.before
        return self.before.is_a(Is.THERE) and (opener.is_mark or opener.is_a(Is.SUBORDINATOR))

    @property
    def is_questioned(self) -> bool:
        questions = self.text.questions
        place = bisect_right(questions, (self.span[0] + 1,))
        return place > 0 and self.span[0] < questions[place - 1][1]

    # What stands before a noun, a number or an adjective

    @property
    def bound(self) -> Cue | None:
        """The words that limit this number, as in "at most $3"."""
        word = self.before
        return (word.before if word.form in tuple("$£€") else word).ending(*BOUNDS)

    @property
    def amount(self) -> Cue | None:
        """The words for an amount before this noun, as in "a few dogs"."""
        return self.before.ending(*AMOUNTS)

    @property
    def is_relative_predicate(self) -> bool:
        """Whether it stands as "small" does in "a dog that is (old and) small"."""
        verb = self.before.before.before if self.before.is_a(Is.AND) else self.before
        return verb.is_a(Is.FINITE_BE) and verb.before.is_a(Is.RELATIVE)

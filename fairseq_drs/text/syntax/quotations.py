"""The quotations of a text, each with the verb that says who speaks."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fairseq_drs.text.syntax.clauses import is_clause
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Text, Token

MARKS = "\"“”„«»`'‘’"  # noqa: RUF001
_DOUBLE, _SINGLE = ('"', "``", "''", "<<", ">>"), ("'", "`")
_OPENING, _PAUSES = "„‚`", tuple(",.:!?")  # noqa: RUF001


class Quotation(NamedTuple):
    """`first` and `last` are the places of its marks, and `cue` is its verb of saying.

    It is `set_off` by a comma or the like, which a title or a borrowed phrase is not.
    """

    first: int
    last: int
    set_off: bool
    cue: Token | None = None


class Quotations:
    """The outermost quotations of a text. `reports` tells the words that name a speaker."""

    def __init__(self, text: Text, reports: Callable[[Token], bool]) -> None:
        self._text, self._reports = text, reports
        self.all: list[Quotation] = []
        self._phrases: list[Quotation] = []  # Those without a clause, such as a title.
        for each in _marked(text):
            has_clause = any(map(is_clause, text.tokens[each.first : each.last + 1]))
            (self.all if has_clause else self._phrases).append(each)
        self._firsts = [each.first for each in self.all]
        for number, quotation in enumerate(self.all):
            self.all[number] = quotation._replace(cue=self._cue(quotation))

    def around(self, word: Token) -> Quotation | None:
        number = bisect_right(self._firsts, word.place) - 1
        return self.all[number] if number >= 0 and word.place <= self.all[number].last else None

    def fragments(self) -> Iterator[Quotation]:
        """The quotations without a clause that a tag touches, as in '"No," Tom said.'"""
        tokens, cues = self._text.tokens, {each.cue for each in self.all}
        for each in (phrase for phrase in self._phrases if phrase.set_off):
            first, last = tokens[each.first], tokens[each.last]
            before = [
                word for word in tokens[max(each.first - 2, 0) : each.first] if not word.is_mark
            ]
            after = [word for word in tokens[each.last + 1 : each.last + 3] if not word.is_mark]
            pauses = (
                tokens[last.place - 1].form in _PAUSES or tokens[first.place - 1].form in _PAUSES
            )
            for word in (*before, *after[:1]) if pauses else ():
                # The tag after a quotation can start with its subject.
                subject = word.top("det", "compound", "flat", "amod")
                verb = subject.head if subject.relation == "nsubj" and subject.head else word
                is_relative = word.is_a(Is.RELATIVE) or verb.relation == "acl"
                if verb.tag == "VERB" and not is_relative and (self._reports(verb) or verb in cues):
                    yield each._replace(cue=verb)
                    break

    def is_closed(self, quotation: Quotation) -> bool:
        return _is_mark(self._text.tokens[quotation.last])

    def _cue(self, quotation: Quotation) -> Token | None:
        tokens, sentences = self._text.tokens, self._text.sentences
        first, last = tokens[quotation.first], tokens[quotation.last]
        near = [*sentences[first.sentence], *sentences[last.sentence] * (last is not first)]
        # A tag can also start a sentence of its own, as in '"Stop!" Tom said.'
        following = tokens[quotation.last + 1 : quotation.last + 2]
        near += [w for word in following for w in sentences[word.sentence] if self._is_tag(w, last)]
        outside = [word for word in near if not self.around(word)]
        cues = [word for word in outside if self._reports(word)]
        inside = tokens[quotation.first + 1 : quotation.last]
        above = [
            word for part in inside if part.head and part.head in outside for word in part.path()
        ]
        if governing := [word for word in above if word in cues]:
            return governing[0]
        if quotation.set_off:  # Any verb can be a tag, as in '"No," snapped Rolf.'
            cues = cues or [word for word in outside if self._is_tag(word, last)]
        if cues:
            return min(cues, key=lambda w: max(first.place - w.place, w.place - last.place))
        return self._continued(first) if first is sentences[first.sentence][0] else None

    def _is_tag(self, word: Token, closing: Token) -> bool:
        """Whether a verb and its subject are all that follows a closing mark."""
        words = word.subtree(lambda part: part.relation == "nsubj" or part.head is not word)
        follows = min(part.place for part in words if not self.around(part) or part is word)
        is_next = follows - closing.place in (1, 2) and not self.around(word) and word.tag == "VERB"
        is_intransitive = not word.dependents("ccomp", "xcomp") or any(
            map(self.around, word.children)
        )
        asks = self._text.tokens[closing.place - 1].form != "."
        return is_next and is_intransitive and asks and bool(word.dependents("nsubj", "obj"))

    def _continued(self, opening: Token) -> Token | None:
        """Without a tag, the last speaker goes on. In a dialogue a paragraph is another's turn."""
        if not opening.sentence:
            return None
        before = self._text.sentences[opening.sentence - 1]
        quoted = self.around(before[-1]) or self.around(before[0])
        is_open = bool(quoted and not self.is_closed(quoted))
        if quoted and _starts_paragraph(opening) and not is_open:
            return None
        if quoted and quoted.cue:
            return quoted.cue
        cues = (word for word in before if not self.around(word) and self._reports(word))
        return min(cues, key=lambda word: len(word.path()), default=None)


def _is_mark(word: Token) -> bool:
    # The tokeniser leaves a single mark on the first word of a sentence.
    is_joined = word.form[:1] == "'" and word.text.shown(word.span)[1:2].isupper()
    return word.form in _DOUBLE or word.form in _SINGLE or is_joined


def _starts_paragraph(word: Token) -> bool:
    before = word.text.tokens[word.place - 1].span[1] if word.place else 0
    return "\n" in word.text.string[before : word.span[0]]


def _marked(text: Text) -> Iterator[Quotation]:
    """A quotation of several paragraphs opens in each, and closes only in the last."""
    tokens, opening = text.tokens, None
    for word in filter(_is_mark, tokens):
        # A single mark that is never closed may have been an apostrophe.
        if _opens(word) and (not opening or word.form in _DOUBLE or _are_alike(word, opening)):
            if opening and _are_alike(word, opening) and _starts_paragraph(word):
                yield Quotation(opening.place, word.place - 1, True)
            opening = word
        elif opening and _are_alike(word, opening) and not _is_apostrophe(word, opening):
            around = (opening.place - 1, word.place - 1, word.place + 1)
            before, final, after = ("".join(w.form for w in tokens[n : n + 1]) for n in around)
            set_off = before in (",", ":") or final in _PAUSES or after == ","
            yield Quotation(opening.place, word.place, set_off)
            opening = None
    if opening and opening.form in _DOUBLE:  # What is never closed reaches to its sentence's end.
        yield Quotation(opening.place, text.sentences[opening.sentence][-1].place, False)


def _are_alike(one: Token, other: Token) -> bool:
    return (one.form in _DOUBLE) == (other.form in _DOUBLE)


def _opens(mark: Token) -> bool:
    """Whether a mark follows a space and touches a word. Some marks can only open."""
    string, (start, end) = mark.text.string, mark.span
    before, after = string[max(start - 1, 0) : start], string[end : end + 1]
    touches = bool(after.strip()) or not mark.is_mark
    return string[start] in _OPENING or (touches and (not before.strip() or before in "([-—:"))


def _is_apostrophe(mark: Token, opening: Token) -> bool:
    """Whether a single mark may be that of "the boys' game". After a pause it is not."""
    before = mark.text.tokens[mark.place - 1].form
    is_possessive = before.endswith("s") or mark.sentence != opening.sentence
    return mark.form in _SINGLE and before not in _PAUSES and is_possessive

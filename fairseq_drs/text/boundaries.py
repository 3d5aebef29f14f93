"""Where one sentence ends and the next begins."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from fairseq_drs.text.english import is_speech_verb
from fairseq_drs.text.word_classes import FUNCTION_WORDS

_MARK = re.compile(r"[?!]|\.+")
_NOTE = re.compile(r"\[ ([-\d,. ]+|[a-z] |note \d+ |(\w+ )+needed )\]")
_CLOSERS = frozenset("\"')]}")
_OPENERS = frozenset("\"'([")
# These point ahead, so no sentence ends with one.
_LEADING = frozenset(
    """mr. mrs. ms. dr. prof. e.g. i.e. vs. v. cf. z.b. d.h. bzw. vgl. sig. dott. dhr. mevr.
    bijv.""".split()
)
_NAMES_WITH_A_MARK = frozenset("Yahoo Jeopardy Joomla Yum Wham E".split())
_LONGEST_SPEAKER = 4


def sentence_places(
    words: Sequence[str], spaced: Sequence[bool], language: str, openings: Collection[int] = ()
) -> Iterator[range]:
    """The word indices of each sentence. Each of the `openings` starts one."""
    start, end = 0, None  # `end` is the word with which the sentence may have ended.
    resume = 0
    for place, word in enumerate(words):
        if place in openings and place > start:
            yield range(start, place)
            start, end = place, None
        if note := _note_length(words, place):
            resume = place + note
        if place < resume:
            continue
        if end is not None and (spaced[place] or (words[place - 1] == "." and word.istitle())):
            if _starts_sentence(words, end, place, language):
                yield range(start, place)
                start = place
            end = None
        if word.endswith((".", "?", "!")) and not _is_label(words, start, place):
            end = place
        elif word not in _CLOSERS:
            end = None
    if start < len(words):
        yield range(start, len(words))


def _note_length(words: Sequence[str], place: int) -> int:
    """How many words a mark like ``[17]`` has here. It belongs to the sentence before it."""
    found = words[place] == "[" and _NOTE.match(" ".join(words[place : place + 9]))
    return len(found[0].split()) if found else 0


def _is_label(words: Sequence[str], start: int, place: int) -> bool:
    """Whether all before this mark is just the number of a list's item, or other marks."""
    if place - start > 3:
        return False
    letters = [word for word in words[start : place + 1] if word[0].isalnum()]
    return not letters or (len(letters) == 1 and bool(re.fullmatch(r"\d\d?\.?", letters[0])))


def _starts_sentence(words: Sequence[str], end: int, place: int, language: str) -> bool:
    mark = words[end]
    first = next((word for word in words[place : place + 3] if word not in _OPENERS), "")
    if not first or first[0].islower() or first in (",", ";", ":", ".", "?", "!"):
        return False
    usual_start = first.istitle() and first.lower() in FUNCTION_WORDS[language]
    if not _MARK.fullmatch(mark) or [*words[max(end - 2, 0) : end]] == ["et", "al"]:
        # An abbreviation, after which a name may go on.
        return usual_start and mark.lower() not in _LEADING
    if mark == "!" and words[end - 1] in _NAMES_WITH_A_MARK and place == end + 1:
        return usual_start
    if mark in "?!" and words[place - 1] in "\"'" and language == "en":
        return not _names_the_speaker(words[place : place + _LONGEST_SPEAKER + 3])
    return True


def _names_the_speaker(words: Sequence[str]) -> bool:
    """Whether words after a quotation are like ``Anna asked.``, not ``Anna asked for tea.``"""
    if words[0] != "I" and words[0].lower() in FUNCTION_WORDS["en"]:
        return False  # Only a new sentence gives such a word a capital.
    name = sum(1 for _ in takewhile(lambda word: word[0].isupper(), words[:_LONGEST_SPEAKER]))
    verb, after, further = (*words[name : name + 3], "", "", "")[:3]
    reports = after in ("that", "for", "about", ":", '"') or (after, further) == (",", '"')
    return name > 0 and is_speech_verb(verb) and not reports

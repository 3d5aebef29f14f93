"""The stretches of a text that somebody says, in quotation marks or reported."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.syntax.links import Tie, citing_words
from fairseq_drs.text.syntax.quotations import MARKS, Quotation
from fairseq_drs.text.syntax.signatures import FINITE, is_message, is_saying
from fairseq_drs.text.syntax.stances import Stances, speaker_of
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.words import Token


class Speech(NamedTuple):
    """`speaker` is the head of the phrase that names who speaks, and `cue` the reporting words."""

    span: Span
    direct: bool
    speaker: Token | None
    cue: Span | None


def speeches(stances: Stances) -> list[Speech]:
    """In the order of the text. What is reported within another's words is part of those."""
    found = [*_direct(stances), *_reported(stances)]
    found.sort(key=lambda speech: (speech.span[0], not speech.direct, -speech.span[1]))
    kept: list[Speech] = []
    for speech in found:
        if not kept or speech.span[0] >= kept[-1].span[1]:
            kept.append(speech)
        elif speech.span[1] > kept[-1].span[1] and speech.speaker is kept[-1].speaker:
            # A reported sentence can open a quotation that goes on after it.
            kept[-1] = kept[-1]._replace(span=(kept[-1].span[0], speech.span[1]), direct=False)
    return kept


def _speech(span: Span, direct: bool, cue: Token | None) -> Speech:
    speaker = cue and speaker_of(cue)
    words = cue and (citing_words(cue) or (cue if speaker is not cue else None))
    return Speech(span, direct, speaker, words.span if words else None)


def _is_spoken(cue: Token, stances: Stances) -> bool:
    """Whether the text has it that these words were said. After "did not say" they were not."""
    lemma = stances.links.lemma(cue)
    is_denial = is_lemma_of(lemma, Is.DISPUTING, Is.COUNTERFACTIVE)
    return not is_denial and (cue.tag != "VERB" or stances.of(cue).is_real)


def _direct(stances: Stances) -> Iterator[Speech]:
    quotations, text = stances.links.quotations, stances.links.text
    joined: list[Quotation] = []
    for each in sorted([*quotations.all, *quotations.fragments()]):
        # A quotation of several paragraphs opens in each, and closes only in the last.
        if joined and joined[-1].last + 1 == each.first and not quotations.is_closed(joined[-1]):
            each = each._replace(first=joined[-1].first, cue=joined.pop().cue or each.cue)
        joined.append(each)
    for first, last, set_off, cue in joined:
        if _is_spoken(cue, stances) if cue else set_off:
            start, end = text.tokens[first].span[0], text.tokens[last].span[1]
            quoted = text.string[start:end]
            start += len(quoted) - len(quoted := quoted.lstrip(f"{MARKS}<„‚ "))  # noqa: RUF001
            closing = text.tokens[last].span if text.tokens[last].is_mark else (end, end)
            end = closing[0] if text.shown(closing)[:1] in f"{MARKS}>" else end
            if words := text.string[start:end].rstrip().rstrip(","):
                yield _speech((start, start + len(words)), True, cue)


def _reported(stances: Stances) -> Iterator[Speech]:
    links = stances.links
    for word in filter(clauses.is_clause, links.text.tokens):
        link, cue = links.of(word), links.tag_of(word)
        if link.tie is Tie.COMPLEMENT and link.governor and _says(link.governor, word, stances):
            cue = link.governor
        elif not cue or links.quotations.around(cue):
            continue
        if not _is_spoken(cue, stances):
            continue
        # A tag hangs within the clause that it reports, and is no part of what is said.
        content = {*word.subtree()} - ({*cue.subtree()} if word in cue.path() else set())
        for is_said, run in groupby(links.text.sentences[word.sentence], content.__contains__):
            if is_said and (said := _trimmed([*run])):
                yield _speech(_paired(said), False, cue)


def _says(governor: Token, complement: Token, stances: Stances) -> bool:
    """Whether a verb or a noun of saying has this complement as what is said."""
    lemma, link = stances.links.lemma(governor), stances.links.of(complement)
    if governor.tag != "VERB":
        return (
            link.frame in FINITE and is_message(lemma) and stances.of(complement).mode != "denied"
        )
    return is_saying(lemma) and link.frame in FINITE


def _trimmed(words: Sequence[Token]) -> Sequence[Token]:
    """These words without the "that" before them, and without the marks around them."""
    inner = [word for word in words if not word.is_mark or word.tag == "SYM"]
    is_marked = inner[1:] and inner[0].relation == "mark" and inner[0].is_a(Is.COMPLEMENTISER)
    return inner[1:] if is_marked else inner


def _paired(words: Sequence[Token]) -> Span:
    """The span of these words, with the other half of any quotation marks or brackets in it."""
    string, start, end = words[0].text.string, words[0].span[0], words[-1].span[1]
    inside = string[start:end]
    if len(re.findall('["“”]', inside)) % 2 or inside.count("(") > inside.count(")"):
        closing = re.match('[.,!?]?["”)]', string[end : end + 2])
        start -= not closing and string[start - 1 : start] in ('"', "“")
        end += len(closing[0]) if closing else 0
    return start, end

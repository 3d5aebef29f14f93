"""From the word of a referent to its whole phrase."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fairseq_drs.drs.clauses import Span, is_constant
from fairseq_drs.logic.index import NOW
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.text.function_words import FUNCTION_WORDS

_ANY_LANGUAGE = frozenset().union(*FUNCTION_WORDS.values())
_VERBAL = frozenset("am are is was were be been has have had do does did that who which".split())
_DETERMINERS = frozenset(
    """a an the this these those my your his her its our their some any no every each all both
    another either neither many few several most such der die das dem den ein eine einen einem einer
    kein keine il lo la l' gli le un una uno de het een geen""".split()
)
_LAST_WORD = re.compile(r"(?<![\w'])(\w+'?) ?$")
_MOST_BETWEEN, _DEEPEST = 3, 4  # Function words between two parts; parts of parts.
_PREDICATION = ("EQU", "NEQ", "Time")


def phrase_at(facts: Facts, name: str, span: Span) -> Span:
    """It takes in each part of the referent that only function words keep apart from it."""
    start, end = span
    if is_pronoun(facts, name, span):
        return span
    parts = set(_parts(facts, name, _DEEPEST, {name}))
    for first, last in sorted(parts, key=lambda part: abs(part[0] - span[0])):
        if _joins(facts.text[min(last, end) : max(first, start)]):
            start, end = min(start, first), max(end, last)
    while word := _LAST_WORD.search(facts.text, max(start - 12, 0), start):
        # "Her" and "that" may belong to the verb, as in "gave her a book" or "said that Bo left".
        points = (
            word[1].lower() == "that"
            and facts.text[start].islower()
            and facts.text[span[1] - 1] != "s"
        )
        if not (word[1].lower() in _DETERMINERS or points) or _has_article(
            facts.text[start:end], word[1]
        ):
            break
        start = word.start()
    return start, end


def is_pronoun(facts: Facts, name: str, span: Span) -> bool:
    """The language is not known, and the German pronoun "man" is an English noun."""
    word = facts.text[slice(*span)].lower()
    lemmas = [each.lemma for each in facts.concepts.get(name, ())]
    return word in _ANY_LANGUAGE and {"men": "man"}.get(word, word) not in lemmas


def _has_article(phrase: str, before: str) -> bool:
    first = phrase.split(" ")[0].lower()
    quantity = first in ("many", "few", "several", "most")
    return first in _DETERMINERS and not quantity and before.lower() not in ("all", "both", "such")


def _joins(gap: str) -> bool:
    words = gap.lower().replace("'s", " ").replace("’s", " ").replace("-", " ").split()
    plain = (word.rstrip(",") in _ANY_LANGUAGE - _VERBAL or word in ",'$" for word in words)
    return len(words) <= _MOST_BETWEEN and all(plain)


def _parts(facts: Facts, name: str, depth: int, seen: set[str]) -> Iterator[Span]:
    # An adjective points to its noun, and a part to its whole.
    around = [(role, other, (name, other)) for role, other in facts.roles(name)]
    around += [
        (role, other, (other, name))
        for role, other in facts.roles_to(name)
        if role in ("Part", "Attribute", "Content", "LES", "LEQ")
        or ((concept := facts.concept(other)) and concept.pos in "ar")
        or (role == "Sub" and len(facts.targets(other, "Sub")) == 1)
    ]
    for _, verb in facts.roles_to(name):  # As in "a hidden door".
        if facts.is_event(verb) and len(facts.roles(verb)) == 1 and not facts.roles_to(verb):
            yield from (span for span in facts.spans[verb] if [span] < facts.spans[name][:1])
    for role, other, ends in around:
        if is_constant(other):
            yield from facts.value_spans[ends] if other != NOW or role == "TAB" else ()
        elif other not in seen and not facts.is_event(other):
            if role not in _PREDICATION or facts.is_a(name, "time.n.08", "quantity.n.01"):
                seen.add(other)
                yield from facts.spans[other]
                yield from _parts(facts, other, depth - 1, seen) if depth else ()

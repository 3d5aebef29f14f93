"""From the word of a referent to its whole phrase."""

from collections.abc import Iterator, Sequence

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.index import NOW, TIME, RoleIndex
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_lists import WordClass as Is
from fairseq_drs.text.words import Word

_MOST_BETWEEN, _DEEPEST = 3, 4  # Function words between two parts; parts of parts.
_PREDICATION = ("EQU", "NEQ", "Time")


def phrase_at(facts: Facts, name: str, span: Span) -> Span:
    """A mention's phrase, as the parser found it.

    Where it did not say, the phrase has each part that only function words keep apart.
    """
    (start, end), text = span, facts.text
    if span in facts.forms and not facts.is_verbal(span):
        return _below_its_heads(facts, span, facts.forms[span].phrase)
    if is_pronoun(facts, name, span):
        return span
    parts = set(_parts(facts, facts.around(span), name, _DEEPEST, {name}))
    for first, last in sorted(parts, key=lambda part: (abs(part[0] - span[0]), part)):
        if _joins(text.words_in(min(last, end), max(first, start))):
            start, end = min(start, first), max(end, last)
    word, head = text.word_at(start), text.word_at(span[1] - 1)
    while _determines(word.before, word, head):
        word = word.before
    return min(word.span[0], start), end


def _below_its_heads(facts: Facts, span: Span, phrase: Span) -> Span:
    """The phrase of "Moss" is not "the death of Moss", which is that of a noun above it."""
    start = phrase[0]
    for word in facts.text.words_in(start, span[0]):
        form, joins = facts.forms.get(word.span), word.after.is_function_word
        if form and form.tag == "NOUN" and form.phrase[1] >= span[1] and joins:
            start = min(word.after.after.span[0], span[0])
    return start, phrase[1]


def is_pronoun(facts: Facts, name: str, span: Span) -> bool:
    """Whether this mention is one function word, which is not the referent's own lemma."""
    word, lemmas = facts.text.word_at(span[0]), (c.lemma for c in facts.concepts.get(name, ()))
    return word.span == span and word.is_function_word and word.form not in lemmas


def _determines(word: Word, first: Word, head: Word) -> bool:
    """Whether a word belongs to the phrase that follows it."""
    # "That" may belong to the verb, as in "said that Bo left".
    points = word.is_a(Is.DEMONSTRATIVE) and not first.is_capitalised and not head.looks_plural
    has_article = first.is_a(Is.DETERMINER) and not first.is_a(Is.AMOUNT_DETERMINER)
    return (word.is_a(Is.DETERMINER) or points) and (not has_article or word.is_a(Is.PREDETERMINER))


def _joins(gap: Sequence[Word]) -> bool:
    words = [word for word in gap if word.form != "-" and not word.is_a(Is.OWNING)]
    linking = (
        w.is_function_word
        and not w.is_a(Is.BE, Is.AUXILIARY, Is.RELATIVE)
        or w.form in tuple(",'$")
        for w in words
    )
    return len(words) <= _MOST_BETWEEN and all(linking)


def _parts(facts: Facts, here: RoleIndex, name: str, depth: int, seen: set[str]) -> Iterator[Span]:
    # An adjective points to its noun, and a part to its whole.
    around = [(role, other, (name, other)) for role, other in here.roles(name)]
    around += [
        (role, other, (other, name))
        for role, other in here.roles_to(name)
        if role in ("Part", "Attribute", "Content", "LES", "LEQ")
        or facts.pos(other) in ("a", "r")
        or (role == "Sub" and len(facts.targets(other, "Sub")) == 1)
    ]
    for _, verb in here.roles_to(name):  # As in "a hidden door".
        if facts.is_event(verb) and len(facts.roles(verb)) == 1 and not facts.roles_to(verb):
            yield from (span for span in here.spans[verb] if [span] < here.spans[name][:1])
    for role, other, ends in around:
        if is_constant(other):
            yield from here.value_spans[ends] if other != NOW or role == "TAB" else ()
        elif other not in seen and not facts.is_event(other):
            if role not in _PREDICATION or facts.is_a(name, TIME, "quantity.n.01"):
                seen.add(other)
                yield from here.spans[other]
                yield from _parts(facts, here, other, depth - 1, seen) if depth else ()

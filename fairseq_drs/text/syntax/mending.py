"""Mends the attachments of a decoded tree that the grammar of its language rules out."""

from collections.abc import Iterator

from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Text, Token


def mended(text: Text) -> Text:
    """The text with a tree in which each such word hangs from the nearest head that it can have."""
    moves = [move for word in text.tokens if word.is_verbal for move in _moves(word)]
    moves += [move for word in text.tokens if word.is_number for move in _counting(word)]
    if not moves:
        return text
    words = list(text.words)
    for word, head in moves:
        relation = word.relation.replace("nmod", "obl").replace("dep", "nummod")
        words[word.place] = words[word.place]._replace(head=head.place, relation=relation)
    return Text(text.string, text.given_language, tuple(words))


def _counting(number: Token) -> Iterator[tuple[Token, Token]]:
    """A number modifies no verb and no preposition, so it is that of the noun after it."""
    head, following = number.head, number.text.tokens[number.place + 1 : number.place + 3]
    if (
        head
        and number.relation in ("nummod", "dep")
        and (head.is_verbal or head.relation == "case")
    ):
        nouns = [word for word in following if word.tag == "NOUN" and word.relation != "case"]
        if nouns and head in (nouns[0].head, *nouns[0].children) and number not in nouns[0].path():
            yield number, nouns[0]


def _moves(verb: Token) -> Iterator[tuple[Token, Token]]:
    marks = [mark for mark in verb.dependents("mark") if mark.is_a(Is.COMPLEMENTISER)]
    if marks and verb.relation == "ccomp" and verb.head:
        # "That" opens its clause, so the "yesterday" of "said yesterday that" is the saying's.
        early = (w for w in verb.dependents("obl") if verb.head.place < w.place < marks[0].place)
        yield from ((word, verb.head) for word in early)
    # A tag between commas is a parenthesis, as in "If it rains, he said, we stay".
    said, subjects = verb.dependents("ccomp"), verb.dependents("nsubj")
    if said and subjects and said[0].place > verb.place > subjects[0].place:
        tag = subjects[0].subtree()[0].place - 1, verb.place + 1
        if tag[0] > 0 and all(verb.text.tokens[place].form == "," for place in tag):
            yield from ((w, said[0]) for w in verb.dependents("advcl") if w.place < tag[0])
    phrases = verb.dependents("obl")
    if verb.is_passive and not any(word.has(Is.AGENT_PREPOSITION, "case") for word in phrases):
        # "The buyer's complaint" has its agent, so a "by" after it names that of the verb.
        for noun in phrases:
            parts = noun.dependents("nmod")
            if any(part.has(Is.OWNING, "case") or part.is_a(Is.POSSESSIVE) for part in parts):
                yield from ((w, verb) for w in parts if w.has(Is.AGENT_PREPOSITION, "case"))

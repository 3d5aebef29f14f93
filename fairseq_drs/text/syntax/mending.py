"""Mends the attachments of a decoded tree that the grammar of its language rules out."""

from collections.abc import Iterator
from itertools import takewhile

from fairseq_drs.text.syntax.signatures import takes_speech
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.words import Text, Token

_Move = tuple[Token, Token, str]  # A word, its new head, and its new relation.


def mended(text: Text) -> Text:
    """The text with a tree in which each such word hangs from the nearest head that it can have."""
    verbs = [word for word in text.tokens if word.is_verbal]
    pairs = [pair for verb in verbs for pair in _moves(verb)]
    pairs += [pair for word in text.tokens if word.is_number for pair in _counting(word)]
    moves = [
        (w, head, w.relation.replace("nmod", "obl").replace("dep", "nummod")) for w, head in pairs
    ]
    rules = (_gerund, _bounded_object, _inverted_tag)
    moves += [move for verb in verbs for rule in rules for move in rule(verb)]
    words = list(text.words)
    for word, head, relation in moves:
        above: int | None = head.place
        while above is not None and above != word.place:
            above = words[above].head
        if above is None:  # Two moves together could close a cycle.
            words[word.place] = words[word.place]._replace(head=head.place, relation=relation)
    return Text(text.string, text.given_language, tuple(words)) if moves else text


def _gerund(verb: Token) -> Iterator[_Move]:
    """The "of" in "of dumping waste" stands before the verb, and so is not that of its object."""
    for mark in (mark for noun in verb.dependents("obj") for mark in noun.dependents("case")):
        if mark.place + 1 == verb.place and verb.is_progressive:
            yield mark, verb, "mark"
    # Who is "suspected of rigging prices" is suspected of an act, and not of prices.
    noun = verb.head if verb.relation in ("amod", "compound") and verb.is_progressive else None
    governor = noun.head if noun and noun.relation == "obl" else None
    if noun and governor and is_lemma_of(governor.lemma, Is.ACCUSING, Is.PREVENTING):
        for mark in (mark for mark in noun.dependents("case") if mark.place + 1 == verb.place):
            yield from ((verb, governor, "advcl"), (noun, verb, "obj"), (mark, verb, "mark"))


def _bounded_object(verb: Token) -> Iterator[_Move]:
    """The "at" of "bought at most three cars" is no preposition."""
    for noun in verb.dependents("obl") if not (verb.dependents("obj") or verb.is_passive) else ():
        (mark, *others) = noun.dependents("case") or [noun]
        cue = mark.within(Is.AT_MOST, Is.AT_LEAST) if mark.is_a(Is.PLACING) else None
        if cue and not others and mark.place == verb.place + 1:
            yield from ((mark, cue.words[-1], "case"), (noun, verb, "obj"))


def _inverted_tag(verb: Token) -> Iterator[_Move]:
    """In "The plan, argued the mayor, fails", the mayor argues and the plan fails."""
    words = verb.text.sentences[verb.sentence]
    place = verb.place - words[0].place
    if not place or words[place - 1].form != "," or not takes_speech(verb.lemma):
        return
    phrase = list(takewhile(lambda word: word.form != ",", words[place + 1 :]))
    rest = words[place + len(phrase) + 2 :]
    heads = [word for word in phrase if word.head not in phrase]
    before = [w for w in verb.dependents("nsubj") if w.place < verb.place]
    subject = verb.head if verb.relation == "acl" else next(iter(before), None)
    if verb.is_progressive or not (subject and len(heads) == 1 and rest and rest[0].is_verbal):
        return
    if heads[0].dependents("case") or not (
        heads[0].tag == "PROPN" or heads[0].has(Is.DEFINITE, "det")
    ):
        return
    main = rest[0].predicate
    yield heads[0], verb, "nsubj"
    yield (main, verb, "ccomp") if verb in main.path() else (verb, main, "parataxis")
    yield subject, main, "nsubj"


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

"""Mends the attachments of a decoded tree that the grammar of its language rules out."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, takewhile

from fairseq_drs.text.syntax.links import heads_quotation
from fairseq_drs.text.syntax.phrases import is_possessor, shared_surname
from fairseq_drs.text.syntax.signatures import is_attitude, takes_speech
from fairseq_drs.text.syntax.verb_second import Move, by_case, verb_first_condition
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.words import Text, Token

_NOUNS = ("NOUN", "PROPN", "PRON", "NUM")


def mended(text: Text) -> Text:
    """The text with a tree in which each such word hangs from the nearest head that it can have."""
    for settle in (verb_first_condition, by_case) if text.lists(Is.RESUMING) else ():
        text = _moved(text, [move for word in text.tokens for move in settle(word)])
    verbs = [word for word in text.tokens if word.is_verbal]
    pairs = [pair for verb in verbs for pair in _moves(verb)]
    pairs += [pair for word in text.tokens if word.is_number for pair in _counting(word)]
    moves: list[Move] = [
        (w, head, w.relation.replace("nmod", "obl").replace("dep", "nummod")) for w, head in pairs
    ]
    moves += [move for word in text.tokens if word.is_a(Is.IF) for move in _conjunction(word)]
    moves += [move for word in text.tokens for move in _function_word(word)]
    moves += [move for word in text.tokens if word.relation == "case" for move in _source(word)]
    ands = (word for word in text.tokens[1:] if word.relation == "cc")
    moves += [move for word in ands for move in _couple(word)]
    rules = (_gerund, _bounded_object, _inserted_tag, _antecedent, _inverted_condition, _nouns)
    text = _moved(text, [*moves, *(m for verb in verbs for rule in rules for m in rule(verb))])
    copulas = [word for word in text.tokens if word.relation == "cop"]
    return _moved(text, [move for copula in copulas for move in _predicate_clause(copula)])


def _moved(text: Text, moves: Sequence[Move]) -> Text:
    words = list(text.words)
    for word, head, relation in moves:
        above = place = head.place if head else None
        while above is not None and above != word.place:
            above = words[above].head
        if above is None:  # Two moves together could close a cycle.
            words[word.place] = words[word.place]._replace(head=place, relation=relation)
    return Text(text.string, text.given_language, tuple(words)) if moves else text


def _function_word(word: Token) -> Iterator[Move]:
    """A particle follows its verb, "yet to" follows "has", and "exactly" grades a number."""
    if not (head := word.head) or head.place < word.place or word.text.language != "en":
        return
    before = word.text.tokens[word.place - 1] if word.place else word
    if word.subtype == "prt" and before.tag == "VERB":
        yield word, before, "compound:prt"
    elif word.is_a(Is.NOT_YET) and before is head.head and head.relation == "xcomp":
        yield word, before, "advmod"
    elif word.relation == "mark" and word.is_a(Is.INVERTING):
        yield word, head, "aux"
    elif word.is_a(Is.EXACTLY) and (number := word.text.tokens[word.place + 1]).head is head:
        yield from [(word, number, "advmod")] * (number.relation == "nummod")
    elif word.relation == "case" and word.is_a(Is.BEFORE, Is.AFTER) and head.relation == "advcl":
        # A noun between this word and a verb is that verb's subject, as in "before Bo left".
        nouns = [w for w in head.dependents("obl", "nsubj") if word.place < w.place < head.place]
        if head.tag == "VERB" and len(nouns) == 1 and not nouns[0].dependents("case"):
            yield from (
                (word, head, "mark"),
                *((w, head, "nsubj") for w in nouns if w.relation == "obl"),
            )


def _source(mark: Token) -> Iterator[Move]:
    """ "According to" is one preposition, so its first word is no verb that governs the source."""
    cue, source = mark.ending(Is.ACCORDING), mark.head
    if cue and source and (first := cue.words[0]) is source.head and (above := first.head):
        yield from ((source, above, "obl" if above.is_verbal else "nmod"), (first, source, "case"))


def _couple(conjunction: Token) -> Iterator[Move]:
    """The first title of "Mr and Mrs Lee" is a conjunct, and no title of Mrs Lee."""
    title = conjunction.text.tokens[conjunction.place - 1]
    if (name := shared_surname(title)) and name.head is not title:
        # A conjunct follows its head, so a name that precedes its verb is the subject.
        is_subject = name.relation == "conj" and name.head and name.head.place > name.place
        relation = "nsubj" if is_subject else f"{name.relation}:{name.subtype}".rstrip(":")
        yield from ((title, name.head, relation), (name, title, "conj"))
        yield from ((w, title, w.relation) for w in name.children if w.place < title.place)


def _nouns(verb: Token) -> Iterator[Move]:
    """A verb's phrases are obliques, and neither a speaker's label nor the next verb's subject."""
    for noun in verb.children:
        following = verb.text.tokens[noun.place + 1 : noun.place + 2]
        if noun.relation == "nmod" and noun.has(Is.PREPOSITION, "case") and verb.tag == "VERB":
            yield noun, verb, "obl"
        elif noun.relation == "conj" and noun.tag in _NOUNS and noun.dependents("cc"):
            # In "Tom sings or Ann dances", the second verb has no conjunction but that of Ann.
            for second in (w for w in following if w.head is verb and w.relation == "conj"):
                if second.tag == "VERB" and not second.dependents("nsubj", "cc"):
                    yield noun, second, "nsubj"
                    yield from ((word, second, "cc") for word in noun.dependents("cc"))
        elif noun.relation == "flat" and noun.place < verb.place and not verb.dependents("nsubj"):
            # The parts of a name follow its head, and that is no verb.
            yield from [(noun, verb, "nsubj")] * (verb.tag == "VERB" and noun.tag == "PROPN")
        elif noun.relation == "nsubj" and not verb.head and heads_quotation(noun):
            yield from ((noun, None, "root"), (verb, noun, "parataxis"))


def _gerund(verb: Token) -> Iterator[Move]:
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


def _bounded_object(verb: Token) -> Iterator[Move]:
    """The "at" of "bought at most three cars" is no preposition."""
    for noun in verb.dependents("obl") if not (verb.dependents("obj") or verb.is_passive) else ():
        (mark, *others) = noun.dependents("case") or [noun]
        cue = mark.within(Is.AT_MOST, Is.AT_LEAST) if mark.is_a(Is.PLACING) else None
        if cue and not others and mark.place == verb.place + 1:
            yield from ((mark, cue.words[-1], "case"), (noun, verb, "obj"))


def _inserted_tag(verb: Token) -> Iterator[Move]:
    """A tag between a subject and its verb is for all of that clause, and takes none of its words.

    The mayor argues and the plan fails, in "The plan, the mayor argued, fails" and in
    "The plan, argued the mayor, fails".
    """
    if verb.tag != "VERB" or verb.is_progressive or not is_attitude(verb.lemma):
        return
    sentence = [word for word in verb.text.sentences[verb.sentence] if word.form != '"']
    stretches = [list(run) for _, run in groupby(sentence, lambda word: word.form == ",")]
    place = next(number for number, run in enumerate(stretches) if verb in run)
    if not 2 <= place < len(stretches) - 2 or not (speakers := _speakers(verb, stretches[place])):
        return
    before, after = stretches[place - 2], stretches[place + 2]
    finite = next(dropwhile(lambda word: word.tag == "ADV", after), verb)
    subjects = [w for w in before if w.head not in before and w.tag in (*_NOUNS, "ADJ", "DET")]
    if finite is verb or not finite.is_verbal or finite.is_progressive or len(subjects) != 1:
        return
    main, subject = finite.predicate, subjects[0]
    if subject.dependents("case") and subject.relation != "nsubj":
        return
    yield from ((word, speakers[-1], "compound") for word in speakers[:-1])
    yield speakers[-1], verb, "nsubj"
    yield (main, verb, "ccomp") if verb in main.path() else (verb, main, "parataxis")
    yield subject, main, "nsubj"


def _speakers(verb: Token, tag: Sequence[Token]) -> list[Token]:
    """The heads of a tag's subject, of which all but the last are titles. None if it is no tag."""
    is_clause = tag[0].is_a(Is.RELATIVE, Is.SUBORDINATOR, Is.PREPOSITION, Is.AND, Is.OR)
    if is_clause or any(word.tag == "VERB" and word is not verb for word in tag):
        return []
    heads = [w for w in tag if w.tag in _NOUNS and (w.head is verb or w.head not in tag)]
    if tag[0] is not verb:
        early = [word for word in heads if word.place < verb.place]
        return [] if early[1:] else early  # Two are a noun with its relative clause.
    if not heads or not takes_speech(verb.lemma) or any(w.dependents("case") for w in heads):
        return []
    return heads if heads[-1].tag == "PROPN" or heads[0].has(Is.DEFINITE, "det") else []


def _antecedent(verb: Token) -> Iterator[Move]:
    """A verb has one subject. In "Ann, who left, denies it", "who" leaves and Ann denies."""
    (noun, *others), main = verb.dependents("nsubj") or [verb], verb.head
    if others and others[0].is_a(Is.RELATIVE) and main and main.place > verb.place:
        if main.is_verbal and not main.dependents("nsubj") and noun.tag in ("NOUN", "PROPN"):
            yield from ((noun, main, "nsubj"), (verb, noun, "acl"))


def _conjunction(word: Token) -> Iterator[Move]:
    """The "assuming" of "Assuming he left, we start" is no clause, but opens the one beside it."""
    if word.relation == "advcl" and word.head and all(part.is_mark for part in word.children):
        for clause in word.head.dependents("advcl"):
            if clause.subtree()[0].place == word.place + 1:
                yield word, clause, "mark"


def _inverted_condition(helper: Token) -> Iterator[Move]:
    """In "Had it not rained, we would have won", "had" is the auxiliary of a condition."""
    if not helper.is_a(Is.INVERTING) or helper.is_questioned:
        return
    words = helper.text.sentences[helper.sentence]
    before, after = words[: helper.place - words[0].place], words[helper.place - words[0].place :]
    clause = list(takewhile(lambda word: word.form != ",", after[1:]))
    verb = next((word.predicate for word in clause if word.is_verbal), None)
    if not verb or verb not in clause or (helper.head is verb and helper.relation == "aux"):
        return
    nouns = [*helper.dependents("obj"), *verb.dependents("nsubj", "obj", "expl")]
    nouns = [noun for noun in nouns if noun.place < verb.place]
    if not nouns or nouns[0].subtree()[0] is not clause[0] or verb.dependents("mark", "aux"):
        return
    if before and (before[-1].tag in ("AUX", "PART", "CCONJ") or helper.dependents("nsubj")):
        return
    modals = (word for word in words if word.is_a(Is.WOULD) and word not in clause)
    for main in [modal.predicate for modal in modals][:1]:
        if main.dependents("nsubj", "expl") and not main.dependents("cc"):
            if not main.head or main.head in (helper, verb):
                yield main, None, "root"
            yield from ((verb, main, "advcl"), (helper, verb, "aux"), (nouns[0], verb, "nsubj"))


def _predicate_clause(copula: Token) -> Iterator[Move]:
    """Makes two clauses of "The fear is not that he lied", so that each has its own stance.

    Universal Dependencies hangs both subjects, the copula and its negation from "lied".
    """
    inner = copula.head
    if not inner or inner.is_infinitive:
        return
    subjects = inner.dependents("nsubj", "csubj", "expl")
    later = [word for word in inner.children if copula.place < word.place < inner.place]
    opener = next((word for word in later if word.relation == "mark" or word in subjects), None)
    if not opener or not any(word in later for word in subjects):
        return
    has_own_verb = inner.is_verbal or inner.dependents("cop", "aux")[-1] is not copula
    if subjects[0].place > copula.place or not has_own_verb:
        return
    is_content = opener in subjects or opener.is_a(Is.COMPLEMENTISER, Is.WHETHER)
    early = [word for word in inner.children if word.place < opener.place and word is not copula]
    if opener in subjects and any(word in later and not word.is_mark for word in early):
        return  # "That is why he left" takes the leaving for granted.
    yield copula, inner.head, inner.relation
    yield inner, copula, "ccomp" if is_content else "advcl"
    yield from ((word, copula, word.relation) for word in (*early, *inner.dependents("parataxis")))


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
            if any(map(is_possessor, parts)):
                yield from ((w, verb) for w in parts if w.has(Is.AGENT_PREPOSITION, "case"))

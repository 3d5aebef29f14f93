"""What a clause says of itself: its negation, its auxiliaries, and the word that introduces it."""

from collections.abc import Iterator

from fairseq_drs.text.syntax.verb_second import opens_inverted
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

_NEVER_A_CLAUSE = ("aux", "cop", "case", "mark", "fixed", "compound", "flat")


def is_clause(word: Token) -> bool:
    """Whether a word is the predicate of a clause, be that finite or not."""
    if word.relation in _NEVER_A_CLAUSE:
        return False
    return word.is_verbal or bool(word.dependents("cop", "nsubj", "csubj"))


def clause_of(word: Token) -> Token:
    """The predicate of the smallest clause that holds a word, or else its sentence's root."""
    while word.head and not is_clause(word):
        word = word.head
    return word


def sharing(word: Token) -> list[Token]:
    """A predicate, and the first conjunct if it shares that one's subject and auxiliaries."""
    if word.relation != "conj" or not word.head:
        return [word]
    if word.dependents("nsubj", "csubj", "expl", "aux", "cop", "mark"):
        return [word]
    # "Did not stop and fled" shares no "did", since "fled" has a tense of its own.
    wants_infinitive = any(not aux.is_a(Is.BE, Is.HAVE) for aux in word.head.dependents("aux")[-1:])
    return [word] if wants_infinitive and not _is_bare(word) else [word, *sharing(word.head)]


def _is_bare(verb: Token) -> bool:
    return verb.form == verb.lemma.lower()


def auxiliaries(word: Token) -> list[Token]:
    return [aux for part in sharing(word) for aux in part.dependents("aux", "cop")]


def marker(word: Token) -> Token | None:
    """The last word of the conjunction or the preposition that introduces a clause."""
    # Only a clause has a conjunction, so one that the tree gives to a subject is its clause's.
    if not (marks := word.dependents("mark")):
        subjects = word.dependents("nsubj")
        marks = [m for each in subjects for m in each.dependents("mark") if not is_clause(each)]
    marks = marks or [
        each
        for each in word.dependents("case", "advmod")
        if each.place < word.place and each.is_a(Is.SUBORDINATOR, Is.PREPOSITION, Is.WHETHER)
        if each.relation == "advmod" or word.is_verbal
        if not each.is_a(Is.THEN) and (each.is_a(Is.WHETHER, Is.WHEN) or each.relation == "case")
    ]
    if not marks:
        return None
    # In "in order to" and "whether to", the first of them says more than the "to".
    marks = [mark for mark in marks if not mark.is_a(Is.INFINITIVE)] or marks
    return marks[-1].subtree(lambda part: part.relation == "fixed")[-1]


def is_finite(word: Token) -> bool:
    """Whether a clause has a tense, as far as its subject and its auxiliaries show."""
    if word.is_infinitive or word.relation == "xcomp":
        return False
    first = [*word.dependents("aux", "cop"), word][0]
    if first.is_progressive and first.is_verbal:
        return False
    has_subject = bool(word.dependents("nsubj", "csubj", "expl"))
    return has_subject or (word.relation == "conj" and bool(word.head and is_finite(word.head)))


def is_negation(word: Token) -> bool:
    """Whether a word negates. Those of "not only" and "no more than five" do not."""
    if word.is_a(Is.ANSWERING_NO) and word.head and word.head.place + 1 == word.place:
        return word.head.tag != "VERB"  # That of "said no" is what is said.
    if word.is_a(Is.FRONTED_NEGATION, Is.NOT_YET):
        return _negates_by_place(word)
    if word.within(Is.INSTEAD):
        # A finite clause with a subject, as in "rather than how it works", only names a topic.
        clause = word.head if word.head and word.place < word.head.place else None
        return bool(clause and not (is_finite(clause) and clause.dependents("nsubj")))
    return word.is_a(Is.NEGATION) and not word.within(Is.EMPTY_NEGATION, Is.AT_MOST, Is.AT_LEAST)


def _negates_by_place(word: Token) -> bool:
    """As in "Little did he know" and "has yet to go", but not in "Little is known"."""
    before, after = (
        word.text.tokens[word.place - 1],
        word.text.tokens[word.place + 1 : word.place + 2],
    )
    if word.is_a(Is.NOT_YET):
        return before.is_a(Is.HAVE, Is.BE) and any(each.is_a(Is.INFINITIVE) for each in after)
    subjects = word.head.dependents("nsubj") if word.head else []
    return any(a.relation == "aux" and a.place < s.place for a in after for s in subjects)


def negations(word: Token) -> list[Token]:
    """The words that negate a clause, among them those that it shares with a first conjunct."""
    found = [each for each in _negating(word) if is_negation(each)]
    if word.relation == "conj" and word.head and not found and not word.dependents("nsubj"):
        subjects = [part for noun in word.head.dependents("nsubj") for part in _quantifiers(noun)]
        # "Was not hurt and went home" negates one verb, and "was not hurt or killed" both.
        later = (word, *word.head.dependents("conj"))
        joined = any(each.has(Is.OR, "cc") for each in later if each.place >= word.place)
        joined = joined or (_is_bare(word) and not _buts(word))
        shared = negations(word.head) if joined and sharing(word)[1:] else subjects
        return [each for each in shared if is_negation(each) and each.place < word.head.place]
    return found


def _buts(word: Token) -> list[Token]:
    return [each for each in word.dependents("cc") if not each.is_a(Is.AND, Is.OR)]


def _negating(word: Token) -> Iterator[Token]:
    for part in (word, *word.dependents("aux", "cop")):
        for adverb in part.dependents("advmod", "cc", "mark", "det"):
            if not (adverb.is_a(Is.NOT_YET) and word.dependents("xcomp")):
                yield adverb
            if adverb.ending(Is.NEGATION):  # As in "no longer".
                yield from adverb.children
    yield from (each for each in word.dependents("obl") if each.is_a(Is.FRONTED_NEGATION))
    if word.relation == "xcomp" and word.head:
        yield from (each for each in word.head.dependents("advmod") if each.is_a(Is.NOT_YET))
    if word.is_verbal:
        yield from word.dependents("case")  # As in "without paying".
    for argument in word.dependents("nsubj", "obj", "iobj"):
        yield from _quantifiers(argument)
    # A form answers its own statement, as in "Invoice paid: No."
    *_, colon, answer = word.text.nothing, *_spoken(word)
    if colon.form == ":" and answer.is_a(Is.ANSWERING_NO) and word.place < colon.place:
        yield answer


def _spoken(word: Token) -> list[Token]:
    words = word.text.sentences[word.sentence][-3:] if word.text.words else []
    return [each for each in words if each.form not in (".", "!")] or [word]


def _quantifiers(noun: Token) -> list[Token]:
    found = [noun, *noun.dependents("det", "cc", "advmod")]
    return [each for each in found if not each.is_a(Is.WITHOUT)]


def is_all_but_done(verb: Token) -> bool:
    """As in "has all but won", but not in "All but two won"."""
    parts = (part for child in verb.children for part in (child, *child.dependents("fixed")))
    return verb.is_verbal and any(
        part.ending(Is.ALL_BUT) and verb.text.tokens[part.place + 1].tag in ("VERB", "ADV")
        for part in parts
        if part.place < verb.place
    )


def grades_quantifier(adverb: Token) -> bool:
    """As in "nearly all", "almost never" and "nearly 40", whichever head the tree gives it."""
    after = adverb.text.tokens[adverb.place + 1 : adverb.place + 2]
    kinds = (Is.AFFIRMING, Is.NEGATION, Is.HALF)
    return any(each.is_a(*kinds) or each.tag == "NUM" for each in after)


def shared_adverbials(word: Token) -> list[Token]:
    """The adverbials of a first conjunct that reach this one too.

    In "allegedly stabbed him and fled", both are alleged. A clause with a subject of its own is
    reached only from the start of the sentence, and not across a comma or a "but".
    """
    if word.relation != "conj":
        return []
    starts = [(first, first.place) for first in sharing(word)[1:]]
    if word.has(Is.AND, "cc") and word.head and word.head.subject and word.subject:
        if not any(mark.place < word.subject.place for mark in word.dependents("punct")):
            starts.append((word.head, word.head.subject.place))
    found = ((each, end) for first, end in starts for each in first.dependents("advmod", "obl"))
    return [each for each, end in found if each.place < end]


def _framing(word: Token, kind: Is) -> Iterator[Token]:
    """The nouns of this class that precede a clause's predicate, or are set off from it."""
    for noun in (*word.dependents("obl"), *shared_adverbials(word)):
        if cue := noun.within(kind):
            if noun.place < word.place or word.text.tokens[cue.words[0].place - 1].is_mark:
                yield noun


def is_hedged(word: Token) -> bool:
    """Whether "in theory" or the like qualifies a clause. In "believes in theory" it does not."""
    return any(_framing(word, Is.HEDGING)) or any(map(_is_other_world, _opening(word)))


def is_rejected_reason(word: Token) -> bool:
    """The "not" of "not because he lied" denies the reason, and leaves the lying open."""
    marks = (mark for mark in word.dependents("mark") if mark.is_a(Is.BECAUSE))
    return any(mark.place and is_negation(word.text.tokens[mark.place - 1]) for mark in marks)


def _opening(word: Token) -> list[Token]:
    """The adverbials before a clause's subject."""
    adverbials = (*word.dependents("obl", "advmod"), *shared_adverbials(word))
    subject = word.subject if adverbials else None
    return [each for each in adverbials if subject and each.place < subject.place]


def _is_other_world(noun: Token) -> bool:
    """As in "Under the proposal, tenants pay" and "In the film, a shark attacks"."""
    if noun.is_a(Is.PROPOSAL):
        return noun.has(Is.UNDER, "case")
    return noun.is_a(Is.FICTION) and noun.has(Is.PLACING, "case")


def opens_with_otherwise(word: Token) -> bool:
    """As in "Otherwise the bank takes the house", but not in "He thinks otherwise"."""
    return any(adverb.is_a(Is.OTHERWISE) for adverb in _opening(word))


def follows_further_step(word: Token) -> bool:
    """As in "One more step and I shoot", but not in "Good food and the staff are kind"."""
    noun = word.head if word.relation == "conj" and word.has(Is.AND, "cc") else None
    if not noun or noun.head or noun.tag != "NOUN" or is_clause(noun):
        return False
    return noun.has(Is.FURTHER, "amod", "advmod", "det") and not noun.dependents("amod")[1:]


def is_wish(word: Token) -> bool:
    """A subjunctive, as in "God save the queen". "God saves sinners" is a statement."""
    if word.tag != "VERB" or not _is_bare(word) or word.dependents("aux", "mark"):
        return False
    return any(s.is_a(Is.INVOKED) and not s.dependents("conj") for s in word.dependents("nsubj"))


def supposing_nouns(word: Token) -> list[Token]:
    """The "event" of "in the event of a fire". A bare "in the event" supposes nothing."""
    return [noun for noun in _framing(word, Is.SUPPOSING) if noun.dependents("acl", "nmod")]


def is_inverted_statement(word: Token) -> bool:
    """Whether an adverbial, and no question, put the auxiliary first, as in "Never did he pay"."""
    helpers, subjects = word.dependents("aux", "cop"), word.dependents("nsubj")
    if word.is_questioned or not (helpers and subjects) or subjects[0].place < helpers[0].place:
        return False
    fronted = (each for each in word.subtree() if each.place < helpers[0].place)
    return any(each.is_a(Is.NEGATION, Is.LIMITING, Is.REVERSING) for each in fronted)


def is_condition(word: Token) -> bool:
    """Whether a clause is introduced by "if" or "unless", or is inverted as in "had he paid"."""
    if word.relation == "conj" and word.head and not marker(word):
        return is_condition(word.head)
    if word.relation == "acl" and word.head and word.head.head:
        if word.head in supposing_nouns(word.head.head):
            return True
    verbs = (word, *word.dependents("aux", "cop")) if word.relation == "advcl" else ()
    if any(map(opens_inverted, verbs)):
        return True
    if mark := marker(word):
        is_asked = word.relation == "ccomp" and not word.dependents("cop", "aux")[1:]
        is_asked = is_asked and bool(word.head and word.head.place < word.place)
        return bool(mark.ending(Is.IF, Is.UNLESS)) and not (mark.ending(Is.AS_IF) or is_asked)
    first = [*word.dependents("aux", "cop"), word][0]
    if word.relation != "advcl" or first is word or not first.is_a(Is.INVERTING):
        return False
    return first is word.subtree(lambda w: w.relation != "punct")[0] and not word.is_questioned


def conditions(word: Token) -> list[Token]:
    """The conditions on a clause. One that precedes the first conjunct holds for all."""
    supposed = [each for each in word.dependents("advcl") if is_condition(each)]
    if word.relation == "conj" and word.head:
        supposed += [each for each in conditions(word.head) if each.place < word.head.place]
    return supposed

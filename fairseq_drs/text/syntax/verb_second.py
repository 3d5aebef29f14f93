"""What case and the place of the finite verb settle in German and Dutch."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from fairseq_drs.text.syntax.signatures import is_saying
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.wordnet.translations import concepts_of
from fairseq_drs.text.words import Token

Move = tuple[Token, Token | None, str]  # A word, its new head, and its new relation.
_STARTS_A_PHRASE = ("DET", "PRON", "NOUN", "PROPN", "NUM", "ADJ")


def is_accusative(noun: Token) -> bool:
    """Whether a pronoun, or the first word of a noun's phrase, shows that it is no subject."""
    first = noun.children[0] if noun.children and noun.tag != "PRON" else noun
    # The "Den" of "Den Haag" is no article.
    return noun.tag != "PROPN" and first.place <= noun.place and first.is_a(Is.ACCUSATIVE)


def case_decides(subject: Token, other: Token) -> bool:
    """Whether case allows only these two ways round as the subject and the object."""
    is_marked = is_accusative(other) or subject.is_a(Is.NOMINATIVE)
    return is_marked and not is_accusative(subject) and not other.is_a(Is.NOMINATIVE)


def by_case(verb: Token) -> Iterator[Move]:
    """The dog is the subject of "Den Mann biss der Hund". An infinitive's can be accusative."""
    subjects, objects = verb.dependents("nsubj"), verb.dependents("obj")
    if len(subjects) == len(objects) == 1 and verb.relation != "xcomp":
        if case_decides(objects[0], subjects[0]):
            yield from ((subjects[0], verb, "obj"), (objects[0], verb, "nsubj"))


def opens_inverted(verb: Token) -> bool:
    """Whether a finite verb opens a sentence that is no question, as in "Regnet es, bleibt er".

    A participle there has its auxiliary or a preposition next, and a finite verb its subject.
    """
    if not verb.text.lists(Is.RESUMING) or not verb.is_verbal or verb.is_questioned:
        return False
    words = verb.text.sentences[verb.sentence]
    return verb is words[0] and any(word.tag in _STARTS_A_PHRASE for word in words[1:2])


def verb_first_condition(first: Token) -> Iterator[Move]:
    """In "Regnet es, (dann) bleibt er", the first clause is a condition of the second.

    A statement has its finite verb second, so all that precedes "bleibt" is one phrase of it.
    """
    words = first.text.sentences[first.sentence] if opens_inverted(first) else []
    for comma, opener in pairwise(words[:-1]):
        is_resumed = opener.is_a(Is.RESUMING)
        finite = first.text.tokens[opener.place + is_resumed]
        if comma.form != "," or not finite.is_verbal:
            continue
        *_, clause = takewhile(words[: words.index(comma)].__contains__, first.path())
        main = finite.predicate if finite.predicate.place > comma.place else finite
        # "Komm du her, sagte er" quotes a command, and "Komm du her, nimm Platz" has two.
        if is_resumed or (main.dependents("nsubj", "expl") and not _says(main)):
            yield from ((main, None, "root"), (clause, main, "advcl"))
            if (root := first.path()[-1]) not in (main, clause):
                yield root, main, "parataxis"
            yield from ((w, main, w.relation) for w in clause.children if w.place > comma.place)
        return


def _says(verb: Token) -> bool:
    concepts = concepts_of(verb.lemma, verb.text.language)
    return any(is_saying(concept.partition(".v.")[0]) for concept in concepts[:2])


def is_quotative(helper: Token) -> bool:
    """As the "soll" of "soll gezahlt haben". With a deadline, that is a duty."""
    clause = helper.head
    if not clause or not helper.is_a(Is.QUOTATIVE) or helper.is_questioned:
        return False
    is_due = any(noun.has(Is.DEADLINE, "case") for noun in clause.dependents("obl", "advmod"))
    return clause.tag == "VERB" and clause.has(Is.PERFECT_INFINITIVE, "aux") and not is_due

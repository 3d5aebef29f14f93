"""How each clause is tied to the word above it."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.syntax.phrases import is_possessor
from fairseq_drs.text.syntax.quotations import Quotations
from fairseq_drs.text.syntax.signatures import (
    FACTIVE,
    FINITE,
    OPEN,
    Frame,
    Signature,
    can_speak,
    is_attitude,
    is_concrete,
    is_intransitive,
    is_message,
    is_saying,
    signature_of,
    takes_clause,
)
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of, members
from fairseq_drs.text.wordnet import lexicon
from fairseq_drs.text.words import Cue, Text, Token

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM", "X")
_CREDITING_MARKS = (":", "-", "--", "\N{EN DASH}", "\N{EM DASH}")


class Tie(Enum):
    """The kinds of links."""

    FREE = auto()  # A main clause, or a tag like "he said".
    CONJUNCT = auto()
    CONDITION = auto()
    COMPLEMENT = auto()
    RELATIVE = auto()  # Also a participle that modifies a noun.
    ADVERBIAL = auto()  # One that is presented as a fact, as after "because".
    OPEN = auto()  # One that is not, such as a purpose.


class Link(NamedTuple):
    """A clause's tie to its governor. Only a complement has a frame and a signature."""

    tie: Tie
    governor: Token | None = None
    frame: Frame | None = None
    signature: Signature = OPEN


class Links:
    """The links of a text's clauses. `concept` gives the lemma of a word's concept, if any."""

    @classmethod
    def within(cls, text: Text, concept: Callable[[Token], str]) -> "Links":
        """English links need no concepts, so grammar, anaphora and tables can share them."""
        if text.language != "en":
            return cls(text, concept)
        links: Links = text.analyses.setdefault(cls, cls(text, lambda word: ""))
        return links

    def __init__(self, text: Text, concept: Callable[[Token], str]) -> None:
        self.text, self._concept = text, concept
        self._known: dict[Token, Link] = {}
        self._closing_tag, self.tag_of = cache(self._find_closing_tag), cache(self._find_tag)

    @cached_property
    def quotations(self) -> Quotations:
        return Quotations(self.text, self.names_speaker)

    def lemma(self, word: Token) -> str:
        """A word's English lemma with any particle, by which the classes of verbs know it."""
        if self.text.language != "en":
            is_denial = word.lemma.lower() in members(self.text.language, Is.DENYING)
            return "deny" if is_denial else self._concept(word) or word.lemma
        for part in word.dependents("compound"):
            if lexicon.has(lemma := f"{word.lemma}_{part.form}", "v"):
                return lemma
        return word.lemma.lower()

    def names_speaker(self, word: Token) -> bool:
        """Whether a word is a verb of saying, or the source after "according to"."""
        if word.tag == "VERB" and not word.is_passive and word.relation != "case":
            return is_saying(self.lemma(word)) and word.relation not in ("amod", "xcomp")
        return is_cited(word) or heads_quotation(word)

    def _find_tag(self, word: Token) -> Token | None:
        """The "said" of "It rained, he said", or the source of "according to", under a clause."""
        if not word.head and (last := self._closing_tag(word)):
            return last
        for part in word.children:
            if is_cited(part) or self._is_tag(part):
                return part
            if part.relation in ("obj", "obl", "nsubj"):
                if cited := next(filter(is_cited, part.children), None):
                    return cited if cited.place > word.place else None
        return None

    def _find_closing_tag(self, root: Token) -> Token | None:
        """One that ends its sentence after a comma is for all of it, wherever the tree has it."""
        words = root.text.sentences[root.sentence]
        comma = max((word.place for word in words if word.form == ","), default=words[-1].place)
        for word in (word for word in words if word.place > comma and word is not root):
            if is_cited(word) or self._is_tag(word, "conj", "advcl"):
                start = min((part.place for part in word.subtree() if not part.is_mark), default=0)
                if start == comma + 1 and not self.quotations.around(word):
                    return word
        return None

    def is_inserted(self, cue: Token | None, clause: Token) -> bool:
        """Whether a quotation's verb hangs within the clause that it quotes."""
        return bool(
            cue and cue.head and cue.tag == "VERB" and clauses.clause_of(cue.head) is clause
        )

    def _is_version(self, verb: Token) -> bool:
        """As in "as police tell it" and "as the story goes". "As police said" agrees with them."""
        if verb.relation != "advcl" or not verb.has(Is.AS, "mark") or verb.dependents("obl"):
            return False
        if verb.has(Is.CLEFTING, "obj", "iobj"):
            return verb.is_a(Is.VIEWING) and bool(verb.dependents("nsubj"))
        return self.lemma(verb) == "go" and self._hedges(verb)

    def _is_tag(self, word: Token, *relations: str) -> bool:
        if self._is_version(word):
            return True
        is_loose = word.relation in ("parataxis", "dep", "ccomp", "acl", *relations)
        if word.tag != "VERB" or not is_loose or word.dependents("ccomp", "xcomp", "mark", "cc"):
            return False
        if word.head and self.quotations.around(word) and not self.quotations.around(word.head):
            return False  # What is quoted is no tag of the words around it.
        first = word.subtree()[0].place
        commas = [w for w in word.text.tokens[max(first - 1, 0) : first + 1] if w.is_mark]
        relative = word.has(Is.RELATIVE, "nsubj", "obj")
        is_inserted = word.relation in ("parataxis", "dep") or (commas and not relative)
        lemma = self.lemma(word)
        takes_object = word.dependents("obj") and lemma != "tell"
        is_claim = is_saying(lemma) or is_lemma_of(lemma, Is.CLAIMING)
        # Between a subject and its verb, any verb of thinking makes a tag.
        subject = word.head.subject if word.head and word.relation == "parataxis" else None
        if subject and word.head and subject.place < word.place < word.head.place:
            is_claim |= is_attitude(lemma)
        is_claim = is_claim or (word.relation == "parataxis" and self._hedges(word))
        return bool(word.dependents("nsubj") and is_inserted and not takes_object and is_claim)

    def _hedges(self, verb: Token) -> bool:
        """As "I guess", "court hears" and "the story goes" do, but not "I know" or "it rains"."""
        lemma, subjects = self.lemma(verb), verb.dependents("nsubj")
        if not subjects or verb.dependents("obl"):
            return False
        if lemma == "go":
            return subjects[0].tag != "PRON" and is_message(self.lemma(subjects[0]))
        is_open = signature_of(lemma, "VERB", Frame.THAT) == OPEN and takes_clause(lemma)
        return is_open or (subjects[0].tag == "PRON" and is_lemma_of(lemma, Is.SEEMING))

    def of(self, word: Token) -> Link:
        if word not in self._known:
            self._known[word] = self._link(word)
        return self._known[word]

    def _link(self, word: Token) -> Link:
        head, relation, mark = word.head, word.relation, clauses.marker(word)
        around = self.quotations.around
        if clauses.is_condition(word):
            return Link(Tie.CONDITION, head)
        if not head or (around(head) and not around(word) and relation != "conj"):
            return Link(Tie.OPEN if word.is_infinitive and not word.subject else Tie.FREE)
        if _is_overdue(word, head):
            return Link(Tie.OPEN, head)
        if (
            self._is_tag(word)
            or heads_quotation(head)
            or word is self._closing_tag(word.path()[-1])
        ):
            return Link(Tie.FREE)
        is_beside = relation in ("conj", "parataxis") and not mark
        if (is_beside and self._lacks_content(head)) or _follows_colon(word):
            return self._complement(word, head, mark)
        if relation in ("conj", "parataxis", "dep", "appos") and not mark:
            is_joined = clauses.is_clause(head) or not head.head
            return Link(Tie.CONJUNCT if is_joined else Tie.RELATIVE, head)
        if relation == "conj":  # It has a marker of its own, as in "said that A and that B".
            first = self.of(head)
            if first.tie is not Tie.FREE:
                return Link(Tie.CONJUNCT, head)
        is_relative = relation == "acl" or word.subtype == "relcl"  # That of a cleft is "advcl".
        is_predicate = clauses.is_clause(head) and (not is_relative or head.tag == "ADJ")
        if head.tag in _NOMINAL and (not is_predicate or self._completes_noun(word, mark)):
            return self._of_noun(word, head, mark)
        if relation == "acl" and head.is_verbal and not mark:
            return Link(Tie.RELATIVE, head)
        if head.tag in ("ADJ", "ADV") and head.has(Is.DEGREE, "advmod") and relation == "advcl":
            if mark and mark.is_a(Is.COMPLEMENTISER):  # A result, as in "so strong that it broke".
                return Link(Tie.ADVERBIAL, head)
        is_complement = relation in ("ccomp", "xcomp", "csubj", "obj")
        is_complement &= not (mark and mark.is_a(Is.BECAUSE))
        if is_complement or self._completes(word, head, mark):
            return self._complement(word, head, mark)
        return Link(Tie.ADVERBIAL if _is_presented_as_fact(word, mark) else Tie.OPEN, head)

    def _lacks_content(self, verb: Token) -> bool:
        """Whether a verb of saying has no content but a clause that is set beside it."""
        is_bare = not verb.dependents("ccomp", "xcomp", "obl") and not verb.is_passive
        is_joined = any(part.dependents("cc") for part in verb.dependents("conj"))
        return verb.tag == "VERB" and is_bare and not is_joined and is_saying(self.lemma(verb))

    def _completes_noun(self, word: Token, mark: Token | None) -> bool:
        return word.relation in ("advcl", "ccomp") and bool(mark and mark.is_a(Is.OF))

    def _completes(self, word: Token, head: Token, mark: Token | None) -> bool:
        """Whether a clause that the tree takes for an adverbial is what its governor calls for."""
        lemma = self.lemma(head)
        if not mark:
            is_said = is_attitude(lemma) and not head.dependents("ccomp", "obj")
            # No comma parts a verb from its gerund, as in "denied having met".
            last = max(part.place for part in (head, *head.dependents("compound")))
            is_next = word.subtree(_is_word)[0].place == last + 1
            if is_next and word.is_progressive and is_lemma_of(lemma, Is.REFUSING):
                return True
            return is_said and (clauses.is_finite(word) or (is_next and not word.is_infinitive))
        if mark.is_a(Is.INFINITIVE):
            return head.tag == "ADJ" or is_lemma_of(lemma, Is.IMPLICATIVE, Is.NEGATIVE_IMPLICATIVE)
        if mark.is_a(Is.COMPLEMENTISER):
            return not mark.ending(Is.FACTUAL, Is.PURPOSIVE)
        is_circumstance = mark.is_a(Is.BEFORE) or _is_presented_as_fact(word, mark)
        return mark.is_a(Is.PREPOSITION) and not is_circumstance and not clauses.is_finite(word)

    def _of_noun(self, word: Token, noun: Token, mark: Token | None) -> Link:
        if word.is_infinitive and (noun.is_a(Is.RANKING) or noun.has(Is.RANKING, "amod")):
            return Link(Tie.COMPLEMENT, noun, Frame.TO, Signature(True))
        if word.is_infinitive or (mark and mark.is_a(Is.WHETHER)):
            return self._complement(word, noun, mark)
        if mark and mark.is_a(Is.COMPLEMENTISER) and noun.tag == "NOUN":
            # The tree knows "the day that he left" for a relative clause. A message may be either.
            is_relative = word.subtype == "relcl" and not is_message(self.lemma(noun))
            is_abstract = not is_relative and not is_concrete(self.lemma(noun))
            if is_abstract and word.dependents("nsubj", "expl"):
                return self._complement(word, noun, mark)
        elif mark and mark.is_a(Is.PREPOSITION) and not clauses.is_finite(word):
            verb = noun.head if noun.relation == "obj" else None
            if verb and is_lemma_of(self.lemma(verb), Is.ACCUSING, Is.PREVENTING, Is.REFUSING):
                return self._complement(word, verb, mark)  # As in "suspected him of lying".
            is_fact = _is_presented_as_fact(word, mark)
            return Link(Tie.ADVERBIAL, noun) if is_fact else self._complement(word, noun, mark)
        elif word.relation == "ccomp" or (not mark and self._has_no_gap(word, noun)):
            return self._complement(word, noun, mark)
        elif word.is_progressive:  # In "reports of soldiers looting", the looting is only reported.
            parts = [w for w in (noun, *noun.dependents("nmod")) if w.place < word.place]
            if any(w.head and w.has(Is.OF, "case") and is_message(w.head.lemma) for w in parts):
                return Link(Tie.OPEN, noun)
        return Link(Tie.RELATIVE, noun)

    def _has_no_gap(self, word: Token, noun: Token) -> bool:
        """Whether a bare clause is a noun's content, as in "fears he took bribes".

        A relative clause has a gap for its noun, but for that of "the way he took them".
        """
        lemma, words = self.lemma(noun), word.subtree(_is_word)
        if noun.tag != "NOUN" or is_concrete(lemma) or is_lemma_of(lemma, Is.CIRCUMSTANCE):
            return False
        is_relative = any(part.is_a(Is.RELATIVE, Is.WH_ADVERB, Is.WHEN) for part in words[:2])
        is_relative |= any(part.is_a(Is.RELATIVE) for part in word.dependents("nsubj"))
        is_stranded = words[-1].is_a(Is.PREPOSITION) and words[-1].relation != "compound"
        if is_relative or is_stranded or not word.dependents("nsubj"):
            return False
        is_next = words[0].place == noun.place + 1 and clauses.is_finite(word)
        if not (is_next or is_message(lemma)):
            return False
        while inner := word.dependents("xcomp", "ccomp"):
            word = inner[0]
        is_known = noun.has(Is.DEFINITE, "det") or possessor_of(noun)
        is_whole = word.dependents("obj", "cop") or word.is_passive
        needs_none = word.tag == "VERB" and is_intransitive(self.lemma(word))
        return bool(is_whole) or (needs_none and not is_known)

    def _complement(self, word: Token, governor: Token, mark: Token | None) -> Link:
        governor = _holder(governor) if governor.is_a(Is.BE) and is_predicated(word) else governor
        frame = _frame(word, governor, mark)
        tag = "NOUN" if governor.tag in _NOMINAL else "ADJ" if governor.tag == "ADJ" else "VERB"
        signature = signature_of(self.lemma(governor), tag, frame)
        if frame in FINITE and word.relation == "csubj" and tag == "VERB" and signature == OPEN:
            signature = signature_of(self.lemma(governor), tag, Frame.PASSIVE_THAT)
        is_known = governor.has(Is.DEFINITE, "det") or possessor_of(governor)
        if tag == "NOUN" and is_predicated(word):
            is_stated = frame in FINITE and self._names_a_fact(governor)
            signature = Signature(True) if is_stated else OPEN
        elif tag == "NOUN" and signature == FACTIVE and not is_known:
            # "The proof that" takes its clause for granted. "No proof that" does not.
            signature = Signature(True) if governor.dependents("cop") else OPEN
        return Link(Tie.COMPLEMENT, governor, frame, signature)

    def _names_a_fact(self, noun: Token) -> bool:
        """As in "The trouble is that", but not in "One possible reason" or "His point is that"."""
        lemma = self.lemma(noun)
        if any(is_lemma_of(self.lemma(word), Is.NONCOMMITTAL) for word in noun.dependents("amod")):
            return False
        is_claim = possessor_of(noun) and is_message(lemma)
        return is_lemma_of(lemma, Is.FACTIVE_NOUN, Is.STATE_OF_AFFAIRS) and not is_claim


def is_predicated(clause: Token) -> bool:
    """Whether a clause is said to be a noun's content, as in "The fear is that he lied"."""
    follows_copula = clause.relation == "ccomp" and bool(clause.head and clause.head.is_a(Is.BE))
    return follows_copula or _follows_colon(clause)


def _follows_colon(clause: Token) -> bool:
    """As in "His defence: he slept" and "Police: man stole car". A bare label takes no clause."""
    noun = clause.head
    if not noun or noun.head or noun.tag != "NOUN" or clauses.is_clause(noun):
        return False
    start = clause.subtree(_is_word)[0].place
    if start < noun.place or clause.text.tokens[start - 1].form != ":":
        return False
    is_phrase = noun.dependents("det") or possessor_of(noun)
    has_content = can_speak(noun.lemma.lower()) or (is_phrase and not is_concrete(noun.lemma))
    return bool(has_content) and clauses.is_finite(clause)


def _is_overdue(clause: Token, noun: Token) -> bool:
    """The past tense of "It is time he left" is unreal, and that of "the time he left" is not."""
    if not noun.is_a(Is.OVERDUE) or noun.dependents("det", "nmod"):
        return False
    is_bare = not (mark := clauses.marker(clause)) or mark.is_a(Is.COMPLEMENTISER)
    is_subordinate = clause.relation in ("acl", "advcl", "ccomp", "csubj")
    return is_subordinate and is_bare and noun.has(Is.CLEFTING, "expl", "nsubj")


def _holder(copula: Token) -> Token:
    """The noun whose content follows a copula, or the verb of "What he said is that"."""
    subject = next(iter(copula.dependents("nsubj", "csubj")), copula)
    verbs = [subject] if subject.relation == "csubj" else subject.dependents("acl")
    if subject.tag in ("NOUN", "PROPN") or not verbs:
        return subject if subject.tag == "NOUN" else copula
    return copula if copula.dependents("aux") or clauses.negations(copula) else verbs[0]


def is_cited(word: Token) -> bool:
    """Whether a noun is the source of "according to", or the "view" of "in Lee's view"."""
    if (
        word.relation == "obl"
        and word.is_a(Is.VIEWPOINT)
        and word.head
        and word.place < word.head.place
    ):
        return possessor_of(word) is not None
    return word.tag in _NOMINAL and (citing_words(word) is not None or closes_headline(word))


def closes_headline(noun: Token) -> bool:
    """Whether a bare noun is the source of the clause before it, as in "Mayor lied: report"."""
    clause = noun.head if noun.tag == "NOUN" and noun.relation in ("parataxis", "dep") else None
    if not clause or clause.head or not clauses.is_finite(clause):
        return False
    words, sentence = noun.subtree(_is_word), noun.text.sentences[noun.sentence]
    if words[0].place < clause.place or any(
        map(_is_word, sentence[noun.place - sentence[0].place + 1 :])
    ):
        return False
    if any(word.relation not in ("compound", "amod", "flat") for word in words[:-1]):
        return False
    mark, lemma = noun.text.tokens[words[0].place - 1], noun.lemma.lower()
    if mark.form == ",":  # The verb of "lawsuit claims" looks like a plural noun.
        return bool(words[1:]) and noun.form != lemma and is_attitude(lemma) and takes_clause(lemma)
    return mark.form in _CREDITING_MARKS and (is_message(lemma) or can_speak(lemma))


def citing_words(source: Token) -> Cue | None:
    """The "according to" before a source. The "per" of "per day" is no such word."""
    for mark in source.dependents("case", "mark"):
        if cue := mark.within(Is.ACCORDING, Is.CITING):
            is_known = source.tag == "PROPN" or source.has(Is.DEFINITE, "det")
            if found := cue if is_known or possessor_of(source) else mark.within(Is.ACCORDING):
                return found
    return None


def heads_quotation(word: Token) -> bool:
    """Whether a name opens its sentence with a colon and a quotation, as a headline's does."""
    if word.tag != "PROPN" or word.relation in ("flat", "compound"):
        return False
    name = word.subtree(lambda part: part.relation in ("flat", "compound", "nmod"))
    following = [each.form for each in word.text.tokens[name[-1].place + 1 : name[-1].place + 3]]
    return following == [":", '"'] and name[0] is word.text.sentences[word.sentence][0]


def _is_word(word: Token) -> bool:
    return not word.is_mark


def possessor_of(noun: Token) -> Token | None:
    """The head of "Lee's" in "Lee's claim", and also of "of Lee" in "the words of Lee"."""
    owners = noun.dependents("nmod", "det")
    if noun.is_a(Is.VIEWPOINT) and noun.has(Is.DEFINITE, "det") and noun.has(Is.PLACING, "case"):
        return next((owner for owner in owners if owner.has(Is.OF, "case")), None)
    return next(filter(is_possessor, owners), None)


def _frame(word: Token, governor: Token, mark: Token | None) -> Frame:
    # "It is understood that" has the frame of "they understand that".
    is_passive = governor.is_passive and governor.tag == "VERB" and not governor.dependents("expl")
    if mark and (mark.is_a(Is.WHETHER) or mark.is_a(Is.IF)):
        return Frame.WHETHER
    if mark and mark.is_a(Is.PREPOSITION) and not mark.is_a(Is.INFINITIVE):
        return Frame.FROM if mark.is_a(Is.FROM) else Frame.PREPOSITION
    is_small = not mark and governor.is_a(Is.CAUSATIVE)  # As in "made him go".
    if clauses.is_finite(word) and not is_small:
        return Frame.PASSIVE_THAT if is_passive else Frame.THAT
    if [*word.dependents("aux", "cop"), word][0].is_progressive and not is_passive:
        return Frame.GERUND
    has_object = governor.dependents("obj", "iobj") or word.dependents("nsubj")
    return Frame.PASSIVE_TO if is_passive else Frame.OBJECT_TO if has_object else Frame.TO


def _is_presented_as_fact(word: Token, mark: Token | None) -> bool:
    """As after "because" and "without", or a participle. An unknown conjunction is not."""
    if mark and mark.is_a(Is.ABSOLUTE) and word.head and word.head.place < word.place:
        # In "charged with stealing" and "insisted on leaving", the verb calls for the preposition.
        return bool(word.dependents("nsubj")) and not mark.within(Is.AS_IF)
    if mark:
        return bool(mark.ending(Is.FACTUAL, Is.WITHOUT)) and not mark.ending(Is.AS_IF)
    return not word.is_infinitive

"""What a text commits its writer to about each clause. Tables and logic both ask this.

A clause is asserted only if every link from it up to the root is known to keep it a fact.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.syntax.links import (
    Link,
    Links,
    Tie,
    citing_words,
    closes_headline,
    heads_quotation,
    is_predicated,
    possessor_of,
)
from fairseq_drs.text.syntax.signatures import (
    FACTIVE,
    FINITE,
    Frame,
    is_attitude,
    is_concrete,
    is_message,
    is_saying,
)
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.words import Text, Token

Status = Literal[
    "asserted",
    "negated",
    "possible",
    "necessary",
    "conditional",
    "questioned",
    "commanded",
    "reported",
    "denied",
]
# A status hides those that stand after it here.
ORDER: list[Status] = [
    *("questioned", "commanded", "denied", "conditional"),
    *("possible", "necessary", "reported", "asserted"),
]
_REAL = ("asserted", "reported")
# Below the first probability of having happened, the network vetoes a fact. Above the second,
# it makes one of a relative or an adverbial clause, but never of a complement or a purpose.
_VETOED, _GRANTED = 0.2, 0.9


class Note(NamedTuple):
    """What the graph says of a word: its concept's lemma, its tense, and its clause's own boxes."""

    lemma: str = ""
    tense: str | None = None
    happened: float | None = None
    statuses: tuple[Status, ...] = ()  # "negated" stands for a negation.


class Stance(NamedTuple):
    """A clause's standing. `mode` is a status other than "negated", which `negated` adds to it.

    `cue` is the word whose subject, possessor or noun says, thinks or wants it.
    """

    mode: Status = "asserted"
    negated: bool = False
    cue: Token | None = None
    future: bool = False
    quoted: bool = False  # Whether it lies within anything that somebody says or thinks.

    @property
    def status(self) -> Status:
        return "negated" if self.negated and self.mode in _REAL else self.mode

    @property
    def is_real(self) -> bool:
        return self.mode in _REAL and not self.negated and not self.future

    @property
    def ground(self) -> "Stance":
        """The stance of what a clause with this stance takes for granted."""
        cue = self.cue if self.quoted else None
        return Stance("reported" if self.quoted else "asserted", cue=cue, quoted=self.quoted)

    def at_most(self, *modes: Status) -> "Stance":
        return self._replace(mode=min((self.mode, *modes), key=ORDER.index))


class Stances:
    """The stance of each clause of a text, given a note for each word that has a concept."""

    def __init__(self, text: Text, notes: Mapping[Token, Note]) -> None:
        self._notes = notes
        self.links = Links.within(text, lambda word: self.note(word).lemma)
        self._known: dict[Token, Stance] = {}

    def note(self, word: Token) -> Note:
        return self._notes.get(word, Note())

    def of(self, word: Token) -> Stance:
        """The stance of the clause of which a word is the predicate."""
        if word not in self._known:
            self._known[word] = Stance("possible")  # A tag can lie within the clause that it tags.
            self._known[word] = self._own(word, self.context(word))
        return self._known[word]

    def _around(self, word: Token) -> Stance:
        return self.of(clauses.clause_of(word))

    # What the words above a clause make of it

    def context(self, word: Token) -> Stance:
        """The stance that a clause would have without any negation or modal of its own."""
        stance = self._linked(word, self.links.of(word))
        tagged = word.head if word.relation == "conj" and word.head else word
        for tag in filter(None, map(self.links.tag_of, {word, tagged})):
            if tag not in word.path() and stance.cue is not tag:
                stance = self._said(tag, stance)
        quotation = self.links.quotations.around(word)
        if quotation and not (stance.quoted and stance.cue):
            if quotation.cue or quotation.set_off:
                return self._said(quotation.cue, stance)
        return stance

    def _said(self, cue: Token | None, stance: Stance) -> Stance:
        mode: Status = "reported"
        if cue and cue.tag == "VERB" and (saying := self._own(cue, Stance())).status != "asserted":
            mode = "reported" if saying.mode == "asserted" and not saying.negated else "possible"
        return stance.at_most(mode)._replace(cue=cue, quoted=True)

    def _linked(self, word: Token, link: Link) -> Stance:
        if not link.governor:
            return Stance("possible" if link.tie is Tie.OPEN else "asserted")
        if link.tie is Tie.CONJUNCT:
            first = self.context(link.governor)
            is_free = word.relation != "conj" and self.links.of(link.governor).tie is Tie.FREE
            return first.ground if is_free else first
        if link.tie is Tie.COMPLEMENT:
            return self._complement(word, link, link.governor)
        above = self._around(link.governor)
        if link.tie in (Tie.CONDITION, Tie.OPEN):
            return above.ground.at_most("conditional" if link.tie is Tie.CONDITION else "possible")
        if link.tie is Tie.RELATIVE and _is_cleft(link.governor, word):
            return above
        if link.tie is Tie.RELATIVE and self._may_not_exist(link.governor):
            return above.ground.at_most("possible")
        # Such a clause may or may not share what its governor is. The network is reliable on that.
        note = self.note(word)
        is_granted = (note.happened or 0) > _GRANTED
        if above.is_real or is_granted or (link.tie is Tie.ADVERBIAL and note.tense == "past"):
            return above.ground
        if link.tie is Tie.RELATIVE:
            is_given = _is_definite(link.governor) or (above.mode in _REAL and not above.negated)
            return above.ground if is_given else above.ground.at_most("possible")
        mark = clauses.marker(word)
        if clauses.is_finite(word) and not (mark and mark.ending(Is.WHEN)):
            return above.ground
        if above.future and above.mode in _REAL and not above.negated and not mark:
            return above
        return above.ground.at_most("possible")

    def _may_not_exist(self, noun: Token) -> bool:
        """As in "no way that he wrote it", "anyone who saw it" and "needs a nurse who sings"."""
        if any(word.is_a(Is.NEGATION, Is.FREE_CHOICE) for word in (noun, *noun.dependents("det"))):
            return True
        if noun.relation not in ("obj", "obl") or not noun.head or _is_definite(noun):
            return False
        cases = [each.form for each in noun.dependents("case")]
        return is_lemma_of("_".join([self.links.lemma(noun.head), *cases]), Is.SEEKING)

    def _complement(self, word: Token, link: Link, governor: Token) -> Stance:
        is_noun = governor.tag in ("NOUN", "PROPN", "PRON") and word.relation != "csubj"
        above, lemma = self._around(governor), self.links.lemma(governor)
        if is_noun and not governor.dependents("cop") and not is_predicated(word):
            if link.frame in FINITE and (denial := self._denial(governor, above)):
                return denial
            is_there = above.mode in _REAL and not above.negated
            above = above.ground if is_there or _is_definite(governor) else above
        is_held = is_attitude(lemma) and governor.tag == "VERB" and not governor.is_passive
        has_source = is_held and bool(governor.subject or governor.relation == "advcl")
        if link.signature == FACTIVE:
            holder = governor if has_source and not above.negated else None
            return above.ground._replace(cue=above.ground.cue or holder)
        value = link.signature.negated if above.negated else link.signature.affirmed
        is_actual = above.mode in _REAL and not above.future
        is_direct = link.frame in (*FINITE, Frame.GERUND)
        is_denial = is_lemma_of(lemma, Is.DISPUTING, Is.COUNTERFACTIVE) and is_direct
        if link.frame in FINITE and value is None:  # As in "ruled out that".
            is_denial |= is_lemma_of(lemma, Is.REFUSING)
        if is_denial and above.is_real:
            return Stance("denied", cue=governor if is_held else above.cue, quoted=True)
        if value is not None and (is_actual or link.frame not in FINITE):
            cue = governor if has_source and link.frame in FINITE and value else above.cue
            return above._replace(negated=not value, cue=cue)
        if self._is_report(link, governor, lemma, is_noun) and above.is_real:
            outer = above.cue if is_noun or governor.is_passive else None
            return Stance("reported", cue=outer or governor, quoted=True)
        if lemma == "go" and governor.is_progressive and link.frame is Frame.TO:
            # "Was going to leave" says only what was planned, unless it reports an "is going to".
            is_past = governor.has(Is.PAST_BE, "aux") and not above.quoted
            return above.at_most("possible") if is_past else above._replace(future=True)
        if is_lemma_of(lemma, Is.OBLIGING) and link.frame is Frame.TO and above.mode in _REAL:
            return _obliged(governor, above)
        wants = has_source and is_lemma_of(lemma, Is.WISHING) and not above.negated
        return above.ground.at_most("possible")._replace(
            cue=above.ground.cue or (governor if wants else None)
        )

    def _is_report(self, link: Link, governor: Token, lemma: str, is_noun: bool) -> bool:
        if is_lemma_of(lemma, Is.ACCUSING):
            return link.frame in (Frame.PREPOSITION, Frame.GERUND, *FINITE)
        if link.frame not in FINITE:
            return is_lemma_of(lemma, Is.CLAIMING) and link.frame is not Frame.WHETHER
        if is_lemma_of(lemma, Is.UNASSERTING, Is.FACTIVE_NOUN):
            return False
        is_verb = governor.tag == "VERB" or bool(governor.dependents("expl"))
        return is_message(lemma) if is_noun else is_verb and is_attitude(lemma)

    def _denial(self, noun: Token, above: Stance) -> Stance | None:
        """The content of a claim that is rejected, or that is called false."""
        verb = noun.head if noun.is_argument else None
        words = [*noun.dependents("amod"), *filter(None, [verb])]
        if verb and verb.tag == "VERB" and noun.relation == "nsubj" and not verb.is_passive:
            words.pop()
        for word in words if above.is_real else ():
            if is_lemma_of(self.links.lemma(word), Is.DISPUTING, Is.COUNTERFACTIVE):
                return Stance("denied", cue=word if word.tag == "VERB" else above.cue, quoted=True)
        return None

    # What its own words make of it

    def _own(self, word: Token, stance: Stance) -> Stance:
        note, helpers = self.note(word), clauses.auxiliaries(word)
        if "reported" in note.statuses and word.text.language != "en":
            helpers = [each for each in helpers if not each.is_a(Is.MUST, Is.WOULD)]
        modes: list[Status] = [status for status in note.statuses if status != "negated"]
        if word.is_questioned and word.head and not word.head.is_questioned:
            modes.append("questioned")  # It is the main clause of a quoted question.
        elif self.links.of(word).tie not in (Tie.FREE, Tie.CONJUNCT):  # Only a main clause asks.
            modes = [mode for mode in modes if mode not in ("questioned", "commanded")]
        elif clauses.sharing(word)[1:] and word.head and not clauses.is_finite(word):
            modes += [each for each in self.note(word.head).statuses if each == "commanded"]
        if "questioned" in modes and clauses.is_inverted_statement(word):
            modes = [mode for mode in modes if mode != "questioned"]
        negated = bool(clauses.negations(word)) or note.statuses.count("negated") % 2 == 1
        # The PMB writes "kept him from going" with a negation, which the signature has counted.
        if self.links.of(word).frame is Frame.FROM:
            negated = bool(clauses.negations(word))
        mark = clauses.marker(word)
        negated ^= bool(mark and mark.is_a(Is.UNLESS) and not note.statuses.count("negated"))
        adverbs = [self.links.lemma(adverb) for adverb in word.dependents("advmod")]
        negated ^= any(
            is_lemma_of(lemma, Is.PRIVATIVE) and not clauses.grades_quantifier(adverb)
            for lemma, adverb in zip(adverbs, word.dependents("advmod"), strict=True)
        )
        negated ^= clauses.is_all_but_done(word)
        shared = (each for each in clauses.shared_adverbials(word) if each.relation == "advmod")
        adverbs += map(self.links.lemma, shared)
        if any(is_lemma_of(adverb, Is.HEARSAY) for adverb in adverbs):
            modes.append("reported")
        elif any(is_lemma_of(adverb, Is.NONCOMMITTAL) for adverb in adverbs):
            modes.append("possible")
        modes += self._modes(word, helpers, negated)
        future = stance.future or note.tense == "future" or any(w.is_a(Is.WILL) for w in helpers)
        if any(helper.is_a(Is.WOULD) for helper in helpers):
            # In a report, "would" without "have" is the "will" of what was said.
            is_will = stance.quoted and not any(helper.is_a(Is.HAVE) for helper in helpers)
            is_will = is_will and not self.links.quotations.around(helpers[0])
            future |= is_will
            modes += [] if is_will else ["conditional"]
        if negated and any(helper.is_a(Is.CAN) for helper in helpers):
            modes = [mode for mode in modes if mode != "possible"]  # What cannot be is not.
        is_doubted = note.happened is not None and note.happened < _VETOED
        if is_doubted and not (negated or stance.negated or future or stance.quoted):
            modes += ["possible"] * (not modes)
        return stance.at_most(*modes)._replace(negated=negated != stance.negated, future=future)

    def _modes(self, word: Token, helpers: list[Token], negated: bool) -> list[Status]:
        modes: list[Status] = ["conditional"] * bool(clauses.conditions(word))
        modes += ["conditional"] * bool(clauses.supposing_nouns(word))
        # In "Otherwise the trip went well", the word only means "apart from that".
        if self.note(word).tense != "past":
            modes += ["conditional"] * clauses.opens_with_otherwise(word)
            modes += ["conditional"] * clauses.follows_further_step(word)
            modes += ["possible"] * _has_unreal_subject(word, Is.INTENDED)
            modes += ["possible"] * clauses.is_wish(word)
        modes += ["reported"] * _has_unreal_subject(word, Is.ALLEGED)
        modes += ["possible"] * (clauses.is_hedged(word) or clauses.is_rejected_reason(word))
        modes += ["possible"] * (word.is_infinitive and not word.head)  # "It was to be sold."
        for helper in helpers:
            if modal := helper.within(Is.MAY, Is.CAN, Is.MUST):
                modes.append("necessary" if modal.kind is Is.MUST else "possible")
        first = word.head if word.relation == "conj" and word.head else word
        conjuncts = [e for e in first.dependents("conj") if clauses.is_clause(e) or e.tag == "ADJ"]
        if not negated and any(each.has(Is.OR, "cc") for each in conjuncts):
            modes.append("possible")
        return modes


def _obliged(governor: Token, above: Stance) -> Stance:
    """What had to be done was done. Who need not do it may still."""
    if above.negated:
        return above.at_most("possible")
    is_plain = governor.form == "had" or governor.has(Is.NOT_YET, "advmod")
    return above if is_plain else above.at_most("necessary")


def _has_unreal_subject(verb: Token, kind: Is) -> bool:
    """An alleged attack only allegedly kills. An alleged attacker exists, and can flee."""
    subject = verb.subject if verb.tag == "VERB" and not verb.is_passive else None
    if not subject or not subject.has(kind, "amod", "compound"):
        return False
    return kind is not Is.ALLEGED or not is_concrete(subject.lemma.lower())


def _is_cleft(focus: Token, clause: Token) -> bool:
    """In "It was not Tom who left", what is said of "was" is said of Tom's leaving."""
    is_set_off = clause.subtree()[0].form == ","
    return (
        bool(focus.dependents("cop")) and focus.has(Is.CLEFTING, "expl", "nsubj") and not is_set_off
    )


def _is_definite(noun: Token) -> bool:
    """Whether a noun's phrase is presented as known, so that its relative clause is a fact."""
    is_set_off = any(clause.subtree()[0].form == "," for clause in noun.dependents("acl"))
    is_known = noun.has(Is.DEFINITE, "det") or possessor_of(noun) is not None
    return noun.tag == "PROPN" or is_known or is_set_off


def speaker_of(cue: Token) -> Token | None:
    """The head of the phrase that names whoever says, thinks or wants something."""
    if citing_words(cue) or closes_headline(cue):
        return cue
    if cue.tag != "VERB":
        return cue if heads_quotation(cue) else possessor_of(cue)
    is_participle = not (clauses.is_finite(cue) or cue.is_progressive or cue.is_infinitive)
    if cue.is_passive or (is_participle and cue.relation in ("acl", "advcl", "xcomp")):
        return next((w for w in cue.dependents("obl") if w.has(Is.AGENT_PREPOSITION, "case")), None)
    if cue.relation in ("advcl", "xcomp") and not cue.subject and cue.head:
        return speaker_of(cue.head) or cue.head.subject
    # An inverted tag, as in "said Ann", is easily taken for a verb with its object.
    inverted = cue.dependents("obj") if is_saying(cue.lemma) else []
    # A tag within a clause can get that clause's subject too. Its own is the nearer one.
    nearest = min(cue.dependents("nsubj"), key=lambda w: abs(w.place - cue.place), default=None)
    subject = nearest if cue.dependents("nsubj")[1:] else cue.subject or next(iter(inverted), None)
    return None if not subject or subject.relation == "expl" else subject

"""Gives each verb the subject that grammar gives it, be that spoken or understood."""

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.labels import NOW, TIME
from fairseq_drs.text.calendar import is_date
from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.syntax.links import Links, Tie, heads_quotation
from fairseq_drs.text.syntax.signatures import FINITE, Frame, is_concrete, takes_speech
from fairseq_drs.text.syntax.verb_second import case_decides
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of
from fairseq_drs.text.wordnet import lexicon
from fairseq_drs.text.words import Token

_UNDERSTOOD = 0.6  # The network left such a role out, so it is less sure than a rule's others.
_DOERS = ("Agent", "Causer", "Pivot")
_PLAUSIBLE = 0.12  # The least probability of a role that the tree alone does not settle.


def settle_participants(draft: Draft, links: Links, predicates: list[Token]) -> None:
    """Links each verb to its subject and objects, and unlinks what the tree rules out."""
    for word in draft.words:  # The "order" of "in order to" is part of a conjunction, and no thing.
        if word.relation == "fixed" and word.head and word.head.relation == "mark":
            draft.remove(draft.things(word))
        elif word.tag == "NOUN" and (word.is_argument or word.dependents("ccomp")):
            _make_noun(draft, word)
        elif word.tag in ("ADP", "NOUN") and not clauses.is_clause(word):
            # The PMB's "event.v.01" stands for a verb that is left out, and these words lack none.
            draft.remove([n for n in draft.at(word) if draft.label(n).text == "event.v.01"])
    for word in predicates:
        for event in (n for n in draft.at(word) if draft.label(n).pos == "v"):
            if draft.label(event).name == "event" and word.tag == "PROPN":
                draft.relabel(event, "entity.n.01")  # A name is no verb.
            elif word.tag == "VERB":
                _drop_foreign_subjects(draft, links, word, event)
                _move_to_heads(draft, word, event)
                _demote_passive_subject(draft, word, event)
                _follow_case(draft, word, event)
                is_sure = _is_controlled(word, links) or _lacks_anybody(draft, word, event)
                _supply(draft, event, subject_of(word, links), is_sure)
                _share_with_conjuncts(draft, event)
                for noun in word.dependents("obj", "obl"):
                    is_agent = word.is_passive and noun.has(Is.AGENT_PREPOSITION, "case")
                    _supply(draft, event, noun, is_agent and not is_date(noun))
    for word in draft.words:
        if word.tag == "PRON":
            _drop_doubles(draft, word)


def _drop_doubles(draft: Draft, pronoun: Token) -> None:
    """The network can give a pronoun's role to its antecedent, and still give it a node."""
    things, verb = draft.things(pronoun), pronoun.head
    if not verb or pronoun.relation != "obj":
        return
    if pronoun.is_a(Is.CLEFTING):
        fillers = (draft.word(e.target) for node in draft.events(verb) for e in draft.leaving(node))
        is_resolved = bool(verb.dependents("nsubj")) and any(
            noun.relation == "obj"
            and noun.place < verb.place
            and noun not in verb.path()
            and noun.head is not verb
            for noun in fillers
        )
        draft.remove(
            [n for n in things if is_resolved or not (draft.entering(n) or draft.leaving(n))]
        )
    elif pronoun.is_a(Is.REFLEXIVE) and verb.subject and not draft.is_sbn:
        edges = (edge for node in draft.things(verb.subject) for edge in draft.entering(node))
        draft.remove(things if sum(draft.word(edge.source) is verb for edge in edges) > 1 else [])


def _make_noun(draft: Draft, noun: Token) -> None:
    """A subject or an object is no event, and who dismisses "claims" does not claim."""
    things = [node for node in draft.things(noun) if draft.label(node).name != "proposition"]
    for node in [n for n in draft.at(noun) if draft.label(n).pos == "v" and not things]:
        if noun.form != noun.lemma and not noun.is_progressive and lexicon.has(noun.lemma, "n"):
            draft.relabel(node, f"{noun.lemma}.n.01")
            draft.remove([n for n in draft.at(noun) if draft.label(n) in (TIME, NOW)])
            phrase = noun.subtree()
            draft.unlink(e for e in draft.leaving(node) if draft.word(e.target) not in phrase)


def _share_with_conjuncts(draft: Draft, event: int) -> None:
    """What "neither A nor B" does is denied of both."""
    for edge in draft.leaving(event):
        first = draft.word(edge.target).top("conj")
        nouns = [first, *first.dependents("conj")]
        if edge.label != "Time" and any(
            clauses.is_negation(c) for n in nouns[1:] for c in n.dependents("cc")
        ):
            for node in (node for noun in nouns for node in draft.things(noun)[:1]):
                if not any(e.source == event or e.label == "Sub" for e in draft.entering(node)):
                    draft.link(event, edge.label, node, _UNDERSTOOD)


def _is_controlled(word: Token, links: Links) -> bool:
    """Whether grammar alone names the understood subject, which then needs no second opinion."""
    link = links.of(word)
    if not link.governor or word.dependents("nsubj"):
        return False
    if word.relation == "advcl" and word.place < link.governor.place:
        # A participle before its clause, as in "Smiling, she left" and "Having won, she left".
        return [*word.dependents("aux"), word][0].is_progressive
    if _is_promised(word, links):
        return True
    is_accusing = is_lemma_of(links.lemma(link.governor), Is.ACCUSING)
    is_had = link.governor.tag == "NOUN" and link.governor.has(Is.DEFINITE, "det")
    is_controlling = word.relation == "xcomp" and link.governor.tag == "VERB"
    return link.tie is Tie.COMPLEMENT and (
        is_accusing or is_had or is_controlling or link.frame is Frame.FROM
    )


def _lacks_anybody(draft: Draft, verb: Token, event: int) -> bool:
    """Whether a verb has a subject but no participant. That is right only for "it rains"."""
    has_subject = verb.dependents("nsubj") and not verb.has(Is.CLEFTING, "nsubj")
    is_bare = all(edge.label == "Time" for edge in draft.leaving(event))
    return bool(has_subject) and is_bare and not verb.dependents("xcomp")


def _is_promised(word: Token, links: Links) -> bool:
    governor = links.of(word).governor
    if not governor or governor.tag != "VERB" or governor.is_passive or not word.is_infinitive:
        return False
    return is_lemma_of(links.lemma(governor), Is.PROMISING)


def subject_of(word: Token, links: Links) -> Token | None:
    """A clause's subject. That of an infinitive, a participle or a gerund is understood."""
    if word.dependents("nsubj"):
        return word.subject
    link = links.of(word)
    if not (governor := link.governor):
        return None
    if link.tie is Tie.CONJUNCT:
        return subject_of(governor, links) if word.relation == "conj" else None
    if link.tie is Tie.RELATIVE:
        return governor
    if not clauses.is_clause(governor):
        # Who has the strength to work is the one who works. A noun's other infinitives are open.
        verb = governor.head if governor.relation in ("obj", "obl") else None
        is_had = verb and verb.lemma == "have" and governor.relation == "obj"
        is_charged = verb and verb.is_passive and is_lemma_of(governor.lemma, Is.ACCUSING)
        return subject_of(verb, links) if verb and (is_had or is_charged) else None
    if word.relation == "csubj" or governor.dependents("expl"):
        return None
    if _is_promised(word, links):
        return subject_of(governor, links)
    objects = governor.dependents("iobj") or governor.dependents("obj")
    is_controlled = word.relation == "xcomp" or link.frame is Frame.FROM
    is_controlled |= link.frame is Frame.PREPOSITION
    if objects and is_controlled:
        return objects[0]
    if link.tie is Tie.OPEN and (governor.is_passive or objects or governor.tag != "VERB"):
        return None  # In "was sold to pay debts" and "hired her to cook", it is another.
    return subject_of(governor, links)


def _filler(draft: Draft, noun: Token) -> int | None:
    """The node of a phrase, which for "Tom and Ann" is that of the group."""
    groups = [c for part in noun.dependents("conj") for c in draft.at(*part.dependents("cc"))]
    groups = [node for node in groups if draft.label(node).pos == "n"]
    return next(iter(groups or draft.things(noun)), None)


def _supply(draft: Draft, event: int, noun: Token | None, is_sure: bool) -> None:
    if not noun or (filler := _filler(draft, noun)) is None:
        return
    verb, phrase = draft.word(event), noun.subtree(lambda word: word.relation != "acl")
    reports = bool(verb.dependents("ccomp")) and takes_speech(verb.lemma) and not verb.is_passive
    if speaks := reports and noun.relation == "nsubj":
        draft.unlink(
            e for e in draft.leaving(event) if (e.label, e.target) == ("Recipient", filler)
        )
    edges = draft.leaving(event)
    if any(draft.word(edge.target) in phrase for edge in edges):
        return
    near = [e for e in draft.edges if filler in (e.source, e.target)]
    if any(event in (edge.source, edge.target) for edge in near):
        return
    # The PMB gives "began" no subject, and links a verb to "all the boys" through their members.
    members = {end for e in near if e.label.startswith("Sub") for end in (e.source, e.target)}
    if any(edge.target in members or edge.label == "PartOf" for edge in edges):
        return
    role, chance = draft.likeliest_role(event, filler) or ("", 0)
    if speaks or (is_sure and noun.has(Is.AGENT_PREPOSITION, "case")):
        role, is_sure = "Agent", True
    above = verb.head  # The noun of "the strength to work" does not work.
    misread = [e for e in edges if e.label == role and draft.word(e.target) is above and is_sure]
    draft.unlink(misread)
    edges = draft.leaving(event)
    if role and (is_sure or chance > _PLAUSIBLE) and all(edge.label != role for edge in edges):
        draft.link(event, role, filler, _UNDERSTOOD)


def _demote_passive_subject(draft: Draft, verb: Token, event: int) -> None:
    """Who "is expected to resign" expects nothing."""
    for edge in draft.leaving(event) if verb.is_passive and verb.dependents("xcomp") else ():
        if edge.label == "Agent" and draft.word(edge.target) in verb.dependents("nsubj"):
            draft.unlink([edge])
            draft.link(event, "Theme", edge.target, _UNDERSTOOD)


def _follow_case(draft: Draft, verb: Token, event: int) -> None:
    """What case marks as the object is not the doer, wherever it stands."""
    own = (edge for edge in draft.leaving(event) if draft.word(edge.target).head is verb)
    edges = {draft.word(edge.target).relation: edge for edge in own}
    subject, other = edges.get("nsubj"), edges.get("obj")
    if subject and other and other.label in _DOERS and subject.label not in _DOERS:
        if case_decides(draft.word(subject.target), draft.word(other.target)):
            draft.move(subject, target=other.target)
            draft.move(other, target=subject.target)


def _move_to_heads(draft: Draft, verb: Token, event: int) -> None:
    """Who gets "air tickets" gets tickets, and the "it" of "it seems that" is nothing."""
    for edge in draft.leaving(event):
        word = draft.word(edge.target)
        if word.relation == "expl" and verb.dependents("ccomp", "csubj", "xcomp"):
            draft.unlink([edge])
        if word is verb.head and verb.is_infinitive and verb.dependents("obj", "xcomp"):
            # "The strength to keep working" has no gap for its noun to fill.
            # Nor do "plans to film it" film anything, as "a crew to film it" does.
            is_abstract = is_lemma_of(word.lemma, Is.WISHING) or not is_concrete(word.lemma)
            is_absent = edge.label == "Theme" or (edge.label == "Agent" and is_abstract)
            draft.unlink([edge] * (is_absent and word.tag == "NOUN"))
        gerund = word.head if word.relation == "obj" else None
        if gerund and gerund.head is verb and gerund.has(Is.OF, "mark") and edge in draft.edges:
            for act in draft.events(gerund)[:1]:  # "Suspected of rigging prices", not of prices.
                draft.redirect(edge, act)
        head = word.top("compound")
        if head is not word and head.head is verb and draft.label(edge.target).pos == "n":
            if (things := draft.things(head)) and things[0] != edge.target:
                draft.redirect(edge, things[0])


def _drop_foreign_subjects(draft: Draft, links: Links, word: Token, event: int) -> None:
    """A verb with a subject of its own does not also have that of the verb above it."""
    link = links.of(word)
    governor = link.governor
    if governor and governor.tag == "NOUN" and link.frame in FINITE:
        # Nor does a claim take part in what it claims, or that in what is said of the claim.
        inside, above = {*word.subtree()}, clauses.clause_of(governor)
        draft.unlink(edge for edge in draft.leaving(event) if draft.word(edge.target) is governor)
        outer = [edge for node in draft.events(above) for edge in draft.leaving(node)]
        nouns = [e for e in outer if draft.label(e.target).pos == "n" and e.label != "Time"]
        draft.unlink(e for e in nouns if draft.word(e.target) in inside and above is not governor)
    if governor and _is_promised(word, links):
        hearers = governor.dependents("iobj", "obj")
        agents = (edge for edge in draft.leaving(event) if edge.label == "Agent")
        draft.unlink(edge for edge in agents if draft.word(edge.target) in hearers)
    if word.head and heads_quotation(word.head):  # Who is quoted takes no part in what is said.
        draft.unlink(e for e in draft.leaving(event) if draft.word(e.target) is word.head)
    for clause in word.dependents("ccomp") if word.dependents("nsubj") else ():
        # Nor do a verb and its complement share subjects, unless a pronoun says so.
        pronouns = (part for part in word.subtree() if part.tag == "PRON")
        if clause.dependents("nsubj") and all(
            each.is_a(Is.POSSESSIVE) and each.relation == "nmod" for each in pronouns
        ):
            for verb, other in ((word, clause), (clause, word)):
                edges = [edge for node in draft.events(verb) for edge in draft.leaving(node)]
                draft.unlink(e for e in edges if draft.word(e.target) in other.dependents("nsubj"))
    for clause in (*word.dependents("ccomp"), *filter(None, [links.tag_of(word)])):
        # Two nouns with a verb each are not in apposition, whatever commas stand between them.
        both = {noun for verb in (word, clause) for noun in verb.dependents("nsubj")}
        same = [edge for edge in draft.edges if edge.label == "EQU"]
        if len(both) == 2 and all(noun.tag != "PRON" for noun in both):
            draft.unlink(e for e in same if {draft.word(e.source), draft.word(e.target)} == both)
    subjects = [noun for each in (word, governor or word) for noun in each.dependents("nsubj")]
    later = [noun for noun in subjects if governor and noun.place > governor.place]
    wholes = (part for noun in later for part in noun.dependents("nmod"))
    if link.tie is Tie.RELATIVE and any(
        each.tag == "PRON" and each.has(Is.OF, "case") for each in wholes
    ):
        # In "the rooms, ten of which face the sea", only the ten do.
        draft.unlink(edge for edge in draft.leaving(event) if draft.word(edge.target) is governor)
    if not governor or not word.dependents("nsubj") or link.tie is Tie.RELATIVE:
        return
    subject, edges = word.dependents("nsubj")[0].subtree(), draft.leaving(event)
    roles = {edge.label for edge in edges if draft.word(edge.target) in subject}
    foreign = governor.dependents("nsubj")
    if subject[0].tag != "PRON":
        draft.unlink(e for e in edges if e.label in roles and draft.word(e.target) in foreign)

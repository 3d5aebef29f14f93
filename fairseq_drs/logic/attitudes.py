"""What a verb says of its complement: that it is so, that it is not, or nothing."""

from collections.abc import Iterator

from fairseq_drs.logic.functions import DATE_PARTS, OBJECT, SUBJECT
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.rewriting import COMPLEMENTS, Enclosing, complements, enclose, own_phrase
from fairseq_drs.logic.scopes import Atom, Complex, Operator, Scope
from fairseq_drs.text.syntax.clauses import negations
from fairseq_drs.text.syntax.signatures import FACTIVE, FINITE, Signature
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of

_OF_NOUNS = (Is.EXCLUDING, Is.SEEKING)  # The object of such a verb need not exist.


def enclose_contents(index: Index, ordering: bool) -> None:
    """Each complement gets a scope of its own, whose holder is its verb.

    With `ordering`, the claim is about the order of events, and so takes them for granted.
    """
    verbs = {
        name: verb
        for name in index.concepts
        if index.is_a(name, "proposition.n.01", "question.n.01")
        for _, verb in index.roles_to(name)[:1]
    }
    for scope in index.reading.top.walk():
        scope.complexes = [
            c._replace(holder=verbs.get(c.holder or "", c.holder)) for c in scope.complexes
        ]
    index.rewrite(lambda atom: [atom] * verbs.keys().isdisjoint(atom.terms))
    enclose(
        index, dict.fromkeys([*complements(index), *_other_complements(index)], Operator.CONTENT)
    )
    index.refresh()
    _withhold_unearned(index, ordering)


def _withhold_unearned(index: Index, ordering: bool) -> None:
    """An event that the boxes have as a fact, and that the text does not assert, is none."""
    top = index.reading.top
    events = {name for name in top.referents if index.is_event(name) and index.spans[name]}
    stances = {name: index.stances.context(index.clause(name)) for name in events}
    facts = {name for name in events if stances[name].status == "asserted"}
    facts |= {name for name in events if ordering and index.clause(name).has(Is.BEFORE, "mark")}
    enclosing = Enclosing(index.reading, top)
    for name in index.in_order(events - facts):
        if index.reading.homes[name] is top:
            enclosing.enclose(own_phrase(index, name, facts) - facts, Operator.CONTENT)
    enclosing.finish()


def _other_complements(index: Index) -> Iterator[Atom]:
    """Clauses without a box, the "leave" of "began to leave", and nouns that need not be there."""
    for head in index.concepts:
        for role, other in index.roles(head):
            kinds = index.pos(head) + index.pos(other)
            if kinds in ("vv", "av") and role == "Part":  # The PMB has the beginning as a part.
                index.replace({Atom(role, (head, other)): (link := Atom("Theme", (other, head)))})
                yield link
            elif kinds[0] in "va" and (
                index.is_infinitive(other) or (role in COMPLEMENTS and other in index.tensed)
            ):
                yield Atom(role, (head, other))
            elif role in COMPLEMENTS and kinds[1:] == "n" and index.is_indefinite(other):
                if is_lemma_of(index.lemma(head), *_OF_NOUNS) and (index.start(other) or 0) >= (
                    index.start(head) or 0
                ):
                    yield Atom(role, (head, other))


def draw_implications(
    index: Index, negated: Scope | None = None, scope: Scope | None = None
) -> None:
    """`negated` is the scope in which a negation of this one stands.

    The same scope can stand twice in a formula, since each use binds its own referents.
    """
    scope = scope or index.reading.top
    for place, condition in enumerate(list(scope.complexes)):
        for inner in condition.scopes:
            draw_implications(index, scope if condition.operator is Operator.NOT else None, inner)
        if condition.operator is Operator.IMPLIES:
            scope.complexes += _known_to_all(index, *condition.scopes)
        if condition.operator is not Operator.CONTENT or not (verb := condition.holder):
            continue
        content, signature = condition.scopes[0], _signature(index, verb, condition.scopes[0])
        # The tree can show a negation whose box is not the one right around the verb.
        is_negated = negated or (signature != FACTIVE and negations(index.clause(verb)))
        if signature.affirmed is not None and (
            not is_negated or (negated and signature.is_two_way)
        ):
            scope.complexes.append(_implied(index, condition, signature.affirmed))
        if signature.affirmed is False or is_lemma_of(index.lemma(verb), Is.DISPUTING):
            # Who refused to leave early need not have refused to leave.
            inverted = Scope(scope, complexes=[Complex(Operator.NOT, [content])])
            scope.complexes[place] = condition._replace(scopes=[inverted])
        if negated and signature.is_two_way and len(index.roles(verb)) <= 1:
            # Not to manage to win is not to win, whoever that is said of.
            scope.atoms = [atom for atom in scope.atoms if verb not in atom.terms]
            scope.complexes[place] = Complex(Operator.OR, [Scope(scope)])
        elif negated and signature.negated is not None:
            used = {x for inner in content.walk() for atom in inner.atoms for x in atom.referents}
            if all(index.reading.homes[name] is not scope for name in used):
                negated.complexes.append(_implied(index, condition, signature.negated))


def _known_to_all(index: Index, restrictor: Scope, claim: Scope) -> Iterator[Complex]:
    """What everyone knows is so. After "if", it may be so only then."""
    bound = {*restrictor.referents, *claim.referents}
    for each in claim.complexes if not any(map(index.is_event, restrictor.referents)) else ():
        if each.operator is Operator.CONTENT and each.holder:
            used = (x for inner in each.scopes[0].walk() for a in inner.atoms for x in a.referents)
            if bound.isdisjoint(used) and all(_signature(index, each.holder, each.scopes[0])):
                yield _implied(index, each, True)


def _implied(index: Index, condition: Complex, true: bool) -> Complex:
    word = index.lemma(condition.holder or "").replace("_", " ")
    basis = f"what follows “{word}” is {'so' if true else 'not so'} here"
    return Complex(
        Operator.OR if true else Operator.NOT, condition.scopes, None, condition.span, basis
    )


def _signature(index: Index, verb: str, content: Scope) -> Signature:
    """That of the content's first event, which gets its understood subject if it has none."""
    lemma, names = index.lemma(verb), [name for name in content.referents if index.concept(name)]
    if names and not any(map(index.is_event, names)) and is_lemma_of(lemma, *_OF_NOUNS):
        return Signature(False if is_lemma_of(lemma, Is.EXCLUDING) else None)
    events = [name for scope in content.walk() for name in scope.referents if index.is_event(name)]
    links = map(index.stances.links.of, index.clause(verb).dependents("ccomp", "xcomp", "csubj"))
    worded = [link.signature for link in links if link.frame in FINITE]
    if worded or not (events := sorted(events, key=lambda name: len(index.clause(name).path()))):
        return next(iter(worded), _of_predicate(index, verb))
    first = events[0]
    if first in content.referents and first not in index.tensed and index.pos(first) == "v":
        if not index.targets(first, SUBJECT, "Agent") and not index.is_passive(first):
            objects = [each for each in index.targets(verb, OBJECT) if each not in names]
            content.atoms += [
                Atom(SUBJECT, (first, x)) for x in objects or index.targets(verb, SUBJECT)
            ]
        if is_lemma_of(lemma, Is.IMPLICATIVE):  # Who managed on Monday did it on Monday.
            setting = (each for each in index.roles(verb) if each[0] in ("Time", *DATE_PARTS))
            content.atoms += [Atom(role, (first, other)) for role, other in setting]
    return index.signature(verb, first)


def _of_predicate(index: Index, verb: str) -> Signature:
    """The complement of "proved to be a thief" has no event of its own."""
    links = map(index.stances.links.of, index.word(verb).dependents("xcomp"))
    return next((link.signature for link in links), Signature())

"""Makes the boxes of negations, modals and conditions hold what the tree says that they reach."""

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.labels import BOX, PRESUPPOSED, TIME
from fairseq_drs.text.syntax import clauses
from fairseq_drs.text.syntax.links import Links, Tie
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

NEGATION, POSSIBILITY, NECESSITY = "NEGATION", "POSSIBILITY", "NECESSITY"
_CONDITIONAL = ("CONDITION", "CONSEQUENCE", "PRECONDITION")


def settle_scope(draft: Draft, links: Links, predicates: list[Token]) -> None:
    """Narrows the boxes that reach too far, and adds those that the network left out."""
    draft.remove([box for box in draft.boxes(NEGATION) if _is_stray(draft, box)])
    for source, role, target, _ in draft.edges:  # A farmer is in the box of the person who is one.
        if role == "Role" and draft.word(source) is draft.word(target):
            if source in draft.parents and target in draft.parents:
                draft.parents[target] = draft.parents[source]
    for box in draft.boxes(NEGATION):
        _narrow(draft, links, box)
    for word in predicates:
        if events := draft.events(word):
            _supply_modal(draft, word, events[0])
            _supply_negation(draft, word, events[0])
    for box in draft.boxes(POSSIBILITY, NECESSITY):
        _order_modal(draft, box)
    for word in predicates:
        if word.relation != "conj" and links.of(word).tie is Tie.CONDITION and word.head:
            _supply_condition(draft, word, word.head)


def own_words(clause: Token) -> set[Token]:
    """A clause without its further conjuncts and the sentences that are set beside it."""
    beside = ("conj", "parataxis")
    return {*clause.subtree(lambda word: word.head is not clause or word.relation not in beside)}


def _is_stray(draft: Draft, box: int) -> bool:
    """Only SBN writes "every" and "if" with negations, and then with one inside another."""
    span = draft.nodes[box].span
    first = draft.text.word_at(span[0]) if span else draft.text.nothing  # As of "all the time".
    if not first.is_a(Is.AFFIRMING) or first.within(Is.INSTEAD):
        return False
    partners = (
        other
        for other in draft.boxes(NEGATION)
        if box in draft.above(other) or other in draft.above(box)
    )
    return not draft.is_sbn or all(draft.word(each).is_a(Is.NEGATION) for each in partners)


def _narrow(draft: Draft, links: Links, box: int) -> None:
    """Takes out of a negation the clauses that its word does not negate."""
    trigger, outer = draft.word(box), draft.parents[box]
    if not trigger.is_a(Is.NEGATION):
        return
    if not clauses.is_negation(trigger):
        idiom = trigger.within(Is.EMPTY_NEGATION)  # The "only" of "not only" excludes nothing.
        adverbs = [n for n in draft.at(*idiom.words) if draft.label(n).pos == "r"] if idiom else []
        draft.remove([box, *adverbs])
        return
    home = clauses.clause_of(trigger)
    inside = [node for node, parent in draft.parents.items() if parent == box]
    if trigger.is_a(Is.WITHOUT) and trigger.head and trigger.head is not home:
        # "Left without a coat" denies the coat, and not the leaving.
        phrase = trigger.head.subtree()
        # Even a known thing lies in the box, since the role that leads to it has to.
        for node in draft.things(trigger.head) if not draft.is_sbn else ():
            if draft.label(draft.parents[node]) == PRESUPPOSED and box in draft.above(node):
                draft.remove([draft.parents[node]])
        inside = [node for node, parent in draft.parents.items() if parent == box]
        freed = [node for node in inside if draft.word(node) not in phrase]
        for edge in [e for e in draft.edges if e.target in inside and e.target not in freed]:
            if draft.word(edge.source) not in phrase and not draft.is_sbn:
                draft.edges[edge._replace(in_target_box=True)] = draft.edges.pop(edge)
    elif any(box in draft.above(event) for event in draft.events(home)):
        freed = [n for n in inside if not _reaches(links, trigger, home, draft.word(n))]
        freed = [n for n in freed if draft.label(n).pos == "v" or draft.label(n) == TIME]
    else:
        return
    draft.parents |= dict.fromkeys(freed, outer)


def _reaches(links: Links, negation: Token, home: Token, word: Token) -> bool:
    """A negation reaches its clause, and down from there but for a conjunct with its own tense."""
    clause = clauses.clause_of(word)
    if clause is home or negation in clauses.negations(clause):
        return True
    link = links.of(clause)
    if link.tie is Tie.CONJUNCT or not link.governor:
        return home not in clause.path() and clause in home.path()
    if link.tie is Tie.RELATIVE and clause.subtree()[0].form == ",":
        return False
    return _reaches(links, negation, home, link.governor)


def _triggered(draft: Draft, event: int, *labels: str) -> list[Token]:
    return [draft.word(box) for box in draft.above(event) if draft.label(box).text in labels]


def _inner_box(draft: Draft, node: int) -> int:
    return next(box for box in draft.above(node) if draft.label(box) != PRESUPPOSED)


def _wrap(draft: Draft, label: str, trigger: Token, word: Token, event: int) -> None:
    """Puts a predicate into a new box. Its subject stays outside, unless that is the trigger's."""
    subjects = {part for noun in word.dependents("nsubj") for part in noun.subtree()}
    words = own_words(word) - (set() if trigger in subjects else subjects)
    words -= {part for each in clauses.conditions(word) for part in each.subtree()}
    draft.parents[event] = outer = _inner_box(draft, event)
    box = draft.enclose(label, trigger.span, outer, words)
    draft.parents[event] = box


def _supply_negation(draft: Draft, word: Token, event: int) -> None:
    found, said = clauses.negations(word), _triggered(draft, event, NEGATION)
    if found and not any(t in found or clauses.clause_of(t) is word for t in said):
        # The network can give the word's box to another node. Then that box goes.
        is_shared = clauses.clause_of(found[0]) is not word
        boxes = [n for n in draft.at(found[0]) if draft.label(n).text == NEGATION]
        if not is_shared and any(draft.label(n).pos == "v" for n in _within(draft, boxes)):
            return
        draft.remove([] if is_shared else boxes)
        _wrap(draft, NEGATION, found[0], word, event)


def _within(draft: Draft, boxes: list[int]) -> list[int]:
    return [n for n in draft.parents if boxes and not set(boxes).isdisjoint(draft.above(n))]


def _supply_modal(draft: Draft, word: Token, event: int) -> None:
    helpers = clauses.auxiliaries(word)
    for helper in (each for each in word.dependents("aux") if each.is_a(Is.HAVE)):
        # An auxiliary is no verb of its own.
        draft.remove([n for n in draft.at(helper) if draft.label(n).name == "have"])
    modals = [each for each in helpers if each.is_a(Is.MAY, Is.CAN, Is.MUST)]
    if any(each.is_a(Is.HAVE) for each in helpers) and not clauses.conditions(word):
        modals += [each for each in helpers if each.is_a(Is.WOULD)]  # It did not come to that.
    if modals and not _triggered(draft, event, POSSIBILITY, NECESSITY):
        labels = [draft.label(node) for node in draft.at(modals[0])]
        is_used = any(e.pos in ("v", "a") or e.text in ("ATTRIBUTION", PROPOSITION) for e in labels)
        if not is_used and not clauses.is_condition(word):
            _wrap(
                draft, NECESSITY if modals[0].is_a(Is.MUST) else POSSIBILITY, modals[0], word, event
            )


def _order_modal(draft: Draft, box: int) -> None:
    """ "Might not" is possibly not, whereas "cannot" is not possibly."""
    outer, modal = draft.parents[box], draft.word(box)
    if (
        draft.label(outer).text == NEGATION
        and modal.is_a(Is.MAY)
        and draft.word(outer).is_a(Is.NOT)
    ):
        if clauses.clause_of(modal) is clauses.clause_of(draft.word(outer)):
            draft.nodes[box], draft.nodes[outer] = draft.nodes[outer], draft.nodes[box]


def _supply_condition(draft: Draft, clause: Token, main: Token) -> None:
    """Writes a conditional that the network left out, and one with "unless", which it inverts."""
    events, results, mark = draft.events(clause), draft.events(main), clauses.marker(clause)
    if not events or not results or clause.relation != "advcl":
        return
    is_unless = bool(mark and mark.is_a(Is.UNLESS))
    antecedent, whole = {*clause.subtree()}, {*main.subtree()}
    boxes = [n for n in draft.boxes(*_CONDITIONAL) if draft.word(n) in whole]
    if mark and (draft.is_sbn or is_unless):
        boxes += [n for n in draft.at(mark) if draft.label(n).text == NEGATION]
    # A consequence alone would leave its condition in the box of the facts.
    is_half = not draft.is_sbn and all(draft.label(box).text == "CONSEQUENCE" for box in boxes)
    if boxes and not is_unless and not is_half:
        return
    draft.remove(boxes)
    span = (mark or clause.subtree()[0]).span
    shared = set(draft.above(events[0]))
    outer = next(n for n in draft.above(results[0]) if n in shared and not _is_own(draft, n, whole))
    for node, parent in list(draft.parents.items()):  # The two halves part from a shared box.
        if parent in shared and parent != outer and outer in draft.above(parent):
            if draft.word(node) in antecedent and draft.word(parent) not in antecedent:
                draft.parents[node] = outer
    first = draft.enclose(NEGATION if draft.is_sbn else "CONDITION", span, outer, whole)
    second = draft.enclose(
        NEGATION if draft.is_sbn else "CONSEQUENCE", span, first, whole - antecedent
    )
    if is_unless:
        draft.enclose(NEGATION, span, first, antecedent)
    draft.parents[second] = first


def _is_own(draft: Draft, box: int, words: set[Token]) -> bool:
    return draft.label(box).kind != BOX or (box > 0 and draft.word(box) in words)

"""The status of an event in a DRS without words, which has only its boxes to show it."""

from fairseq_drs.logic.index import STATUSES
from fairseq_drs.logic.scopes import Operator
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.text.syntax.signatures import FACTIVE, Frame, signature_of
from fairseq_drs.text.syntax.stances import Stance
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of

SPEAKERS = ("Agent", "Experiencer", "Pivot", "Causer", "Attribute", "Theme", "Source")


def boxed_stance(facts: Facts, name: str) -> tuple[Stance, str | None]:
    """An event's stance, and the verb of the nearest report that holds it."""
    stance, holder = Stance(), None
    for condition, _ in facts.reading.conditions_around(name):
        if condition.operator is Operator.CONTENT:
            holder = _verb(facts, condition.holder)
            stance = _in_report(facts, name, holder, stance)
            break
        if condition.operator is Operator.NOT:
            stance = stance._replace(negated=not stance.negated)
        else:
            stance = stance.at_most(STATUSES[condition.operator])
    adverbs = [facts.lemma(each) for each in facts.targets(name, "Manner", "Degree")]
    if any(is_lemma_of(adverb, Is.PRIVATIVE) for adverb in adverbs):
        stance = stance._replace(negated=not stance.negated)
    if any(is_lemma_of(adverb, Is.NONCOMMITTAL) for adverb in adverbs):
        stance = stance.at_most("possible")
    if any('"?"' in _values(facts, filler) for _, filler in facts.roles(name)):
        stance = stance.at_most("questioned")
    return stance.at_most("commanded") if _is_command(facts, name, stance) else stance, holder


def _in_report(facts: Facts, name: str, holder: str | None, stance: Stance) -> Stance:
    if not holder:
        return stance.at_most("reported")
    above, lemma = boxed_stance(facts, holder)[0], facts.lemma(holder)
    frame = Frame.THAT if facts.targets(name, "Time") else Frame.TO
    signature = signature_of(lemma, "ADJ" if facts.pos(holder) == "a" else "VERB", frame)
    value = signature.negated if above.negated else signature.affirmed
    if is_lemma_of(lemma, Is.DISPUTING, Is.COUNTERFACTIVE) and above.is_real:
        return stance.at_most("denied")
    if signature == FACTIVE or value is not None:
        modes = [above.mode] * (signature != FACTIVE or above.mode == "reported")
        return stance.at_most(*modes)._replace(negated=stance.negated == value)
    return stance.at_most("reported" if above.is_real and frame is Frame.THAT else "possible")


def _values(facts: Facts, name: str) -> list[str]:
    return [name, *facts.targets(name, "EQU", "Name", "Quantity")]


def _is_command(facts: Facts, name: str, stance: Stance) -> bool:
    """A command has the hearer as its subject, and no tense."""
    is_governed = any(facts.is_event(other) for _, other in facts.roles_to(name))
    subjects = (value for each in facts.targets(name, *SPEAKERS) for value in _values(facts, each))
    is_plain = stance.mode == "asserted" and not is_governed and not facts.targets(name, "Time")
    return is_plain and '"hearer"' in subjects


def _verb(facts: Facts, holder: str | None) -> str | None:
    """The verb of a report. In PMB 3.0.0 it has a proposition, and that has the content."""
    if holder is None or not facts.is_a(holder, "proposition.n.01", "question.n.01"):
        return holder
    return next((other for _, other in facts.roles_to(holder)), None)

"""What a text makes of an event, from its boxes and from what the parser said of its word."""

from fairseq_drs.drs.forms import Form
from fairseq_drs.logic import signatures
from fairseq_drs.logic.scopes import Complex, Operator, Scope
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.times import tense_of
from fairseq_drs.meaning.values import Status
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import is_lemma_of

# A status that stands earlier here hides those after it.
_STATUSES: dict[Operator, Status] = {
    Operator.IMPLIES: "conditional",
    Operator.NOT: "negated",
    Operator.POSSIBLY: "possible",
    Operator.OR: "possible",
    Operator.NECESSARILY: "necessary",
}
SPEAKERS = ("Agent", "Experiencer", "Pivot", "Causer", "Attribute", "Theme", "Source")


class Statuses:
    """`contents` has the scope of what each referent says, thinks or wants."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._within: dict[Scope, tuple[Complex, Scope]] = {}
        self.contents: dict[str, Scope] = {}
        for scope in facts.reading.top.walk():
            for condition in scope.complexes:
                self._within |= dict.fromkeys(condition.scopes, (condition, scope))
                if condition.holder and condition.operator is Operator.CONTENT:
                    self.contents[condition.holder] = condition.scopes[0]

    def of(self, name: str) -> tuple[Status, str | None]:
        """An event's status, and the verb of the nearest report that it is in."""
        operators, holder = self._operators(name)
        form = self._facts.form(name)
        if self._is_asked(name, form):
            return "questioned", holder
        if form.mood == "command" if form else self._is_command(name):
            return "negated" if Operator.NOT in operators else "commanded", holder
        if is_lemma_of(self._facts.lemma(holder or ""), Is.DISPUTING) and holder:
            if Operator.NOT not in operators and self.of(holder)[0] in ("asserted", "reported"):
                return "denied", holder
        return self._by_operators(name, operators, holder, form), holder

    def _operators(self, name: str) -> tuple[list[Operator], str | None]:
        """Only what stands within the nearest report counts: "did not say" denies nothing said."""
        facts, operators, holder = self._facts, list[Operator](), None
        scope = facts.reading.homes[name]
        while scope in self._within and Operator.CONTENT not in operators:
            condition, scope = self._within[scope]
            operators.append(condition.operator)
            if condition.operator is Operator.CONTENT:
                holder = self._attitude(condition.holder)
        lemmas = {facts.lemma(each) for each in facts.targets(name, "Manner", "Degree")}
        false = is_lemma_of(facts.lemma(holder or ""), Is.COUNTERFACTIVE)
        operators += [Operator.NOT] * (
            false or any(is_lemma_of(lemma, Is.PRIVATIVE) for lemma in lemmas)
        )
        operators += [Operator.POSSIBLY] * any(
            is_lemma_of(lemma, Is.NONCOMMITTAL) for lemma in lemmas
        )
        if operators.count(Operator.NOT) % 2 == 0:
            operators = [each for each in operators if each is not Operator.NOT]
        return operators, holder

    def _by_operators(
        self, name: str, operators: list[Operator], holder: str | None, form: Form | None
    ) -> Status:
        facts = self._facts
        happened = None if form is None or form.happened is None else form.happened > 0.5
        if happened and not self._is_supposed(name):
            # As in "All 52 passengers survived", which the PMB writes as a conditional.
            operators = [each for each in operators if each is not Operator.IMPLIES]
        if happened and form and form.aspect != "perfect" and tense_of(facts, name) == "past":
            # What had to be done was done, whereas "must have left" is a guess.
            operators = [each for each in operators if each is not Operator.NECESSARILY]
        if found := [status for operator, status in _STATUSES.items() if operator in operators]:
            return found[0]
        reported, tensed = Operator.CONTENT in operators, bool(facts.targets(name, "Time"))
        if reported and not tensed:  # As in "wants to leave" and "began to leave".
            outer = self.of(holder)[0] if happened and holder else "possible"
            return "reported" if outer == "reported" else "asserted" if happened else "possible"
        if happened is False and not reported and tense_of(facts, name) != "future":
            return "possible"
        passive = facts.pos(holder or "") == "a" or facts.is_passive(holder or "")
        if holder and (known := signatures.of_clauses(facts.lemma(holder), passive)).affirmed:
            outer = self.of(holder)[0]
            if outer == "asserted" or (known.negated and outer != "reported"):
                return "asserted"
        return "reported" if reported else "asserted"

    def _is_supposed(self, name: str) -> bool:
        """Whether an "if" brings a conditional around it, or a verb, as in "Regnet es, ..."."""
        facts = self._facts
        scope = facts.reading.homes[name]
        while scope in self._within:
            condition, scope = self._within[scope]
            if condition.operator is Operator.IMPLIES and (span := condition.span):
                if facts.text.word_at(span[0]).is_a(Is.IF, Is.UNLESS) or facts.is_verbal(span):
                    return True
        return False

    def _is_asked(self, name: str, form: Form | None) -> bool:
        facts = self._facts
        if form:
            return form.mood == "question"
        asked = any(facts.text.word_at(start).is_questioned for start, _ in facts.spans[name])
        return asked or any('"?"' in self._values(each) for _, each in facts.roles(name))

    def _values(self, name: str) -> list[str]:
        return [name, *self._facts.targets(name, "EQU", "Name", "Quantity")]

    def _is_command(self, name: str) -> bool:
        facts = self._facts
        governed = any(facts.is_event(other) for _, other in facts.roles_to(name))
        subjects = (v for each in facts.targets(name, *SPEAKERS) for v in self._values(each))
        modal = self._within.get(facts.reading.homes[name])
        plain = modal is None or modal[0].operator is Operator.NOT
        return plain and not governed and not facts.targets(name, "Time") and '"hearer"' in subjects

    def _attitude(self, holder: str | None) -> str | None:
        """The verb of a report. In PMB 3.0.0 it has a proposition, and that has the content."""
        if holder is None or not self._facts.is_a(holder, "proposition.n.01", "question.n.01"):
            return holder
        return next((other for _, other in self._facts.roles_to(holder)), None)

"""A textbook's boxes as NLTK's, like ``([x,y],[farmer(x), donkey(y), own(x,y)])``."""

from functools import reduce
from typing import Any

from nltk.sem import drt, logic

from fairseq_drs.drs.graph import Graph
from fairseq_drs.logic.scopes import Complex, Operator, Scope
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.textbook import Condition, Textbook

_MODALS = {Operator.POSSIBLY: "possible", Operator.NECESSARILY: "necessary"}


class _Proposition(drt.DrtProposition):
    """NLTK's own would assert in `fol` what is only said or possible."""

    def fol(self) -> Any:
        raise NotImplementedError(
            "plain boxes have no first-order form for a report or a modal. Use to_nltk().fol()."
        )


def plain_boxes(graph: Graph) -> Any:
    """An ``nltk.sem.drt.DRS`` for a graph of clauses."""
    textbook = Textbook(Facts(graph))
    return _Boxes(textbook).box(textbook.facts.reading.top)


class _Boxes:
    def __init__(self, textbook: Textbook) -> None:
        self._textbook, self._modals = textbook, 0
        self._variables: set[str] = set()

    def box(self, scope: Scope, consequent: Scope | None = None) -> Any:
        referents = self._textbook.referents(scope)
        holders = (c.holder or "" for c in scope.complexes if c.operator is Operator.CONTENT)
        referents += [p for p in map(self._textbook.content, holders) if p not in self._variables]
        self._variables.update(referents)
        conditions = list(map(self._condition, self._textbook.conditions(scope)))
        for each in scope.complexes:
            conditions += self._complex(each, referents)
        variables = list(map(drt.Variable, dict.fromkeys(referents)))
        return drt.DRS(variables, conditions, self.box(consequent) if consequent else None)

    def _complex(self, condition: Complex, referents: list[str]) -> list[Any]:
        operator, scopes, holder, *_ = condition
        if operator is Operator.NOT:
            return [drt.DrtNegatedExpression(self.box(scopes[0]))]
        if operator is Operator.OR:
            return [reduce(drt.DrtOrExpression, map(self.box, scopes))]
        if operator is Operator.IMPLIES:
            return [self.box(*scopes)]
        if operator is Operator.CONTENT:
            name = self._textbook.content(holder or "")
            return [_Proposition(drt.Variable(name), self.box(scopes[0]))]
        self._modals += 1
        referents.append(name := f"m{self._modals}")
        self._variables.add(name)
        modal = self._condition(Condition(_MODALS[operator], (name,)))
        return [modal, _Proposition(drt.Variable(name), self.box(scopes[0]))]

    def _condition(self, condition: Condition) -> Any:
        names = [condition.event] * bool(condition.event) + list(condition.terms)
        terms = [_term(name if name in self._variables else _constant(name)) for name in names]
        if condition.role in ("EQU", "NEQ"):
            same = drt.DrtEqualityExpression(*terms)
            return (
                same if condition.role == "EQU" else drt.DrtNegatedExpression(drt.DRS([], [same]))
            )
        return reduce(drt.DrtApplicationExpression, terms, _term(_constant(condition.predicate)))


def _term(name: str) -> Any:
    return drt.DrtVariableExpression(drt.Variable(name))


def _constant(text: str) -> str:
    """A name that NLTK reads back, and takes for no variable or keyword."""
    name = "".join(each if each.isalnum() else "_" for each in text) or "_"
    variable = logic.is_indvar(name) or logic.is_funcvar(name) or logic.is_eventvar(name)
    return (
        f"{name}_" if variable or name in (*drt.DrtTokens.TOKENS, drt.DrtTokens.PRONOUN) else name
    )

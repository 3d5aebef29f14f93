"""What a drawing shows, before any format gives it sizes: rows of labels and frames."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from fairseq_drs.conversion.notations import in_notation
from fairseq_drs.drs.clauses import CLAUSES, Clause, Drs, is_concept
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION, Box, Link, main_box

NOT, POSSIBLY, NECESSARILY, IMPLIES, OR = "¬", "◇", "□", "⇒", "∨"
_PREFIXES = {"NOT": NOT, "POS": POSSIBLY, "NEC": NECESSARILY, "DRS": ""}
_PREFIXES |= {"NEGATION": NOT, "POSSIBILITY": POSSIBLY, "NECESSITY": NECESSARILY}
_INFIXES = {"IMP": IMPLIES, "DIS": OR, "DUP": "?"}
_NEGATION, _ALTERNATION = "NEGATION", "ALTERNATION"
_BESIDE = {"CONSEQUENCE": IMPLIES, "PRECONDITION": IMPLIES, _ALTERNATION: OR}
COMPARISONS = {"EQU": "=", "NEQ": "≠", "APX": "≈", "LES": "<", "LEQ": "≤", "TPR": "≺"}


class Label(NamedTuple):
    text: str
    marked: bool = False


class Frame(NamedTuple):
    name: str
    presupposed: bool
    referents: str
    rows: list[Row]

    @property
    def title(self) -> str:
        return f"{self.name} presupposed" if self.presupposed else self.name


Row = list[Label | Frame]


def figure_of(drs: Drs, marked: Collection[int] = ()) -> list[Row]:
    """`marked` are the numbers of clauses that should stand out. SBN is drawn as its clauses."""
    drs = in_notation(drs, CLAUSES)
    return _Figure(drs, marked).chain(main_box(drs), [])


def _condition(clause: Clause) -> str:
    _, operator, *arguments = clause
    if is_concept(clause):
        return f"{operator}.{arguments[0][1:-1]}({arguments[1]})"
    if operator in COMPARISONS:
        return f" {COMPARISONS[operator]} ".join(arguments)
    return f"{operator}({', '.join(arguments)})"


class _Figure(NamedTuple):
    drs: Drs
    marked: Collection[int]

    def chain(self, box: Box, before: Row, presupposed: bool = False) -> list[Row]:
        """The row of a box, then one for each box that goes on from it. A long text stays flat."""
        rows, waiting = [], [(before, box, presupposed)]
        while waiting:
            start, box, dashed = waiting.pop()
            rows.append(row := [*start, self._frame(box, dashed)])
            following = sorted(_following(box), key=lambda link: link.operator not in _BESIDE)
            if following and (sign := _BESIDE.get(following[0].operator)):
                link = following.pop(0)
                first, *others = self.chain(link.boxes[0], [self._label(sign, link)])
                row += first
                rows += others
            for link in reversed(following):
                label = self._label(f"{box.name} {_BESIDE.get(link.operator, link.operator)}", link)
                waiting.append(([label], link.boxes[0], False))
        return rows

    def _label(self, text: str, link: Link) -> Label:
        return Label(text, link.clause in self.marked)

    def _frame(self, box: Box, presupposed: bool) -> Frame:
        clauses = self.drs.clauses
        numbers = [*box.conditions, *box.references]
        rows: list[Row] = [[Label(_condition(clauses[n]), n in self.marked)] for n in numbers]
        first: list[Row] = []
        following = _following(box)
        inner = [link for link in box.links if link not in following]
        alternatives = [link for link in inner if link.operator == _ALTERNATION]
        for link in inner:
            if link not in alternatives:
                (first if link.operator == PRESUPPOSITION else rows).extend(self._rows(link))
        rows += self._joined(OR, [(link.boxes[0], link) for link in alternatives])
        referents = " ".join(clauses[n][2] for n in box.referents)
        return Frame(box.name, presupposed, referents, first + rows)

    def _joined(self, sign: str, parts: Sequence[tuple[Box, Link]]) -> list[Row]:
        """Boxes side by side, with the sign between them."""
        chains = [
            self.chain(box, [self._label(sign, link)] * (number > 0))
            for number, (box, link) in enumerate(parts)
        ]
        beside = [[cell for first, *_ in chains for cell in first]] if parts else []
        return beside + [row for _, *others in chains for row in others]

    def _rows(self, link: Link) -> list[Row]:
        operator, boxes, referent, clause = link
        if operator == PRESUPPOSITION:
            return self.chain(boxes[0], [Label("∂", True)] * (clause in self.marked), True)
        if len(boxes) > 1:
            return self._joined(_INFIXES.get(operator, operator), [(box, link) for box in boxes])
        if operator == _NEGATION and (rows := self._negated_negations(link)):
            return rows
        text = f"{referent}:" if referent else _PREFIXES.get(operator, operator)
        if operator == "CONDITION":
            text = "" if _following(boxes[0]) and clause not in self.marked else "if"
        return self.chain(boxes[0], [self._label(text, link)] if text else [])

    def _negated_negations(self, link: Link) -> list[Row]:
        """Later releases write "every", "if" and "or" with negations alone."""
        box = link.boxes[0]
        negations = [each for each in box.links if each.operator == _NEGATION]
        others = [each for each in box.links if each.operator != _NEGATION]
        if not negations or _following(box) or link.clause in self.marked:
            return []
        if box.referents or box.conditions or others:
            antecedent = replace(box, links=[e for e in box.links if e is not negations[-1]])
            return self._joined(
                IMPLIES, [(antecedent, link), (negations[-1].boxes[0], negations[-1])]
            )
        if len(negations) == 1:
            return []
        alternatives = [each._replace(operator=_ALTERNATION) for each in negations]
        return self.chain(replace(box, links=alternatives), [])


def _following(box: Box) -> list[Link]:
    """The links to boxes that are drawn after this one, and not within it."""
    single = sum(link.operator == _ALTERNATION for link in box.links) == 1
    operators = DISCOURSE | _BESIDE.keys() - (set() if single else {_ALTERNATION})
    return [link for link in box.links if len(link.boxes) == 1 and link.operator in operators]

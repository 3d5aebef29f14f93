"""What a drawing shows, before any format gives it sizes: rows of labels and frames."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from fairseq_drs.conversion.notations import in_notation
from fairseq_drs.drs.clauses import CLAUSES, Clause, Drs, is_concept
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION, Box, Link, main_box

NOT, POSSIBLY, NECESSARILY, IMPLIES, OR = "¬", "◇", "□", "⇒", "∨"
_PREFIXES = {"NOT": NOT, "POS": POSSIBLY, "NEC": NECESSARILY, "DRS": ""}
_PREFIXES |= {"NEGATION": NOT, "POSSIBILITY": POSSIBLY, "NECESSITY": NECESSARILY}
_INFIXES = {"IMP": IMPLIES, "DIS": OR, "DUP": "?"}
_COMPARISONS = {"EQU": "=", "NEQ": "≠", "APX": "≈", "LES": "<", "LEQ": "≤", "TPR": "≺"}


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
    if operator in _COMPARISONS:
        return f" {_COMPARISONS[operator]} ".join(arguments)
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
            following = [link for link in box.links if self._follows(link)]
            if [link.operator for link in following[:1]] == ["CONSEQUENCE"]:
                link = following.pop(0)
                first, *others = self.chain(link.boxes[0], [self._label(IMPLIES, link)])
                row += first
                rows += others
            for link in reversed(following):
                label = self._label(f"{box.name} {link.operator}", link)
                waiting.append(([label], link.boxes[0], False))
        return rows

    @staticmethod
    def _follows(link: Link) -> bool:
        return len(link.boxes) == 1 and link.operator in DISCOURSE | {"CONSEQUENCE", "PRECONDITION"}

    def _label(self, text: str, link: Link) -> Label:
        return Label(text, link.clause in self.marked)

    def _frame(self, box: Box, presupposed: bool) -> Frame:
        clauses = self.drs.clauses
        numbers = [*box.conditions, *box.references]
        rows: list[Row] = [[Label(_condition(clauses[n]), n in self.marked)] for n in numbers]
        first: list[Row] = []
        for link in (link for link in box.links if not self._follows(link)):
            (first if link.operator == PRESUPPOSITION else rows).extend(self._rows(link))
        referents = " ".join(clauses[n][2] for n in box.referents)
        return Frame(box.name, presupposed, referents, first + rows)

    def _rows(self, link: Link) -> list[Row]:
        operator, boxes, referent, clause = link
        if operator == PRESUPPOSITION:
            return self.chain(boxes[0], [Label("∂", True)] * (clause in self.marked), True)
        if len(boxes) > 1:
            left, *others = self.chain(boxes[0], [])
            right, *more = self.chain(
                boxes[1], [self._label(_INFIXES.get(operator, operator), link)]
            )
            return [left + right, *others, *more]
        text = f"{referent}:" if referent else _PREFIXES.get(operator, operator)
        if operator == "CONDITION":
            text = "if"
        return self.chain(boxes[0], [self._label(text, link)] if text else [])

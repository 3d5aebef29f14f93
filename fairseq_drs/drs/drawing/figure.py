"""What a drawing shows, before any format gives it sizes: rows of labels and frames."""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from fairseq_drs.drs.graph import BoxLink, Graph, Predicate, Role
from fairseq_drs.drs.structure import DISCOURSE, PRESUPPOSITION, Box, Branch, main_box

NOT, POSSIBLY, NECESSARILY, IMPLIES, OR = "¬", "◇", "□", "⇒", "∨"
_PREFIXES = {"NOT": NOT, "POS": POSSIBLY, "NEC": NECESSARILY, "DRS": ""}
_PREFIXES |= {"NEGATION": NOT, "POSSIBILITY": POSSIBLY, "NECESSITY": NECESSARILY}
_INFIXES = {"IMP": IMPLIES, "DIS": OR, "DUP": "?"}
_NEGATION, _ALTERNATION = "NEGATION", "ALTERNATION"
_BESIDE = {"CONSEQUENCE": IMPLIES, "PRECONDITION": IMPLIES, _ALTERNATION: OR}
COMPARISONS = {"EQU": "=", "NEQ": "≠", "APX": "≈", "LES": "<", "LEQ": "≤", "TPR": "≺"}
_HEAD_WIDTH = 60  # In characters. On one line, many referents would make a box as wide as tall.


class Line(NamedTuple):
    """Text on one line."""

    text: str
    marked: bool = False


class Frame(NamedTuple):
    """A box as it is drawn."""

    name: str
    presupposed: bool
    referents: str
    rows: list[Row]

    @property
    def title(self) -> str:
        return f"{self.name} presupposed" if self.presupposed else self.name

    @property
    def head(self) -> list[str]:
        """The lines of referents."""
        return textwrap.wrap(self.referents, _HEAD_WIDTH, break_long_words=False) or [""]


Row = list[Line | Frame]


def figure_of(graph: Graph, marked: Collection[int] = ()) -> list[Row]:
    """The rows that show a graph of clauses. The `marked` nodes, by number, stand out."""
    return _Figure(marked).chain(main_box(graph), [])


def _condition(node: Predicate | Role | BoxLink) -> str:
    if isinstance(node, Predicate):
        return f"{node.concept}({node.referent})"
    _, operator, *arguments = node.clause
    if operator in COMPARISONS:
        return f" {COMPARISONS[operator]} ".join(arguments)
    return f"{operator}({', '.join(arguments)})"


class _Figure(NamedTuple):
    marked: Collection[int]

    def chain(self, box: Box, before: Row, presupposed: bool = False) -> list[Row]:
        """The row of a box, then one for each box that goes on from it. A long text stays flat."""
        rows, waiting = [], [(before, box, presupposed)]
        while waiting:
            start, box, dashed = waiting.pop()
            rows.append(row := [*start, self._frame(box, dashed)])
            following = sorted(_following(box), key=lambda branch: branch.operator not in _BESIDE)
            if following and (sign := _BESIDE.get(following[0].operator)):
                branch = following.pop(0)
                first, *others = self.chain(branch.boxes[0], [self._label(sign, branch)])
                row += first
                rows += others
            for branch in reversed(following):
                label = self._label(
                    f"{box.name} {_BESIDE.get(branch.operator, branch.operator)}", branch
                )
                waiting.append(([label], branch.boxes[0], False))
        return rows

    def _label(self, text: str, branch: Branch) -> Line:
        return Line(text, branch.node in self.marked)

    def _frame(self, box: Box, presupposed: bool) -> Frame:
        nodes = (box.conditions | box.references).items()
        rows: list[Row] = [[Line(_condition(node), n in self.marked)] for n, node in nodes]
        first: list[Row] = []
        following = _following(box)
        inner = [branch for branch in box.branches if branch not in following]
        alternatives = [branch for branch in inner if branch.operator == _ALTERNATION]
        for branch in inner:
            if branch not in alternatives:
                (first if branch.operator == PRESUPPOSITION else rows).extend(self._rows(branch))
        rows += self._joined(OR, [(branch.boxes[0], branch) for branch in alternatives])
        referents = " ".join(each.name for each in box.referents.values())
        return Frame(box.name, presupposed, referents, first + rows)

    def _joined(self, sign: str, parts: Sequence[tuple[Box, Branch]]) -> list[Row]:
        """Boxes side by side, with the sign between them."""
        chains = [
            self.chain(box, [self._label(sign, branch)] * (number > 0))
            for number, (box, branch) in enumerate(parts)
        ]
        beside = [[cell for first, *_ in chains for cell in first]] if parts else []
        return beside + [row for _, *others in chains for row in others]

    def _rows(self, branch: Branch) -> list[Row]:
        operator, boxes, referent, node = branch
        if operator == PRESUPPOSITION:
            return self.chain(boxes[0], [Line("∂", True)] * (node in self.marked), True)
        if len(boxes) > 1:
            return self._joined(_INFIXES.get(operator, operator), [(box, branch) for box in boxes])
        if operator == _NEGATION and (rows := self._negated_negations(branch)):
            return rows
        text = f"{referent}:" if referent else _PREFIXES.get(operator, operator)
        if operator == "CONDITION":
            text = "" if _following(boxes[0]) and node not in self.marked else "if"
        return self.chain(boxes[0], [self._label(text, branch)] if text else [])

    def _negated_negations(self, branch: Branch) -> list[Row]:
        """Later releases write "every", "if" and "or" with negations alone."""
        box = branch.boxes[0]
        negations = [each for each in box.branches if each.operator == _NEGATION]
        others = [each for each in box.branches if each.operator != _NEGATION]
        if not negations or _following(box) or branch.node in self.marked:
            return []
        if box.referents or box.conditions or others:
            antecedent = replace(box, branches=[e for e in box.branches if e is not negations[-1]])
            return self._joined(
                IMPLIES, [(antecedent, branch), (negations[-1].boxes[0], negations[-1])]
            )
        if len(negations) == 1:
            return []
        alternatives = [each._replace(operator=_ALTERNATION) for each in negations]
        return self.chain(replace(box, branches=alternatives), [])


def _following(box: Box) -> list[Branch]:
    """The branches to boxes that are drawn after this one, and not within it."""
    single = sum(branch.operator == _ALTERNATION for branch in box.branches) == 1
    operators = DISCOURSE | _BESIDE.keys() - (set() if single else {_ALTERNATION})
    return [
        branch for branch in box.branches if len(branch.boxes) == 1 and branch.operator in operators
    ]

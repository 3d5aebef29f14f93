"""A figure laid out on a grid of character cells, for the terminal and for SVG."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_drs.drs.drawing.figure import Frame, Line, Row
from fairseq_drs.drs.drawing.text import printable, width_of


class Placed(NamedTuple):
    """Text at a cell."""

    column: int
    line: int
    width: int
    text: str
    marked: bool = False


class Outline(NamedTuple):
    """The border of a box, in cells."""

    column: int
    line: int
    width: int
    height: int
    rule: int  # The line below the referents, counted from the top border.
    title: str
    dashed: bool


@dataclass
class Grid:
    """All the labels and outlines of a figure."""

    labels: list[Placed] = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)
    width: int = 0
    height: int = 0

    @classmethod
    def of(cls, rows: list[Row]) -> Grid:
        grid = cls()
        grid.width, grid.height = grid._place_rows(rows, 0, 0)
        return grid

    def _place_rows(self, rows: list[Row], left: int, top: int) -> tuple[int, int]:
        """Returns the width and the height that they take."""
        width, line = 0, top
        for row in rows:
            column, height = left, 1
            lowered = any(isinstance(each, Frame) for each in row)
            for each in row:
                if isinstance(each, Frame):
                    outline = self._place_frame(each, column, line)
                    column, height = column + outline.width + 1, max(height, outline.height)
                else:
                    column += self._place_label(each, column, line + lowered) + 1
            width, line = max(width, column - left - 1), line + height
        return width, line - top

    def _place_label(self, label: Line, column: int, line: int) -> int:
        text = printable(label.text)
        self.labels.append(Placed(column, line, width_of(text), text, label.marked))
        return self.labels[-1].width

    def _place_frame(self, frame: Frame, column: int, line: int) -> Outline:
        title = printable(frame.title)
        head, lines = self._place_rows([[Line(each)] for each in frame.head], column + 2, line + 1)
        rule = lines + 1
        width, height = self._place_rows(frame.rows, column + 2, line + rule + 1)
        width = max(width, head, width_of(title) + 2) + 4
        self.outlines.append(
            Outline(column, line, width, rule + height + 2, rule, title, frame.presupposed)
        )
        return self.outlines[-1]

"""Figures as SVG. Each text is fitted to its cells, so none overlaps another in any font."""

from collections.abc import Iterable, Iterator

from fairseq_drs.base.markup import Markup, tag
from fairseq_drs.drs.drawing.figure import Row
from fairseq_drs.drs.drawing.grid import Grid, Outline, Placed
from fairseq_drs.drs.drawing.text import width_of

_CELL, _LINE, _FONT = 7.8, 19, 13
_INK, _PALE, _PAPER = "#1b1f24", "#6e7781", "#fff"
MARK = "#ffe3e0"


def draw(figures: Iterable[list[Row]], mark: str = MARK) -> Markup:
    """One picture, with the figures below each other. `mark` is the colour of marked labels."""
    blank: Row = []
    grid = Grid.of([row for figure in figures for row in (*figure, blank)][:-1])
    width, height = round((grid.width + 2) * _CELL), (grid.height + 1) * _LINE
    return tag(
        "svg",
        tag("rect", width=width, height=height, fill=_PAPER),
        *(part for outline in grid.outlines for part in _outline(outline)),
        *(part for label in grid.labels for part in _label(label, _INK, mark)),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family="ui-monospace, 'DejaVu Sans Mono', Menlo, Consolas, monospace",
        font_size=_FONT,
    )


def _x(column: float) -> float:
    return round((column + 1) * _CELL, 1)


def _y(line: float) -> float:
    return round((line + 0.5) * _LINE, 1)


def _outline(outline: Outline) -> Iterator[Markup]:
    column, line, width, height, _, title, dashed = outline
    left, right = _x(column + 0.5), _x(column + width - 0.5)
    top, rule, bottom = (_y(line + offset + 0.5) for offset in (0, outline.rule, height - 1))
    after_title = _x(column + 2.5 + width_of(title) + bool(title))
    path = f"M{_x(column + 2.5)} {top}H{left}V{bottom}H{right}V{top}H{after_title}"
    path += f"M{left} {rule}H{right}"
    dashes = {"stroke_dasharray": "4 3"} if dashed else {}
    yield tag("path", d=path, fill="none", stroke=_INK, **dashes)
    yield from _label(Placed(column + 3, line, width_of(title), title), _PALE, _PAPER)


def _label(label: Placed, colour: str, mark: str) -> Iterator[Markup]:
    x, length = _x(label.column), round(label.width * _CELL, 1)
    if label.marked:
        yield tag(
            "rect", x=x - 2, y=_y(label.line) + 1, width=length + 4, height=_LINE - 2, fill=mark
        )
    if label.width:
        fitted = {"textLength": length, "lengthAdjust": "spacingAndGlyphs"}
        yield tag("text", label.text, x=x, y=_y(label.line + 0.73), fill=colour, **fitted)

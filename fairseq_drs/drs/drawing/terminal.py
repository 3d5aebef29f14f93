"""A figure in box-drawing characters."""

from collections.abc import Iterator

from fairseq_drs.drs.drawing.figure import Row
from fairseq_drs.drs.drawing.grid import Grid, Outline, Placed
from fairseq_drs.drs.drawing.text import width_of


def draw(rows: list[Row]) -> str:
    grid = Grid.of(rows)
    lines = [""] * grid.height
    filled = [0] * grid.height
    pieces = [*grid.labels, *(piece for outline in grid.outlines for piece in _border(outline))]
    for column, line, width, text, _ in sorted(pieces):
        lines[line] += " " * (column - filled[line]) + text
        filled[line] = column + width
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _border(outline: Outline) -> Iterator[Placed]:
    column, top, width, height, rule, title, dashed = outline
    across, down = "╌╎" if dashed else "─│"
    named = f" {title} " if title else ""
    rules = {
        0: f"┌{across}{named}{across * (width - 3 - width_of(named))}┐",
        rule: f"├{across * (width - 2)}┤",
        height - 1: f"└{across * (width - 2)}┘",
    }
    for line in range(height):
        if line in rules:
            yield Placed(column, top + line, width, rules[line])
        else:
            yield from (Placed(side, top + line, 1, down) for side in (column, column + width - 1))

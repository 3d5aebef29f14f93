"""Text for a terminal, with the control characters of users' files escaped."""

import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from fairseq_drs.drs.drawing.text import printable, width_of
from fairseq_drs.scoring.alignment import Alignment
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.differences import differences


def note(message: str) -> None:
    """Print to standard error."""
    print(printable(message), file=sys.stderr)


def warn(messages: Iterable[str]) -> None:
    """Print each as a warning."""
    for message in messages:
        note(f"warning: {message}")


def table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Aligned columns: text on the left, then figures on the right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - width_of(cell))
        return cell + space if column < text_columns else space + cell

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def counts_table(rows: dict[str, Counts]) -> str:
    """A row of figures and counts for each name."""
    lines = [["", "precision", "recall", "F1", "matched", "predicted", "gold"]]
    for name, c in rows.items():
        figures = [f"{figure:.2f}" for figure in (c.precision, c.recall, c.f1)]
        lines.append(
            [name.replace("_", " "), *figures, *map(str, (c.matched, c.predicted, c.gold))]
        )
    return table(lines)


def side_by_side(alignment: Alignment, with_mapping: bool = True) -> str:
    """The clauses of a prediction and its gold in two columns, the matched ones first."""
    found = differences(alignment)
    notes = [
        f"The {name} DRS is ill-formed: {side.fault.reason}"
        for name, side in (("predicted", alignment.predicted), ("gold", alignment.gold))
        if side.fault
    ]
    mapping = ", ".join(f"{ours} -> {theirs}" for ours, theirs in found.mapping.items())
    if with_mapping:
        notes.append(f"Variable mapping, predicted -> gold: {mapping or 'none'}")
    unmatched = zip_longest(found.only_predicted, found.only_gold, fillvalue="")
    rows = [("", "predicted", "gold")]
    rows += [("matched", *pair) for pair in found.matched]
    rows += [("unmatched", *pair) for pair in unmatched]
    return printable("\n".join(notes)) + "\n\n" + table(rows, text_columns=3)

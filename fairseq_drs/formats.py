"""Every format in which a DRS can be written."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, TextIO

from fairseq_drs.corpus import json_lines
from fairseq_drs.corpus.files import formatted
from fairseq_drs.corpus.json_lines import JSON
from fairseq_drs.corpus.notations import in_notation, placeholder_for, text_of
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs, meaning_of, require_drs
from fairseq_drs.drawing.text import as_cell
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.sbn_nodes import items_of_graph
from fairseq_drs.errors import DrsError
from fairseq_drs.meaning.values import EVENT_COLUMNS, PARTICIPANT_COLUMNS
from fairseq_drs.text.spans import one_line

if TYPE_CHECKING:
    from fairseq_drs.drawing.figure import Row

DRAWINGS, LOGICS = ("box", "svg", "latex"), ("tptp", "fol")
EVENTS, PENMAN = "events", "penman"
FORMATS = (CLAUSES, SBN, JSON, PENMAN, EVENTS, *DRAWINGS, *LOGICS)
_CAPTION = 100  # Characters.


def render(drs: Drs, format: str, *, plain: bool = False) -> str:
    """A DRS in any format of ``fairseq-drs parse``.

    Args:
        format: ``clauses``, ``sbn``, ``json``, ``penman``, ``events``, ``box``, ``svg``,
            ``latex``, ``tptp`` or ``fol``.
        plain: Draw as a textbook does: with presuppositions merged, and no tenses or senses.

    Raises:
        DrsError: The DRS is ill-formed, or its boxes nest over 60 deep.
    """
    require_drs(drs)
    if format not in FORMATS:
        raise DrsError(f"{format!r} is not a format. Use one of {', '.join(FORMATS)}.")
    writer = Writer(text := io.StringIO(), format, captions=False, plain=plain)
    writer.write(drs)
    writer.finish()
    return text.getvalue().rstrip("\n")


class Writer:
    """Writes DRSs as they come, but SVG at the end, as one picture.

    Drawing and logic are imported when asked for, so that scoring does not wait for them.
    """

    def __init__(
        self,
        output: TextIO,
        format: str,
        layout: str = "line",
        old_style: bool = False,
        captions: bool = True,
        plain: bool = False,
    ) -> None:
        if plain and format not in DRAWINGS:
            raise DrsError(f"only {', '.join(DRAWINGS)} can be plain, and {format} cannot.")
        self._output, self._format, self._layout = output, format, layout
        self._old_style, self._captions, self._plain = old_style, captions, plain
        self._count = 0
        self._figures: list[list[Row]] = []
        self._line, self._on_line = 0, 0  # The last DRS's line, and how many stood on that.
        if format == EVENTS:
            output.write(_as_csv([("document", *EVENT_COLUMNS, *PARTICIPANT_COLUMNS)]))

    def write(self, drs: Drs) -> None:
        """Raises a `DrsError` for a DRS that the format cannot take, and then writes nothing."""
        line = drs.place.line if drs.place else drs.input_line or self._count + 1
        if self._format in PLACEHOLDERS:
            converted = in_notation(drs, self._format, self._old_style)
            text = formatted(converted, self._layout, self._count + 1)
        elif self._format == JSON:
            text = json_lines.as_line(drs, in_notation(drs, CLAUSES), line)
        elif self._format == EVENTS:
            text = self._events(drs, line)
        elif self._format == PENMAN:
            text = self._penman(drs)
        else:
            caption = one_line(text_of(drs) or "").strip() if self._captions else ""
            text = (self._drawing if self._format in DRAWINGS else self._logic)(drs, caption)
        self._output.write(text)
        self._count += 1

    def skip(self, drs: Drs) -> None:
        """Keep the place of a DRS that cannot be written, so that the later ones do not shift."""
        if self._format not in LOGICS:
            self.write(placeholder_for(drs, drs.notation))
            return
        self._count += 1
        self._output.write("\n" if self._format == "fol" else f"% drs_{self._count}: none\n")

    def finish(self) -> None:
        if self._format == "svg":
            from fairseq_drs.drawing import svg

            self._output.write(f"{svg.draw(self._figures)}\n")

    def _events(self, drs: Drs, line: int) -> str:
        """The sentences of a line share its number, so ``e1.2`` is the ``e1`` of its second."""
        rows = [row for event in drs.events() for row in event.rows()]
        self._line, self._on_line = line, self._on_line + 1 if line == self._line else 1
        for row in rows if self._on_line > 1 else ():
            row |= {key: f"{row[key]}.{self._on_line}" for key in ("event", "entity") if row[key]}
        return _as_csv((str(line), *row.values()) for row in rows)

    def _penman(self, drs: Drs) -> str:
        from fairseq_drs.conversion.to_penman import to_penman

        if drs.is_placeholder:
            return "(b0 / no_parse)\n\n"
        caption = (text_of(drs) or "").strip() if self._captions else ""
        return f"{to_penman(items_of_graph(in_notation(drs, SBN).graph), caption)}\n\n"

    def _drawing(self, drs: Drs, caption: str) -> str:
        from fairseq_drs.drawing import latex, terminal
        from fairseq_drs.drawing.figure import Line, figure_of
        from fairseq_drs.meaning.textbook import plain_figure

        plain = self._plain and not drs.is_placeholder
        rows = (plain_figure if plain else figure_of)(drs.clause_graph)
        if caption:
            rows.insert(0, [Line(caption[:_CAPTION] + "..." * (len(caption) > _CAPTION))])
        if self._format == "svg":
            self._figures.append(rows)
            return ""
        return f"{(latex if self._format == 'latex' else terminal).draw(rows)}\n"

    def _logic(self, drs: Drs, caption: str) -> str:
        from fairseq_drs.logic.grouping import grouped
        from fairseq_drs.logic.syntaxes import FOL, TPTP, formula_of

        formula = formula_of(meaning_of(drs))
        if self._format == "fol":
            return f"{FOL.write(grouped(formula))}\n"
        comment = f"% {caption.encode('ascii', 'backslashreplace').decode()}\n" if caption else ""
        return f"{comment}fof(drs_{self._count + 1}, axiom, {TPTP.write(formula)}).\n"


def _as_csv(rows: Iterable[Iterable[str | None]]) -> str:
    cells = ([as_cell(cell or "") for cell in row] for row in rows)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(cells)
    return text.getvalue()

"""Every format in which a DRS can be written."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TextIO

from fairseq_drs.base.errors import DrsError
from fairseq_drs.corpus import json_lines, tables
from fairseq_drs.corpus.conllu import CONLLU, as_conllu
from fairseq_drs.corpus.files import formatted
from fairseq_drs.corpus.json_lines import JSON
from fairseq_drs.corpus.notations import in_notation, placeholder_for, text_of
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs, meaning_of, require_drs
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.sbn_nodes import items_of_graph
from fairseq_drs.text.document import with_fields
from fairseq_drs.text.spans import one_line

if TYPE_CHECKING:
    from fairseq_drs.drs.drawing.figure import Row

DRAWINGS, LOGICS = ("box", "svg", "latex"), ("tptp", "fol")
PENMAN, HTML = "penman", "html"
FORMATS = (CLAUSES, SBN, JSON, PENMAN, CONLLU, *tables.COLUMNS, HTML, *DRAWINGS, *LOGICS)
_CAPTION = 100  # Characters.


def render(drs: Drs, format: str, *, plain: bool = False) -> str:
    """A DRS in any format of ``fairseq-drs parse``.

    Args:
        format: ``clauses``, ``sbn``, ``json``, ``penman``, ``conllu``, ``events``, ``entities``,
            ``quotes``, ``html``, ``box``, ``svg``, ``latex``, ``tptp`` or ``fol``.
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
    A table's last columns are the keys of `fields`, or else the fields of its first document.
    """

    def __init__(
        self,
        output: TextIO,
        format: str,
        layout: str = "line",
        old_style: bool = False,
        captions: bool = True,
        plain: bool = False,
        fields: Mapping[str, Any] | None = None,
    ) -> None:
        if plain and format not in DRAWINGS:
            raise DrsError(f"only {', '.join(DRAWINGS)} can be plain, and {format} cannot.")
        self._output, self._format, self._layout = output, format, layout
        self._old_style, self._captions, self._plain = old_style, captions, plain
        self.count = 0
        self._figures: list[list[Row]] = []
        self._table = tables.Table(format) if format in tables.COLUMNS else None
        self._fields, self._columns = fields, list[str]()
        if format == HTML:
            from fairseq_drs.meaning.page import Page

            self._page = Page()
            output.write(self._page.opening())

    def write(self, drs: Drs) -> None:
        """Raises a `DrsError` for a DRS that the format cannot take, and then writes nothing."""
        if self._format in PLACEHOLDERS:
            converted = in_notation(drs, self._format, self._old_style)
            text = formatted(converted, self._layout, self.count + 1)
        elif self._format == JSON:
            text = json_lines.as_line(drs, in_notation(drs, CLAUSES), self.count + 1)
        elif self._table:
            self._head(drs.document.fields if drs.document else {})
            text = tables.as_csv(map(row.get, self._columns) for row in self._table.rows(drs))
        elif self._format == HTML:
            text = self._page.article(drs.analysis(), drs.document)
        elif self._format == CONLLU:
            text = as_conllu(drs, self.count + 1)
        elif self._format == PENMAN:
            text = self._penman(drs)
        else:
            caption = one_line(text_of(drs) or "").strip() if self._captions else ""
            text = (self._drawing if self._format in DRAWINGS else self._logic)(drs, caption)
        self._output.write(text)
        self.count += 1

    def skip(self, drs: Drs) -> None:
        """Keep the place of a DRS that cannot be written, so that the later ones do not shift."""
        if self._format not in LOGICS:
            self.write(placeholder_for(drs, drs.notation))
            return
        self.count += 1
        self._output.write("\n" if self._format == "fol" else f"% drs_{self.count}: none\n")

    def flush(self) -> None:
        self._output.flush()

    def finish(self) -> None:
        if self._table:
            self._head({})
        elif self._format == HTML:
            self._output.write(self._page.closing())
        elif self._format == "svg":
            from fairseq_drs.drs.drawing import svg

            self._output.write(f"{svg.draw(self._figures)}\n")

    def _head(self, fields: Mapping[str, Any]) -> None:
        if not self._columns:
            empty_row = dict.fromkeys(tables.COLUMNS[self._format])
            self._columns = list(
                with_fields(empty_row, fields if self._fields is None else self._fields)
            )
            self._output.write(tables.as_csv([self._columns]))

    def _penman(self, drs: Drs) -> str:
        from fairseq_drs.drs.conversion.to_penman import to_penman

        if drs.is_placeholder:
            return "(b0 / no_parse)\n\n"
        caption = (text_of(drs) or "").strip() if self._captions else ""
        return f"{to_penman(items_of_graph(in_notation(drs, SBN).graph), caption)}\n\n"

    def _drawing(self, drs: Drs, caption: str) -> str:
        from fairseq_drs.drs.drawing import latex, terminal
        from fairseq_drs.drs.drawing.figure import Line, figure_of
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
        return f"{comment}fof(drs_{self.count + 1}, axiom, {TPTP.write(formula)}).\n"

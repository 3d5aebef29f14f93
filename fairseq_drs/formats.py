"""Every format in which a DRS can be written."""

from __future__ import annotations

import io
from functools import partial
from typing import TYPE_CHECKING, Any, TextIO

from fairseq_drs.conversion.notations import in_notation, placeholder_for, text_of
from fairseq_drs.drs.clauses import CLAUSES, PLACEHOLDERS, SBN, VIEWS, Drs, one_line, require_drs
from fairseq_drs.drs.files import formatted
from fairseq_drs.errors import DrsError

if TYPE_CHECKING:
    from fairseq_drs.drawing.figure import Row

DRAWINGS, LOGICS = ("box", "svg", "latex"), ("tptp", "fol")
FORMATS = (CLAUSES, SBN, *DRAWINGS, *LOGICS)
_CAPTION = 100  # Characters.


def render(drs: Drs, format: str) -> str:
    """A DRS as ``clauses``, ``sbn``, ``box``, ``svg``, ``latex``, ``tptp`` or ``fol``.

    Raises:
        DrsError: The DRS is ill-formed, or its boxes nest over 60 deep.
    """
    require_drs(drs)
    if format not in FORMATS:
        raise DrsError(f"{format!r} is not a format. Use one of {', '.join(FORMATS)}.")
    writer = Writer(text := io.StringIO(), format, captions=False)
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
    ) -> None:
        self._output, self._format, self._layout = output, format, layout
        self._old_style, self._captions = old_style, captions
        self._count = 0
        self._figures: list[list[Row]] = []

    def write(self, drs: Drs) -> None:
        """Raises a `DrsError` for a DRS that the format cannot take, and then writes nothing."""
        if self._format in PLACEHOLDERS:
            converted = in_notation(drs, self._format, self._old_style)
            text = formatted(converted, self._layout, self._count + 1)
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

    def _drawing(self, drs: Drs, caption: str) -> str:
        from fairseq_drs.drawing import latex, terminal
        from fairseq_drs.drawing.figure import Label, figure_of

        rows = figure_of(drs)
        if caption:
            rows.insert(0, [Label(caption[:_CAPTION] + "..." * (len(caption) > _CAPTION))])
        if self._format == "svg":
            self._figures.append(rows)
            return ""
        return f"{(latex if self._format == 'latex' else terminal).draw(rows)}\n"

    def _logic(self, drs: Drs, caption: str) -> str:
        from fairseq_drs.logic.syntaxes import FOL, TPTP, formula_of

        formula = formula_of(drs)
        if self._format == "fol":
            return f"{FOL.write(formula)}\n"
        comment = f"% {caption.encode('ascii', 'backslashreplace').decode()}\n" if caption else ""
        return f"{comment}fof(drs_{self._count + 1}, axiom, {TPTP.write(formula)}).\n"


def _to_nltk(drs: Drs) -> Any:
    from fairseq_drs.logic.syntaxes import to_nltk

    return to_nltk(drs)


VIEWS.update(nltk=_to_nltk, svg=partial(render, format="svg"))

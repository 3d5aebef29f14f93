"""A DRS in the other notation, with its text, comments and spans."""

from collections.abc import Sequence
from dataclasses import replace

from fairseq_drs.base.errors import DrsError
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs, drs_of, require_drs
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.conversion.graphs import in_clauses, in_sbn


def convert(drs: Drs, to: str) -> Drs:
    """A DRS in the notation ``"clauses"`` (of PMB 4.0.0) or ``"sbn"`` (of PMB 5).

    One that is in that notation already is returned as it is.

    Raises:
        DrsError: The DRS is ill-formed.
    """
    require_drs(drs)
    if to not in PLACEHOLDERS:
        raise DrsError(f"{to!r} is not a notation. Use {CLAUSES} or {SBN}.")
    return in_notation(drs, to)


def in_notation(drs: Drs, notation: str, old_style: bool = False) -> Drs:
    """`convert` without its checks. `old_style` asks for the SBN of PMB 4.0.0."""
    if drs.notation == notation:
        return drs
    if drs.is_placeholder:
        return placeholder_for(drs, notation)
    if notation == SBN:
        graph, origins = in_sbn(drs.graph, text_of(drs) or "", old_style)
    else:
        graph, origins = in_clauses(drs.graph)
    return _like(drs, drs_of(graph, old_style), origins)


def placeholder_for(drs: Drs, notation: str) -> Drs:
    """The placeholder DRS, with the text and the position of the DRS that it replaces."""
    return _like(drs, PLACEHOLDERS[notation], [None] * len(PLACEHOLDERS[notation].clauses))


def text_of(drs: Drs) -> str | None:
    """The text of a DRS in a PMB clause file, which is its last ``%%%`` comment."""
    headers = [comment for comment in drs.comments if comment.startswith("%%% ")]
    if drs.text is not None or not headers:
        return drs.text
    return " ".join(word for word in headers[-1].split()[1:] if word != "ø")


def _like(source: Drs, new: Drs, origins: Sequence[int | None]) -> Drs:
    """`origins` has, for each new clause, the number of the one in `source` that it comes from."""
    spans = tuple(None if n is None else source.spans[n] for n in origins if source.spans)
    anchors = tuple("" if n is None else source.anchors[n] for n in origins if source.anchors)
    sure = source.confidences
    least = min(sure, default=0.0)
    confidences = tuple(least if n is None else sure[n] for n in origins if sure)
    text = text_of(source) if new.notation == SBN else source.text
    carried = replace(source, clauses=new.clauses, notation=new.notation, lines=())
    return replace(carried, spans=spans, anchors=anchors, text=text, confidences=confidences)

"""A prediction and its gold DRS as drawings, with what the other lacks marked."""

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.markup import Markup, tag
from fairseq_drs.drs.clauses import SBN, Clause, is_concept
from fairseq_drs.drs.conversion.labels import CONVERSES, NEAREST_IN_CLAUSES
from fairseq_drs.drs.conversion.to_clauses import to_clauses
from fairseq_drs.drs.drawing import svg
from fairseq_drs.drs.drawing.figure import figure_of
from fairseq_drs.drs.sbn.items import read
from fairseq_drs.scoring.alignment import Alignment, Side
from fairseq_drs.scoring.differences import unmatched
from fairseq_drs.scoring.sbn_facts import INSTANCE, MEMBER

_MARKS = {"predicted": svg.MARK, "gold": "#d9f5df"}


def boxes(alignment: Alignment) -> Markup:
    """A prediction beside its gold, with what did not match marked."""
    figures = []
    for which, (side, name) in enumerate(zip(alignment[:2], _MARKS, strict=True)):
        try:
            marked = () if side.fault else _marked(side, unmatched(alignment, which))
            picture = svg.draw([figure_of(side.drs.clause_graph, marked)], _MARKS[name])
        except DrsError as error:
            picture = tag("p", f"Not drawn: {error}", class_="note")
        figures.append(tag("figure", tag("figcaption", name, class_="note"), picture))
    return tag("div", *figures, class_="boxes")


def _marked(side: Side, missed: list[Clause]) -> set[int]:
    if side.drs.notation != SBN:
        return {number for number, clause in enumerate(side.drs.clauses) if clause in missed}
    items = dict(
        zip(side.scored.variables, (n.item for n in read(side.drs.clauses).nodes), strict=True)
    )
    wrong = {(items.get(end), _kind(triple[1])) for triple in missed for end in triple[::2]}
    return {
        number
        for number, (clause, item) in enumerate(to_clauses(read(side.drs.clauses)))
        if (item, INSTANCE if is_concept(clause) else _kind(clause[1])) in wrong
    }


def _kind(label: str) -> str:
    """What the label of a triple and that of its clause have in common."""
    label = {MEMBER: INSTANCE, **CONVERSES, **NEAREST_IN_CLAUSES}.get(label, label)
    return label.removesuffix("Of")

"""The operators of each PMB release, with the types of their arguments.

Types: ``b`` a box, ``x`` a referent, ``c`` a constant, ``t`` a referent or a constant, and
``s`` a concept's sense. The box that holds the clause is not listed.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from fairseq_drs.base.errors import DrsError
from fairseq_drs.drs.clauses import CLAUSES, SBN, Clause, is_concept
from fairseq_drs.drs.sbn import tokens

_COMPARISONS = "EQU NEQ APX LES LEQ TPR TAB TIN SZP SZN SXP SXN STI STO SY1 SY2 SXY"
_ROLES = """Affector Agent Asset Attribute Beneficiary Cause Causer ClockTime Co-Agent Co-Patient
    Co-Theme Colour Content ContentOf Context Creator DayOfMonth DayOfWeek Decade Destination
    Duration Equal Experiencer Extent Finish Frequency Goal Instrument Location MadeOf Manner
    Material Measure MonthOfYear Of Order Owner Part PartOf Participant Path Patient Pivot
    Precondition Product Quantity Recipient Result Role Source Start Stimulus Theme Time Title
    Topic Unit User Value YearOfCentury"""
_LATER_ROLES = "AttributeOf Bearer ColourOf Consumer Degree Instance Operand Player Sub SubOf"
_RELATIONS = """BACKGROUND COMMENTARY CONTINUATION CONTRAST ELABORATION EXPLANATION INSTANCE
    NARRATION PARALLEL PRECONDITION RESULT TOPIC"""
_LATER_RELATIONS = """ALTERNATION ATTRIBUTION CONDITION CONSEQUENCE NECESSITY NEGATION
    POSSIBILITY PRESUPPOSITION"""

NESTING = frozenset("NOT POS NEC DRS PRP Proposition IMP DIS DUP".split())
CONCEPT_TYPES = "st"


@dataclass(frozen=True, eq=False)
class Release:
    """The language of one PMB release, in one notation."""

    name: str
    operators: Mapping[str, str]
    segmented: bool  # Discourse relations join two segments inside a box, under one main box.
    notation: str = CLAUSES

    def argument_types(self, clause: Clause) -> str | None:
        """The types that the clause's arguments should have; None for an unknown operator."""
        return CONCEPT_TYPES if is_concept(clause) else self.operators.get(clause[1])


def _typed(names: str, types: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), types)


_COMMON = {
    "REF": "x",
    "PRP": "xb",
    **_typed("NOT POS NEC", "b"),
    **_typed("IMP DIS DUP", "bb"),
    **_typed(f"{_COMPARISONS} {_ROLES}", "tt"),
}
_VERSION_2 = {**_COMMON, "Name": "tt", "DRS": "b", **_typed(_RELATIONS, "bb")}
_VERSION_3 = {
    **_COMMON,
    "Name": "tc",
    **_typed(_LATER_ROLES, "tt"),
    **_typed(f"{_RELATIONS} {_LATER_RELATIONS}", "b"),
}
_VERSION_4 = {**_VERSION_3, "SOURCE": "b", "Proposition": "xb"}
_VERSION_4 |= {f"{name}Of": types for name, types in _VERSION_4.items() if not name.isupper()}

RELEASES = {
    "2.2.0": Release("2.2.0", _VERSION_2, segmented=True),
    "3.0.0": Release("3.0.0", _VERSION_3, segmented=False),
    "4.0.0": Release("4.0.0", _VERSION_4, segmented=False),
}
ALL_OPERATORS = frozenset(_VERSION_2 | _VERSION_4)
_SBN = dict.fromkeys(tokens.ROLES | tokens.OPERATORS, "tt") | dict.fromkeys(tokens.SEPARATORS, "b")
SBN_RELEASES = {name: Release(name, _SBN, False, SBN) for name in ("4.0.0", "5.0.0", "5.1.0")}
RELEASE_NAMES = tuple(RELEASES | SBN_RELEASES)
BY_NOTATION = {CLAUSES: RELEASES, SBN: SBN_RELEASES}
NOTATION_NAMES = {CLAUSES: "clauses", SBN: "SBN"}


def get_release(name: str, notation: str | None = None) -> Release:
    """The release with this number. Its notation is by default clauses, if it has them."""
    if name not in RELEASE_NAMES:
        known = ", ".join(RELEASE_NAMES)
        raise DrsError(f"{name!r} is not a known PMB release. Use one of {known}.")
    notation = notation or (CLAUSES if name in RELEASES else SBN)
    if name not in BY_NOTATION[notation]:
        raise DrsError(
            f"PMB {name} has no {NOTATION_NAMES[notation]}, which these DRSs are in. "
            f"Use one of {', '.join(BY_NOTATION[notation])}."
        )
    return BY_NOTATION[notation][name]


def releases_named_in(text: str, notation: str = CLAUSES) -> list[Release]:
    """The releases whose number stands in a file or folder name."""
    return [release for name, release in BY_NOTATION[notation].items() if name in text]

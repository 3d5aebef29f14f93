"""The tokens of SBN, and how they group into items: a concept or a separator, with its roles."""

import re
from collections.abc import Iterable
from functools import lru_cache

from fairseq_drs.drs.clauses import Clause

SEPARATORS = frozenset(
    """ALTERNATION ATTRIBUTION COMMENTARY CONDITION CONJUNCTION CONSEQUENCE CONTINUATION CONTRAST
    ELABORATION EXPLANATION NECESSITY NEGATION POSSIBILITY PRECONDITION RESULT SOURCE""".split()
)
OPERATORS = frozenset(
    """ANA APX BOT EPR EQU ESU LEQ LES MOR NEQ STI STO SXN SXP SXY SY1 SY2 SZN SZP TAB TCT TIN TOP
    TPR TSU""".split()
)
ROLES = frozenset(
    """Affectee Affector Agent Asset Attribute AttributeOf Bearer Beneficiary Cause Causer
    ClockTime Co-Agent Co-Patient Co-Theme Colour ColourOf Consumer Content ContentOf Context
    Creator DayOfMonth DayOfWeek Decade Degree Destination Duration Equal Experiencer Extent
    FeatureOf Finish Frequency Goal Instance InstanceOf Instrument Location MadeOf Manner Material
    Measure MonthOfYear Name Of Operand Order Owner Part PartOf Participant Path Patient Pivot
    Player Precondition Product Proposition Quantity QuantityOf Recipient Result Role Source Start
    Stimulus Sub SubOf Theme Time Title Topic Unit User Value YearOfCentury""".split()
)
LABELS = SEPARATORS | OPERATORS | ROLES
CONCEPT = re.compile(r".+\.[nvarx]\.[0-9]+")
_BARE = re.compile(r"[+?-]|\w[\w:.,/-]*")
_DECADE = re.compile(r"\d+X+")


@lru_cache(maxsize=1 << 14)
def is_head(token: str) -> bool:
    """Whether it starts an item: a concept or a separator."""
    return token in SEPARATORS or CONCEPT.match(token) is not None


def items_of(tokens: Iterable[str]) -> list[Clause]:
    """Group tokens into items. A quoted name is one field, and ``%`` starts a comment."""
    items: list[list[str]] = []
    hidden = in_name = False
    for token in tokens:
        if is_head(token) or not items:
            items.append([token])
            hidden = in_name = False
        elif in_name:
            items[-1][-1] += f" {token}"
            in_name = token[-1] != '"'
        elif hidden or token == "%":
            hidden = True
        else:
            items[-1].append(token)
            in_name = token[0] == '"' != token[-1]
    return list(map(tuple, items))


def constant(value: str, quoted: bool = False) -> str:
    """Any text as one argument, which nothing mistakes for an index, a concept or a comment."""
    words = value.replace('"', "'").replace(" % ", "% ").split() or ["?"]
    words = [w.replace(".", "_") if CONCEPT.match(f'"{w}') else w for w in words]
    text = " ".join(word.lower() if word in SEPARATORS else word for word in words)
    if text == "?" or (not quoted and _BARE.fullmatch(text)):
        return f"'{text}'" if _DECADE.fullmatch(text) else text
    return f'"{text.replace(" % ", "% ")}"'


def value_of(argument: str) -> str:
    """A constant without its quotes, of either kind."""
    quoted = len(argument) > 1 and argument[0] == argument[-1] and argument[0] in "\"'"
    return argument[1:-1] if quoted else argument

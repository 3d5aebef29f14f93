"""Which word brings a box. Whole graphs and trees must agree on that."""

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import by_language, members

NEGATION, POSSIBILITY, NECESSITY = "NEGATION", "POSSIBILITY", "NECESSITY"
CONDITION, CONSEQUENCE, PRECONDITION = "CONDITION", "CONSEQUENCE", "PRECONDITION"
ATTRIBUTION = "ATTRIBUTION"

# A report's box, and in clauses the concept of its content, come from the word that governs it.
REPORTS = (ATTRIBUTION, PROPOSITION)
CONTENTS = ("proposition.n.01", "question.n.01")

# The boxes that change whether their content holds. The others only arrange the discourse.
OPERATORS = frozenset(
    (NEGATION, POSSIBILITY, NECESSITY, CONDITION, CONSEQUENCE, PRECONDITION, *REPORTS)
).union("ALTERNATION DIS DIS:2 NOT POS NEC IMP IMP:2 PRP".split())

MODALS = dict.fromkeys("can cannot could couldn may might".split(), POSSIBILITY)
MODALS |= dict.fromkeys("must mustn should shouldn ought".split(), NECESSITY)
IF = members("en", Is.IF)
_CONDITIONAL = sorted(members("en", Is.UNLESS).union(*by_language(Is.IF).values()))
_CAN = """kann kannst können könnt konnte konnten könnte darf posso puoi può possiamo potete possono
    poteva potrebbe kan kun kunt kunnen kon konden mag"""
_MUST = """muss muß musst müssen müsst musste mussten devo devi deve dobbiamo dovete devono doveva
    moet moeten moest moesten"""
TRIGGERS = {
    POSSIBILITY: [word for word, box in MODALS.items() if box == POSSIBILITY] + _CAN.split(),
    NECESSITY: [word for word, box in MODALS.items() if box == NECESSITY] + _MUST.split(),
    **dict.fromkeys((CONDITION, CONSEQUENCE, PRECONDITION), _CONDITIONAL),
}
# What an Italian verb can bring for the subject that it leaves out.
UNSAID_SUBJECTS = ("person.n.01", "male.n.02", "female.n.02", "entity.n.01")

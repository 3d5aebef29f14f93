"""Which English word brings a box. Whole graphs and trees must agree on that."""

from fairseq_drs.drs.sbn.items import PROPOSITION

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
IF = ("if", "unless")
TRIGGERS = {
    POSSIBILITY: [word for word, box in MODALS.items() if box == POSSIBILITY],
    NECESSITY: [word for word, box in MODALS.items() if box == NECESSITY],
    **dict.fromkeys((CONDITION, CONSEQUENCE, PRECONDITION), IF),
}

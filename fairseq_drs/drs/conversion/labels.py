"""What becomes of the labels that only one of the two notations has."""

# SBN's operators, each with the one of clauses that says the same about the reversed arguments.
CONVERSES = {"TSU": "TPR", "TCT": "TIN", "MOR": "LES", "ESU": "LEQ"}
NEAREST_IN_CLAUSES = {"ANA": "EQU", "EPR": "LEQ", "Affectee": "Patient", "FeatureOf": "AttributeOf"}
NEAREST_IN_CLAUSES |= {"TOP": "LEQ", "BOT": "ESU"}
NEAREST_IN_SBN = {"NOT": "NEGATION", "POS": "POSSIBILITY", "NEC": "NECESSITY"}
NEAREST_IN_SBN |= {"PRECONDITION": "CONSEQUENCE"}
SYMMETRIC = frozenset(["EQU", "NEQ", "APX", "SXY"])
# The tense of a clause stands inside these boxes in SBN, and outside them in clauses.
TENSELESS = frozenset(["NEGATION", "POSSIBILITY", "NECESSITY"])
TIME, PERSON, ENTITY = "time.n.08", "person.n.01", "entity.n.01"
GENDERED = ("male.n.02", "female.n.02")
POSSESSOR_ROLES = frozenset(["User", "Of", "PartOf", "Creator", "Owner", "Bearer"])

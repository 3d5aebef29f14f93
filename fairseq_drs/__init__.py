"""Parse text into Discourse Representation Structures, and read, check and score them.

Importing this package loads neither torch nor fairseq. The names below are its whole public API.
"""

__version__ = "0.1.0"

from fairseq_drs.drs.checking import Problem, check
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.files import dump, dumps, load, loads
from fairseq_drs.errors import DrsError
from fairseq_drs.parser import Parser, parse
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.scores import Score, score

__all__ = [
    "Counts",
    "Drs",
    "DrsError",
    "Parser",
    "Problem",
    "Score",
    "check",
    "dump",
    "dumps",
    "load",
    "loads",
    "parse",
    "score",
]

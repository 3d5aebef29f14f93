"""Parse text into Discourse Representation Structures, and score, draw and reason with them.

Importing this package loads neither torch nor fairseq. The names below are its whole public API.
"""

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.version import __version__ as __version__
from fairseq_drs.corpus.checking import Problem, check
from fairseq_drs.corpus.files import dump, dumps, load, loads
from fairseq_drs.corpus.formats import render
from fairseq_drs.corpus.inference import Inference, entails
from fairseq_drs.corpus.notations import convert
from fairseq_drs.corpus.tables import rows
from fairseq_drs.corpus.value import Drs
from fairseq_drs.meaning.values import Entity, Event, Quote
from fairseq_drs.parser import Parser, parse
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.scores import Score, score
from fairseq_drs.text.document import Document
from fairseq_drs.text.reading.reader import read
from fairseq_drs.text.words import Word

__all__ = [
    "Counts",
    "Document",
    "Drs",
    "DrsError",
    "Entity",
    "Event",
    "Inference",
    "Parser",
    "Problem",
    "Quote",
    "Score",
    "Word",
    "check",
    "convert",
    "dump",
    "dumps",
    "entails",
    "load",
    "loads",
    "parse",
    "read",
    "render",
    "rows",
    "score",
]

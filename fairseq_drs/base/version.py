"""The version of the package, and where it is."""

import os

__version__ = "0.3.0"
# fairseq takes the package for another one unless its path is spelled as Python spells it.
PACKAGE = os.path.dirname(os.path.dirname(__file__))

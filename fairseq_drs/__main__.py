"""``python -m fairseq_drs`` is the command ``fairseq-drs``."""

import sys

from fairseq_drs.cli.main import main

sys.exit(main())

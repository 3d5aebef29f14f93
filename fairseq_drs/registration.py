"""Registers the whole plugin with fairseq.

``--user-dir`` registers nothing if the package is imported already. So `tasks` and `models` both
import this module, and importing any one registered module registers them all.
"""

import fairseq_drs.fairseq_patches  # isort: split

import fairseq_drs.models.architectures
import fairseq_drs.tasks.parsing
import fairseq_drs.tasks.scorer  # noqa: F401

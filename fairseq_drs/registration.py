"""Importing this module registers the whole plugin with fairseq.

`tasks` and `models` both import it, so importing any one registered module registers them all.
"""

from fairseq_drs.fairseq_patches.discovery import discover

discover()

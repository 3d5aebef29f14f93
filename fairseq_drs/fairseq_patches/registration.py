"""Importing this module registers the whole plugin with fairseq.

`tasks` and `models` both import it, so importing any one registered module registers them all.
"""

from fairseq_drs.base.installation import require_fairseq

require_fairseq("training")

from fairseq_drs.fairseq_patches.discovery import discover  # noqa: E402

discover()

"""Every change that the plugin makes to fairseq itself. Importing this package applies them."""

import fairseq_drs.fairseq_patches.first_import  # noqa: F401

# isort: split
from fairseq_drs.fairseq_patches import (  # noqa: F401
    adam,
    checkpoints,
    commands,
    discovery,
    workers,
)

"""The registered architectures."""

import fairseq_drs.fairseq_patches.registration  # noqa: F401

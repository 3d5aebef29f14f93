"""The registered task and its scorer."""

import fairseq_drs.fairseq_patches.registration  # noqa: F401

"""The registered architectures."""

import fairseq_drs.registration  # noqa: F401

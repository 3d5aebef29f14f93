"""The registered task and its scorer."""

import fairseq_drs.registration  # noqa: F401

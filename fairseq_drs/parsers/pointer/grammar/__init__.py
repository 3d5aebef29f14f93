"""The step between decoding and assembly in which rules write what grammar settles."""
